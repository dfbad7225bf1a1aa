"""The door to a project's files: no link that a repository ships leads us to a file that is not ours.

The hook comes through here at every event, so this imports little.
"""

from __future__ import annotations

import os

from proposals_tui.model.files import layout
from proposals_tui.store.disk.origin import OWN, by_git, top_around


class RefusedLink(OSError):
    """A symlink that we don't follow. `link` is its path from the root."""

    def __init__(self, root: str, link: str) -> None:
        import errno

        target = os.path.realpath(f"{root}/{link}").removeprefix(os.path.join(root, ""))
        super().__init__(errno.ELOOP, f"{link} is a symlink to {target!r}, which is not followed")
        self.link = link


def own_path(root: str | os.PathLike[str], name: str) -> str:
    """Returns the real path of a file that we keep or change. `root` is a real path. Raises RefusedLink.

    A symlink on the way is followed only if the user made it here, and it leads to a file of the same kind
    within the project.
    """
    root = os.fspath(root)
    path = root.removesuffix("/")
    for part in name.split("/"):
        path = f"{path}/{part}"
        if os.path.islink(path):
            link = os.path.relpath(path, root)
            real = real_path(root, link)
            if real is None or _ending(real) != _ending(link) or by_git(root, path) != OWN:
                raise RefusedLink(root, link)
            path = os.path.join(root, real)
    return path


def readable_path(root: str | os.PathLike[str], name: str) -> str | None:
    """Returns the real path of a project's file that we only read, or None if it must not be read.

    A symlink may lead elsewhere in the checkout, as from AGENTS.md to CLAUDE.md. Only one that the user made
    here may lead out of it.
    """
    root = os.path.realpath(root)
    written = os.path.join(root, name)
    top = top_around(root) or root
    real = real_path(top, written)
    if real is not None:
        return os.path.join(top, real)
    path = root
    for part in name.split("/"):
        path = f"{path}/{part}"
        if os.path.islink(path):
            target = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
            leaves = not target.startswith(os.path.join(top, ""))
            if leaves and ".." not in name.split("/") and by_git(root, path) == OWN:
                return os.path.realpath(written)
            break
    return None


def real_path(root: str | os.PathLike[str], name: str) -> str | None:
    """Returns where a file of the project really lies, as a path from the root.

    It is None if that is outside the project, in `.git` or in our private folder.
    """
    inside = os.path.join(root, "")
    try:
        written = os.path.join(root, name)
        real = os.path.realpath(written)
        if os.path.islink(real) or (real != written and real != os.path.realpath(real)):
            return None  # at a loop of symlinks realpath gives up, and leaves the rest unresolved
    except (OSError, ValueError):
        return None
    if not real.startswith(inside):
        return None
    real = real.removeprefix(inside)
    folded = f"/{real.lower()}/"  # the file system may ignore case
    if "/.git/" in folded or f"/{layout.REVIEW}/" in folded:
        return None
    return real


def _ending(name: str) -> str:
    return os.path.splitext(name)[1]
