"""What git says became of the files and folders to which lessons are tied."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence
    from typing import Any

_MOST_COMMITS = 5000
_COMMITS_AT_ONCE = 250
_SECONDS_FOR_HISTORY = 1.5
_MOST_RENAMES = 20_000
_RENAMES_ONLY = ("-z", "--name-status", "--relative", "--diff-filter=R")
_FIND_RENAMES = ("-M", "-l2000")
# Git leaves a renamed folder behind when it holds ignored files, most often these.
_LEFTOVERS = frozenset(["__pycache__", "node_modules", ".DS_Store"])


def gone_places(here: str, paths: Iterable[str], globs: Iterable[str]) -> set[str]:
    """Returns those of the paths, and of the folders with which the globs begin, that are not on disk."""
    places = {*paths, *map(_fixed_start, globs)}
    inside = [place for place in places if place and not place.startswith(("/", "../"))]
    return {place for place in inside if not _is_there(f"{here}/{place}")}


def _fixed_start(glob: str) -> str:
    """Returns the path with which a glob begins, such as src/pay for src/pay/*.py. It may be empty."""
    if "/" not in glob.rstrip("/"):
        return ""
    fixed = []
    for name in glob.removeprefix("!").strip("/").split("/"):
        if "*" in name or "?" in name:
            break
        fixed.append(name)
    return "/".join(fixed)


def _is_there(path: str) -> bool:
    """Says whether the path is a file, or a folder that holds more than leftovers."""
    try:
        with os.scandir(path) as entries:
            return any(entry.name not in _LEFTOVERS for entry in entries)
    except (FileNotFoundError, ValueError):
        return False
    except OSError:  # most often it is a file
        return True


def read_history(here: str, earlier: dict[str, Any]) -> dict[str, Any]:
    """Returns the `committed` renames, oldest first, and the `staged` ones, each as an old and a new path.

    Only the commits by which HEAD differs from the `head` of the earlier answer are read.
    """
    head = (_git(here, "rev-parse", "--verify", "--quiet", "HEAD") or b"").decode().strip()
    committed = None
    if earlier.get("here") == here and earlier["head"]:
        committed = _brought_up_to(head, here, earlier)
    if committed is None:
        committed = _renames_by(here, _commits_in(here, "HEAD") or [])
    staged = _renames_in(here, "diff-index", "--cached", "HEAD")
    return {"here": here, "head": head, "committed": committed[-_MOST_RENAMES:], "staged": staged}


def _brought_up_to(head: str, here: str, earlier: dict[str, Any]) -> list[list[str]] | None:
    """Returns the earlier renames as they stand at `head`, or None if git no longer has the earlier head."""
    renames = list(earlier["committed"])
    if head == earlier["head"]:
        return renames
    commits = _commits_in(here, "--left-right", f"{earlier['head']}...{head}")
    if commits is None:
        return None
    left_behind = [commit[1:] for commit in commits if commit.startswith(b"<")]
    added = [commit[1:] for commit in commits if commit.startswith(b">")]
    # After a change of branch or a reset, the renames that were left behind have not happened.
    undone = set(map(tuple, _renames_by(here, left_behind)))
    kept = [rename for rename in renames if tuple(rename) not in undone]
    return kept + _renames_by(here, added)


def _commits_in(here: str, *revisions: str) -> list[bytes] | None:
    """Returns the commits of these revisions, newest first, or None if git fails."""
    output = _git(here, "rev-list", "--topo-order", f"--max-count={_MOST_COMMITS}", *revisions, "--")
    if output is None:
        return None
    return output.split()


def _renames_by(here: str, commits: list[bytes]) -> list[list[str]]:
    """Returns the renames of these commits, oldest first. When time runs out, the oldest are left out."""
    deadline = time.monotonic() + _SECONDS_FOR_HISTORY
    renames = []
    for start in range(0, len(commits), _COMMITS_AT_ONCE):
        asked = b"".join(commit + b"\n" for commit in commits[start : start + _COMMITS_AT_ONCE])
        renames += _renames_in(here, "diff-tree", "--stdin", "-r", "--no-commit-id", stdin=asked)
        if time.monotonic() > deadline:
            break
    return renames[::-1]


def _renames_in(here: str, *command: str, stdin: bytes = b"") -> list[list[str]]:
    """Returns the old and the new path of each rename that this diff command of git finds."""
    output = _git(here, *command, *_RENAMES_ONLY, *_FIND_RENAMES, "--", stdin=stdin)
    if output is None:  # a partial clone lacks the old texts, but can still tell an unchanged file
        output = _git(here, *command, *_RENAMES_ONLY, "-M100%", "--", stdin=stdin)
    fields = os.fsdecode(output or b"").split("\0")
    return [[old, new] for old, new in zip(fields[1::3], fields[2::3], strict=False)]


def _git(here: str, *arguments: str, stdin: bytes = b"") -> bytes | None:
    """Returns what git prints, or None if it fails."""
    from pathlib import Path  # only a path that is gone needs these

    from proposals_tui.store.git.git import git

    return git(Path(here), *arguments, stdin=stdin)


def new_names(
    here: str, gone: Collection[str], globs: Iterable[str], renames: Sequence[Sequence[str]]
) -> dict[str, list[str]]:
    """Returns what each place that is gone became, and each glob that begins with such a place."""
    moves: dict[str, list[tuple[str, str]]] = {}
    for old, new in _followed(gone, renames):
        if os.path.lexists(f"{here}/{new}"):
            for place in _places_above(old, gone):
                moves.setdefault(place, []).append((old, new))
    names = {place: _new_places(place, its_moves) for place, its_moves in moves.items()}
    for glob in globs:
        start = _fixed_start(glob)
        if start in moves and start != glob:
            names[glob] = [glob.replace(start, new, 1) for new in names[start]]
    return names


def _followed(gone: Collection[str], renames: Sequence[Sequence[str]]) -> list[tuple[str, str]]:
    """Returns each renamed file within the places that are gone, with the last name that it got."""
    earlier_names: dict[str, set[str]] = {}  # by each file's latest name
    for old, new in renames:
        names = earlier_names.pop(old, set())
        if _places_above(old, gone):
            names.add(old)
        if names:
            earlier_names.setdefault(new, set()).update(names)
    return sorted((old, new) for new, names in earlier_names.items() for old in names)


def _places_above(path: str, places: Collection[str]) -> list[str]:
    """Returns those of the places that are this path or hold it."""
    found = []
    while path:
        if path in places:
            found.append(path)
        path = path.rpartition("/")[0]
    return found


def _new_places(place: str, moves: list[tuple[str, str]]) -> list[str]:
    """Returns the folder to which most of a place's files went, if any, and the files that went elsewhere."""
    folders: dict[str, int] = {}
    for old, new in moves:
        within = old.removeprefix(place)
        folder = new.removesuffix(within)
        # A folder that was emptied into one above it has not become that folder.
        if within and folder != new and not place.startswith(f"{folder}/"):
            folders[folder] = folders.get(folder, 0) + 1
    files = [new for _, new in moves]
    for folder, count in folders.items():
        if 2 * count > len(moves):
            return [folder, *(file for file in files if not file.startswith(f"{folder}/"))]
    return files
