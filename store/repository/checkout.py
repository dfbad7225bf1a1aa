"""Finding the top of a checkout without running git."""

import os
from pathlib import Path


def top_of_checkout(root: Path) -> Path:
    """Returns the nearest folder with a `.git`, from `root` upwards, or `root` if there is none."""
    for folder in (root, *root.parents):
        if os.path.lexists(folder / ".git"):
            return folder
    return root
