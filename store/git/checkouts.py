"""Git's checkouts, as told from their files. The hook asks at every event, so this runs no git."""

import os

from proposals_tui.store.disk.origin import top_around


def up_to_the_top(folder: str) -> list[str]:
    """Returns the folder and those above it, as far as the top of its checkout or of the disk."""
    folders = [folder]
    while folder != "/" and not os.path.exists(f"{folder}/.git"):
        folder = os.path.dirname(folder)
        folders.append(folder)
    return folders


def top_of_checkout(folder: str) -> str:
    """Returns the top of the folder's checkout, or the folder itself if it is in none."""
    return top_around(folder) or folder


def git_folder_of(top: str) -> str | None:
    """Returns the git folder of the checkout with this top, or None if it is no checkout."""
    if os.path.isdir(f"{top}/.git"):
        return f"{top}/.git"
    link = text_of(f"{top}/.git").strip()
    if not link.startswith("gitdir: "):
        return None
    return os.path.realpath(os.path.join(top, link.removeprefix("gitdir: ")))


def shared_folder_of(git_folder: str) -> str:
    """Returns the git folder that all worktrees share. It differs from the own only in a linked one."""
    worktrees = os.path.dirname(git_folder)
    is_linked = worktrees.endswith("/worktrees") and os.path.exists(f"{git_folder}/commondir")
    return os.path.dirname(worktrees) if is_linked else git_folder


def main_checkout_of(git_folder: str | None) -> str | None:
    """Returns the top of the main checkout, if this is a linked worktree's git folder and there is one."""
    shared = shared_folder_of(git_folder or "")
    if not git_folder or shared == git_folder:
        return None
    config = text_of(f"{shared}/config") + text_of(f"{shared}/config.worktree")
    if "true" in _values(config, "bare"):
        return None
    # A submodule's git folder lies in the repository around it, and names its checkout.
    for way in [*_values(config, "worktree"), ".."]:
        top = os.path.realpath(os.path.join(shared, way))
        if git_folder_of(top) == shared:  # an archive can ship a git folder that names any checkout
            return top
    return None


def has_files(top: str) -> bool:
    """Says whether a checkout holds more than its git folder and other checkouts.

    After --separate-git-dir=proj/.git, git itself takes proj/ for the main checkout, though it is none.
    """
    try:
        return any(name != ".git" and not os.path.exists(f"{top}/{name}/.git") for name in os.listdir(top))
    except OSError:
        return False


def worktree_links(git_folder: str) -> list[str]:
    """Returns the file in which git notes each linked worktree of the repository."""
    worktrees = f"{shared_folder_of(git_folder)}/worktrees"
    try:
        return [f"{worktrees}/{name}/gitdir" for name in sorted(os.listdir(worktrees))]
    except OSError:
        return []


def linked_checkouts(git_folder: str) -> list[str]:
    """Returns the top of each linked worktree of the repository."""
    tops = []
    for link in worktree_links(git_folder):
        target = text_of(link).strip()
        if target:
            tops.append(os.path.dirname(os.path.realpath(os.path.join(os.path.dirname(link), target))))
    return tops


def may_be_merging(folder: str) -> bool:
    """Says whether a merge, rebase, cherry-pick or `stash pop` has left its mark in the folder's checkout."""
    git_folder = git_folder_of(top_of_checkout(folder))
    marks = ("MERGE_HEAD", "MERGE_MSG", "AUTO_MERGE", "REBASE_HEAD", "rebase-apply")
    return bool(git_folder) and any(os.path.exists(f"{git_folder}/{mark}") for mark in marks)


def history_files(folder: str) -> list[str]:
    """Returns the files that change when git learns of a rename: the index, and a shallow clone's edge."""
    top = top_of_checkout(folder)
    git_folder = git_folder_of(top) or f"{top}/.git"
    return [f"{git_folder}/index", f"{shared_folder_of(git_folder)}/shallow"]


def is_submodule(top: str) -> bool:
    """Says whether the repository around this folder lists it as a submodule."""
    if top == "/":
        return False
    outer = up_to_the_top(os.path.dirname(top))[-1]
    return os.path.relpath(top, outer) in _values(text_of(f"{outer}/.gitmodules"), "path")


def _values(config: str, name: str) -> list[str]:
    """Returns each value of this key in one of git's configs, in whichever section."""
    pairs = (line.partition("=") for line in config.splitlines())
    return [value.strip().strip('"') for key, _, value in pairs if key.strip() == name]


def text_of(path: str) -> str:
    """Returns a small file's text, or nothing if it can't be read or is no text."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, "rb") as file:
            content = file.read(2**20)
    except OSError:
        return ""
    return "" if b"\0" in content else os.fsdecode(content)
