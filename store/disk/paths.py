"""Where the project's files are, and which of them may be written."""

import errno
import os
import stat
from pathlib import Path

from proposals_tui.store.disk.private_file import make_ignored_folder
from proposals_tui.store.errors import StoreError

HOST_FOLDER = ".orchestrator"
METRICS = ".orchestrator/metrics"
REVIEW = ".orchestrator/metrics/review"
JOURNAL = ".orchestrator/metrics/review/journal.jsonl"
LOCK = ".orchestrator/metrics/proposals-write.lock"
GUARD = ".orchestrator/metrics/proposals-write.lock.acquire"
EMPTIED_QUEUES = ".orchestrator/runtime/proposals-archive.jsonl"


def is_project(folder: Path) -> bool:
    """Says whether the folder has a store."""
    return os.path.isdir(folder / HOST_FOLDER)


def inside(root: Path, name: str) -> Path:
    """Returns the real path of a file that we are about to write. Raises if it is outside the project."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(root):
        raise StoreError(
            f"Can't write {name}: a symlink leads out of the project, to {path}. "
            "Put the real file or folder in its place."
        )
    return path


def writable(root: Path, name: str) -> Path:
    """Returns the file's real path. Raises if it is outside the project, read-only or no regular file."""
    path = inside(root, name)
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
    """Returns the text of a small file, or nothing if there is none to read."""
    try:
        if not path.is_file():
            return ""
        return path.read_text("utf-8-sig", "replace")
    except OSError:
        return ""


def make_review_folder(root: Path) -> None:
    """Makes our private folder, which git ignores."""
    make_ignored_folder(inside(root, REVIEW))
