"""The names of the project's files, found by their whole path or by how they end."""

import os
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Self

from proposals_tui.store.git.git import git, split_nul
from proposals_tui.store.git.ignored import IgnoreFiles, holds_secrets

_MOST_WITHOUT_GIT = 200_000  # a folder outside any repository may be a whole home


class FileNames:
    def __init__(self, paths: Iterable[str], not_checked_out: Iterable[str] = ()) -> None:
        self.paths = frozenset(paths)
        self.not_checked_out = frozenset(not_checked_out)  # by a sparse checkout

    @classmethod
    def of(cls, root: Path, *, ask_git: bool) -> Self:
        """Lists the project's files: those tracked, deleted or not, and the others that are not ignored."""
        listed = None
        if ask_git:
            listed = git(root, "ls-files", "-z", "-t", "-co", "--exclude-standard")
        if listed is None:
            return cls(islice(_walk(root), _MOST_WITHOUT_GIT))
        tagged = split_nul(listed)
        paths = (entry[2:] for entry in tagged if entry[-1] != "/")
        return cls(paths, (entry[2:] for entry in tagged if entry[0] == "S"))

    def ending_in(self, tail: str) -> list[str]:
        """Returns the paths that end in a slash and this tail, sorted."""
        same_name = self._by_name.get(tail.rpartition("/")[2], ())
        return sorted(path for path in same_name if path.endswith("/" + tail))

    @cached_property
    def elsewhere(self) -> set[str]:
        """Returns the files that a sparse checkout leaves out, and their folders."""
        return {str(one) for path in map(PurePath, self.not_checked_out) for one in (path, *path.parents)}

    def complete(self, prefix: str, limit: int) -> list[str]:
        """Returns up to `limit` completions of a typed path: those from the root first, then from any folder.

        Each goes to the end of the next name, and a folder has its slash.
        """
        found: dict[str, None] = {}
        for path in chain(self._from_root(prefix), self._from_any_folder(prefix)):
            if len(found) >= limit:
                break
            if not holds_secrets(path):
                found[path] = None
        return list(found)

    def _from_root(self, prefix: str) -> Iterator[str]:
        """Yields the completions of paths that begin with the prefix."""
        paths = self._sorted
        index = bisect_left(paths, prefix)
        while index < len(paths) and paths[index].startswith(prefix):
            path = _through_next_name(paths[index], len(prefix))
            yield path
            if path.endswith("/"):
                # "0" is the character after "/", so this leaps over all that the folder holds.
                index = bisect_left(paths, path[:-1] + "0")
            else:
                index += 1

    def _from_any_folder(self, prefix: str) -> Iterator[str]:
        """Yields the completions of paths that have the prefix after one of their slashes."""
        if not prefix:
            return
        tail = "/" + prefix
        for path in self._sorted:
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
    """Returns the path up to and with its first slash from `start` on, or all of it if there is none."""
    slash = path.find("/", start)
    if slash < 0:
        return path
    return path[: slash + 1]


def _walk(root: Path) -> Iterator[str]:
    """Yields the path of each file under the root that no ignore file excludes, without asking git."""
    rules = IgnoreFiles(root)
    for folder, subfolders, files in os.walk(root):
        prefix = os.path.join(folder, "").removeprefix(os.path.join(root, ""))
        subfolders[:] = [name for name in subfolders if not rules.ignores(f"{prefix}{name}/")]
        yield from (prefix + name for name in files if not rules.ignores(prefix + name))
