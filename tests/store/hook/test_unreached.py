"""A change that leaves a lesson reaching nobody says so, and the start counts it."""

import pytest

from tests.support.hook import shown
from tests.support.records import learning, proposal

LONG = "Mind the gateway, whatever it says. " * 50
CHANGES = {
    "contradict": (("learnings", "contradict", "weak"), "confidence is not above 0.3"),
    "exclude": (("learnings", "edit", "weak", "--file-globs", "!src/a.py"), "only exclude"),
    "untie": (("learnings", "edit", "weak", "--file-globs", ""), "others fill the start"),
    "accept": (("accept", "strong"), "“about-least” goes to no agent now"),
    "accept in bulk": (("accept", "--min-confidence", "0.9", "--all"), "goes to no agent now"),
    "accept for nothing": (("accept", "faint"), "others fill the start"),
}


@pytest.fixture(autouse=True)
def a_full_start(plain):
    plain.learnings.write(
        learning("best", insight=f"Best. {LONG}", confidence=0.9),
        learning("least", insight=f"Least. {LONG}", confidence=0.8),
        learning("weak", insight=f"Weak. {LONG}", confidence=0.4, file_globs=["*.py"]),
    )
    plain.queue.write(
        proposal("strong", insight=f"Strong. {LONG}", confidence=1),
        proposal("faint", insight=f"Faint. {LONG}", confidence=0.35),
    )


def said(repo, *command):
    ran = repo.run(*command)
    return ran.out + ran.err


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.by_default("contradict", "exclude", "untie", "accept in bulk")
def test_it_is_said_and_counted(plain, change):
    command, words = CHANGES[change]
    plain.run("connect", "claude")
    assert "no agent" not in shown(plain, "before")
    assert words in said(plain, *command)
    assert "1 lesson reaches no agent" in shown(plain, "after")


def test_it_is_said_once_and_with_no_agent_connected_too(plain):
    assert "No agent gets it" in said(plain, "learnings", "contradict", "weak")
    assert "No agent" not in said(plain, "learnings", "contradict", "weak")


def test_a_tie_to_a_file_that_the_project_lacks_is_said(plain):
    plain.run("connect", "claude")
    assert "none of its files" in said(plain, "learnings", "edit", "least", "--file-paths", "src/nope.py")


@pytest.mark.parametrize("change", ["tie", "retirement"])
def test_an_undo_says_so_too(plain, change):
    plain.run("connect", "claude")
    plain.run("accept", "strong")
    if change == "tie":
        plain.run("learnings", "edit", "least", "--cues", "gateway")
        words = "others fill the start"
    else:
        plain.run("learnings", "retire", "strong")
        words = "no longer fits the start"
    assert words in said(plain, "undo", "--dry-run")
    assert words in said(plain, "undo")


def test_an_accept_that_pushes_one_out_of_the_hosts_pool_says_so(plain):
    (plain.metrics / "sessions.jsonl").touch()
    others = [learning(f"other{number}", confidence=0.9) for number in range(199)]
    plain.learnings.write(learning("least", confidence=0.5, file_paths=["src/pay.py"]), *others)
    assert "“about-least” is now left out" in said(plain, "accept", "strong")
