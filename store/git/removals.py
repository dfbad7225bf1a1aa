"""What git remembers: which commits exist, and what became of a file that is no longer there.

Only plumbing commands are used: a person's settings for `git log` and `git diff` do not reach them.
"""

import os
import time
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from proposals_tui.store.git.file_names import FileNames
from proposals_tui.store.git.git import git, split_nul

FIND_RENAMES = ("-M", "-l2000")
_NARROW_ROUNDS = 2  # steps along chains of renames, before all the rest is fetched in one process
_COMMITS_AT_ONCE = 500  # between two looks at the clock
_STAGED = ""  # stands for a commit, where the change is only in the index


class Checkout(NamedTuple):
    """Where git keeps its files for the working tree that holds the project."""

    git_folder: Path
    shared_folder: Path  # differs from `git_folder` in a linked worktree
    prefix: str  # of the project within the checkout: empty, or ending with a slash

    @classmethod
    def around(cls, root: Path) -> Self | None:
        """Returns the checkout that holds this folder, or None if there is none or git is missing."""
        asked = ("--is-inside-work-tree", "--git-dir", "--git-common-dir", "--show-prefix")
        answers = os.fsdecode(git(root, "rev-parse", *asked) or b"").split("\n")
        if len(answers) != len(asked) + 1 or answers[0] != "true":
            return None
        return cls(root / answers[1], root / answers[2], answers[3])


class Fate(NamedTuple):
    """What became of a file that is no longer where it was."""

    path: str  # the last that the file had
    commit: str | None  # the last that moved or removed it; None if that is not committed
    is_gone: bool


class Trail(NamedTuple):
    """Where a removed file's trail in the history ends."""

    path: str
    commit: str
    was_renamed: bool  # by that commit, which otherwise deleted it


class Read(NamedTuple):
    """What git has said of single commits. It holds for good, so the hook keeps it."""

    removed_by: dict[str, list[str]]
    renamed_by: dict[str, dict[str, str]]


class Limits(NamedTuple):
    commits: int  # counted back from HEAD
    deadline: float  # by the monotonic clock


def changes_in(output: bytes | None) -> Iterator[tuple[str, str, str]]:
    """Yields commit, old path and new path from the output of `--name-status -z`.

    The two paths differ only for a rename.
    """
    commit, fields = _STAGED, iter(split_nul(output))
    for field in fields:
        if not field[0].isupper():
            commit = field
        elif field[0] == "R":
            old, new = next(fields), next(fields)
            yield commit, old, new
        else:
            path = next(fields)
            yield commit, path, path


def full_hashes(root: Path, names: Collection[str]) -> dict[str, str | None]:
    """Returns the full hash for each abbreviated one, or None where it names no commit."""
    asked = "".join(f"{name}^{{commit}}\n" for name in names).encode()
    answers = (git(root, "cat-file", "--batch-check=%(objectname)", stdin=asked) or b"").decode().split("\n")
    hashes: dict[str, str | None] = dict.fromkeys(names)
    for name, answer in zip(names, answers, strict=False):
        # A branch that is called "deadbeef" answers too, but with a hash that begins otherwise.
        if answer.isalnum() and answer.startswith(name):
            hashes[name] = answer
    return hashes


