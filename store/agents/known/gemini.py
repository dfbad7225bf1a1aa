"""This is what we know of Gemini CLI."""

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
from proposals_tui.store.agents.config_file import hooked_events, project_config, read_config

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from proposals_tui.store.agents.headless import HeadlessRun
    from proposals_tui.store.agents.prompt_history import TypedPrompt

# In GitHub's CI, Gemini hides most variables from hooks, but never one whose name begins like this.
_IS_ASKED = "GEMINI_CLI_PROPOSALS_TUI_ASKING"
_SUBAGENT_TOOL = "invoke_agent"
_MOST_BYTES_OF_A_FILE = 64 * 1024
_ROOM_BEHIND_A_COMMAND = 20_000  # of a long output Gemini keeps the end
_READING_POLICY = """
[[rule]]
toolName = "*"
decision = "deny"
priority = 998
[[rule]]
toolName = ["read_file", "glob", "grep_search", "list_directory"]
decision = "allow"
priority = 999
"""


class Gemini(Agent):
    name = "gemini"

    config_file = ".gemini/settings.json"
    finds_config_from_subfolder = False
    events = (
        ("SessionStart", None),
        ("BeforeAgent", None),
        ("BeforeTool", f"{_SUBAGENT_TOOL}|write_file|replace|run_shell_command"),
        ("AfterTool", f"read_file|write_file|replace|run_shell_command|{_SUBAGENT_TOOL}|grep_search"),
        ("PreCompress", "manual"),
    )
    call_event = "BeforeTool"
    timeout = 5000  # milliseconds
    first_step = "Start Gemini in {folder}, and trust the folder. In a subfolder it won't find the hooks."
    users_first_step = "Gemini runs the hooks in each folder that you trust."

    kinds = (
        ("SessionStart", START),
        ("BeforeAgent", PROMPT),
        ("BeforeTool", CALL),
        ("AfterTool", TOOL),
        ("PreCompress", COMPACTION),
    )
    room = 200_000
    subagent_tools = (_SUBAGENT_TOOL,)
    tells_of_subagents = False
    is_briefed_at_prompt = True

    follows_imports = True

    gives_opinions = True
    attaches_named_files = True
    headless_environment = ((_IS_ASKED, "1"),)

    keeps_prompts = True

    def users_config(self) -> str:
        return f"{_home()}/settings.json"

    def read_event(self, payload: dict[str, Any]) -> Event | None:
        event = super().read_event(payload)
        if event is None or os.environ.get(_IS_ASKED):
            return None
        if event.kind == COMPACTION and payload.get("trigger") != "manual":
            return None  # `auto` comes before every request, whether or not anything is compressed
        if event.command:
            event.room = _ROOM_BEHIND_A_COMMAND
            event.cwd = os.path.normpath(os.path.join(event.cwd, text_at(payload["tool_input"], "dir_path")))
        elif event.kind == TOOL:
            event.room = _room_behind(payload.get("tool_response"))
        event.prompt = without_hook_context(event.prompt)
        return event

    def refusal(self, event: Event, reason: str, message: str) -> dict[str, Any]:
        return {"decision": "deny", "reason": reason, "systemMessage": message}

    def takes_text_at_start(self, event: Event) -> bool:
        """Says no where our hook runs at the prompt, since Gemini loses text from the start on resume."""
        if self.is_for_user:
            return False
        folder = event.cwd
        while True:
            events = hooked_events(project_config(folder, self.config_file), self.name)
            parent = os.path.dirname(folder)
            if events or parent == folder:
                return "BeforeAgent" not in events
            folder = parent

    def instruction_files(self, root: str) -> list[str]:
        for settings in (project_config(root, self.config_file), read_config(self.users_config())):
            context = settings.get("context")
            if not isinstance(context, dict):
                continue
            names = context.get("fileName")
            if isinstance(names, str) and names:
                return ["GEMINI.md", names]
            if isinstance(names, list) and names:
                return ["GEMINI.md", *(name for name in names if isinstance(name, str))]
        return ["GEMINI.md"]

    def headless_command(self, run: HeadlessRun) -> list[str]:
        policy = run.scratch / "policy.toml"
        policy.write_text(_READING_POLICY, "utf-8")
        return [
            "gemini",
            *("--approval-mode", "default"),
            *("--allowed-mcp-server-names", "none"),
            *("--extensions", "none"),
            *("--admin-policy", str(policy)),
            *("--policy", str(policy)),  # the other is ignored where the system has policies of its own
            *("--session-id", run.session),
            *("--output-format", "json"),
            *("-p", "Answer now."),
        ]

    def read_answer(self, printed: str) -> tuple[str, str]:
        from proposals_tui.model.records.jsonline import object_in

        reply = object_in(printed)
        if reply.get("error"):
            return "", json.dumps({"error": reply["error"]})
        return text_at(reply, "response") or printed, ""

    def clean_up(self, run: HeadlessRun) -> None:
        """Deletes the session that Gemini has saved, which the user's next `--resume` would take."""
        import shutil
        from contextlib import suppress
        from pathlib import Path

        from proposals_tui.store.agents.prompt_history import rows_of

        projects = Path(_home(), "tmp")
        with suppress(OSError):
            for chat in projects.glob(f"*/chats/session-*-{run.session[:8]}.jsonl"):
                if next(rows_of(chat), {}).get("sessionId") == run.session:
                    chat.unlink()
            for pattern in (f"*/{run.session}", f"*/*/{run.session}", f"*/*/session-{run.session}"):
                for folder in list(projects.glob(pattern)):
                    shutil.rmtree(folder, ignore_errors=True)

    def prompt_history(self) -> Iterator[TypedPrompt]:
        projects = read_config(f"{_home()}/projects.json").get("projects")
        if isinstance(projects, dict):
            for folder, name in projects.items():
                yield from _prompts_in(f"{_home()}/tmp/{name}", folder)


def _home() -> str:
    """Returns the folder in which Gemini keeps the user's files."""
    users_home = os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~")
    return f"{users_home}/.gemini"


def _room_behind(response: object) -> int:
    """Returns how many characters fit behind a tool's result before Gemini cuts it."""
    result = ""
    if isinstance(response, dict):
        result = text_at(response, "llmContent")
    free_bytes = _MOST_BYTES_OF_A_FILE - len(result.encode(errors="replace"))
    most_bytes_of_a_character = 4
    return max(0, free_bytes // most_bytes_of_a_character)


def _prompts_in(state: str, folder: str) -> Iterator[TypedPrompt]:
    """Yields the prompts of the project at `folder`, for which Gemini keeps its files in `state`."""
    from pathlib import Path

    from proposals_tui.model.records.clock import parse_time
    from proposals_tui.store.agents.prompt_history import TypedPrompt
    from proposals_tui.store.disk.paths import read_small

    try:
        rows = json.loads(read_small(Path(state, "logs.json")))
    except (ValueError, RecursionError):
        return
    if not isinstance(rows, list):
        return
    # The log has a shell command without its `!`, so only the shell's own history tells it from a prompt.
    shell_lines = _lines_of(read_small(Path(state, "shell_history")))
    for row in rows:
        if not isinstance(row, dict) or row.get("type") != "user":
            continue
        text = text_at(row, "message")
        if not _lines_of(text) <= shell_lines:
            time = parse_time(text_at(row, "timestamp")) or 0
            yield TypedPrompt(text, time, text_at(row, "sessionId"), folder)


def _lines_of(text: str) -> set[str]:
    """Returns the lines of a text, each without the spaces around it."""
    return {line.strip() for line in text.splitlines()}


AGENT = Gemini()
