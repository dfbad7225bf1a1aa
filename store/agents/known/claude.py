"""This is what we know of Claude Code."""

from __future__ import annotations

import json
import os

from proposals_tui.model.files import layout
from proposals_tui.store.agents.agent import CALL, PROMPT, START, TOOL, Agent, Event, text_at
from proposals_tui.store.disk.store_folder import StoreFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from proposals_tui.store.agents.headless import HeadlessRun
    from proposals_tui.store.agents.prompt_history import TypedPrompt

_ALLOWED = "propose recall"
_ASKED_IN_1_2 = "accept discard merge undo edit redact learnings check recover import connect --root"
_ASKED_SINCE = "tie export opinion merge-driver"
_END_OF_TRANSCRIPT = 1_000_000  # bytes
_OWN_INSTRUCTIONS = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


class Claude(Agent):
    name = "claude"

    config_file = ".claude/settings.local.json"
    team_config_file = ".claude/settings.json"
    finds_config_from_worktree = True
    events = (
        ("SessionStart", None),
        ("SubagentStart", None),
        ("UserPromptSubmit", None),
        ("PreToolUse", "Bash|Monitor|Edit|Write|NotebookEdit|Agent|Task"),
        ("PostToolUse", "Read|Edit|Write|Bash|Monitor|Grep|NotebookEdit"),
        ("PostToolUseFailure", "Bash"),
    )
    first_step = "Start Claude Code in {folder}, and trust the folder if it asks."

    kinds = (
        ("SessionStart", START),
        ("SubagentStart", START),
        ("UserPromptSubmit", PROMPT),
        ("PreToolUse", CALL),
        ("PostToolUse", TOOL),
        ("PostToolUseFailure", TOOL),
    )

    subagent_tools = ("Agent", "Task")

    loads_rules = True
    follows_imports = True

    gives_opinions = True
    attaches_named_files = True
    # With its own ten retries, a bad key takes three minutes to fail.
    headless_environment = (("CLAUDE_CODE_MAX_RETRIES", "4"),)

    keeps_prompts = True
    history_lacks = "headless runs, what you type in its VS Code extension"

    def users_config(self) -> str:
        return f"{_home()}/settings.json"

    def permission_rules(self, programs: list[str], *, as_in_1_2: bool = False) -> list[tuple[str, str]]:
        allowed = [f"{command}:*" for command in _ALLOWED.split()]
        asked = [f"{command}:*" for command in _ASKED_IN_1_2.split()]
        folders = [f"/{layout.STORE}"]  # from the folder where the session began
        if not as_in_1_2:
            asked += [f"{command}:*" for command in _ASKED_SINCE.split()]
            asked.append("-*")  # any option before the command's name, however it is spelt
            folders.append(f"//**/{layout.STORE}")  # wherever it began
        if self.is_for_user:
            folders = [f"/{StoreFolder.mine().path}"]
        rules = []
        for program in dict.fromkeys(["proposals-tui", *programs]):
            rules += [("allow", f"Bash({program} {arguments})") for arguments in allowed]
            rules += [("ask", f"Bash({program} {arguments})") for arguments in asked]
        return rules + [("ask", f"Edit({folder}/**)") for folder in folders]

    def read_event(self, payload: dict[str, Any]) -> Event | None:
        if _is_from_another_agent(payload):
            return None
        event = super().read_event(payload)
        if event and event.prompt.lstrip().startswith("<task-notification>"):
            return None  # a background subagent's result, which no person typed
        if event:
            event.transcript = text_at(payload, "transcript_path")
            if event.subagent:
                folder = event.transcript.removesuffix(".jsonl")
                event.transcript = f"{folder}/subagents/agent-{event.subagent}.jsonl"
        return event

    def calls_made_with(self, event: Event) -> list[str]:
        """Reads them from the transcript, since Claude hooks the calls of a reply in turn."""
        replies = _replies_by_call(event.transcript)
        this_reply = replies.get(event.call_id)
        return [call for call, reply in replies.items() if this_reply and reply == this_reply]

    def read_call(self, event: Event, tool_input: object) -> None:
        if isinstance(tool_input, dict) and "notebook_path" in tool_input:
            tool_input = {
                "file_path": tool_input["notebook_path"],
                "new_string": tool_input.get("new_source"),
            }
        super().read_call(event, tool_input)

    def instruction_files(self, root: str) -> list[str]:
        folders_above = ["../" * depth for depth in range(1, root.rstrip("/").count("/") + 1)]
        above = [folder + name for folder in folders_above for name in ("CLAUDE.md", "CLAUDE.local.md")]
        own = [*_OWN_INSTRUCTIONS, *(name for name in above if os.path.isfile(f"{root}/{name}"))]
        return own if any(os.path.isfile(f"{root}/{name}") for name in own) else [*own, "AGENTS.md"]

    def without_excluded(self, root: str, names: list[str]) -> list[str]:
        from proposals_tui.model.delivery.globs import Glob
        from proposals_tui.store.agents.config_file import project_config, read_config

        configs = [project_config(root, file) for file in self.config_files]
        lists = [one.get("claudeMdExcludes") for one in (*configs, read_config(self.users_config()))]
        globs = [Glob(f"/{one}") for patterns in lists if isinstance(patterns, list) for one in patterns]
        full = {name: os.path.normpath(f"{root}/{name}").lstrip("/") for name in names}
        return [name for name in names if not any(glob.matches(full[name]) for glob in globs)]

    def headless_command(self, run: HeadlessRun) -> list[str]:
        return [
            *("claude", "-p"),
            "--safe-mode",  # without the user's hooks and plugins
            *("--tools", "Read,Grep,Glob"),
            "--strict-mcp-config",
            "--no-session-persistence",
            *("--output-format", "json"),
            *("--json-schema", run.schema),
        ]

    def read_answer(self, printed: str) -> tuple[str, str]:
        try:
            reply = json.loads(printed)
        except (ValueError, RecursionError):
            return printed, ""
        if isinstance(reply, list) and reply:  # with `verbose` in its settings, it prints every message
            reply = reply[-1]
        if not isinstance(reply, dict):
            return printed, ""
        if reply.get("is_error"):
            kind = text_at(reply, "subtype").replace("_", " ")  # such as error_max_turns
            errors = reply.get("errors") or [kind or "it reported an error"]
            return "", text_at(reply, "result") or str(errors[-1])
        if reply.get("structured_output"):
            return json.dumps(reply["structured_output"]), ""
        return text_at(reply, "result") or printed, ""

    def prompt_history(self) -> Iterator[TypedPrompt]:
        from proposals_tui.store.agents.prompt_history import TypedPrompt, rows_of, seconds_in

        for row in rows_of(f"{_home()}/history.jsonl"):
            time = seconds_in(row.get("timestamp"), per_second=1000)
            yield TypedPrompt(
                text_at(row, "display"), time, text_at(row, "sessionId"), text_at(row, "project")
            )


def _home() -> str:
    """Returns the folder in which Claude keeps the user's files."""
    return os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")


def _replies_by_call(transcript: str) -> dict[str, str]:
    """Returns the id of the reply that made each of the transcript's latest calls."""
    if not os.path.isfile(transcript):
        return {}
    with open(transcript, "rb") as file:
        file.seek(max(0, os.path.getsize(transcript) - _END_OF_TRANSCRIPT))
        rows = [row for row in file if b'"tool_use"' in row]
    replies: dict[str, str] = {}
    for row in rows:
        try:
            message = json.loads(row)["message"]
            replies |= {block["id"]: message["id"] for block in message["content"] if "id" in block}
        except (ValueError, LookupError, TypeError):  # a row that is cut off, or of another kind
            continue
    return replies


def _is_from_another_agent(payload: dict[str, Any]) -> bool:
    """Says whether Copilot or Cursor sent it. Both run the hooks in Claude's settings."""
    is_copilots = "timestamp" in payload and "transcript_path" not in payload
    is_cursors = "cursor_version" in payload or "conversation_id" in payload
    return is_copilots or is_cursors


AGENT = Claude()
