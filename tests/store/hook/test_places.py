"""Which store counts in a submodule and in a worktree."""

import pytest

from tests.support.hook import given, ran, read
from tests.support.records import learning, proposal
from tests.support.repo import Repo


@pytest.fixture(autouse=True)
def store(plain):
    plain.learnings.write(
        learning("file", file_paths=["src/pay.py"]), learning("vendor", file_paths=["vendor"])
    )


def test_in_a_submodule_the_hook_and_the_commands_use_the_store_around_it(plain):
    plain.git("-c", "protocol.file.allow=always", "submodule", "add", plain.root, "vendor/lib")
    plain.queue.write(proposal("waiting"))
    inside = plain.root / "vendor/lib"
    assert given(ran(plain, "cat src/pay.py", cwd=str(inside))) == ["vendor"]
    assert [one["id"] for one in plain.run_inside("list", "--json", folder=inside).json] == ["waiting"]


@pytest.mark.parametrize(("has_store", "lesson"), [(False, "vendor"), (True, "own")])
def test_a_submodules_worktree_gets_what_the_submodule_gets(plain, has_store, lesson):
    plain.git("-c", "protocol.file.allow=always", "submodule", "add", plain.root, "vendor/lib")
    if has_store:
        Repo(plain.root / "vendor/lib").learnings.write(learning("own", file_paths=["src"]))
    linked = plain.root.parent / "linked"
    plain.git("-C", "vendor/lib", "worktree", "add", linked)
    assert given(ran(plain, "cat src/pay.py", cwd=str(linked))) == [lesson]


def test_another_repository_inside_the_project_is_not_the_project(plain, monkeypatch):
    monkeypatch.delenv("CLAUDE_PROJECT_DIR", raising=False)
    plain.git("clone", ".", "vendor/other")
    inside = ran(plain, "cat src/pay.py", cwd=str(plain.root / "vendor/other"))
    assert given(inside) == []
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(plain.root))
    assert given(inside) == ["vendor"]


@pytest.mark.parametrize("place", [".claude/worktrees/task", "../beside"])
def test_a_worktrees_file_brings_the_main_checkouts_lessons_from_either_side(plain, place):
    plain.git("worktree", "add", place)
    linked = Repo((plain.root / place).resolve())
    linked.learnings.write(learning("copy", file_paths=["src"]))
    assert given(read(linked, cwd=str(plain.root))) == ["file"]
    assert given(read(linked, session_id="t")) == ["file"]
    assert given(read(plain, session_id="u", cwd=str(linked.root))) == ["file"]
