"""The names of the project's files, found by their whole path or by how they end."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Self

from proposals_tui.store.repository.git import git, split_nul
from proposals_tui.store.repository.ignored import IgnoreFiles, holds_secrets

_MOST_WITHOUT_GIT = 200_000  # a folder outside any repository may be a whole home


class FileNames:
    def __init__(self, paths: Iterable[str], not_checked_out: Iterable[str] = ()) -> None:
        self.paths = frozenset(paths)
        self.not_checked_out = frozenset(not_checked_out)  # by a sparse checkout

    @classmethod
    def of(cls, root: Path, *, ask_git: bool) -> Self:
        """Tracked files, deleted or not, and the untracked ones that are not ignored."""
        listed = git(root, "ls-files", "-z", "-t", "-co", "--exclude-standard") if ask_git else None
        if listed is None:
            return cls(islice(_walk(root), _MOST_WITHOUT_GIT))
        tagged = split_nul(listed)
        paths = (entry[2:] for entry in tagged if entry[-1] != "/")
        return cls(paths, (entry[2:] for entry in tagged if entry[0] == "S"))

    def ending_in(self, tail: str) -> list[str]:
        same_name = self._by_name.get(tail.rpartition("/")[2], ())
        return sorted(path for path in same_name if path.endswith("/" + tail))

    @cached_property
    def elsewhere(self) -> set[str]:
        """The files that are not checked out, and their folders."""
        return {str(one) for path in map(PurePath, self.not_checked_out) for one in (path, *path.parents)}

    def complete(self, prefix: str, limit: int) -> list[str]:
        """Up to the end of the next name, and a folder with its slash. From the root first, then by tail."""
        found: dict[str, None] = {}
        for path in chain(self._from_root(prefix), self._from_any_folder(prefix)):
            if len(found) >= limit:
                break
            if not holds_secrets(path):
                found[path] = None
        return list(found)

    def _from_root(self, prefix: str) -> Iterator[str]:
        paths = self._sorted
        index = bisect_left(paths, prefix)
        while index < len(paths) and paths[index].startswith(prefix):
            yield (path := _through_next_name(paths[index], len(prefix)))
            # "0" is the character after "/", so this leaps over all that a folder holds.
            index = bisect_left(paths, path[:-1] + "0") if path.endswith("/") else index + 1

    def _from_any_folder(self, prefix: str) -> Iterator[str]:
        tail = "/" + prefix
        for path in self._sorted if prefix else ():
            if tail in path:
                yield _through_next_name(path, path.index(tail) + len(tail))

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.paths)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.paths:
            by_name.setdefault(path.rpartition("/")[2], []).append(path)
        return by_name


def _through_next_name(path: str, start: int) -> str:
    return path[: path.find("/", start) + 1] or path


def _walk(root: Path) -> Iterator[str]:
    rules = IgnoreFiles(root)
    for folder, subfolders, files in os.walk(root):
        prefix = os.path.join(folder, "").removeprefix(os.path.join(root, ""))
        subfolders[:] = [name for name in subfolders if not rules.ignores(f"{prefix}{name}/")]
        yield from (prefix + name for name in files if not rules.ignores(prefix + name))
