"""Finding the project, and the top of its checkout, from a folder within."""

import os
from pathlib import Path

from proposals_tui.store.disk.paths import is_project
from proposals_tui.store.git.checkouts import is_submodule


def find_root(start: Path) -> Path:
    """Returns the nearest folder at or above `start` that has a store or is the top of a checkout.

    As in the hook, a submodule without a store gets that of the repository around it, if there is one.
    """
    for folder in (start, *start.parents):
        if is_project(folder):
            return folder
        if os.path.exists(folder / ".git"):
            return _project_around(folder) or folder
    return start


def _project_around(checkout: Path) -> Path | None:
    """Returns the project of which this checkout is a submodule, or None."""
    if not is_submodule(str(checkout)):
        return None
    outer = find_root(checkout.parent)
    if is_project(outer):
        return outer
    return None


def top_of_checkout(root: Path) -> Path:
    """Returns the nearest folder with a `.git`, from `root` upwards, or `root` if there is none."""
    for folder in (root, *root.parents):
        if os.path.lexists(folder / ".git"):
            return folder
    return root
