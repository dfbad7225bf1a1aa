"""Git's linked worktrees, from the files that gitrepository-layout(5) describes."""

import os
from pathlib import Path

from proposals_tui.store.disk.paths import read_small


def _pointed_to(file: Path, prefix: str = "") -> Path | None:
    target = read_small(file).strip().removeprefix(prefix)
    return Path(os.path.realpath(file.parent / target)) if target and "\0" not in target else None


def _checkout(root: Path) -> tuple[Path, Path] | None:
    """The top of the checkout that holds the project, and the git folder that all its worktrees share."""
    top = next((folder for folder in (root, *root.parents) if os.path.exists(folder / ".git")), None)
    if top is None:
        return None
    own = _pointed_to(top / ".git", "gitdir: ") or top / ".git"
    return top, _pointed_to(own / "commondir") or own


def main_checkout(root: Path) -> Path | None:
    """The same project in the main checkout, if this one lies in a linked worktree."""
    if not (checkout := _checkout(root)):
        return None
    top, common = checkout
    if common.name != ".git" or common.parent == top or not common.is_dir():
        return None
    return common.parent / root.relative_to(top)


def other_linked_worktrees(root: Path) -> list[Path]:
    """The same project in each of them."""
    if not (checkout := _checkout(root)):
        return []
    top, common = checkout
    links = filter(None, map(_pointed_to, sorted(common.glob("worktrees/*/gitdir"))))
    return [link.parent / root.relative_to(top) for link in links if link.parent != top]
