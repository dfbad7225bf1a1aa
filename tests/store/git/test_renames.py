"""Every part of the program gives the same answer to where a file went."""

from itertools import count

import pytest

from proposals_tui.store import Project
from tests.support.hook import given, read, shown
from tests.support.records import learning
from tests.support.repo import Repo

_SESSIONS = map(str, count())


def given_anew(repo, file):
    return given(read(repo, file, session_id=next(_SESSIONS)))


@pytest.fixture
def moved(plain):
    plain.learnings.write(learning("tied", file_paths=["src"], file_globs=["src/*.py"]))
    plain.git("mv", "src", "lib")
    plain.commit()
    return plain


def test_the_advice_and_the_mend_follow_a_folder_and_a_glob(moved):
    warnings = moved.warnings("tied")
    assert warnings["stale-citation"]["message"] == "src has moved to lib; src/*.py has moved to lib/*.py."
    assert "missing-file" not in warnings
    assert "src has moved to lib" in moved.run("audit", code=None).out
    project = Project(moved.root)
    snapshot = project.read()
    [line] = snapshot.learnings.records
    project.advice.look_up([line], search=False)
    fields = project.advice.mends(snapshot, line).fix.fields
    assert fields == {"file_paths": ["lib"], "file_globs": ["lib/*.py"]}


def test_export_and_recall_give_the_new_names(moved):
    recall = ("recall", "--files", "lib/pay.py")
    for printed in (moved.run("export").out, moved.run(*recall).out, moved.run(*recall, "--json").out):
        assert "lib/*.py" in printed and "src" not in printed


def test_recall_follows_a_move_on_a_worktrees_branch_as_the_hook_does(moved):
    worktree = moved.root.with_name("feature")
    moved.git("worktree", "add", worktree)
    moved.git("-C", worktree, "mv", "lib", "app")
    moved.git("-C", worktree, "commit", "-m", "Move it")
    assert "app/*.py" in Project.find(worktree).recall("", ["app/pay.py"]).popitem()[0].globs


def test_a_move_puts_an_export_behind_until_it_is_made_again(moved):
    export = ("export", "--to", str(moved.root / "AGENTS.md"))
    moved.run(*export)
    assert shown(moved, "a") == ""
    moved.git("mv", "lib", "app")
    assert "AGENTS.md is behind" in shown(moved, "b")
    moved.run(*export, "--check", code=1)
    moved.run(*export)
    assert shown(moved, "c") == ""


@pytest.mark.parametrize("old", ["src/pay.py", "src/new.py"], ids=["in both parents", "in one"])
def test_a_rename_that_a_merge_made_is_followed(plain, old):
    plain.learnings.write(learning("tied", file_paths=[old]))
    plain.git("checkout", "-b", "side")
    plain.write("src/new.py", "A file of the branch.\n")
    plain.commit()
    plain.git("checkout", "-")
    plain.git("merge", "--no-ff", "--no-commit", "side")
    plain.git("mv", old, "merged.py")
    plain.commit()
    assert given_anew(plain, "merged.py") == ["tied"]
    assert plain.warnings("tied")["stale-citation"]["message"] == f"{old} has moved to merged.py."


def test_a_shallow_clone_follows_the_rename_once_it_is_deepened(moved, tmp_path):
    moved.git("clone", "--depth=1", f"file://{moved.root}", tmp_path / "clone")
    clone = Repo(tmp_path.resolve() / "clone")
    clone.learnings.write(*moved.learnings.records)
    assert given_anew(clone, "lib/pay.py") == []
    clone.git("fetch", "--unshallow")
    assert given_anew(clone, "lib/pay.py") == ["tied"]


def test_a_refusal_of_git_is_named_and_not_remembered(moved, monkeypatch):
    with monkeypatch.context() as refused:
        refused.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        assert given_anew(moved, "lib/pay.py") == []
        assert "--add safe.directory" in moved.run("check").out
    assert given_anew(moved, "lib/pay.py") == ["tied"]
    assert moved.problems() == []
