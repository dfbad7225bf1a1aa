"""This is what we know of Copilot CLI. We use only its hooks."""

from __future__ import annotations

import json
import os

from proposals_tui.store.agents.agent import (
    CALL,
    COMPACTION,
    PROMPT,
    START,
    TOOL,
    Agent,
    Event,
    text_at,
    without_hook_context,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_TOOLS = "view|create|edit|apply_patch|bash|grep|rg"
# Its own payloads don't name their event. The first of these keys that one has tells which it is.
_TELLING_KEYS = (
    ("toolResult", "PostToolUse"),
    ("error", "PostToolUseFailure"),
    ("toolName", "PreToolUse"),
    ("prompt", "UserPromptSubmit"),
    ("source", "SessionStart"),
    ("trigger", "PreCompact"),
    ("agentId", "SubagentStart"),
)
_COMMON_ARGUMENTS = {
    "path": "file_path",
    "file_text": "content",
    "old_str": "old_string",
    "new_str": "new_string",
}


class Copilot(Agent):
    name = "copilot"

    config_file = ".github/hooks/proposals-tui.json"
    config_version = 1
    events = (
        ("sessionStart", None),
        ("subagentStart", None),
        ("userPromptSubmitted", None),
        ("preToolUse", "create|edit|apply_patch|bash"),
        ("postToolUse", _TOOLS),
        ("postToolUseFailure", "bash"),
        ("preCompact", None),
    )
    call_event = "preToolUse"
    first_step = "Start Copilot in {folder}, and trust the folder if it asks."

    kinds = (
        ("SessionStart", START),
        ("SubagentStart", START),
        ("UserPromptSubmit", PROMPT),
        ("UserPromptSubmitted", PROMPT),
        ("PreToolUse", CALL),
        ("PostToolUse", TOOL),
        ("PostToolUseFailure", TOOL),
        ("PreCompact", COMPACTION),
    )
    is_briefed_at_prompt = True  # no session starts after a compaction

    loads_rules = True
    follows_imports = True

    def users_config(self) -> str:
        home = os.environ.get("COPILOT_HOME") or os.path.expanduser("~/.copilot")
        return f"{home}/hooks/proposals-tui.json"

    def hook_entry(self, command: str, tools: str | None) -> dict[str, Any]:
        entry = {"type": "command", "bash": command, "timeoutSec": self.timeout}
        if tools:
            entry["matcher"] = tools
        return entry

    def read_event(self, payload: dict[str, Any]) -> Event | None:
        event = super().read_event(_in_the_common_form(payload))
        if event is None:
            return None
        event.prompt = without_hook_context(event.prompt)
        if event.kind == PROMPT:  # it runs the user's hook and then the project's, and keeps the last text
            event.reply_slot = str(payload.get("timestamp", ""))
        return event

    def read_tool_input(self, event: Event, tool_input: object) -> None:
        super().read_tool_input(event, tool_input)
        if isinstance(tool_input, dict) and text_at(tool_input, "path") and not event.searched:
            file = tool_input["path"]
            if not os.path.isdir(os.path.join(event.cwd, file)):  # `view` also lists folders
                event.files = [file]

    def read_call(self, event: Event, tool_input: object) -> None:
        if isinstance(tool_input, dict):
            super().read_call(event, {_COMMON_ARGUMENTS.get(key, key): tool_input[key] for key in tool_input})

    def refusal(self, event: Event, reason: str, message: str) -> dict[str, Any]:
        return {"permissionDecision": "deny", "permissionDecisionReason": reason}

    def reply(self, event: Event, context: str, message: str) -> dict[str, Any]:
        output = {}
        if message:
            output["systemMessage"] = message
        if context and event.name == "SubagentStart":
            # It comes back to us at the head of the subagent's prompt, where it must match no cue.
            output["additionalContext"] = f"<hook_context>\n{context}\n</hook_context>"
        elif context:
            output["additionalContext"] = context
        return output

    def has_lost_text_at_start(self, event: Event) -> bool:
        """Says no for a new session. Its first prompt is hooked at the same time, and may have briefed it."""
        return event.source != "new"  # on resume it drops the text of the earlier start

    def instruction_files(self, root: str) -> list[str]:
        from glob import glob

        others = sorted(glob(".github/instructions/*.instructions.md", root_dir=root))
        return ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md", *others]


def _in_the_common_form(payload: dict[str, Any]) -> dict[str, Any]:
    """Returns the payload with the keys of the other agents, which Copilot uses for some configs only."""
    name = text_at(payload, "hook_event_name")
    if not name:
        name = next((event for key, event in _TELLING_KEYS if key in payload), "")
    # A subagent's prompt gives the subagent's id as the session's, so all of its events are taken that way.
    ids = [text_at(payload, key) for key in ("agentId", "agent_id", "sessionId", "session_id")]
    return {
        "hook_event_name": name[:1].upper() + name[1:],
        "session_id": next(filter(None, ids), ""),
        "cwd": payload.get("cwd"),
        "source": payload.get("source"),
        "prompt": payload.get("prompt"),
        "tool_input": _as_arguments(payload.get("toolArgs") or payload.get("tool_input")),
        "timestamp": payload.get("timestamp", ""),
    }


def _as_arguments(given: object) -> object:
    """Returns a tool's arguments as an object. They may come as JSON text, or as a bare patch."""
    if not isinstance(given, str):
        return given
    try:
        return json.loads(given)
    except ValueError:
        return {"command": given}


AGENT = Copilot()
