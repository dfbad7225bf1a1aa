"""Gemini CLI."""

from __future__ import annotations

from proposals_tui.store.agents.agent import Agent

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
    events = (("SessionStart", None), ("AfterTool", "read_file|write_file|replace"))
    timeout = 5000  # milliseconds
    first_step = "Start Gemini in this folder, and trust the folder. It announces the new hooks."

    gives_opinions = True
    attaches_named_files = True
    prints_json = True

    def headless_command(self, schema: str, scratch: str) -> list[str]:
        with open(f"{scratch}/policy.toml", "w", encoding="utf-8") as file:
            file.write(_READING_POLICY)
        reading = "--approval-mode default --allowed-mcp-server-names none -e none --admin-policy"
        return ["gemini", *reading.split(), file.name, "--output-format", "json", "-p", "Answer now."]


AGENT = Gemini()
