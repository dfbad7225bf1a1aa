"""`connect` says what keeps an agent from running the hook."""

import shutil
import sys

import pytest


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_it_says_when_the_program_can_no_longer_be_started(plain, home, monkeypatch, agent):
    (home / "bin").mkdir()
    (home / "bin/git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(home / "bin"))
    script = home / "proposals-tui"
    script.write_text("#!/bin/sh\n")
    script.chmod(0o755)
    monkeypatch.setattr(sys, "argv", [str(script)])
    assert "can't be started" not in plain.run("connect", agent).err + plain.run("connect").err
    script.write_text("#!/a/python/that/was/removed\n")
    assert "can't be started" in plain.run("connect", agent).err
    script.unlink()
    assert "can't be started" in plain.run("connect").err


def test_it_says_where_gemini_or_a_worktree_will_not_find_the_config(plain, monkeypatch):
    assert "worktree" not in plain.run("connect", "gemini").err
    assert "subfolder" not in plain.run("connect").err
    monkeypatch.chdir(plain.root / "src")
    assert "Started in a subfolder, Gemini won't find" in plain.run("connect").err
    plain.git("worktree", "add", "../beside")
    assert "worktree" not in plain.run("connect", "claude").err
    assert "beside, Codex won't find the hooks" in plain.run("connect", "codex").err
    shutil.copytree(plain.root / ".codex", plain.root / "../beside/.codex")
    assert "Codex" not in plain.run("connect").err