class Removals:
    """Finds out from git's history which files were removed or renamed.

    Each commit is read once. Renames are costly to detect, so they are sought only where a file in question
    disappeared. What git could not say is asked again after `forget_head`.
    """

    def __init__(
        self, root: Path, prefix: str, read: Read | None = None, limits: Limits | None = None
    ) -> None:
        self._root, self._prefix, self._limits = root, prefix, limits
        self.read = read or Read({}, {})
        self.is_complete = True  # until git fails, or the time runs out
        self._commits: list[str] = []  # newest first
        self._renamed_for_now: dict[str, dict[str, str]] = {}  # staged, or all that a partial clone can tell
        self._removals: dict[str, list[int]] = {}  # for each path its places in `_commits`
        self._removed: FileNames | None = None

    def forget_head(self) -> None:
        """Makes the next question read HEAD and the index again. The commits already read are kept."""
        self._removed = None

    def removed(self) -> FileNames:
        """Returns every path that the index or an ancestor of HEAD took away."""
        if self._removed is None:
            parents = self._ancestors()
            unread = [commit for commit in parents if commit not in self.read.removed_by]
            for batch in self._in_time(unread):
                self._read_removals([commit for commit in batch if len(parents[commit]) == 1])
                self._read_merges([commit for commit in batch if len(parents[commit]) > 1])
            options = ("--cached", "-z", "--name-status", "--diff-filter=DR", *FIND_RENAMES)
            staged = list(self._in_project(git(self._root, "diff-index", *options, "HEAD", "--", ".")))
            self._renamed_for_now = {_STAGED: {old: new for _, old, new in staged if new != old}}
            self._commits = [_STAGED, *parents]
            self._removals = {old: [0] for _, old, _ in staged}
            for place, commit in enumerate(self._commits):
                for path in self.read.removed_by.get(commit, ()):
                    self._removals.setdefault(path, []).append(place)
            self._removed = FileNames(self._removals)
        return self._removed

    def trails(self, paths: Collection[str]) -> dict[str, Trail]:
        """Returns where each of these `removed` paths ends up, following chains of renames."""
        trails = {}
        steps = {path: (path, self._removals[path][0]) for path in paths}
        rounds = 0
        while steps:
            places = {place for _, place in steps.values()}
            self._read_renames(sorted(places) if rounds < _NARROW_ROUNDS else range(max(places) + 1))
            rounds += 1
            taken, steps = steps, {}
            for first, (path, place) in taken.items():
                commit = self._commits[place]
                new = (self._renames_by(commit) or {}).get(path)
                later = [other for other in self._removals.get(new or "", ()) if other < place]
                if new and later:
                    steps[first] = new, later[-1]
                else:
                    trails[first] = Trail(new or path, commit, was_renamed=bool(new))
        return trails

    def fates(self, paths: Collection[str], listing: FileNames) -> dict[str, Fate]:
        """Returns what became of each of these paths, which are not on disk.

        Those that git still lists were deleted without telling it.
        """
        fates = {path: Fate(path, None, is_gone=True) for path in paths if path in listing.paths}
        trails = self.trails([path for path in paths if path not in fates])
        return fates | {path: self._fate(trail, listing) for path, trail in trails.items()}

    def _fate(self, trail: Trail, listing: FileNames) -> Fate:
        path, commit, was_renamed = trail
        if path in listing.not_checked_out or (path in listing.paths and os.path.lexists(self._root / path)):
            return Fate(path, commit or None, is_gone=False)
        if was_renamed:  # the commit only moved it, so its deletion is not committed
            return Fate(path, None, is_gone=True)
        return Fate(path, commit or None, is_gone=True)

    def _ancestors(self) -> dict[str, list[str]]:
        """Returns HEAD and its ancestors, newest first, each with its parents.

        One without parents is left out: in a shallow clone it may get them yet.
        """
        most = self._limits.commits if self._limits else -1
        listed = git(self._root, "rev-list", "--topo-order", "--parents", f"--max-count={most}", "HEAD", "--")
        self.is_complete = listed is not None
        rows = map(str.split, (listed or b"").decode().splitlines())
        return {commit: parents for commit, *parents in rows if parents}

    def _in_time(self, commits: list[str]) -> Iterator[list[str]]:
        """Yields the commits in batches: always the first, and the others until the deadline."""
        if not self._limits:
            yield commits
            return
        for start in range(0, len(commits), _COMMITS_AT_ONCE):
            if start and time.monotonic() > self._limits.deadline:
                self.is_complete = False
                return
            yield commits[start : start + _COMMITS_AT_ONCE]

    def _read_removals(self, commits: list[str]) -> None:
        removals = self._compare(commits, "--no-renames", "--diff-filter=D")
        if removals is None:
            self.is_complete = False
            return
        self.read.removed_by.update({commit: [] for commit in commits})
        for commit, path, _ in self._in_project(removals):
            self.read.removed_by[commit].append(path)

    def _read_merges(self, merges: list[str]) -> None:
        """Notes what these merges did themselves: a removal, or a rename to a name that no parent had."""
        removals = self._compare(merges, "-c", "--no-renames", "--diff-filter=D")
        additions = self._compare(merges, "-c", "--no-renames", "--diff-filter=A")
        if removals is None or additions is None:
            self.is_complete = False
            return
        added = {(merge, path) for merge, path, _ in self._in_project(additions)}
        renames, _ = self._renames_in(list({merge for merge, _ in added}))
        self.read.removed_by.update({merge: [] for merge in merges})
        own_renames = [(merge, old, new) for merge, old, new in renames if (merge, new) in added]
        for merge, path, _ in [*self._in_project(removals), *own_renames]:
            if path not in self.read.removed_by[merge]:
                self.read.removed_by[merge].append(path)

    def _renames_by(self, commit: str) -> dict[str, str] | None:
        """Returns the new name of each file that the commit renamed, or None if that is not read yet."""
        return self.read.renamed_by.get(commit, self._renamed_for_now.get(commit))

    def _read_renames(self, places: Collection[int]) -> None:
        """Notes the renames of the commits at these places in `_commits`, unless they are known already."""
        commits = (self._commits[place] for place in places)
        unread = [c for c in commits if self.read.removed_by.get(c) and self._renames_by(c) is None]
        for batch in self._in_time(unread):
            renames, is_all = self._renames_in(batch)
            renamed_by = self.read.renamed_by if is_all else self._renamed_for_now
            renamed_by.update({commit: {} for commit in batch})
            for commit, old, new in renames:
                renamed_by[commit].setdefault(old, new)

    def _renames_in(self, commits: list[str]) -> tuple[list[tuple[str, str, str]], bool]:
        """Returns the renames of these commits against each parent, and whether git could look for all."""
        found = self._compare(commits, "-m", *FIND_RENAMES, "--diff-filter=R")
        is_all = found is not None
        if not is_all:  # a partial clone lacks the old texts, but can still tell an unchanged file
            found = self._compare(commits, "-m", "-M100%", "--diff-filter=R")
        self.is_complete &= found is not None
        return list(self._in_project(found)), is_all

    def _compare(self, commits: list[str], *options: str) -> bytes | None:
        """Returns what `git diff-tree` lists for each of these commits, or None if it fails."""
        if not commits:
            return b""
        arguments = ("--stdin", "-r", "-z", "--name-status", *options, "--", ".")
        asked = "".join(f"{commit}\n" for commit in commits).encode()
        return git(self._root, "diff-tree", *arguments, stdin=asked)

    def _in_project(self, output: bytes | None) -> Iterator[tuple[str, str, str]]:
        """Yields what `changes_in` does, with paths from the project's root."""
        for commit, old, new in changes_in(output):
            yield commit, old.removeprefix(self._prefix), new.removeprefix(self._prefix)
