"""This is what we know of Codex CLI."""

from __future__ import annotations

import json
import os

from proposals_tui.store.agents.agent import CALL, PROMPT, START, TOOL, Agent, text_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from proposals_tui.store.agents.headless import HeadlessRun
    from proposals_tui.store.agents.prompt_history import TypedPrompt

_SUBAGENT_TOOLS = ("spawn_agent", "collaborationspawn_agent")  # a hook sees the namespace joined on
# `-c` passes over a name that another version of Codex does not know, where `--disable` would fail.
_READING_SETTINGS = (
    'approval_policy="never"',  # or the user's automatic reviewer could let a command out of the sandbox
    # Each of these acts outside the sandbox.
    "notify=[]",
    "features.hooks=false",
    "features.plugins=false",
    "features.apps=false",
    "features.browser_use=false",
    "features.computer_use=false",
    "features.image_generation=false",
    "features.memories=false",
    "features.skill_mcp_dependency_install=false",
    "features.unbounded_connection_retries=false",  # or it waits for ever when it is offline
)


class Codex(Agent):
    name = "codex"

    config_file = ".codex/hooks.json"
    events = (
        ("SessionStart", None),
        ("SubagentStart", None),
        ("UserPromptSubmit", None),
        ("PreToolUse", "|".join(["Bash", "apply_patch", *_SUBAGENT_TOOLS])),
        ("PostToolUse", "Bash|apply_patch"),
    )
    first_step = "Start Codex in {folder}, trust the project, and then trust each new hook in /hooks."
    users_first_step = "Start Codex, and trust each new hook in /hooks."

    kinds = (
        ("SessionStart", START),
        ("SubagentStart", START),
        ("UserPromptSubmit", PROMPT),
        ("PreToolUse", CALL),
        ("PostToolUse", TOOL),
    )

    subagent_tools = _SUBAGENT_TOOLS

    gives_opinions = True

    keeps_prompts = True

    def users_config(self) -> str:
        return f"{_home()}/hooks.json"

    def instruction_files(self, root: str) -> list[str]:
        fallbacks = _setting(root, "project_doc_fallback_filenames")
        names = [
            "AGENTS.override.md",
            "AGENTS.md",
            *map(str, fallbacks if isinstance(fallbacks, list) else []),
        ]
        return [next((str(name) for name in names if os.path.isfile(f"{root}/{name}")), "AGENTS.md")]

    def instruction_limit(self, root: str) -> int | None:
        limit = _setting(root, "project_doc_max_bytes")
        return limit if isinstance(limit, int) else 32 * 1024

    def headless_command(self, run: HeadlessRun) -> list[str]:
        schema = run.scratch / "schema.json"
        schema.write_text(run.schema, "utf-8")
        settings = []
        for setting in _READING_SETTINGS:
            settings += ["-c", setting]
        # MCP servers run outside the sandbox too, and can only be turned off by name.
        servers = _mcp_servers(run, settings)
        if servers:
            tables = [f"{json.dumps(name, ensure_ascii=False)}={{enabled=false}}" for name in servers]
            settings += ["-c", f"mcp_servers={{{','.join(tables)}}}"]
        return [
            *("codex", "exec"),
            *("--sandbox", "read-only"),
            "--ephemeral",
            "--ignore-rules",  # a rule that allows a command lets it out of the sandbox
            "--skip-git-repo-check",
            *settings,
            *("--output-schema", str(schema)),
            "-",
        ]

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
    """Returns the folder in which Codex keeps the user's files."""
    return os.environ.get("CODEX_HOME") or os.path.expanduser("~/.codex")


def _setting(root: str, key: str) -> object:
    """Returns the value that the project's config gives the key, or else the user's, or None."""
    from proposals_tui.store.agents.config_file import config_text
    from proposals_tui.store.disk.door import readable_path

    for path in filter(None, [readable_path(root, ".codex/config.toml"), f"{_home()}/config.toml"]):
        text = config_text(path)
        if key in text:
            import tomllib  # too slow for the hook, and few configs set these keys

            try:
                return tomllib.loads(text)[key]
            except (ValueError, KeyError, RecursionError):
                continue
    return None


def _mcp_servers(run: HeadlessRun, settings: list[str]) -> list[str]:
    """Returns the names of the MCP servers that Codex would start. It is asked if a config mentions any."""
    from pathlib import Path

    from proposals_tui.store.disk.paths import read_small

    folders = [Path(_home()), Path("/etc/codex")]
    folders += [folder / ".codex" for folder in (run.root, *run.root.parents)]
    configs = [file for folder in folders for file in folder.glob("*.toml")]
    if not any("mcp_servers" in read_small(config) for config in configs):
        return []
    listed = run.output_of(["codex", "mcp", "list", "--json", *settings])
    try:
        return [server["name"] for server in json.loads(listed)]
    except (ValueError, TypeError, KeyError):
        raise ValueError("`codex mcp list --json` does not name the MCP servers to turn off") from None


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
