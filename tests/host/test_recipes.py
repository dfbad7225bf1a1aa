"""The recipes for the end of a wave, run from the page beside the real host."""

import os
import shutil
import subprocess
import sys
from itertools import count
from pathlib import Path
from uuid import uuid4

import pytest

from tests.host.test_settings import flags, parsed_by
from tests.project.test_docs import example
from tests.support.records import proposal
from tests.support.terminal import Terminal


@pytest.fixture(autouse=True)
def running(repo, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    repo.state()


@pytest.fixture
def tmux(repo, home):
    """Attaches to a tmux server of this test's own, whose first window runs `command` in the project."""
    if not shutil.which("tmux"):
        pytest.skip("tmux is not installed")
    program, clients = ("tmux", "-u", "-L", f"proposals-test-{uuid4().hex}", "-f", home / "tmux.conf"), []

    def attach(settings, command, *more):
        (home / "tmux.conf").write_text(f"set -g default-shell /bin/sh\n{settings}")
        arguments = ("new-session", "-c", repo.root, command, *more)
        clients.append(Terminal(arguments, cwd=home, program=program))
        return clients[-1]

    yield attach
    subprocess.run([*program, "kill-server"], capture_output=True, check=False)
    for client in clients:
        client.close()


@pytest.mark.exhaustive
def test_the_custom_phase(host, repo):
    (repo.root / "CLAUDE.md").write_text("## Session Config\n\n" + example("host", "### Stop the close"))
    (phase,) = parsed_by(host, repo)["custom-phases"]
    assert (phase["mode"], phase["when"]) == ("hard", "both")
    host.propose(repo, *flags("S"))
    assert repo.spawn(phase["command"], program=("sh", "-c")).code == 1
    repo.run("accept", "--all")
    assert repo.spawn(phase["command"], program=("sh", "-c")).code == 0


@pytest.mark.exhaustive
def test_the_popup(host, repo, home, tmux):
    host.propose(repo, *flags("from-the-host"))
    terminal = tmux("", example("host", "## A popup"), ";", "new-window", "-c", home, "cat")
    waves, state = count(1), repo.root / ".claude/STATE.md"

    def end_waves_until_it_opens():
        """`wait` heeds only what ends after it has started, and gives no sign of having started."""
        changed = {"current-wave": next(waves)}
        state.write_text(host.call("state-md", "updateFrontmatterFields", state.read_text(), changed))
        return "from-the-host" in terminal.text

    terminal.until(end_waves_until_it_opens)
    terminal.insist("2", "No learnings yet")
    terminal.press("1a").see("Accepted").press("q").lose("from-the-host")
    assert [record["subject"] for record in host.learnings(repo)] == ["from-the-host"]


@pytest.mark.exhaustive
def test_the_count_and_a_notification_through_tmux(host, repo, tmux, configure):
    configure("notify = true")
    host.propose(repo, *flags("S"))
    repo.emptied.write(proposal("stranded"))
    settings = "set -gq allow-passthrough on\n" + example("commands", "Or, in `~/.tmux.conf`").rstrip()
    terminal = tmux(settings, "proposals-tui").see("? menu", "1 pending, 1 elsewhere")
    repo.state(current_wave=1)
    terminal.until(lambda: b"\x1b]9;proposals-tui: W1 has ended: 1 to review in shop\a" in terminal.output)
