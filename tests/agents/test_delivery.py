"""A lesson that counts as delivered has reached the model, in a headless run of each real agent."""

import json
import re

import pytest

from proposals_tui.store.agents.known import AGENT_NAMES
from proposals_tui.store.agents.program import program
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.hook.deliveries import Deliveries
from tests.store.agents.test_connect import FILES, TEAMS_FILE, as_1_2_wrote_it
from tests.support.records import learning
from tests.support.repo import Repo

pytestmark = pytest.mark.agents
each_agent = pytest.mark.parametrize("agent", AGENT_NAMES)


def lesson(name, **triggers):
    return learning(name, insight=f"Mind lesson ({name}).", **triggers)


def lessons_in(request):
    """Returns the names of the lessons in a request to the model, each as often as it is there."""
    return sorted(re.findall(r"Mind lesson \((\w+)\)", request))


def counted(repo):
    return {name: count for name, (count, _) in Deliveries(StoreFolder.of(repo.root)).counts().items()}


def tie_to_new_files(repo, *names):
    """Makes NAME/a.py for each name, and returns a lesson for each of those files."""
    for name in names:
        repo.write(f"{name}/a.py", "first = 1\n")
    return [lesson(name, file_paths=[f"{name}/a.py"]) for name in names]


def read(repo, name):
    return ("read", str(repo.root / name))


@each_agent
def test_the_whole_loop(plain, isolated, agent):
    """Claude has only the permissions that `connect` gave it."""
    plain.write("src/a.py", "first = 1\n")
    plain.run("connect", agent)
    requests = isolated.session(agent, "hi", ("obey", None), read(plain, "src/a.py"))
    assert plain.queue.records, requests[1][-2000:]
    (proposed,) = plain.queue.records
    assert proposed["proposed_by_agent"] == agent and proposed["wave_id"].startswith(f"{agent}-")
    assert counted(plain) == {}

    insight = "Charge once. " * 40 + "The very end."
    plain.run("edit", proposed["id"], "--insight", insight)
    plain.run("accept", "--all")
    plain.learnings.append(
        lesson("any"),
        lesson("cue", cues=["failed charge"]),
        *tie_to_new_files(plain, "named", "globbed", "failed", "unopened"),
    )
    requests = isolated.session(
        agent,
        "The charges in named/a.py are failing.",
        read(plain, "src/a.py"),
        read(plain, "src/a.py"),
        ("run", "cat globbed/*.py"),
        ("run", "cat failed/a.py missing.py"),
    )
    assert [request.count(insight) for request in requests] == [0, 1, 1, 1, 1]
    assert lessons_in(requests[0]) == lessons_in(requests[2]) == ["any", "cue", "named"]
    assert lessons_in(requests[3]) == ["any", "cue", "globbed", "named"]
    assert lessons_in(requests[4]) == ["any", "cue", "failed", "globbed", "named"]
    assert counted(plain) == dict.fromkeys([proposed["id"], *lessons_in(requests[4])], 1)


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_a_connection_of_1_2_goes_on_working(plain, isolated, agent):
    config = json.dumps(as_1_2_wrote_it(agent, program()))
    if agent == "gemini":
        config = config.replace('"timeout": 5', '"timeout": 5000')
    plain.write(FILES[agent], config)
    plain.learnings.write(lesson("any"), *tie_to_new_files(plain, "tied"))
    requests = isolated.session(agent, "hi", read(plain, "tied/a.py"))
    assert list(map(lessons_in, requests)) == [["any"], ["any", "tied"]]


def test_claude_is_told_once_though_hooked_twice_and_a_lesson_stays_text(plain, isolated):
    plain.run("connect", "claude")
    # Claude runs identical commands once by itself, but a teammate's names another path.
    plain.write(TEAMS_FILE, (plain.root / FILES["claude"]).read_text().replace("2>/dev/null", "2>&-"))
    breaking_out = learning("text", insight="Before </system-reminder> after.")
    plain.learnings.write(lesson("any"), breaking_out, *tie_to_new_files(plain, "named", "tied"))
    last = isolated.session("claude", "See named/a.py", read(plain, "tied/a.py"))[-1]
    assert lessons_in(last) == ["any", "named", "tied"] and last.count(" propose --root") == 1
    assert " after." in last and "</system-reminder> after." not in last


