"""Reading what the person typed. tests/agents/test_interactive.py has the real programs write these files."""

import json
import os

import pytest

from proposals_tui.store.agents.known import agent_named
from tests.support.repo import File

NOON = 1798545600


def write_claudes(home, prompts):
    rows = [
        {"display": text, "timestamp": time * 1000, "project": str(folder), "sessionId": "s"}
        for text, time, folder in prompts
    ]
    File(home / ".claude/history.jsonl").write("\ufeff".encode(), *rows, b'\r\n[1]\n{"display": 3}\n{"disp')


def write_codexs(home, prompts):
    rows = []
    for number, (text, time, folder) in enumerate(prompts):
        session = f"0199-aa-{number}"
        rows.append({"session_id": session, "ts": time, "text": text})
        place = ["sessions/2026/12/29", "archived_sessions"][number % 2]
        transcript = File(home / f".codex/{place}/rollout-2026-12-29T12-00-00-{session}.jsonl")
        transcript.write({"payload": {"cwd": str(folder)}})
    File(home / ".codex/history.jsonl").write(*rows, {"session_id": "gone", "text": "Lost"}, b"\xff{")


def write_geminis(home, prompts):
    names = {str(folder): f"name-{number}" for number, (_, _, folder) in enumerate(prompts)}
    File(home / ".gemini/projects.json").write({"projects": names | {"/without/a/log": "none"}})
    for project, name in names.items():
        rows = [
            {
                "type": "user",
                "message": text.removeprefix("!"),
                "timestamp": f"2026-12-29T12:00:0{time - NOON}.000Z",
            }
            for text, time, folder in prompts
            if str(folder) == project
        ]
        File(home / f".gemini/tmp/{name}/logs.json").write(json.dumps([*rows, 3]).encode())
        File(home / f".gemini/tmp/{name}/shell_history").write(b"Third\nls")


WRITERS = {"claude": write_claudes, "codex": write_codexs, "gemini": write_geminis}


@pytest.mark.parametrize("agent", WRITERS)
def test_only_this_projects_prompts_are_read_oldest_first(plain, home, agent):
    root = plain.root
    assert agent_named(agent).typed_prompts([root]) == []
    plain.write("vendor/other/.git", "gitdir: elsewhere")
    os.symlink(root, home / "link")
    prompts = [
        ("Third\nin two lines", NOON + 3, root / "src"),
        ("/src/pay.py is wrong", NOON + 1, root),
        ("Second 好", NOON + 2, home / "link"),
        ("/model opus", NOON, root),
        ("!ls", NOON, root),
        ("In a repository of its own", NOON, root / "vendor/other"),
        ("In a folder whose name begins the same", NOON, f"{root}-two"),
    ]
    WRITERS[agent](home, prompts)
    typed = [(prompt.text, prompt.time - NOON) for prompt in agent_named(agent).typed_prompts([root])]
    assert typed == [("/src/pay.py is wrong", 1), ("Second 好", 2), ("Third\nin two lines", 3)]
