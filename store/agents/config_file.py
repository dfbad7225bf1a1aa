"""Reading an agent's config as leniently as the agents do, and finding our hook in it.

The hook imports this, so it imports little.
"""

from __future__ import annotations

import json
import os
import re

from proposals_tui.store.disk.door import readable_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A string is matched too, so that the // of an address within it is not taken for a comment.
_STRING_OR_COMMENT = r'(?s)("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)'


def project_config(root: str | os.PathLike[str], name: str) -> dict[str, Any]:
    """Returns a config in the project. It is empty if a link leads to where we don't read."""
    path = os.path.isfile(os.path.join(root, name)) and readable_path(root, name)
    return read_config(path) if path else {}


def config_text(path: str) -> str:
    """Returns the file's text, or nothing if it is no file that can be read."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            return file.read()
    except OSError:
        return ""


def read_config(path: str) -> dict[str, Any]:
    """Returns the JSON object in a file that may have comments. It is empty if there is none to read."""
    text = config_text(path)
    try:
        if "//" in text or "/*" in text:
            text = re.sub(_STRING_OR_COMMENT, r"\1", text)
        config = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    if isinstance(config, dict):
        return config
    return {}


def hooked_events(config: dict[str, Any], agent: str) -> list[str]:
    """Returns the events for which the config runs our hook for the named agent."""
    events = config.get("hooks")
    if not isinstance(events, dict):
        return []
    return [event for event, entries in events.items() if f"proposals-tui hook {agent}" in str(entries)]
