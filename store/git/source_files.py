"""The project's files on disk, as text."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

LARGEST_BYTES = 2**20
_BINARY_PROBE_BYTES = 8000  # as far as git looks for a NUL


class Source(NamedTuple):
    """A file's lines of text, or the reason why it has none to show."""

    lines: list[str]
    obstacle: str = ""  # why there are no lines; it completes a sentence that begins with the file's name


def too_large(size: int) -> Source:
    """Returns a source without lines, which says that a file of this size is too large to show."""
    return Source([], f"is too large to show ({size / 1e6:,.1f} MB)")


def source_of(content: bytes) -> Source:
    """Returns a file's bytes as lines of text, or a source without lines if they are binary."""
    if b"\0" in content[:_BINARY_PROBE_BYTES]:
        return Source([], "is a binary file")
    # Not splitlines(): git and editors don't count a form feed as the end of a line.
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    if not text:
        return Source([])
    return Source(text.removesuffix("\n").split("\n"))


def read_source(file: Path) -> Source:
    """Returns the file's lines, or the reason why it has none to show.

    Pass a path without symlinks. One that has taken the file's place since is not followed.
    """
    try:
        status = os.lstat(file)
        if stat.S_ISDIR(status.st_mode):
            return Source([], "is a folder")
        if not stat.S_ISREG(status.st_mode):
            return Source([], "is not a regular file")
        if status.st_size > LARGEST_BYTES:
            return too_large(status.st_size)
        with open(os.open(file, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as opened:
            return source_of(opened.read(LARGEST_BYTES))
    except FileNotFoundError:
        return Source([], "is not on disk")
    except OSError as error:
        return Source([], f"can't be read ({error.strerror})")
