"""Codex CLI."""

from __future__ import annotations

import os

from proposals_tui.store.agents.agent import PROMPT, START, TOOL, Agent, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from proposals_tui.store.agents.prompt_history import TypedPrompt


class Codex(Agent):
    name = "codex"

    config_file = ".codex/hooks.json"
    events = (
        ("SessionStart", None),
        ("SubagentStart", None),
        ("UserPromptSubmit", None),
        ("PostToolUse", "Bash|apply_patch"),
    )
    first_step = "Start Codex in this folder, trust the project, and then trust each new hook in /hooks."

    kinds = (
        ("SessionStart", START),
        ("SubagentStart", START),
        ("UserPromptSubmit", PROMPT),
        ("PostToolUse", TOOL),
    )

    instruction_limit = 32 * 1024

    gives_opinions = True

    keeps_prompts = True

    def instruction_files(self, root: str) -> list[str]:
        if os.path.isfile(f"{root}/AGENTS.override.md"):
            return ["AGENTS.override.md"]
        return ["AGENTS.md"]

    def headless_command(self, schema: str, scratch: str) -> list[str]:
        with open(f"{scratch}/schema.json", "w", encoding="utf-8") as file:
            file.write(schema)
        reading = (
            "--sandbox read-only --ephemeral --ignore-rules --skip-git-repo-check -c features.hooks=false"
        )
        return ["codex", "exec", *reading.split(), "--output-schema", file.name, "-"]

    def prompt_history(self) -> Iterator[TypedPrompt]:
        from proposals_tui.store.agents.prompt_history import TypedPrompt, rows_of, seconds_in

        rows = list(rows_of(f"{_home()}/history.jsonl"))
        folders = _folders_of({text_at(row, "session_id") for row in rows})
        for row in rows:
            session = text_at(row, "session_id")
            yield TypedPrompt(
                text_at(row, "text"), seconds_in(row.get("ts")), session, folders.get(session, "")
            )


def _home() -> str:
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def _folders_of(sessions: set[str]) -> dict[str, str]:
    """Returns where each session was started, which only the first row of its transcript says."""
    from pathlib import Path

    from proposals_tui.store.agents.prompt_history import rows_of

    folders = {}
    for place in ("sessions", "archived_sessions"):
        for transcript in Path(_home(), place).rglob("rollout-*.jsonl"):
            # The name is rollout-2026-12-28T23-47-24-<session>.jsonl.
            session = transcript.stem.split("-", 6)[-1]
            if session not in sessions:
                continue
            start = next(rows_of(transcript), {}).get("payload")
            if isinstance(start, dict):
                folders[session] = text_at(start, "cwd")
    return folders


AGENT = Codex()
