"""The project's files on disk: where a path really leads, and the text that is there."""

import os
import stat
from pathlib import Path
from typing import NamedTuple

LARGEST_BYTES = 2**20
_BINARY_PROBE_BYTES = 8000  # as far as git looks for a NUL


class Source(NamedTuple):
    lines: list[str]
    obstacle: str = ""  # why there are no lines; it completes a sentence that begins with the file's name


def real_path(root: Path, path: str) -> str | None:
    """Where the path leads, from the root. None if that is outside the project, or in git's own folder."""
    inside = os.path.join(root, "")
    try:
        real = os.path.realpath(written := os.path.join(root, path))
        if os.path.islink(real) or (real != written and real != os.path.realpath(real)):
            return None  # at a loop of symlinks realpath gives up, and leaves the rest unresolved
    except (OSError, ValueError):
        return None
    if not real.startswith(inside):
        return None
    real = real.removeprefix(inside)
    return None if ".git" in real.lower().split("/") else real


def too_large(size: int) -> Source:
    return Source([], f"is too large to show ({size / 1e6:,.1f} MB)")


def source_of(content: bytes) -> Source:
    if b"\0" in content[:_BINARY_PROBE_BYTES]:
        return Source([], "is a binary file")
    # Not splitlines(): git and editors don't count a form feed as the end of a line.
    text = content.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")
    return Source(text.removesuffix("\n").split("\n") if text else [])


def read_source(file: Path) -> Source:
    """`file` has no symlink in it. One that has taken its place since is not followed."""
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
