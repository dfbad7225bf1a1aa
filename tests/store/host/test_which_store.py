"""A command's answer holds for those who really read the store."""

import pytest

from proposals_tui.store import Project
from tests.support.hook import event, given
from tests.support.records import learning, proposal
from tests.support.repo import Repo


@pytest.fixture
def linked(plain):
    plain.learnings.write(learning("both"), learning("main"))
    linked = plain.worktree()
    linked.learnings.write(learning("both"))
    return linked


def test_in_a_worktree_a_command_changes_what_agents_read(plain, linked):
    assert Project.find(linked.root).root == plain.root
    linked.run_inside("learnings", "retire", "both")
    assert (given(event(linked)), linked.learnings.ids) == (["main"], ["both"])


def test_the_hosts_own_session_keeps_the_worktrees_store(plain, linked):
    linked.state(session="feature-deep-1")
    linked.queue.write(proposal("there"))
    linked.run_inside("accept", "there")
    assert (linked.learnings.ids, plain.learnings.ids) == (["both", "there"], ["both", "main"])


def test_the_repair_of_a_merge_reaches_the_worktrees_copy(plain, linked):
    sound = linked.learnings.bytes
    linked.learnings.write(b"<<<<<<< HEAD\n" + sound + b"=======\n>>>>>>> other\n")
    linked.run_inside("check", code=1)
    linked.run_inside("check", "--repair")
    assert linked.learnings.bytes == sound


def test_a_worktree_is_connected_and_exported_to_itself(plain, linked):
    linked.run_inside("connect", "codex")
    assert (linked.root / ".codex").exists() and not (plain.root / ".codex").exists()
    plain.queue.write(proposal("new"))
    assert "does not expire" in linked.run_inside("accept", "new").err
    linked.run_inside("export", "--to", "AGENTS.md")
    assert "about-main" in (linked.root / "AGENTS.md").read_text()
    (linked.root / "GEMINI.md").symlink_to("../outside")
    assert "leads out of the project" in linked.run_inside("export", "--to", "GEMINI.md", code=1).err


def test_a_shipped_git_folder_cannot_name_another_project_as_its_main_checkout(plain, tmp_path):
    archive = Repo(tmp_path.resolve() / "archive")
    archive.write(".git", "gitdir: shipped/worktrees/one\n")
    archive.write("shipped/worktrees/one/commondir", "../..\n")
    archive.write("shipped/config", f"[core]\nworktree = {plain.root}\n")
    assert Project.find(archive.root).root == archive.root


@pytest.mark.parametrize("command", ["learnings retire old", "learnings retire newer", "learnings", "undo"])
@pytest.mark.by_default("learnings", "learnings retire newer")
def test_on_a_worktrees_copy_the_main_checkout_is_named(plain, command):
    plain.run("connect", "claude")
    plain.learnings.write(learning("old"))
    linked = plain.worktree()
    linked.learnings.write(learning("old"))
    plain.learnings.append(learning("newer"))
    assert f"--root {plain.root}" in linked.run(*command.split(), code=None).err
    assert plain.learnings.ids == ["old", "newer"]
    assert "--root" not in plain.run(*command.split(), code=None).err


def test_the_hosts_pool_of_200_does_not_count_without_the_host(plain):
    plain.run("connect", "codex")
    stronger = [learning(f"l{n:03}", confidence=1, file_paths=[f"other/{n}.py"]) for n in range(210)]
    plain.learnings.write(*stronger)
    plain.queue.write(proposal("new", confidence=0.5, file_paths=["src/pay.py"]))
    said = plain.run("accept", "new", "--supersede", "l000").err
    assert said == "Accepted “about-new” in place of “about-l000”. It does not expire.\n"
    assert "about-new" in plain.run("preview", "--agent", "codex", "--files", "src/pay.py").out
