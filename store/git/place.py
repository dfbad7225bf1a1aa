"""Which store counts in a folder, and where that folder's checkout has the project's files."""

from __future__ import annotations

import os

from proposals_tui.model.files import layout
from proposals_tui.store.git.checkouts import git_folder_of, is_submodule, main_checkout, up_to_the_top


class Place:
    """A project as seen from one checkout. `root` and `here` differ in a linked worktree."""

    def __init__(self, root: str, here: str, git_folder: str | None) -> None:
        self.root = root  # the folder whose store counts
        self.here = here  # the same folder in this checkout
        self.git_folder = git_folder  # this checkout's own


def store_that_counts(folder: str | os.PathLike[str]) -> str | None:
    """Returns the root of the store that the hook reads for an agent in this folder, if there is one."""
    place = place_of(folder)
    if place is None:
        return None
    return place.root


def place_of(folder: str | os.PathLike[str]) -> Place | None:
    """Returns the nearest project at or above the folder, within its checkout.

    A linked worktree gets the main checkout's store, if that has one. A submodule without a store of its own
    gets that of the repository around it.
    """
    folders = up_to_the_top(os.path.realpath(folder))
    top = folders[-1]
    git_folder = git_folder_of(top)
    for checkout in [*main_checkout(git_folder), top]:
        for here in folders:
            root = checkout + here[len(top) :]
            if os.path.isdir(f"{root}/{layout.STORE}"):
                return Place(root, here, git_folder)
    if git_folder and is_submodule(top):
        return place_of(os.path.dirname(top))
    return None
