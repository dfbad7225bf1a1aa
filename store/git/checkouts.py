"""Git's checkouts, as told from their files. The hook asks at every event, so this runs no git."""

import os


def up_to_the_top(folder: str) -> list[str]:
    """Returns the folder and those above it, as far as the top of its checkout or of the disk."""
    folders = [folder]
    while folder != "/" and not os.path.exists(f"{folder}/.git"):
        folder = os.path.dirname(folder)
        folders.append(folder)
    return folders


def git_folder_of(top: str) -> str | None:
    """Returns the git folder of the checkout with this top, or None if it is no checkout."""
    if os.path.isdir(f"{top}/.git"):
        return f"{top}/.git"
    link = _text_of(f"{top}/.git").strip()
    if not link.startswith("gitdir: ") or "\0" in link:
        return None
    return os.path.realpath(os.path.join(top, link.removeprefix("gitdir: ")))


def main_checkout(git_folder: str | None) -> list[str]:
    """Returns the top of the main checkout if this is a linked worktree's git folder, or else nothing."""
    worktrees = os.path.dirname(git_folder or "")
    if worktrees.endswith("/.git/worktrees"):
        return [worktrees.removesuffix("/.git/worktrees")]
    return []


def is_submodule(top: str) -> bool:
    """Says whether the repository around this folder lists it as a submodule."""
    if top == "/":
        return False
    outer = up_to_the_top(os.path.dirname(top))[-1]
    name = os.path.relpath(top, outer)
    for line in _text_of(f"{outer}/.gitmodules").splitlines():
        key, _, value = line.partition("=")
        if key.strip() == "path" and value.strip().strip('"') == name:
            return True
    return False


def _text_of(path: str) -> str:
    """Returns a small file's text, or nothing if it can't be read."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read(2**20))
    except OSError:
        return ""
