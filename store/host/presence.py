"""Whether the host is used in a project."""

import os
import re
from pathlib import Path

from proposals_tui.model.files import layout
from proposals_tui.store.disk.paths import read_from_project
from proposals_tui.store.host.state_files import state_files

# What the host makes in its folder when it is set up or runs, and we never do.
_ITS_OWN = (
    "bootstrap.lock",
    "current-session.json",
    "host.json",
    "policy",
    "runtime",
    "session.lock",
    "steering",
    "metrics/events.jsonl",
    "metrics/sessions.jsonl",
    "metrics/subagents.jsonl",
)
_SETTINGS_HEADING = re.compile(r"^## Session Config[ \t]*$", re.MULTILINE)


def is_host_present(root: Path) -> bool:
    """Tells whether the host has left one of its own files here, or the project has settings for it."""
    traces = [os.path.join(root, layout.STORE, name) for name in _ITS_OWN] + state_files(root)
    if any(map(os.path.exists, traces)):
        return True
    return any(_SETTINGS_HEADING.search(read_from_project(root, name)) for name in ("CLAUDE.md", "AGENTS.md"))
