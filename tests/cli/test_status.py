import signal
import subprocess
import sys
import time

import pytest

from tests.support.records import proposal
from tests.support.repo import PROGRAM


def test_the_exit_code_is_for_what_is_pending_here(repo):
    repo.emptied.write(proposal("stranded"))
    assert repo.run("status", "--exit-code").out.startswith("0 pending, 0 problems, 1 elsewhere\n")
    repo.queue.write(proposal("a"))
    assert repo.run("status", "--exit-code", "--json", code=1).json["elsewhere"] == 1
    repo.run("status")


def test_an_ordinary_status_starts_no_process(repo):
    repo.git("init")
    imports = repo.spawn("status", program=(sys.executable, "-X", "importtime", *PROGRAM[1:])).err
    assert "store.host.worktrees" in imports
    assert not [name for name in ("subprocess", "git.repository", "project_settings") if name in imports]


@pytest.fixture
def between_polls(monkeypatch):
    """Runs one step in place of each of `wait`'s sleeps, and fails if it sleeps once more."""

    def arrange(*steps):
        left = list(steps)
        monkeypatch.setattr(time, "sleep", lambda _seconds: left.pop(0)())
        return left

    return arrange


def test_wait_passes_over_an_end_with_nothing_pending(repo, between_polls):
    repo.state()
    left = between_polls(
        lambda: repo.state(current_wave=1),
        lambda: repo.queue.write(proposal("a"), proposal("b")),
        lambda: repo.state(current_wave=2),
    )
    assert (repo.run("wait").out, left) == ("W2 has ended: 2 to review\n", [])


def test_wait_times_out_and_writes_nothing(repo):
    repo.state(status="completed")
    repo.queue.write(proposal("a"))
    before = repo.all_bytes()
    assert "within 0.05 s" in repo.run("wait", "--timeout", "0.05", code=1).err
    assert repo.all_bytes() == before


@pytest.mark.parametrize("seconds", ["-1", "nan", "soon"])
def test_a_wrong_timeout(repo, seconds):
    repo.run("wait", "--timeout", seconds, code=2)


def test_ctrl_c_ends_wait_quietly(home):
    with subprocess.Popen(
        [*PROGRAM, "wait", "--timeout", "60"],
        cwd=home,
        stderr=subprocess.PIPE,
    ) as process:
        assert b"no .orchestrator folder" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert (process.stderr.read(), process.wait()) == (b"", 130)
