"""Where the files, folders and globs to which lessons are tied have gone, by git's history."""

from __future__ import annotations

import json
import os
import time

from proposals_tui.store.disk.origin import top_around

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.store.git.removals import Removals

_MOST_COMMITS = 5000
# Git leaves a renamed folder behind when it holds ignored files, most often these.
_LEFTOVERS = frozenset(["__pycache__", "node_modules", ".DS_Store"])


class Renames:
    """The new names of these lessons' paths and globs. Git runs only if one of them is gone.

    `read` is what git has said of single commits. Given to the next `Renames`, it spares git that work.
    """

    def __init__(
        self, root: str, lessons: Collection[Lesson], read: bytes = b"", seconds: float = float("inf")
    ) -> None:
        self.names: dict[str, list[str]] = {}
        self.read = read
        self.is_complete = True  # unless git could not answer, or not within the seconds
        globs = {glob for lesson in lessons for glob in lesson.globs}
        gone = gone_places(root, {path for lesson in lessons for path in lesson.paths}, globs)
        if gone and top_around(root):
            self._ask_git(root, gone, globs, time.monotonic() + seconds)

    def _ask_git(self, root: str, gone: set[str], globs: set[str], deadline: float) -> None:
        from pathlib import Path  # the hook seldom needs these

        from proposals_tui.store.git.removals import Checkout, Limits, Read, Removals

        checkout = Checkout.around(Path(root))
        if checkout is None:
            self.is_complete = False
            return
        read = Read(*json.loads(self.read)) if self.read else None
        removals = Removals(Path(root), checkout.prefix, read, Limits(_MOST_COMMITS, deadline))
        self.names = new_names(root, gone, globs, removals)
        self.read = json.dumps(removals.read, separators=(",", ":")).encode()
        self.is_complete = removals.is_complete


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


def new_names(
    here: str, gone: Collection[str], globs: Iterable[str], removals: Removals
) -> dict[str, list[str]]:
    """Returns what each place that is gone became, and each glob that begins with such a place."""
    removed = [path for path in removals.removed().paths if _places_above(path, gone)]
    moves: dict[str, list[tuple[str, str]]] = {}
    for old, trail in sorted(removals.trails(removed).items()):
        if trail.path != old and os.path.lexists(f"{here}/{trail.path}"):
            for place in _places_above(old, gone):
                moves.setdefault(place, []).append((old, trail.path))
    names = {place: _new_places(place, its_moves) for place, its_moves in moves.items()}
    for glob in globs:
        start = _fixed_start(glob)
        if start in moves and start != glob:
            names[glob] = [glob.replace(start, new, 1) for new in names[start]]
    return names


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
