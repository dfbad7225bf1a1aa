"""The project's rule files."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.delivery.host.rules import Rule, Rules, parse_rule
from proposals_tui.store.disk.door import real_path
from proposals_tui.store.disk.jsonl_file import Signature, signature

RULES_FOLDER = ".claude/rules"
# The host writes rules of about 10 kB at most.
MAX_BYTES = 2**20


class _Version(NamedTuple):
    name: str
    real_path: str
    signature: Signature


class RuleFolder:
    def __init__(self, root: Path) -> None:
        self._root = Path(os.path.realpath(root))
        self._parsed: dict[_Version, Rule | None] = {}
        self._rules = Rules()

    def read(self) -> Rules:
        """Returns the project's rules, as the same object until one changes.

        Only files that have changed are opened.
        """
        parsed = {}
        for file in self._versions():
            if file in self._parsed:
                parsed[file] = self._parsed[file]
            else:
                parsed[file] = _parse(file)
        self._parsed = parsed
        found = tuple(filter(None, self._parsed.values()))
        if found != self._rules.all:
            self._rules = Rules(found)
        return self._rules

    def _versions(self) -> list[_Version]:
        """Returns the name, real path and signature of each Markdown file in the folder, by name."""
        versions = []
        folder = self._inside(str(self._root / RULES_FOLDER))
        if folder is None:
            return []
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if not entry.name.endswith(".md"):
                    continue
                with suppress(OSError):
                    version = self._version(entry)
                    if version:
                        versions.append(version)
        return sorted(versions)

    def _version(self, entry: os.DirEntry[str]) -> _Version | None:
        """Returns the entry's present version, or None if it is no regular file inside the project."""
        path = self._inside(entry.path) if entry.is_symlink() else entry.path
        if path is None:
            return None
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            return None
        return _Version(entry.name, path, signature(status))

    def _inside(self, path: str) -> str | None:
        """Returns where the path really leads, or None if the door is shut to it."""
        real = real_path(self._root, path)
        return None if real is None else str(self._root / real)


def _parse(file: _Version) -> Rule | None:
    try:
        with open(file.real_path, "rb") as opened:
            return parse_rule(f"{RULES_FOLDER}/{file.name}", opened.read(MAX_BYTES).decode(errors="replace"))
    except OSError:
        return None
