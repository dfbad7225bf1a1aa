"""Our private files: which are believed, and that git never sees them."""

import shutil

import pytest

from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.disk.store_folder import StoreFolder
from tests.support.records import proposal
from tests.support.repo import File


def test_a_file_that_a_clone_ships_is_not_believed_or_built_upon(plain, tmp_path):
    PrivateFile(StoreFolder.of(plain.root), "opinions.json").write({"theirs": 1})
    File(plain.metrics / "review/later.json").write({"version": 99})
    plain.git("add", "--force", ".orchestrator")
    plain.git("commit", "-m", "Ship them")
    plain.git("clone", ".", tmp_path / "clone")
    for name in ("opinions.json", "later.json"):
        file = PrivateFile(StoreFolder.of(tmp_path / "clone"), name)
        assert file.read() == {}
        file.update(lambda content: content | {"ours": 2})
        assert file.read() == {"ours": 2}


def test_a_file_of_the_last_release_or_of_a_copied_project_is_read(plain, tmp_path):
    File(plain.metrics / "review/old.json").write({"version": 1, "kept": 1})
    PrivateFile(StoreFolder.of(plain.root), "new.json").write({"kept": 2})
    copy = shutil.copytree(plain.root, tmp_path / "copy")
    assert PrivateFile(StoreFolder.of(copy), "old.json").read() == {"kept": 1}
    assert PrivateFile(StoreFolder.of(copy), "new.json").read() == {"kept": 2}
    assert PrivateFile(StoreFolder.of(copy), "new.json", is_cache=True).read() == {}


@pytest.mark.parametrize("left", [b"", b"\0\0", b"\n"])
@pytest.mark.parametrize("writer", ["private file", "decision"])
def test_an_ignore_file_that_was_cut_short_is_mended(plain, left, writer):
    File(plain.metrics / "review/.gitignore").write(left)
    plain.queue.write(proposal("a"))
    if writer == "decision":
        plain.run("accept", "a")
    else:
        PrivateFile(StoreFolder.of(plain.root), "connections.json").write({"private": 1})
    assert "review" not in plain.git("status", "--porcelain", "-uall").stdout
