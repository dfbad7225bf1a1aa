"""Which store counts in a folder, and where that folder's checkout has the project's files."""

from __future__ import annotations

import os

_STORE_FOLDER = ".orchestrator"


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
    folders = _up_to_the_top(os.path.realpath(folder))
    top = folders[-1]
    git_folder = _git_folder(top)
    for checkout in [*_main_checkout(git_folder), top]:
        for here in folders:
            root = checkout + here[len(top) :]
            if os.path.isdir(f"{root}/{_STORE_FOLDER}"):
                return Place(root, here, git_folder)
    if git_folder and _is_submodule(top):
        return place_of(os.path.dirname(top))
    return None


def _up_to_the_top(folder: str) -> list[str]:
    """Returns the folder and those above it, as far as the top of its checkout or of the disk."""
    folders = [folder]
    while folder != "/" and not os.path.exists(f"{folder}/.git"):
        folder = os.path.dirname(folder)
        folders.append(folder)
    return folders


def _git_folder(top: str) -> str | None:
    if os.path.isdir(f"{top}/.git"):
        return f"{top}/.git"
    link = _text_of(f"{top}/.git").strip()
    if not link.startswith("gitdir: ") or "\0" in link:
        return None
    return os.path.realpath(os.path.join(top, link.removeprefix("gitdir: ")))


def _main_checkout(git_folder: str | None) -> list[str]:
    """Returns the top of the main checkout if this is a linked worktree's git folder, or else nothing."""
    worktrees = os.path.dirname(git_folder or "")
    if worktrees.endswith("/.git/worktrees"):
        return [worktrees.removesuffix("/.git/worktrees")]
    return []


def _is_submodule(top: str) -> bool:
    if top == "/":
        return False
    outer = _up_to_the_top(os.path.dirname(top))[-1]
    name = os.path.relpath(top, outer)
    for line in _text_of(f"{outer}/.gitmodules").splitlines():
        key, _, value = line.partition("=")
        if key.strip() == "path" and value.strip().strip('"') == name:
            return True
    return False


def _text_of(path: str) -> str:
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read(2**20))
    except OSError:
        return ""
