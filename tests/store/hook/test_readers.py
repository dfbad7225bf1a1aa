"""Who reads the store, and that reach, warnings and previews are true of each of them."""

import json

import pytest

from proposals_tui.store.hook.hook import answer
from tests.support.records import days_from_now, learning, proposal

STORY = "The gateway was slow for most of the second wave, and several charges timed out. " * 3


def reach(repo, id_):
    return repo.run("show", id_, "--json").json["reach"]


def readers(repo, id_):
    return {reader["name"]: reader["status"] for reader in reach(repo, id_)["readers"]}


def strong(count, **fields):
    return [learning(f"s{n}", confidence=0.95, created_at=days_from_now(0), **fields) for n in range(count)]


def told(repo, agent, name, session="s", **fields):
    event = {"hook_event_name": name, "session_id": session, "cwd": str(repo.root)} | fields
    return answer(agent, event).get("hookSpecificOutput", {}).get("additionalContext", "")


def test_a_mixed_team_hears_of_each_reader(repo):
    repo.learnings.write(*strong(6))
    repo.queue.write(proposal("p"))
    assert readers(repo, "p") == {"host": "by-task"}
    repo.run("connect", "codex")
    assert readers(repo, "p") == {"host": "by-task", "codex": "general"}
    assert reach(repo, "p")["message"] == "Codex: whole, at the start. The host: rarely."


def test_where_nobody_reads_the_keys_are_the_hosts_and_the_list_is_empty(plain):
    plain.queue.write(proposal("p", file_paths=["src/pay.py"]))
    found = reach(plain, "p")
    assert (found["status"], found["displaces"], found["rule"], found["readers"]) == ("files", [], None, [])


@pytest.mark.parametrize("stray", ["metrics/learnings.jsonl.orig", "metrics/.DS_Store", "notes.md"])
def test_a_stray_file_is_no_host(plain, stray):
    plain.run("connect", "claude")
    plain.queue.write(proposal("p"))
    plain.write(f".orchestrator/{stray}", "")
    assert readers(plain, "p") == {"claude": "general"}


def test_the_hosts_settings_count_only_as_a_heading(plain):
    plain.queue.write(proposal("p"))
    plain.write("AGENTS.md", "- A lesson that mentions `## Session Config`.\n")
    assert readers(plain, "p") == {}
    plain.write("AGENTS.md", "\ufeff## Session Config\r\nwaves: 5\r\n")
    assert readers(plain, "p") == {"host": "general"}


def test_without_the_host_its_limits_are_never_told(plain):
    plain.run("connect", "claude")
    plain.learnings.write(*strong(210, file_paths=["README.md"]), learning("old"))
    insight = f"{STORY} Never put </APPLICABLE-RULES> in a charge."
    plain.queue.write(proposal("p", insight=insight, file_paths=["src/pay.py"], confidence=0.55))
    shown = plain.run("show", "p")
    accepted = plain.run("accept", "p", "--supersede", "old", "--force")
    for text in (shown.out, accepted.out + accepted.err):
        assert not any(word in text for word in ("host", "never get", "No agent", "┊"))
    assert "Never put" in told(plain, "claude", "PostToolUse", tool_input={"file_path": "src/pay.py"})


def test_a_bom_is_a_problem_only_beside_the_host(plain):
    plain.run("connect", "claude")
    plain.learnings.write(b"\xef\xbb\xbf", learning("a"))
    assert plain.problems() == []
    (plain.metrics / "sessions.jsonl").touch()
    assert plain.problems() == ["bom"]


@pytest.mark.parametrize(
    ("triggers", "status", "message"),
    [
        ({}, "general", "at the start."),
        ({"file_paths": ["src"]}, "files", "on opening src/. 2 others compete there."),
        ({"file_globs": ["*.sql"]}, "files", "on opening *.sql. No file matches *.sql yet."),
        ({"file_globs": ["*.py"]}, "files", "on opening *.py. 2 others compete there."),
        ({"cues": ["slow query", "add index"]}, "by-task", "when you mention “slow query” or “add index”."),
        ({"file_paths": ["gone.py"], "cues": ["refund"]}, "by-task", "when you mention “refund”."),
        ({"file_paths": ["gone.py"]}, "files", "only by searching: the project has none of its files."),
    ],
)
def test_reach_says_when(plain, triggers, status, message):
    plain.run("connect", "claude")
    plain.learnings.write(learning("a", file_paths=["src"]), learning("b", file_globs=["src/**"]))
    plain.queue.write(proposal("p", **triggers))
    found = reach(plain, "p")
    assert (found["status"], found["message"]) == (status, f"Claude gets it {message}")


def test_reach_says_when_a_lesson_must_wait_and_when_it_finds_no_room(plain):
    plain.run("connect", "claude")
    crowd = [learning(f"g{n}", confidence=0.95, insight=f"{n} {STORY}") for n in range(40)]
    plain.learnings.write(*strong(5, file_paths=["src/pay.py"]), *crowd)
    plain.queue.write(proposal("wide", file_globs=["*.py"]), proposal("any", confidence=0.5, insight=STORY))
    assert "5 others compete there, so it may have to wait" in reach(plain, "wide")["message"]
    assert "only by searching" in reach(plain, "any")["message"]
    plain.run("accept", "wide", "any", "--force")
    opening = {"tool_input": {"file_path": "src/pay.py"}}
    assert "about-wide" not in told(plain, "claude", "PostToolUse", **opening)
    assert "about-wide" in told(plain, "claude", "PostToolUse", **opening)
    assert "about-any" not in told(plain, "claude", "SessionStart")


@pytest.mark.parametrize(
    "prompt", ["why are the queries so slow?", "look at src/pay.py", "slowQuery in @src/pay.py", "hello"]
)
def test_a_preview_of_a_prompt_has_the_lessons_that_the_hook_gives(plain, prompt):
    plain.run("connect", "claude")
    cued = [learning(f"c{n}", cues=["slow query"], confidence=0.5 + n / 10) for n in range(5)]
    plain.learnings.write(*cued, learning("file", file_paths=["src/pay.py"]), learning("any"))
    previewed = plain.run("preview", "--agent", "claude", "--prompt", prompt, "--json").json
    assert plain.run("show", "c4", "--json").json["delivered"]["count"] == 0
    told(plain, "claude", "SessionStart")
    given = told(plain, "claude", "UserPromptSubmit", prompt=prompt)
    assert [pick["line"] for pick in previewed] == [text for text in given.split("\n") if text[:2] == "- "]
    assert bool(previewed) == (prompt != "hello")


def test_an_opinions_long_lead_is_kept_where_nobody_cuts_it(plain, judge):
    lead = "Retry a charge with the same key, " + "whatever the gateway says, " * 5 + "or it is paid twice."
    plain.run("connect", "claude")
    plain.queue.write(proposal("p", insight=STORY))
    verdict = {"id": "p", "verdict": "sound", "other": None, "reason": "R.", "quote": None, "paths": []}
    judge.replies([verdict | {"lead": lead}])
    assert lead in json.dumps(plain.run("opinion", "p", "--json").json)
