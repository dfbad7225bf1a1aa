"""A versioned JSON file in our private folder, which git ignores.

Some hold what can't be worked out again: opinions that were paid for, and a config as it was before
`connect`. A repository can ship a file under such a name, so each is checked to be this machine's own.

The hook uses this at every event, so it imports little.
"""

from __future__ import annotations

import json
import os
import time

from proposals_tui.model.files import layout
from proposals_tui.store.disk.origin import FOREIGN, OWN, UNKNOWN, users_mark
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

    def __init__(self, folder: StoreFolder, name: str, *, is_cache: bool = False) -> None:
        """Names the file. A cache is believed only if we wrote this very file, and never as a copy."""
        self._folder = folder
        self._name = f"{layout.REVIEW}/{name}"
        self._is_cache = is_cache

    @property
    def path(self) -> str:
        return self._folder.watched(self._name)

    def read(self) -> dict[str, Any]:
        """Returns the content. It is empty if the file is missing, damaged, foreign or of a later release."""
        content = self._believed(*self._opened())
        if content.pop("version", None) == _VERSION:
            return content
        return {}

    def read_if_written_here(self) -> dict[str, Any]:
        """Returns the content only if we wrote this very file, and nothing for any copy of it."""
        content, is_stamped = self._opened()
        return {key: content[key] for key in content if is_stamped and key not in ("version", "mark")}

    def update(self, change: Callable[[dict[str, Any]], dict[str, Any] | None]) -> None:
        """Replaces the content by what `change` makes of it, unless that is None. Processes take turns."""
        with Turn(self.make_folder(), _PATIENCE_SECONDS):
            content, is_stamped = self._opened()
            is_known_here = is_stamped and "mark" in content
            content = self._believed(content, is_stamped)
            version = content.pop("version", None)
            if isinstance(version, int) and version > _VERSION:
                raise OSError("a later release of proposals-tui wrote it")
            if version != _VERSION:
                content = {}
            changed = change(content)
            if changed is not None:
                self._replace(changed, is_known_here=is_known_here)

    def write(self, content: dict[str, Any]) -> None:
        """Replaces the content, whatever it was."""
        with Turn(self.make_folder(), _PATIENCE_SECONDS):
            self._replace(content)

    def make_folder(self) -> str:
        """Makes the private folder if need be, and returns its path."""
        return self._folder.make_private_folder()

    def origin(self) -> str:
        """Returns whether the file is this user's own. A missing or damaged one is UNKNOWN."""
        return self._origin_of(*self._opened())

    def _origin_of(self, content: dict[str, Any], is_stamped: bool) -> str:
        if not content:
            return UNKNOWN
        if is_stamped:
            return OWN
        # A project that is copied or restored has other inodes.
        origin = self._folder.by_git(self._name)
        if origin != UNKNOWN or not content.get("mark"):
            return origin
        return OWN if content["mark"] == users_mark() else FOREIGN

    def _believed(self, content: dict[str, Any], is_stamped: bool) -> dict[str, Any]:
        """Returns the content, or nothing if it came from elsewhere."""
        if self._is_cache:
            return content if is_stamped else {}
        # Releases up to 1.3 left no mark, and what they stored must open.
        if self._origin_of(content, is_stamped) == FOREIGN:
            return {}
        content.pop("mark", None)
        return content

    def _opened(self) -> tuple[dict[str, Any], bool]:
        """Returns what the file holds, and whether we wrote this very file."""
        try:
            path = self._folder.checked(self._name)
            with open(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
                content = json.loads(file.readline() if self._is_cache else file.read())
                status = os.fstat(file.fileno())
                # Without a size, the bytes would be copied twice.
                appendix = file.read(max(0, status.st_size - file.tell()))
        except (OSError, ValueError, RecursionError):
            return {}, False
        if not isinstance(content, dict):
            return {}, False
        is_stamped = content.pop("stamp", None) == _stamp(status)
        if not self._is_cache:
            return content, is_stamped
        # A power cut can leave a file with its beginning only.
        return content | {APPENDIX: appendix}, is_stamped and content.get(APPENDIX) == len(appendix)

    def _replace(self, content: dict[str, Any], *, is_known_here: bool = False) -> None:
        """Writes the content in one step. Git is asked about the file unless it `is_known_here`."""
        appendix = b""
        if self._is_cache:
            appendix = content.get(APPENDIX, b"")
            content = content | {APPENDIX: len(appendix)}
        else:
            content = content | {"mark": users_mark(create=True)}
            if not is_known_here:
                self._folder.keep_from_git(self._name, with_content=False)
        path = self._folder.checked(self._name)
        if os.path.lexists(f"{path}.new"):
            os.unlink(f"{path}.new")
        with open(os.open(f"{path}.new", os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            status = os.fstat(file.fileno())
            stamped = {"version": _VERSION, **content, "stamp": _stamp(status)}
            file.write(json.dumps(stamped, separators=(",", ":")).encode() + b"\n")
            file.write(appendix)
            file.flush()
            os.utime(file.fileno(), ns=(status.st_atime_ns, status.st_mtime_ns))  # as in the stamp
        os.replace(f"{path}.new", path)


def _stamp(status: os.stat_result) -> list[int]:
    """Returns what only the writer of a file can know of it. A checkout gets its own inode and time."""
    return [status.st_ino, status.st_mtime_ns]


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
        import fcntl  # a call that no guard concerns takes no turn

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
