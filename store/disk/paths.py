"""Which files can be read and written."""

import errno
import os
import stat
from pathlib import Path

from proposals_tui.model.files import layout
from proposals_tui.store.disk.door import readable_path
from proposals_tui.store.disk.store_folder import StoreFolder


def is_project(folder: Path) -> bool:
    """Says whether the folder has a store."""
    return os.path.isdir(folder / layout.STORE)


def writable(real_path: str) -> Path:
    """Returns a path that has come through the door. Raises if the file is read-only or no regular file."""
    path = Path(real_path)
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return path
    require_regular(mode)
    if is_read_only(path):
        raise OSError(errno.EACCES, "the file is read-only")
    return path


def require_writable_folder(folder: Path) -> None:
    """Raises if the folder is read-only. For a missing one, the nearest that exists is checked."""
    nearest = next(each for each in (folder, *folder.parents) if os.path.exists(each))
    if is_read_only(nearest):
        raise OSError(errno.EACCES, f"the folder {nearest.name} is read-only")


def is_read_only(path: Path) -> bool:
    """Says whether the file is meant not to be written, even where a rename or root could replace it."""
    try:
        return not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK)
    except OSError:
        return False


def require_regular(mode: int) -> None:
    """Raises unless the mode is that of a regular file."""
    if stat.S_ISDIR(mode):
        raise OSError(errno.EISDIR, "it is a directory, not a file")
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "it is not a regular file")


def read_small(path: Path) -> str:
    """Returns the text of a small file, or nothing. It follows any link, so it is not for a project's."""
    try:
        if not path.is_file():
            return ""
        return path.read_text("utf-8-sig", "replace")
    except OSError:
        return ""


def read_from_store(folder: StoreFolder, name: str) -> str:
    """Returns the text of a small file in a store, or nothing if there is none that may be read."""
    try:
        return read_small(Path(folder.checked(name)))
    except OSError:
        return ""


def read_from_project(root: Path, name: str) -> str:
    """Returns the text of a small file of the project, or nothing if there is none that may be read."""
    path = os.path.exists(root / name) and readable_path(root, name)
    return read_small(Path(path)) if path else ""
