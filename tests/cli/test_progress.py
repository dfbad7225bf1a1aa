"""Long commands: progress on a terminal, and Ctrl+C between commits."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pytest

from proposals_tui.model.files import plan
from proposals_tui.store.commit.committer import Committer
from tests.support.records import learning, proposal
from tests.support.slowed import SLOWED
from tests.support.terminal import CTRL_C, Terminal

COUNTING = """
import sys, time
from proposals_tui.cli.progress import counting
print(sum(time.sleep(float(sys.argv[1])) or item for item in counting([1, 2, 3], "Auditing", 3)))
"""


@pytest.fixture
def terminal(repo):
    opened = []

    def start(*arguments, **options):
        opened.append(Terminal(arguments, cwd=repo.root, **options))
        return opened[-1]

    yield start
    for each in opened:
        each.close()


def test_progress_shows_and_ctrl_c_leaves_one_undo(repo, terminal):
    repo.queue.write(*(proposal(f"p{number}") for number in range(600)))
    before = repo.shared_bytes()
    running = terminal("discard", "--all", program=("sh", "-c", 'exec "$@" 2>&1 >/dev/null', "sh", *SLOWED))
    running.until(lambda: re.search(r"discard: \d+0 of 600 \(Ctrl\+C stops\)", running.text), settle=False)
    assert running.press(CTRL_C).exit_code() == 1
    done = len(repo.rejected.ids)
    assert 0 < done < 600 and f"Stopped after {done:,}" in running.text
    assert running.output.partition(b"Discarded")[0].endswith(b"\r\x1b[K")
    repo.run("undo")
    assert repo.shared_bytes() == before


@pytest.mark.exhaustive
def test_without_a_terminal_there_is_only_the_report(repo):
    repo.queue.write(*(proposal(f"p{number}") for number in range(400)))
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*SLOWED, "discard", "--all", "--json"],
        cwd=repo.root,
        **pipes,
    ) as process:
        while process.poll() is None and repo.rejected.bytes.count(b"\n") < 20:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    report = json.loads(out)
    assert (process.returncode, report["done"]) == (1, repo.rejected.ids)
    assert [skip["code"] for skip in report["skipped"]] == ["stopped"]
    assert b"\r" not in err


@pytest.fixture
def interrupt(monkeypatch):
    """From now on, each commit holds two records and gets a Ctrl+C."""
    write, earlier = Committer.write_locked, signal.getsignal(signal.SIGINT)

    def arrange(handler=signal.default_int_handler):
        signal.signal(signal.SIGINT, handler)
        monkeypatch.setattr(
            Committer, "write_locked", lambda *given: (os.kill(os.getpid(), signal.SIGINT), write(*given))
        )

    monkeypatch.setattr(plan, "RECORDS_PER_COMMIT", 2)
    yield arrange
    signal.signal(signal.SIGINT, earlier)


@pytest.mark.parametrize(
    "command",
    [("accept", "--all"), ("learnings", "retire", *"wxyz"), ("recover",), ("check", "--repair"), ("undo",)],
    ids=lambda command: command[0],
)
def test_every_bulk_command_stops_between_commits(repo, interrupt, command):
    repo.queue.write(*map(proposal, "abcdefgh"), b"1\n2\n3\n4\n")
    repo.learnings.write(*map(learning, "wxyz"))
    repo.emptied.write(*map(proposal, "mnop"))
    repo.run("discard", *"efgh")
    commits = len(repo.journal.records)
    interrupt()
    assert "Stopped after 2:" in repo.run(*command, code=1).err
    assert (len(repo.journal.records), repo.litter()) == (commits + 2, [])
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_in_the_last_commit_still_ends_a_script(repo, interrupt):
    repo.queue.write(*map(proposal, "ab"))
    interrupt()
    ran = repo.run("accept", "--all", "--json", code=1)
    assert (ran.json["done"], ran.skipped) == (["a", "b"], {})


def test_in_the_background_ctrl_c_stays_ignored(repo, interrupt):
    repo.queue.write(*map(proposal, "abcd"))
    interrupt(signal.SIG_IGN)
    repo.run("accept", "--all")
    assert repo.pending() == []


@pytest.mark.parametrize("pause", [0, 0.4])
@pytest.mark.exhaustive
def test_a_slow_loop_is_counted_and_erased(terminal, pause):
    running = terminal(str(pause), program=(sys.executable, "-c", COUNTING), size=(20, 5))
    assert running.exit_code() == 0
    assert (b"Auditing: 2 of 3" in running.output, running.text.split()) == (bool(pause), ["6"])
