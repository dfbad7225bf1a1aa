"""A bulk accept of many commits, on the screen."""

import re
import signal

import pytest

from tests.support.records import proposal
from tests.support.slowed import SLOWED
from tests.support.terminal import CTRL_C, ESC

IDS = [f"p{number}" for number in range(300)]


@pytest.fixture
def accepting(repo, screen):
    repo.queue.write(*map(proposal, IDS))
    terminal = screen(program=SLOWED).press("A").see("proposals?").press("y")
    return terminal.until(
        lambda: re.search("Accept ─.*[1-9]0 of 300", terminal.text, re.S), "progress", settle=False
    )


def stopped_soundly(repo):
    assert (repo.learnings.ids + repo.queue.ids, repo.litter(), repo.problems()) == (IDS, [], [])
    assert len(repo.learnings.ids) in range(10, 300, 10)


@pytest.mark.exhaustive
def test_esc_stops_it_between_commits_and_one_undo_takes_it_back(repo, accepting):
    accepting.press(ESC).see("Stopped after")
    stopped_soundly(repo)
    assert f"Stopped after {len(repo.learnings.ids):,}" in accepting.text
    accepting.press("u").see("Undid").quit()
    assert (repo.queue.ids, repo.learnings.ids) == (IDS, [])


@pytest.mark.parametrize(
    ("ending", "code"), [(CTRL_C, 0), (signal.SIGTERM, 128 + signal.SIGTERM), (signal.SIGINT, 0)], ids=repr
)
@pytest.mark.exhaustive
def test_leaving_stops_it_between_commits(repo, accepting, ending, code):
    if ending == CTRL_C:
        accepting.press(ending)
    else:
        accepting.process.send_signal(ending)
    assert accepting.exit_code() == code
    stopped_soundly(repo)
    assert f"{len(repo.learnings.ids)} accepted" in accepting.text
