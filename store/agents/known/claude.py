"""Claude Code."""

from __future__ import annotations

from proposals_tui.store.agents.agent import Agent


class Claude(Agent):
    name = "claude"

    config_file = ".claude/settings.local.json"
    events = (("SessionStart", None), ("SubagentStart", None), ("PostToolUse", "Read|Edit|Write"))
    first_step = "Start Claude Code in this folder, and trust the folder if it asks."
    has_permission_rules = True

    gives_opinions = True
    attaches_named_files = True
    prints_json = True

    def headless_command(self, schema: str, scratch: str) -> list[str]:
        reading = "--safe-mode --tools Read,Grep,Glob --strict-mcp-config --no-session-persistence"
        return ["claude", "-p", *reading.split(), "--output-format", "json", "--json-schema", schema]


AGENT = Claude()
