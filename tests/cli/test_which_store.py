"""A command's answer holds for those who really read the store."""

import pytest

from tests.support.records import learning, proposal


@pytest.mark.parametrize("command", ["learnings retire old", "learnings retire newer", "learnings", "undo"])
def test_in_a_worktree_the_main_checkout_is_named(plain, command):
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
