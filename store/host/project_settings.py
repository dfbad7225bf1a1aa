"""The host's settings for a project, from its CLAUDE.md or AGENTS.md."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from proposals_tui.store.disk.paths import read_from_project

_FILES = ("CLAUDE.md", "AGENTS.md")
_CONFIG_HEADING = "## Session Config"
_BOLD_KEY = r"^(\s*+)(?:-\s++)?\*\*([^*:]++)(?::\*\*|\*\*:)"
_MEMORY = r"(?:-\s+)?(?:\*\*)?memory:(?:\*\*)?"
_ENTRY = r"(\s++)([a-zA-Z_-]++):(.*)"
_LEADING_NUMBER = r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?"
_EXPIRY = r"\s*+(?:-\s++\*\*learning-expiry-days:\*\*|(?:-\s++)?learning-expiry-days:\s)(.*)"
# A number may be followed by others for kinds of session, as in `30 (deep: 60)`.
_DAYS = r'("?)([0-9]{1,6})(?:\s*+\([^)]++\))?\1(?:\s++#.*)?'


class ProjectSettings(NamedTuple):
    """The host's settings for a project.

    A value is None where the project sets none that the host can use.
    """

    file: Path | None = None
    floor: float | None = None
    quota: int | None = None
    expiry_days: int | None = None


def read_project_settings(root: Path) -> ProjectSettings:
    """Returns the confidence floor, quota and lifetime that the project sets for the host."""
    folder = _settings_folder(root)
    file = _settings_file(folder)
    if not file:
        return ProjectSettings()
    lines = _without_comments(read_from_project(folder, os.path.relpath(file, folder)).split("\n"))
    floor = quota = None
    for key, value in _proposal_entries(lines):
        if key == "quota-per-wave" and re.fullmatch("[0-9]{1,15}", value):
            quota = int(value)
        elif key == "confidence-floor":
            number = re.match(_LEADING_NUMBER, value.strip())
            if number and 0 <= float(number[0]) <= 1:
                floor = float(number[0])
    return ProjectSettings(file, floor, quota, _expiry_days(lines))


def _settings_file(folder: Path) -> Path | None:
    """Returns the file from which the host reads its settings, or None if there is none."""
    chosen = os.environ.get("SO_CONFIG_FILE", "").lstrip("/")  # the host takes any name as relative
    for name in (chosen, *_FILES):
        if name and os.path.exists(folder / name):
            return folder / name
    return None


def _settings_folder(root: Path) -> Path:
    """Returns the nearest folder, from the root upwards, that has a settings file or tops a checkout."""
    for folder in (root, *root.parents):
        if any(os.path.exists(folder / mark) for mark in (".git", *_FILES)):
            return folder
    return root


def _without_comments(lines: list[str]) -> list[str]:
    """Returns the lines outside HTML comments of several lines, or all, as the host does, if one is open."""
    kept, in_comment = [], False
    for line in lines:
        if in_comment or (line.lstrip().startswith("<!--") and "-->" not in line):
            in_comment = "-->" not in line
        else:
            kept.append(line)
    if in_comment:
        return lines
    return kept


def _proposal_entries(lines: list[str]) -> Iterator[tuple[str, str]]:
    """Yields the keys and values under `proposals:` in the first `memory:` block."""
    in_memory = in_proposals = False
    for written in lines:
        line = re.sub(_BOLD_KEY, r"\1\2:", written)
        if not in_memory:
            in_memory = bool(re.fullmatch(_MEMORY, line.rstrip()))
            continue
        if line[:1].strip():  # a line that is not indented ends the block
            return
        entry = re.match(_ENTRY, line.partition("#")[0])
        if not entry:
            continue
        indent, key, value = len(entry[1]), entry[2], entry[3].strip()
        if indent == 2:
            in_proposals = (key, value) == ("proposals", "")
        elif in_proposals:
            if value[:1] + value[-1:] in ('""', "''"):
                value = value[1:-1]
            yield key, value


def _expiry_days(lines: list[str]) -> int | None:
    """Returns the last `learning-expiry-days` in the Session Config section, or None if it is no number."""
    if _CONFIG_HEADING not in lines:
        return None
    value = ""
    for line in lines[lines.index(_CONFIG_HEADING) + 1 :]:
        if line.startswith("## "):
            break
        entry = re.match(_EXPIRY, line.rstrip())
        if entry:
            value = entry[1].strip()
    days = re.fullmatch(_DAYS, value)
    if not days:
        return None
    return int(days[2])
