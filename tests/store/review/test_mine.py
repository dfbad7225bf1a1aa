"""The user's own store, and one review for it and a project's."""

from pathlib import Path

import platformdirs
import pytest

from proposals_tui.store.disk.store_folder import StoreFolder

TEXT = "Never put emoji in anything that you write for me."
FIELDS = ("--type", "convention", "--subject", "no-emoji", "--evidence", "Said so.", "--confidence", "0.9")


def propose(repo, *more, insight=TEXT):
    return repo.run("propose", *FIELDS, "--insight", insight, *more).json["id"]


@pytest.mark.parametrize("data", [None, "", "/somewhere/else"])
def test_the_store_lies_in_the_data_folder(monkeypatch, data):
    if data is not None:
        monkeypatch.setenv("XDG_DATA_HOME", data)
    assert Path(StoreFolder.mine().path).parent == platformdirs.user_data_path("proposals-tui").resolve()


def test_without_a_store_it_goes_to_the_users_own_queue(plain, mine):
    before = sorted(plain.root.rglob("*"))
    id_ = propose(plain, "--mine")
    assert sorted(plain.root.rglob("*")) == before
    assert [line["id"] for line in plain.run("list", "--mine", "--json").json] == [id_]
    mine.run("accept", id_)
    assert mine.learnings.ids == [id_]
    assert mine.root.stat().st_mode & 0o077 == 0
