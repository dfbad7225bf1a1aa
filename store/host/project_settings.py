"""The host's settings for a project, from its CLAUDE.md or AGENTS.md."""

import os
import re
from collections.abc import Iterator
from itertools import dropwhile, islice, takewhile
from pathlib import Path
from typing import NamedTuple

from proposals_tui.store.disk.paths import read_small

_FILES = ("CLAUDE.md", "AGENTS.md")
_BOLD_KEY = r"^(\s*+)(?:-\s++)?\*\*([^*:]++)(?::\*\*|\*\*:)"
_MEMORY = r"(?:-\s+)?(?:\*\*)?memory:(?:\*\*)?"
_ENTRY = r"(\s++)([a-zA-Z_-]++):(.*)"
_LEADING_NUMBER = r"[+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?"
_EXPIRY = r"\s*+(?:-\s++\*\*learning-expiry-days:\*\*|(?:-\s++)?learning-expiry-days:\s)(.*)"
# A number may be followed by others for kinds of session, as in `30 (deep: 60)`.
_DAYS = r'("?)([0-9]{1,6})(?:\s*+\([^)]++\))?\1(?:\s++#.*)?'


class ProjectSettings(NamedTuple):
    """A value is None where the project sets none that the host can use."""

    file: Path | None = None
    floor: float | None = None
    quota: int | None = None
    expiry_days: int | None = None


def read_project_settings(root: Path) -> ProjectSettings:
    if not (file := _settings_file(root)):
        return ProjectSettings()
    lines = _without_comments(read_small(file).split("\n"))
    floor = quota = None
    for key, value in _proposal_entries(lines):
        if key == "quota-per-wave" and re.fullmatch("[0-9]{1,15}", value):
            quota = int(value)
        elif key == "confidence-floor" and (number := re.match(_LEADING_NUMBER, value.strip())):
            floor = float(number[0]) if 0 <= float(number[0]) <= 1 else floor
    return ProjectSettings(file, floor, quota, _expiry_days(lines))


def _settings_file(root: Path) -> Path | None:
    """The host looks upwards as far as the top of the checkout, and takes any name as relative."""
    marks = (".git", *_FILES)
    folder = next((f for f in (root, *root.parents) if any(os.path.exists(f / m) for m in marks)), root)
    names = filter(None, (os.environ.get("SO_CONFIG_FILE", "").lstrip("/"), *_FILES))
    return next((folder / name for name in names if os.path.exists(folder / name)), None)


def _without_comments(lines: list[str]) -> list[str]:
    """If an HTML comment is never closed, the host skips none of them."""
    kept, in_comment = [], False
    for line in lines:
        if in_comment or (line.lstrip().startswith("<!--") and "-->" not in line):
            in_comment = "-->" not in line
        else:
            kept.append(line)
    return lines if in_comment else kept


def _proposal_entries(lines: list[str]) -> Iterator[tuple[str, str]]:
    """The keys and values under `proposals:` in the first `memory:` block."""
    plain = (re.sub(_BOLD_KEY, r"\1\2:", line) for line in lines)
    after_heading = islice(dropwhile(lambda line: not re.fullmatch(_MEMORY, line.rstrip()), plain), 1, None)
    in_proposals = False
    for line in takewhile(lambda line: not line[:1].strip(), after_heading):
        if entry := re.match(_ENTRY, line.partition("#")[0]):
            indent, key, value = len(entry[1]), entry[2], entry[3].strip()
            if indent == 2:
                in_proposals = (key, value) == ("proposals", "")
            elif in_proposals:
                yield key, value[1:-1] if value[:1] + value[-1:] in ('""', "''") else value


def _expiry_days(lines: list[str]) -> int | None:
    after_heading = islice(dropwhile("## Session Config".__ne__, lines), 1, None)
    section = takewhile(lambda line: not line.startswith("## "), after_heading)
    values = [entry[1].strip() for line in section if (entry := re.match(_EXPIRY, line.rstrip()))]
    days = re.fullmatch(_DAYS, values[-1]) if values else None
    return int(days[2]) if days else None
