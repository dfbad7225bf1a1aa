"""A versioned JSON file in our private folder, which holds nothing that can't be had again.

The hook uses this on every file that an agent opens, so it imports little.
"""

from __future__ import annotations

import fcntl
import json
import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

FOLDER = ".orchestrator/metrics/review"
_VERSION = 1
_PATIENCE_SECONDS = 2


class PrivateFile:
    def __init__(self, root: str | os.PathLike[str], name: str) -> None:
        self._root = os.path.realpath(root)
        self.path = f"{self._root}/{FOLDER}/{name}"

    def _load(self) -> dict[str, Any]:
        try:
            with open(os.open(self.path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                content = json.load(file)
        except (OSError, ValueError, RecursionError):
            return {}
        return content if isinstance(content, dict) else {}

    def read(self) -> dict[str, Any]:
        """Empty if it is missing, damaged or of a later release."""
        content = self._load()
        return content if content.pop("version", None) == _VERSION else {}

    def update(self, change: Callable[[dict[str, Any]], dict[str, Any] | None]) -> None:
        """Replace the content by what `change` makes of it, unless that is None. Processes take turns."""
        folder = os.path.dirname(self.path)
        if not os.path.realpath(folder).startswith(os.path.join(self._root, "")):
            raise OSError("a symlink leads out of the project")
        if not os.path.lexists(f"{folder}/.gitignore"):
            os.makedirs(folder, exist_ok=True)
            with open(f"{folder}/.gitignore", "w") as ignore:
                ignore.write("*\n")
        turn = os.open(folder, os.O_RDONLY)
        try:
            _wait_for(turn)
            content = self._load()
            version = content.pop("version", None)
            if isinstance(version, int) and version > _VERSION:
                raise OSError("a later release of proposals-tui wrote it")
            if (changed := change(content if version == _VERSION else {})) is not None:
                flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW
                with open(os.open(f"{self.path}.new", flags, 0o600), "w") as file:
                    file.write(json.dumps({"version": _VERSION} | changed))
                os.replace(f"{self.path}.new", self.path)
        finally:
            os.close(turn)


def _wait_for(descriptor: int) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        try:
            return fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.002)


def signature_of(path: str) -> list[int]:
    """Changes whenever the file does. Empty if there is none."""
    try:
        status = os.stat(path)
    except OSError:
        return []
    return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