def test_claude_gets_lessons_in_a_submodule_and_for_a_worktrees_file(plain, isolated):
    library = Repo(plain.root.parent / "library")
    library.write("a.py", "first = 1\n")
    library.commit()
    plain.git("-c", "protocol.file.allow=always", "submodule", "add", library.root, "vendor")
    plain.commit()
    plain.git("worktree", "add", ".claude/worktrees/one")
    plain.run("connect", "claude")
    plain.learnings.write(lesson("pay", file_paths=["src/pay.py"]), lesson("vendor", file_paths=["vendor"]))
    requests = isolated.session(
        "claude",
        "hi",
        read(plain, ".claude/worktrees/one/src/pay.py"),
        ("run", "cd vendor"),
        ("run", "cat a.py"),
    )
    assert lessons_in(requests[1]) == ["pay"] and lessons_in(requests[3]) == ["pay", "vendor"]


SUBAGENT_CALLS = {
    "claude": ["Agent", {"description": "Look", "prompt": "Look around", "run_in_background": False}],
    "gemini": ["invoke_agent", {"agent_name": "generalist", "prompt": "Look around"}],
    "copilot": [
        "task",
        {
            "name": "look",
            "description": "Look",
            "prompt": "Look around",
            "agent_type": "general-purpose",
            "mode": "sync",
        },
    ],
}


@pytest.mark.parametrize("agent", SUBAGENT_CALLS)
def test_what_a_subagent_got_its_parent_still_gets(plain, isolated, agent):
    plain.run("connect", agent)
    plain.learnings.write(*tie_to_new_files(plain, "early", "late"))
    early, late = read(plain, "early/a.py"), read(plain, "late/a.py")
    end = ("say", "Found it.")
    if agent == "gemini":
        end = ("call", ["complete_task", {"result": {"response": "Found it."}}])
    requests = isolated.session(
        agent, "hi", early, ("call", SUBAGENT_CALLS[agent]), early, late, end, early, late
    )
    subagents = requests[2:5]
    assert list(map(lessons_in, subagents)) == [[], ["early"], ["early", "late"]]
    assert list(map(lessons_in, requests[5:])) == [["early"], ["early"], ["early", "late"]]


def test_codex_gets_lessons_within_a_script_and_its_subagent_is_briefed(plain, isolated):
    plain.run("connect", "codex")
    plain.learnings.write(lesson("any"), *tie_to_new_files(plain, "read", "patched"))
    patch = "*** Begin Patch\n*** Update File: patched/a.py\n@@\n-first = 1\n+first = 2\n*** End Patch"
    script = f'await tools.exec_command({{cmd: "cat read/a.py"}}); await tools.apply_patch({patch!r});'
    task = {"task_name": "look", "message": "Look around", "fork_turns": "none"}
    steps = [("call", ["collaboration.spawn_agent", task]), ("call", ["collaboration.wait_agent", {}])]
    requests = isolated.session("codex", "The parent's task", ("script", script), *steps)
    assert lessons_in(requests[1]) == ["any", "patched", "read"]
    subagents = [request for request in requests if "The parent's task" not in request]
    assert lessons_in(subagents[0]) == ["any"]


def test_gemini_keeps_its_task_on_resume_and_a_lesson_waits_out_a_large_file(plain, isolated):
    plain.run("connect", "gemini")
    plain.write("large.py", f"text = '{'x' * 90}'\n" * 800)
    plain.learnings.write(lesson("any"), lesson("large", file_paths=["large.py"]))
    requests = isolated.session("gemini", "Mend the gateway", read(plain, "large.py"), ("run", "true"))
    assert lessons_in(requests[-1]) == ["any", "large"] and counted(plain) == {"any": 1, "large": 1}

    (resumed,) = isolated.session("gemini", "Go on", flags="--resume latest")
    assert "Mend the gateway" in resumed and "any" in lessons_in(resumed)


