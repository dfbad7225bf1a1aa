"""Replacing the content of a file that belongs to the user, and nothing else about it."""

import errno
import fcntl
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from proposals_tui.store.disk.durable import opened, sync_folder, write_all, write_temporary
from proposals_tui.store.disk.paths import is_read_only


@contextmanager
def turn_to_write(path: Path) -> Iterator[None]:
    """Makes the file's folder, and waits until none of our processes is writing there."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with opened(path.parent, os.O_RDONLY) as folder:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(folder, fcntl.LOCK_EX)
        yield


def replace_content(path: Path, content: bytes) -> None:
    """Writes the file in one step, and keeps its mode and owner. `path` has no symlink in it."""
    if is_read_only(path):
        raise OSError(errno.EACCES, "the file is read-only")
    if not path.exists():
        _replace_by_rename(path, content, None)
    elif path.stat().st_nlink == 1:
        _replace_by_rename(path, content, path.stat())
    else:
        _write_in_place(path, content)  # a rename would part it from its hard links


def _replace_by_rename(path: Path, content: bytes, old: os.stat_result | None) -> None:
    mode = None
    if old:
        mode = stat.S_IMODE(old.st_mode)
    temporary = write_temporary(path, content, mode)
    try:
        with opened(temporary, os.O_RDONLY) as descriptor:
            if old:
                with suppress(OSError):  # only root may give a file away
                    os.fchown(descriptor, old.st_uid, old.st_gid)
            os.fsync(descriptor)
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
    sync_folder(path.parent)


def _write_in_place(path: Path, content: bytes) -> None:
    old = path.read_bytes()
    try:
        _overwrite(path, content)
    except OSError:
        _overwrite(path, old)  # this needs no new space, so it works on a full disk
        raise


def _overwrite(path: Path, content: bytes) -> None:
    with opened(path, os.O_WRONLY) as descriptor:
        write_all(descriptor, content)
        os.ftruncate(descriptor, len(content))
        os.fsync(descriptor)
