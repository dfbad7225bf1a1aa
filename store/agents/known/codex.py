"""Codex CLI."""

from __future__ import annotations

from proposals_tui.store.agents.agent import Agent


class Codex(Agent):
    name = "codex"

    config_file = ".codex/hooks.json"
    events = (("SessionStart", None), ("SubagentStart", None), ("PostToolUse", "Bash|apply_patch"))
    first_step = (
        "Start Codex in this folder, trust the project, and then trust each of the three hooks in /hooks."
    )

    gives_opinions = True

    def headless_command(self, schema: str, scratch: str) -> list[str]:
        with open(f"{scratch}/schema.json", "w", encoding="utf-8") as file:
            file.write(schema)
        reading = (
            "--sandbox read-only --ephemeral --ignore-rules --skip-git-repo-check -c features.hooks=false"
        )
        return ["codex", "exec", *reading.split(), "--output-schema", file.name, "-"]


AGENT = Codex()
