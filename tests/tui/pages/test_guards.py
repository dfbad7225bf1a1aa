"""A person sees each guard before it acts, and then what it has stopped."""

import pytest

from tests.support.hook import about_to, stopped
from tests.support.records import learning, proposal
from tests.support.scripted import opinion
from tests.support.terminal import ENTER

STASH = ["run git stash"]


@pytest.fixture(autouse=True)
def connected(plain):
    plain.run("connect", "claude")


def test_a_bulk_accept_leaves_a_guard_for_the_card_to_name(plain, screen):
    guarded = proposal("c", guards=STASH, evidence="See src/pay.py:1.")
    plain.queue.write(proposal("a"), proposal("b"), guarded)
    terminal = screen(size=(80, 24)).see("has a guard").press("A").see("Accept 2 proposals?", "(guard)")
    terminal.press("y").see("Stops Claude before it runs `git stash`.", "Mended")
    assert plain.pending() == ["c"]
    terminal.press("a").see("Accepted “about-c”").quit()
    assert stopped(about_to(plain, "git stash")) == ["c"]


def test_a_suggested_guard_is_shown_and_takes_a_key_of_its_own(plain, screen, judge):
    plain.queue.write(proposal("a"))
    judge.replies([opinion("a", cues=["dirty tree"], guards=STASH)])
    plain.run("opinion", "--all")
    terminal = screen().see("It could stop an agent before it runs `git stash`.")
    terminal.press(" f").see("A guard would stop an agent before it runs").press(ENTER).see("Tied")
    assert "guards" not in plain.queue.records[0] and plain.queue.records[0]["cues"]
    terminal.press(" f").see("with 1 guard").press("w").see("Stops Claude").quit()
    assert plain.queue.records[0]["guards"] == STASH


def test_learnings_shows_the_stops_and_a_guard_that_is_overridden(plain, screen):
    plain.learnings.write(learning("a", guards=STASH))
    for session in "1122334455":
        stopped(about_to(plain, "git stash", session=session))
    terminal = screen().press("2").see("given   stops", "Narrow or remove")
    terminal.see("5, of which 5 overridden").quit()
