"""Durable writes of plain bytes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


@contextmanager
def opened(path: Path, flags: int, mode: int = 0o666) -> Iterator[int]:
    """Opens a file descriptor with `os.open`, and closes it on leaving."""
    descriptor = os.open(path, flags, mode)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def write_all(descriptor: int, data: bytes) -> None:
    """Writes all the data, even where one call of `os.write` takes only a part."""
    rest = memoryview(data)
    while rest:
        rest = rest[os.write(descriptor, rest) :]


def sync_folder(folder: Path) -> None:
    """Flushes a folder's entries to the disk, so that a new or renamed file survives a power cut."""
    with suppress(OSError), opened(folder, os.O_RDONLY) as descriptor:  # some file systems can't
        os.fsync(descriptor)


def missing_newline(descriptor: int) -> bytes:
    """Returns a newline if the file's last line lacks one, so that an append never glues onto it."""
    size = os.fstat(descriptor).st_size
    if size and os.pread(descriptor, 1, size - 1) != b"\n":
        return b"\n"
    return b""


def temporary_for(path: Path) -> Path:
    """Returns the path of the temporary file from which this file is replaced.

    The name is fixed, so that whatever a kill leaves behind is found again. Writers take turns.
    """
    return path.with_name(f".{path.name}.review-tmp")


def write_temporary(path: Path, data: bytes, mode: int | None = None) -> Path:
    """Writes the data to the temporary file for `path`, and returns that. A failure leaves no file behind."""
    temporary = temporary_for(path)
    temporary.unlink(missing_ok=True)
    try:
        with opened(temporary, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode or 0o666) as descriptor:
            if mode is not None:
                os.fchmod(descriptor, mode)
            write_all(descriptor, data)
    except OSError:
        temporary.unlink(missing_ok=True)
        raise
    return temporary


def replace_text(path: Path, text: str) -> None:
    """Replaces the file's content in one step, so that no reader sees half of it."""
    temporary = write_temporary(path, text.encode())
    try:
        os.replace(temporary, path)
    except OSError:
        temporary.unlink()
        raise
