"""Which store counts in a folder. The hook, the commands, the screen and other programs all ask here."""

from __future__ import annotations

import os

from proposals_tui.model.files import layout
from proposals_tui.store.git.checkouts import (
    git_folder_of,
    has_files,
    is_submodule,
    main_checkout_of,
    top_of_checkout,
    up_to_the_top,
)


class Place:
    """A project as seen from one checkout. `root` and `here` differ in a linked worktree."""

    def __init__(self, root: str, here: str, prefix: str = "") -> None:
        self.root = root  # the folder whose store counts
        self.here = here  # the same folder in this checkout
        # A submodule's worktree has only a part of the project. This is that part's path, with its slash.
        self.prefix = prefix


def place_of(folder: str | os.PathLike[str]) -> Place | None:
    """Returns the nearest project at or above the folder, within its checkout.

    A linked worktree gets the main checkout's store, unless the host runs a session of its own there.
    A submodule without a store gets that of the repository around it, and so do its worktrees.
    """
    folders = up_to_the_top(os.path.realpath(folder))
    top = folders[-1]
    git_folder = git_folder_of(top)
    main = main_checkout_of(git_folder)
    if main:
        for here in folders:
            if _has_own_session(here):
                return Place(here, here)
    for checkout in filter(None, [main, top]):
        for here in folders:
            root = checkout + here[len(top) :]
            if os.path.isdir(f"{root}/{layout.STORE}"):
                return Place(root, here)
    if not git_folder or not is_submodule(main or top):
        return None
    outer = place_of(os.path.dirname(main or top))
    if outer and main:
        return Place(outer.root, top, f"{outer.prefix}{os.path.relpath(main, outer.here)}/")
    return outer


def place_to_work_in(folder: str | os.PathLike[str]) -> Place:
    """Returns the folder's project or, if there is none yet, where one would start.

    A worktree's store is deleted with it, so one that has no learnings yet starts in the main checkout.
    """
    top = top_of_checkout(os.path.realpath(folder))
    place = place_of(folder) or Place(top, top)
    main = main_checkout_of(git_folder_of(top))
    if not main or place.root != place.here or not has_files(main):
        return place
    if os.path.lexists(f"{place.root}/{layout.LEARNINGS}") or _has_own_session(place.root):
        return place
    return Place(main + place.here[len(top) :], place.here)


def _has_own_session(folder: str) -> bool:
    # Only a linked worktree needs the first, and few need the others, which are slow to import.
    from proposals_tui.store.host.state_files import state_files

    if not any(map(os.path.exists, state_files(folder))):
        return False
    from pathlib import Path

    from proposals_tui.store.host.worktrees import Worktrees

    return Worktrees(Path(folder)).keeps_its_queue(Path(folder))