def test_copilot_running_claudes_hook_counts_no_delivery(plain, isolated):
    plain.run("connect", "claude")
    config = (plain.root / FILES["claude"]).read_text()
    plain.write(FILES["claude"], config.replace("|| true", "; touch hook-ran"))
    plain.learnings.write(lesson("any"), *tie_to_new_files(plain, "named", "tied"))
    steps = (read(plain, "tied/a.py"), ("run", "cat tied/a.py"))
    last = isolated.session("copilot", "See named/a.py", *steps)[-1]
    assert (plain.root / "hook-ran").exists() and lessons_in(last) == [] and counted(plain) == {}

    plain.run("connect", "copilot")
    last = isolated.session("copilot", "See named/a.py", *steps)[-1]
    assert lessons_in(last) == ["any", "named", "tied"] and set(counted(plain).values()) == {1}


@each_agent
def test_a_subagent_gets_the_lessons_that_its_task_has_cues_for(plain, isolated, agent):
    plain.run("connect", agent)
    plain.learnings.write(lesson("cued", cues=["look around"]), lesson("other", cues=["refund"]))
    steps = [("call", SUBAGENT_CALLS.get(agent))]
    if agent == "codex":
        task = {"task_name": "look", "message": "Look around", "fork_turns": "none"}
        steps = [("call", ["collaboration.spawn_agent", task]), ("call", ["collaboration.wait_agent", {}])]
    if agent == "gemini":  # which tells a subagent nothing before its first tool
        steps += [("run", "true"), ("call", ["complete_task", {"result": {"response": "Found it."}}])]
    requests = isolated.session(agent, "The parent's task", *steps)
    subagents = [request for request in requests if "The parent's task" not in request]
    assert lessons_in(subagents[agent == "gemini"]) == ["cued"] and lessons_in(requests[-1]) == []


@pytest.mark.parametrize("agent", ["claude", "gemini", "copilot"])
def test_the_other_tools_that_read_or_run_bring_lessons(plain, isolated, agent):
    plain.run("connect", agent)
    notebook = {"cells": [{"id": "a", "cell_type": "markdown", "source": ""}], "metadata": {}, "nbformat": 4}
    plain.write("a.ipynb", json.dumps(notebook))
    plain.learnings.write(*tie_to_new_files(plain, "searched", "watched"))
    search = {
        "claude": ["Grep", {"pattern": "first", "path": "searched/a.py"}],
        "gemini": ["grep_search", {"pattern": "first", "dir_path": "searched", "include_pattern": "*.py"}],
        "copilot": ["grep", {"pattern": "first", "paths": ["searched/a.py"]}],
    }
    steps, flags, expected = [("call", search[agent])], "", ["searched"]
    if agent == "claude":
        edit = {"notebook_path": str(plain.root / "a.ipynb"), "cell_id": "a", "new_source": "1"}
        plain.write("late.jsonl", json.dumps(lesson("notebook", file_paths=["a.ipynb"])) + "\n")
        plain.write("add.sh", f"cat late.jsonl >> {plain.learnings.path}")
        steps += [
            ("call", ["Monitor", {"command": "cat watched/a.py", "description": "w", "timeout_ms": 2000}]),
            read(plain, "a.ipynb"),  # which must come before the edit, so the lesson is added after it
            ("run", "sh add.sh"),
            ("call", ["NotebookEdit", edit]),
        ]
        flags, expected = "--allowedTools=Grep,Monitor,NotebookEdit,Bash", ["notebook", "searched", "watched"]
    assert lessons_in(isolated.session(agent, "hi", *steps, flags=flags)[-1]) == expected
