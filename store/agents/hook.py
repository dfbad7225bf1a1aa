"""Answering one event of a connected agent. It never takes the host's lock."""

from __future__ import annotations

import os
import re
import time

from proposals_tui.store.agents import briefing
from proposals_tui.store.agents.briefing import Lesson
from proposals_tui.store.agents.deliveries import Deliveries
from proposals_tui.store.disk.private_file import PrivateFile, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

_TOO_MANY_PENDING = 30
_STORE = ".orchestrator/metrics/learnings.jsonl"
_QUEUE = ".orchestrator/metrics/proposals.jsonl"
_PATCHED = r"(?m)^\*\*\* (?:(?:Update|Add|Delete) File|Move to): (.+?)\s*$"
_WORD = r"""(?:\\.|[^\s;|&<>()'"\\])+"""
_MOST_WORDS = 300


def answer(agent: str, event: dict[str, Any]) -> dict[str, Any]:
    """What the hook prints. Empty if there is nothing to say."""
    name, cwd = event["hook_event_name"], os.path.realpath(event["cwd"])
    if os.environ.get("PROPOSALS_TUI_ASKING") or not (place := _project_around(cwd)):
        return {}
    (root, here), session = place, f"{agent} {event['session_id']} {event.get('agent_id') or ''}"
    output: dict[str, Any] = {}
    text = ""
    if name in ("SessionStart", "SubagentStart"):
        general = [one for one in lessons_for(agent, root) if not one.paths]
        pending = _worked_out(root, "pending", [_QUEUE, _STORE])
        start = str(event.get("source") or "startup")
        if claimed := Deliveries(root).claim(session, general, briefing.ROOM_AT_START, start):
            wave = briefing.wave_of(agent, str(event["session_id"])) if pending < _TOO_MANY_PENDING else None
            text = briefing.at_start(root, claimed[0], agent, wave)
        if pending and name == "SessionStart":
            waits = "1 proposal waits" if pending == 1 else f"{pending:,} proposals wait"
            pause = "" if pending < _TOO_MANY_PENDING else " Until then, agents are not invited to add more."
            output["systemMessage"] = f"{waits} for your review: run proposals-tui.{pause}"
    elif name in ("PostToolUse", "AfterTool"):
        files = {os.path.relpath(file, here) for file in _files(event["tool_input"], cwd)}
        files = {file for file in files if not f"{file}/".startswith("../")}
        about = [one for one in lessons_for(agent, root) if one.is_about(files)] if files else []
        if about and (claimed := Deliveries(root).claim(session, about, briefing.ROOM_AFTER_A_FILE)):
            text = briefing.after_files(*claimed)
    return (
        output | {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
        if text
        else output
    )


def lessons_for(agent: str, root: str) -> list[Lesson]:
    """Best first."""
    rules = os.listdir(f"{root}/.claude/rules") if os.path.isdir(f"{root}/.claude/rules") else []
    entries = _worked_out(root, "lessons", [_STORE, *(f".claude/rules/{name}" for name in sorted(rules))])
    now = time.time()
    return [lesson for entry in entries if (lesson := Lesson(*entry)).is_for(agent, now)]


def _worked_out(root: str, name: str, sources: list[str]) -> Any:
    """Kept for a day, or until a source or this program changes, since the scan for secrets is slow."""
    key = [time.time() // 86_400, signature_of(__file__), *(signature_of(f"{root}/{one}") for one in sources)]
    file = PrivateFile(root, f"hook-{name}.json")
    if (kept := file.read()).get("key") != key or "value" not in kept:
        from contextlib import suppress

        from proposals_tui.store.agents.lessons import for_the_hook

        kept = {"key": key, "value": for_the_hook(root, name)}
        with suppress(OSError):
            file.update(lambda _: kept)
    return kept["value"]


def _upwards(folder: str) -> Iterator[str]:
    """As far as the top of the checkout."""
    yield folder
    if not os.path.exists(f"{folder}/.git") and folder != "/":
        yield from _upwards(os.path.dirname(folder))


def _project_around(cwd: str) -> tuple[str, str] | None:
    """The project whose store counts, and its place in this checkout. A worktree gets the main checkout's."""
    folders = [*_upwards(cwd)]
    tops = [top := folders[-1]]
    if os.path.isfile(f"{top}/.git"):
        with open(f"{top}/.git") as link:
            if main := re.fullmatch(r"gitdir: (.*)/\.git/worktrees/[^/]+\s*", link.read(4096)):
                tops.insert(0, os.path.join(top, main[1]))
    places = (
        (os.path.realpath(f"{each}/{os.path.relpath(here, top)}"), here) for each in tops for here in folders
    )
    return next((place for place in places if os.path.isdir(f"{place[0]}/.orchestrator")), None)


def _files(tool_input: dict[str, Any], cwd: str) -> Iterator[str]:
    """The tool's file, those of a patch, or each word of a shell line that names a file."""
    command = tool_input.get("command") or ""
    command = " ".join(command) if isinstance(command, list) else command
    if named := [tool_input["file_path"]] if "file_path" in tool_input else re.findall(_PATCHED, command):
        paths = [os.path.join(cwd, name) for name in named]
    else:
        words = [word.replace("\\", "") for word in re.findall(_WORD, command)[:_MOST_WORDS]]
        folders = [cwd, *(os.path.join(cwd, words[at + 1]) for at, w in enumerate(words[:-1]) if w == "cd")][
            :5
        ]
        words += [quoted for _, quoted in re.findall(r"""(['"])(.*?)\1""", command)[:_MOST_WORDS]]
        paths = [path for one in folders for word in words if os.path.isfile(path := os.path.join(one, word))]
    for path in paths:
        yield from (os.path.normpath(path), os.path.realpath(path))
