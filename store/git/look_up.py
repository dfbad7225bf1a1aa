"""From the names that records mention to the files that they mean, for a whole batch at once."""

import os
import posixpath
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple, Self

from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.advice.cited.mentions import Mention, MentionKind
from proposals_tui.store.disk.door import real_path
from proposals_tui.store.git.file_names import FileNames
from proposals_tui.store.git.ignored import ignored_among
from proposals_tui.store.git.removals import Fate, Removals


class Name(NamedTuple):
    """A file's name as a record gives it, in the form in which it is looked up."""

    path: str
    may_be_a_tail: bool
    is_bare: bool  # a file's name alone, in prose: no claim about where the file is

    @classmethod
    def of(cls, mention: Mention, roots: Collection[Path]) -> Self | None:
        """Returns the name to look up for a mention, or None if it can't be a file in the project."""
        written = mention.name.replace("\\", "/")
        path = posixpath.normpath(written)
        for root in roots:
            path = path.removeprefix(os.path.join(root, ""))
        if path.partition("/")[0] in ("", ".", "..") or written.endswith("/") or not path.isprintable():
            return None
        # A folder such as .cursor or .github stands at the top of a project.
        starts_at_the_top = "/" in written and written.startswith(("/", "."))
        return cls(path, not starts_at_the_top, "/" not in written and not mention.in_paths)

    def among(self, listing: FileNames) -> list[str]:
        """Returns the listed paths that this name may mean: itself, or else those that end with it."""
        if self.path in listing.paths:
            return [self.path]
        if self.may_be_a_tail:
            return listing.ending_in(self.path)
        return []


class LookUp:
    """Looks up one batch of names.

    `shown` has the real path of each file that was met, or None if it must not be shown.
    """

    def __init__(self, root: Path, listing: FileNames, removals: Removals | None) -> None:
        self._root, self._listing, self._removals = root, listing, removals
        self.shown: dict[str, str | None] = {}

    def files(self, names: Collection[Name]) -> dict[Name, Cite | None]:
        """Returns the file that each name means, or None. The caller adds each mention's text and lines."""
        meant = {name: self._paths_meant(name) for name in names}
        paths = {path for paths in meant.values() for path in paths}
        missing = {path for path in paths if not self._is_there(path)}
        fates = self._removals.fates(missing, self._listing) if self._removals else {}
        self._check(paths | {fate.path for fate in fates.values()})
        return {name: self._cite(paths, fates) for name, paths in meant.items()}

    def _paths_meant(self, name: Name) -> list[str]:
        """Returns the paths that a name may mean, preferring files that exist to those that were removed."""
        if name.path in self._listing.paths:
            return [name.path]
        if os.path.lexists(self._root / name.path):  # ignored, a folder, or reached through a symlink
            real = real_path(self._root, name.path)
            if real and real in self._listing.paths:
                return [real]
            if not (name.is_bare and os.path.isdir(self._root / name.path)):
                return []
        listed = name.among(self._listing)
        present = list(filter(self._is_there, listed))
        if not self._removals or (present and name.is_bare):
            return present
        removed = self._removals.removed()
        if name.path in removed.paths:
            return [name.path]
        return present or listed or [path for path in name.among(removed) if not self._is_there(path)]

    def _is_there(self, path: str) -> bool:
        """Says whether the path is on disk, or only left out by a sparse checkout."""
        return path in self._listing.not_checked_out or os.path.lexists(f"{self._root}/{path}")

    def _check(self, paths: set[str]) -> None:
        """Notes in `shown` where each path leads, or None if it is ignored, a folder or leads outside."""
        real = {path: real_path(self._root, path) for path in paths}
        spelt = dict(real)
        for path, target in real.items():
            if target != path:
                spelt[path] = self._with_real_folders(path)
        asked = filter(None, (*real.values(), *spelt.values()))
        ignored = ignored_among(self._root, asked, ask_git=bool(self._removals))
        for path, target in real.items():
            is_unlisted = target != path and target not in self._listing.paths
            is_hidden = target in ignored or spelt[path] in ignored or is_unlisted
            if is_hidden or os.path.isdir(f"{self._root}/{path}"):
                self.shown[path] = None
            else:
                self.shown[path] = target

    def _with_real_folders(self, path: str) -> str | None:
        """Returns the path with the symlinks among its folders resolved, but not its last name."""
        folder, _, name = path.rpartition("/")
        if not folder:
            return name
        real_folder = real_path(self._root, folder)
        if not real_folder:
            return name
        return f"{real_folder}/{name}"

    def _cite(self, paths: list[str], fates: dict[str, Fate]) -> Cite | None:
        """Returns the cite for a name that may mean these paths: ambiguous if several can be shown."""
        cites: dict[str, Cite] = {}
        for path in filter(self.shown.get, paths):
            fate = fates.get(path)
            if fate is None:
                cites[path] = Cite("", MentionKind.FILE, CiteState.FOUND, path)
            elif self.shown[fate.path]:
                cites[fate.path] = _cite_of_missing(path, fate)
        if len(cites) > 1:
            return Cite("", MentionKind.FILE, CiteState.AMBIGUOUS, candidates=tuple(cites))
        return next(iter(cites.values()), None)


def _cite_of_missing(path: str, fate: Fate) -> Cite:
    """Returns the cite of a file that is no longer at this path: moved, or gone."""
    if not fate.is_gone:
        return Cite("", MentionKind.FILE, CiteState.MOVED, fate.path, commit=fate.commit, was=path)
    last_path = fate.path if fate.path != path else None
    return Cite("", MentionKind.FILE, CiteState.GONE, path, commit=fate.commit, last_path=last_path)
