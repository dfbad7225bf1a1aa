"""Noticing by `stat` alone that an answer may be out of date."""

import os
from enum import Enum, auto
from pathlib import Path

from proposals_tui.store.git.removals import Checkout
from proposals_tui.store.git.source_files import read_source

Stamp = tuple[int, int, int] | None


class WhatChanged(Enum):
    TEXT = auto()  # of a cited file
    NAMES = auto()  # a file came or went
    HEAD = auto()  # or the index
    IGNORE_RULES = auto()


def _stamp(path: str) -> Stamp:
    """Returns a file's inode, size and time of change, or None if it is not there."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return None
    return status.st_ino, status.st_size, status.st_ctime_ns


class Watch:
    """Tells which kinds of watched file have changed.

    Add a file before reading it, so that no change falls between the two.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._stamps: dict[str, tuple[Stamp, WhatChanged]] = {}

    def add_checkout(self, checkout: Checkout | None) -> None:
        """Watches git's HEAD, index and branch, and the ignore files that apply to the whole project."""
        self._add(str(self._root / ".gitignore"), WhatChanged.IGNORE_RULES)
        if checkout is None:
            return self._add(str(self._root / ".git"), WhatChanged.HEAD)
        own, shared = checkout.git_folder, checkout.shared_folder
        files = [own / name for name in ("HEAD", "index", "FETCH_HEAD", "reftable/tables.list")]
        branches = [line[5:] for line in read_source(own / "HEAD").lines if line.startswith("ref: ")]
        for file in (*files, *(shared / name for name in ("packed-refs", "shallow", *branches))):
            self._add(str(file), WhatChanged.HEAD)
        above = self._root.parents[: checkout.prefix.count("/")]
        for file in (shared / "info/exclude", *(folder / ".gitignore" for folder in above)):
            self._add(str(file), WhatChanged.IGNORE_RULES)
        return None

    def add_name(self, path: str) -> None:
        """Watches the project's file at this path, whether or not it exists yet."""
        self._add(f"{self._root}/{path}", WhatChanged.TEXT)

    def add_ignore_rules(self, path: str) -> None:
        """Watches the .gitignore of each folder between this path and the root."""
        while path := path.rpartition("/")[0]:
            self._add(f"{self._root}/{path}/.gitignore", WhatChanged.IGNORE_RULES)

    def changes(self) -> set[WhatChanged]:
        """Returns what has changed among the watched files since the last call."""
        changes = set()
        for file, (before, meaning) in self._stamps.items():
            now = _stamp(file)
            if now == before:
                continue
            self._stamps[file] = now, meaning
            is_same_file = now and before and now[0] == before[0]
            if meaning is WhatChanged.TEXT and not is_same_file:
                changes.add(WhatChanged.NAMES)
            else:
                changes.add(meaning)
        return changes

    def _add(self, file: str, meaning: WhatChanged) -> None:
        if file not in self._stamps:
            self._stamps[file] = _stamp(file), meaning
        elif meaning is WhatChanged.IGNORE_RULES:  # a record may have cited this .gitignore before
            self._stamps[file] = self._stamps[file][0], meaning
