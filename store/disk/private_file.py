"""A versioned JSON file in our private folder, which git ignores.

Some hold what can't be worked out again: opinions that were paid for, and a config as it was before
`connect`. A repository can ship a file under such a name, so each is checked to be this machine's own.

The hook uses this at every event, so it imports little.
"""

from __future__ import annotations

import fcntl
import json
import os
import time

from proposals_tui.model.files import layout
from proposals_tui.store.disk.origin import is_tracked
from proposals_tui.store.disk.store_folder import StoreFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

APPENDIX = "appendix"  # a cache's bytes under this key follow its JSON, where nothing has to parse them
_VERSION = 1
_PATIENCE_SECONDS = 2


class PrivateFile:
    """One private file, which is read whole and replaced whole."""

    def __init__(self, folder: StoreFolder | os.PathLike[str], name: str, *, is_cache: bool = False) -> None:
        """Names the file. A cache is believed only if we wrote this very file, and never as a copy."""
        self._folder = folder if isinstance(folder, StoreFolder) else StoreFolder.of(folder)
        self._name = f"{layout.REVIEW}/{name}"
        self._is_cache = is_cache
        self.path = self._folder.watched(self._name)

    def read(self) -> dict[str, Any]:
        """Returns the content. It is empty if the file is missing, damaged, foreign or of a later release."""
        content = self._load()
        if content.pop("version", None) == _VERSION:
            return content
        return {}

    def update(self, change: Callable[[dict[str, Any]], dict[str, Any] | None]) -> None:
        """Replaces the content by what `change` makes of it, unless that is None. Processes take turns."""
        with Turn(self.make_folder(), _PATIENCE_SECONDS):
            content = self._load()
            version = content.pop("version", None)
            if isinstance(version, int) and version > _VERSION:
                raise OSError("a later release of proposals-tui wrote it")
            if version != _VERSION:
                content = {}
            changed = change(content)
            if changed is not None:
                self._replace(changed)

    def write(self, content: dict[str, Any]) -> None:
        """Replaces the content, whatever it was."""
        with Turn(self.make_folder(), _PATIENCE_SECONDS):
            self._replace(content)

    def make_folder(self) -> str:
        """Makes the private folder if need be, and returns its path."""
        folder = self._folder.checked(layout.REVIEW)
        make_ignored_folder(folder)
        return folder

    def _load(self) -> dict[str, Any]:
        """Returns all that the file holds, or nothing if it can't be read or believed."""
        try:
            path = self._folder.checked(self._name)
            with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                if self._is_cache:
                    content = json.loads(file.readline())
                else:
                    content = json.load(file)
                appendix = file.read()
                status = os.fstat(file.fileno())
        except (OSError, ValueError, RecursionError):
            return {}
        if not isinstance(content, dict):
            return {}
        is_ours = content.pop("stamp", None) == _stamp(status)
        if self._is_cache:
            # A power cut can leave a file with its beginning only.
            if not is_ours or content.get(APPENDIX) != len(appendix):
                return {}
            return content | {APPENDIX: appendix}
        # Release 1.2 wrote no stamp, and a project that is copied or restored has other inodes.
        if not is_ours and is_tracked(self._folder.root, os.path.relpath(path, self._folder.root)):
            return {}
        return content

    def _replace(self, content: dict[str, Any]) -> None:
        """Writes the content in one step, with the version and the stamp."""
        appendix = b""
        if self._is_cache:
            appendix = content.get(APPENDIX, b"")
            content = content | {APPENDIX: len(appendix)}
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_NOFOLLOW
        with open(os.open(f"{self.path}.new", flags, 0o600), "wb") as file:
            status = os.fstat(file.fileno())
            stamped = {"version": _VERSION, **content, "stamp": _stamp(status)}
            file.write(json.dumps(stamped, separators=(",", ":"), check_circular=False).encode() + b"\n")
            file.write(appendix)
            file.flush()
            os.utime(file.fileno(), ns=(status.st_atime_ns, status.st_mtime_ns))  # as in the stamp
        os.replace(f"{self.path}.new", self.path)


def _stamp(status: os.stat_result) -> list[int]:
    """Returns what only the writer of a file can know of it. A checkout gets its own inode and time."""
    return [status.st_ino, status.st_mtime_ns]


def make_ignored_folder(folder: str | os.PathLike[str]) -> None:
    """Makes a folder with a .gitignore that hides all of it, and mends one that is empty or cut short."""
    path = os.path.join(folder, ".gitignore")
    try:
        # Git does not follow a link here either.
        with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            present = file.read()
    except OSError:
        present = b""
    if b"*" in present.splitlines():
        return
    os.makedirs(folder, exist_ok=True)
    temporary = f"{path}.{os.urandom(4).hex()}"
    try:
        with open(temporary, "xb") as new:
            new.write(b"*\n" + present.strip(b"\0"))
            new.flush()
            os.fsync(new.fileno())
        os.replace(temporary, path)
    finally:
        if os.path.lexists(temporary):
            os.unlink(temporary)


class Turn:
    """Holds a lock on a folder or a file, which the system lets go of when the process ends.

    Entering raises BlockingIOError if another process keeps the lock for longer than `patience` seconds.
    """

    def __init__(self, path: str, patience: float, *, create: bool = False) -> None:
        self._path = path
        self._patience = patience
        self._flags = os.O_RDONLY | os.O_NONBLOCK
        if create:
            self._flags |= os.O_CREAT | os.O_NOFOLLOW

    def __enter__(self) -> None:
        self._descriptor = os.open(self._path, self._flags, 0o600)
        try:
            self._wait()
        except BaseException:
            os.close(self._descriptor)
            raise

    def __exit__(self, *_: object) -> None:
        os.close(self._descriptor)

    def _wait(self) -> None:
        deadline = time.monotonic() + self._patience
        pause = 0.002
        while True:
            try:
                return fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                if time.monotonic() > deadline:
                    raise
            time.sleep(pause)
            pause = min(pause * 1.5, 0.02)


def signature_of(path: str) -> list[int]:
    """Returns numbers that change whenever the file does, or none if there is no file."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return []
    return [status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
