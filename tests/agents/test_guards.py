"""In each real agent a guarded call does not run, the model reads the lesson, and a repeat runs.

Codex, Gemini and Copilot always run here with their approvals bypassed.
"""

import json

import pytest

from proposals_tui.store.agents.known import AGENT_NAMES, agent_named
from tests.agents.test_delivery import SUBAGENT_CALLS, lesson, lessons_in
from tests.support.repo import File

pytestmark = pytest.mark.agents
each_agent = pytest.mark.parametrize("agent", AGENT_NAMES)
PATCH = "*** Begin Patch\n*** Add File: a.lock\n+1\n*** End Patch"


# Gemini and Codex start the hooks of parallel calls one by one. On a busy machine ours could end in between.
SLOW_START = """
import sys, time
while "hook" in sys.orig_argv and time.process_time() < 0.4:
    pass
"""


@pytest.fixture
def session(plain, isolated, agent, home):
    if agent in ("gemini", "codex"):
        File(home / "slow/sitecustomize.py").write(SLOW_START.encode())
        isolated.environment["PYTHONPATH"] = str(home / "slow")
    plain.run("connect", agent)
    plain.learnings.write(
        lesson("run", guards=["run mktemp"]),
        lesson("write", guards=["write *.lock"]),
        lesson("text", guards=["write *.py eval("]),
    )
    isolated.environment["IS_SANDBOX"] = "1"  # or Claude, which is root here, has no bypass mode
    flags = "--dangerously-skip-permissions" if agent == "claude" else ""
    return lambda *steps: isolated.session(agent, "hi", *steps, flags=flags)


def make(name):
    """Returns a guarded step that leaves one more file each time that it runs."""
    return ("run", f"mktemp {name}-XXXX")


def made(repo):
    return sorted(path.name.partition("-")[0] for path in repo.root.glob("*-????"))


def hook_twice(repo, agent):
    """Adds a copy with another command, since some agents run identical ones only once."""
    path = repo.root / agent_named(agent).config_file
    config = json.loads(path.read_text())
    entries = config["hooks"][agent_named(agent).call_event]
    entries += json.loads(json.dumps(entries).replace("2>/dev/null", "2>&-"))
    path.write_text(json.dumps(config))


@each_agent
def test_parallel_calls_are_stopped_by_two_hooks_and_a_repeat_runs(plain, session, agent):
    hook_twice(plain, agent)
    requests = session(("together", [make("a"), make("b")]), make("c"), make("b"), make("d"))
    assert lessons_in(requests[0]) == [] and set(lessons_in(requests[1])) == {"run"}
    assert made(plain) == ["b", "d"]


@each_agent
def test_identical_calls_in_one_reply_are_no_repeat(plain, session, agent):
    session(("together", [make("a"), make("a")]), make("b"), make("a"))
    assert made(plain) == ["a"]


@each_agent
def test_a_change_to_a_file_is_stopped(plain, session, agent):
    lock, code = str(plain.root / "a.lock"), str(plain.root / "src/pay.py")
    edit = {"file_path": code, "old_string": "...", "new_string": "eval(a)"}
    update = "*** Begin Patch\n*** Update File: src/pay.py\n@@\n+eval(a)\n*** End Patch"
    create, change = {
        "claude": [("call", ["Write", {"file_path": lock, "content": "1"}]), ("call", ["Edit", edit])],
        "codex": [("script", f"await tools.apply_patch({patch!r});") for patch in (PATCH, update)],
        "gemini": [
            ("call", ["write_file", {"file_path": lock, "content": "1"}]),
            ("call", ["replace", edit | {"instruction": "Change it"}]),
        ],
        "copilot": [
            ("call", ["create", {"path": lock, "file_text": "1"}]),
            ("call", ["edit", {"path": code, "old_str": "...", "new_str": "eval(a)"}]),
        ],
    }[agent]
    requests = session(create, change, create)
    assert set(lessons_in(requests[1])) == {"write"} and set(lessons_in(requests[2])) == {"text", "write"}
    assert (plain.root / "a.lock").exists() and "eval" not in (plain.root / "src/pay.py").read_text()


@each_agent
def test_a_subagent_starts_afresh(plain, session, agent):
    inside = [make("sub"), make("again"), make("again")]
    if agent == "codex":
        # Its parent and its subagent ask the model at once, so the parent ends by waiting.
        task = {"task_name": "look", "message": "Look around", "fork_turns": "none"}
        calls = [("call", ["collaboration.spawn_agent", task]), ("call", ["collaboration.wait_agent", {}])]
        session(make("a"), make("a"), ("together", calls), *inside)
        assert made(plain) == ["a", "again"]
        return
    end = ("say", "Found it.")
    if agent == "gemini":
        end = ("call", ["complete_task", {"result": {"response": "Found it."}}])
    inside[0] = ("together", [make("sub"), make("sub")])
    session(make("a"), make("a"), ("call", SUBAGENT_CALLS[agent]), *inside, end, make("b"))
    assert made(plain) == ["a", "again", "b"]


@each_agent
def test_the_call_runs_when_our_program_has_gone(plain, session, agent):
    path = plain.root / agent_named(agent).config_file
    path.write_text(path.read_text().replace(" hook ", "-gone hook "))
    session(make("a"))
    assert made(plain) == ["a"]


def test_gemini_shows_the_person_our_notice(plain, isolated):
    """The other three show the reason itself."""
    plain.run("connect", "gemini")
    plain.learnings.write(lesson("run", guards=["run mktemp"]))
    with isolated.interactive("gemini --approval-mode yolo -i hi", make("a")) as terminal:
        terminal.see("proposals-tui stopped a call", "Mind lesson (run)")
