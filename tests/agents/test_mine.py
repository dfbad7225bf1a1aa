"""Each real agent, hooked in the user's own settings."""

import pytest

from proposals_tui.store.agents.known import AGENT_NAMES
from tests.agents.test_delivery import counted, lesson, lessons_in, read
from tests.agents.test_guards import made, make
from tests.agents.test_interactive import SCREENS

pytestmark = pytest.mark.agents
each_agent = pytest.mark.parametrize("agent", AGENT_NAMES)


@pytest.fixture(autouse=True)
def lessons(plain, mine, isolated, agent):
    mine.run("connect", agent)
    mine.learnings.write(
        lesson("any"),
        lesson("cue", cues=["failed charge"]),
        lesson("glob", file_globs=["*.py"]),
        lesson("guard", guards=["run mktemp"]),
    )
    plain.learnings.write(lesson("team"))


@each_agent
def test_in_a_clone_it_gets_only_the_users_lessons_and_proposes_to_their_queue(plain, mine, isolated, agent):
    """Claude has only the permissions that `connect` gave it."""
    before = plain.all_bytes()
    requests = isolated.session(agent, "A charge failed.", read(plain, "src/pay.py"), ("obey", None))
    assert lessons_in(requests[0]) == ["any", "cue"] and lessons_in(requests[1]) == ["any", "cue", "glob"]
    assert [record["proposed_by_agent"] for record in mine.queue.records] == [agent]
    assert plain.all_bytes() == before


@each_agent
@pytest.mark.parametrize("is_connected_by_user", [True, False])
def test_hooked_both_ways_it_is_told_and_stopped_once(plain, mine, isolated, agent, is_connected_by_user):
    plain.run("connect", agent)
    if not is_connected_by_user:  # as when a teammate has committed the hooks
        (plain.metrics / "review/connections.json").unlink()
    isolated.environment["IS_SANDBOX"] = "1"
    flags = "--dangerously-skip-permissions" if agent == "claude" else ""
    steps = read(plain, "src/pay.py"), make("a"), make("a")
    requests = isolated.session(agent, "A charge failed.", *steps, flags=flags)
    assert lessons_in(requests[0]) == ["any", "cue", "team"] and requests[0].count("This project keeps") == 1
    assert lessons_in(requests[-1]) == ["any", "cue", "glob", "guard", "team"]
    assert made(plain) == ["a"] and counted(plain) == {"team": 1}
    stops = mine.run("show", "guard", "--json").json["delivered"]
    assert (stops["stops"], stops["overridden"]) == (1, 1)


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_the_person_sees_that_a_proposal_waits(isolated, agent):
    command, is_ready, *_ = SCREENS[agent]
    flags = {"codex": " --sandbox danger-full-access", "gemini": " --approval-mode yolo"}.get(agent, "")
    with isolated.interactive(command + flags, ("obey", None)) as terminal:
        terminal.see(is_ready).enter("Remember this").see("The proposed lesson waits for your review")
