"""Where the project is, where its files are, and which of them may be written."""

import errno
import os
import stat
from pathlib import Path

from proposals_tui.store.errors import StoreError

HOST_FOLDER = ".orchestrator"
METRICS = ".orchestrator/metrics"
REVIEW = ".orchestrator/metrics/review"
JOURNAL = ".orchestrator/metrics/review/journal.jsonl"
LOCK = ".orchestrator/metrics/proposals-write.lock"
GUARD = ".orchestrator/metrics/proposals-write.lock.acquire"
EMPTIED_QUEUES = ".orchestrator/runtime/proposals-archive.jsonl"


def is_project(folder: Path) -> bool:
    return os.path.isdir(folder / HOST_FOLDER)


def find_root(start: Path) -> Path:
    for folder in (start, *start.parents):
        if is_project(folder) or os.path.exists(folder / ".git"):
            return folder
    return start


def inside(root: Path, name: str) -> Path:
    """The real path of a file that we are about to write."""
    path = Path(os.path.realpath(root / name))
    if not path.is_relative_to(root):
        raise StoreError(
            f"Can't write {name}: a symlink leads out of the project, to {path}. "
            "Put the real file or folder in its place."
        )
    return path


def writable(root: Path, name: str) -> Path:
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
    """One that is missing will be made in the nearest that exists."""
    nearest = next(each for each in (folder, *folder.parents) if os.path.exists(each))
    if is_read_only(nearest):
        raise OSError(errno.EACCES, f"the folder {nearest.name} is read-only")


def is_read_only(path: Path) -> bool:
    """A rename would replace a read-only file, and root may write anywhere. Honour the intent."""
    try:
        return not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK)
    except OSError:
        return False


def require_regular(mode: int) -> None:
    if stat.S_ISDIR(mode):
        raise OSError(errno.EISDIR, "it is a directory, not a file")
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "it is not a regular file")


def read_small(path: Path) -> str:
    """The text of one of the host's state files; empty if there is none to read."""
    try:
        return path.read_text("utf-8-sig", "replace") if path.is_file() else ""
    except OSError:
        return ""


def make_review_folder(root: Path) -> None:
    folder = inside(root, REVIEW)
    folder.mkdir(parents=True, exist_ok=True)
    if not read_small(folder / ".gitignore"):
        inside(root, f"{REVIEW}/.gitignore").write_text("*\n")
