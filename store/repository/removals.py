"""What git remembers: which commits exist, and what became of a file that is no longer there.

Only plumbing commands are used: a person's settings for `git log` and `git diff` do not reach them.
"""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from proposals_tui.store.repository.file_names import FileNames
from proposals_tui.store.repository.git import git, split_nul

FIND_RENAMES = ("-M", "-l2000")
_NARROW_ROUNDS = 2  # steps along chains of renames, before all the rest is fetched in one process
_STAGED = ""  # stands for a commit, where the change is only in the index


class Checkout(NamedTuple):
    git_folder: Path
    shared_folder: Path  # differs from `git_folder` in a linked worktree
    prefix: str  # of the project within the checkout: empty, or ending with a slash

    @classmethod
    def around(cls, root: Path) -> Self | None:
        asked = ("--is-inside-work-tree", "--git-dir", "--git-common-dir", "--show-prefix")
        answers = os.fsdecode(git(root, "rev-parse", *asked) or b"").split("\n")
        if len(answers) != len(asked) + 1 or answers[0] != "true":
            return None
        return cls(root / answers[1], root / answers[2], answers[3])


class Fate(NamedTuple):
    path: str  # the last that the file had
    commit: str | None  # the last that moved or removed it; None if that is not committed
    is_gone: bool


def changes_in(output: bytes | None) -> Iterator[tuple[str, str, str]]:
    """Commit, old path and new path, from the output of `--name-status -z`. Only a rename has two paths."""
    commit, fields = _STAGED, iter(split_nul(output))
    for field in fields:
        if not field[0].isupper():
            commit = field
        else:
            old = next(fields)
            yield commit, old, next(fields) if field[0] == "R" else old


def full_hashes(root: Path, names: Collection[str]) -> dict[str, str | None]:
    asked = "".join(f"{name}^{{commit}}\n" for name in names).encode()
    answers = (git(root, "cat-file", "--batch-check=%(objectname)", stdin=asked) or b"").decode().split("\n")
    # A branch that is called "deadbeef" answers too, but with a hash that begins otherwise.
    found = zip(names, answers, strict=False)
    return dict.fromkeys(names) | {n: full for n, full in found if full.isalnum() and full.startswith(n)}


class Removals:
    """Each commit is read once. Renames are costly to detect, so only where a cited file disappeared."""

    def __init__(self, root: Path, prefix: str) -> None:
        self._root, self._prefix = root, prefix
        self._removed_by: dict[str, list[str]] = {}
        self._renamed_by: dict[str, dict[str, str]] = {}
        self._commits: list[str] = []  # newest first
        self._removals: dict[str, list[int]] = {}  # for each path its places in `_commits`
        self._removed: FileNames | None = None

    def forget_head(self) -> None:
        self._removed = None

    def removed(self) -> FileNames:
        """Every path that the index or an ancestor of HEAD took away."""
        if self._removed is None:
            listed = git(self._root, "rev-list", "--topo-order", "HEAD", "--") or b""
            commits = listed.decode().split()
            unread = [commit for commit in commits if commit not in self._removed_by]
            self._removed_by |= {commit: [] for commit in unread}
            # -c shows what a merge removed although both of its parents had it.
            removals = self._compare(unread, "-c", "--no-renames", "--diff-filter=D")
            for commit, path, _ in self._in_project(removals):
                self._removed_by[commit].append(path)
            self._read_index()
            self._commits, self._removals = [_STAGED, *commits], {}
            for place, commit in enumerate(self._commits):
                for path in self._removed_by[commit]:
                    self._removals.setdefault(path, []).append(place)
            self._removed = FileNames(self._removals)
        return self._removed

    def fates(self, paths: Collection[str], listing: FileNames) -> dict[str, Fate]:
        """For paths that are not on disk. Those that git still lists were deleted without telling it."""
        fates = {path: Fate(path, None, is_gone=True) for path in paths if path in listing.paths}
        steps = {path: (path, self._removals[path][0]) for path in paths if path not in fates}
        rounds = 0
        while steps:
            places = {place for _, place in steps.values()}
            self._read_renames(places if rounds < _NARROW_ROUNDS else range(max(places) + 1))
            rounds += 1
            taken, steps = steps, {}
            for cited, (path, place) in taken.items():
                commit = self._commits[place]
                new = self._renamed_by[commit].get(path)
                later = [other for other in self._removals.get(new or "", ()) if other < place]
                if new and later:
                    steps[cited] = new, later[-1]
                else:
                    fates[cited] = self._fate(new or path, commit, listing, was_renamed=bool(new))
        return fates

    def _fate(self, path: str, commit: str, listing: FileNames, *, was_renamed: bool) -> Fate:
        if path in listing.not_checked_out or (path in listing.paths and os.path.lexists(self._root / path)):
            return Fate(path, commit or None, is_gone=False)
        return Fate(path, None if was_renamed else commit or None, is_gone=True)

    def _read_index(self) -> None:
        options = ("--cached", "-z", "--name-status", "--diff-filter=DR", *FIND_RENAMES)
        staged = list(self._in_project(git(self._root, "diff-index", *options, "HEAD", "--", ".")))
        self._removed_by[_STAGED] = [old for _, old, _ in staged]
        self._renamed_by[_STAGED] = {old: new for _, old, new in staged if new != old}

    def _read_renames(self, places: Collection[int]) -> None:
        commits = (self._commits[place] for place in places)
        unread = [c for c in commits if self._removed_by[c] and c not in self._renamed_by]
        self._renamed_by |= {commit: {} for commit in unread}
        renames = self._compare(unread, *FIND_RENAMES, "--diff-filter=R")
        if renames is None:  # a partial clone lacks the old texts, but can still tell an unchanged file
            renames = self._compare(unread, "-M100%", "--diff-filter=R")
        for commit, old, new in self._in_project(renames):
            self._renamed_by[commit][old] = new

    def _compare(self, commits: list[str], *options: str) -> bytes | None:
        arguments = ("--stdin", "-r", "-z", "--name-status", *options, "--", ".")
        asked = "".join(f"{commit}\n" for commit in commits).encode()
        return git(self._root, "diff-tree", *arguments, stdin=asked) if commits else b""

    def _in_project(self, output: bytes | None) -> Iterator[tuple[str, str, str]]:
        for commit, old, new in changes_in(output):
            yield commit, old.removeprefix(self._prefix), new.removeprefix(self._prefix)
