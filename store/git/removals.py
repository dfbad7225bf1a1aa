"""What git remembers: which commits exist, and what became of a file that is no longer there.

Only plumbing commands are used: a person's settings for `git log` and `git diff` do not reach them.
"""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from proposals_tui.store.git.file_names import FileNames
from proposals_tui.store.git.git import git, split_nul

FIND_RENAMES = ("-M", "-l2000")
_NARROW_ROUNDS = 2  # steps along chains of renames, before all the rest is fetched in one process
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

    Each commit is read once. Renames are costly to detect, so they are sought only where a cited file
    disappeared.
    """

    def __init__(self, root: Path, prefix: str) -> None:
        self._root, self._prefix = root, prefix
        self._removed_by: dict[str, list[str]] = {}
        self._renamed_by: dict[str, dict[str, str]] = {}
        self._commits: list[str] = []  # newest first
        self._removals: dict[str, list[int]] = {}  # for each path its places in `_commits`
        self._removed: FileNames | None = None

    def forget_head(self) -> None:
        """Makes the next question read HEAD and the index again. The commits already read are kept."""
        self._removed = None

    def removed(self) -> FileNames:
        """Returns every path that the index or an ancestor of HEAD took away."""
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
        """Returns what became of each of these paths, which are not on disk, following chains of renames.

        Those that git still lists were deleted without telling it.
        """
        fates = {path: Fate(path, None, is_gone=True) for path in paths if path in listing.paths}
        steps = {path: (path, self._removals[path][0]) for path in paths if path not in fates}
        rounds = 0
        while steps:
            places = {place for _, place in steps.values()}
            if rounds < _NARROW_ROUNDS:
                self._read_renames(places)
            else:
                self._read_renames(range(max(places) + 1))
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
        """Returns the fate of a file whose trail in the history ends at this path and commit."""
        if path in listing.not_checked_out or (path in listing.paths and os.path.lexists(self._root / path)):
            return Fate(path, commit or None, is_gone=False)
        if was_renamed:  # the commit only moved it, so its deletion is not committed
            return Fate(path, None, is_gone=True)
        return Fate(path, commit or None, is_gone=True)

    def _read_index(self) -> None:
        """Notes the deletions and renames that are staged and not yet committed."""
        options = ("--cached", "-z", "--name-status", "--diff-filter=DR", *FIND_RENAMES)
        staged = list(self._in_project(git(self._root, "diff-index", *options, "HEAD", "--", ".")))
        self._removed_by[_STAGED] = [old for _, old, _ in staged]
        self._renamed_by[_STAGED] = {old: new for _, old, new in staged if new != old}

    def _read_renames(self, places: Collection[int]) -> None:
        """Notes the renames of the commits at these places in `_commits`, unless they are known already."""
        commits = (self._commits[place] for place in places)
        unread = [c for c in commits if self._removed_by[c] and c not in self._renamed_by]
        self._renamed_by |= {commit: {} for commit in unread}
        renames = self._compare(unread, *FIND_RENAMES, "--diff-filter=R")
        if renames is None:  # a partial clone lacks the old texts, but can still tell an unchanged file
            renames = self._compare(unread, "-M100%", "--diff-filter=R")
        for commit, old, new in self._in_project(renames):
            self._renamed_by[commit][old] = new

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
