"""The host's lock on the queue, and the guard that is held while taking it."""

import fcntl
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.files import layout
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.jsonline import object_in
from proposals_tui.store.commit.processes import has_ended
from proposals_tui.store.commit.signals import deferred_signals
from proposals_tui.store.disk import durable, paths
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import StoreError, explained

WAIT_SECONDS = 2.0
_POLL_SECONDS = 0.005
# Agents poll every 50 ms and give up after a second, so a run of commits must let them in.
_TURN_SECONDS = 0.25
_REST_SECONDS = 0.1
# A guard is held for a millisecond or so.
ABANDONED_SECONDS = 10
# Starting `ps` takes longer than most holders need, and would be done at every poll.
_USUAL_HOLD_SECONDS = 0.25


def _plain_host(name: str) -> str:
    """Returns a machine's name as the host compares it: in lower case, without `.local` or the like."""
    return re.sub(r"\.(local|home|lan|localdomain)$", "", name.strip().lower())


def _is_this_machine(name: str) -> bool:
    names = [_plain_host(name), _plain_host(os.uname().nodename)]
    return names[0] == names[1] or _aliases().issuperset(names)


def _aliases() -> set[str]:
    """Returns the names that this machine has had, as the host records them."""
    file, folder, config = (
        os.environ.get(name, "").strip()
        for name in ("SO_HOST_ALIASES_FILE", "SO_CONFIG_HOME", "XDG_CONFIG_HOME")
    )
    folder = folder or f"{config or os.path.expanduser('~/.config')}/session-orchestrator"
    try:
        names = json.loads(paths.read_small(Path(file or f"{folder}/host-aliases.json")))
    except (ValueError, RecursionError):
        return set()
    if not isinstance(names, list):
        return set()
    return {_plain_host(name) for name in names if isinstance(name, str)} - {""}


class Holder(NamedTuple):
    """The process that a lock or guard file names. `pid` is None if the file can't be read."""

    pid: int | None
    host: str
    age: float
    identity: object

    @property
    def is_foreign(self) -> bool:
        """Says whether the holder runs on another machine."""
        return self.pid is not None and not _is_this_machine(self.host)

    @property
    def is_dead(self) -> bool:
        """Says whether the holder is known to have ended, which can only be known on this machine."""
        if self.pid is None or self.is_foreign:
            return False
        return has_ended(self.pid, may_run_ps=abs(self.age) > _USUAL_HOLD_SECONDS)

    @property
    def is_stale_lock(self) -> bool:
        """Says whether a lock with this holder may be removed: it is unreadable, or its process is dead."""
        return self.pid is None or self.is_dead

    @property
    def is_stale_guard(self) -> bool:
        """Says whether a guard with this holder may be removed: it is dead, or unreadable and old."""
        return self.is_dead or (self.pid is None and self.age > ABANDONED_SECONDS)

    def __str__(self) -> str:
        if self.pid is None:
            return "an unknown process"
        return f"process {self.pid} on {self.host}"


def holder_of(path: Path) -> Holder | None:
    """Returns who holds this lock or guard file, or None if there is no such file."""
    try:
        status = path.lstat()
    except OSError:
        return None
    body = "" if path.is_symlink() else paths.read_small(path)
    record = object_in(body)
    pid, host = record.get("pid"), record.get("host_id") or record.get("host")
    if not body and not os.path.lexists(path):
        return None
    if type(pid) is not int or not isinstance(host, str):
        pid = None
    return Holder(pid, str(host), time.time() - status.st_mtime, (status.st_ino, body))


class QueueLock:
    def __init__(self, folder: StoreFolder) -> None:
        self._folder = folder
        self._turn_began = self._released = 0.0

    def holder(self, name: str) -> Holder | None:
        """Returns who holds the lock or the guard, or None if nobody does."""
        try:
            return holder_of(Path(self._folder.checked(layout.METRICS), os.path.basename(name)))
        except OSError:
            return None

    def stale_files(self) -> list[str]:
        """Returns the names of the guard and the lock, for each that is stale and may be removed."""
        stale = []
        guard = self.holder(layout.GUARD)
        if guard and guard.is_stale_guard:
            stale.append(layout.GUARD)
        lock = self.holder(layout.LOCK)
        if lock and lock.is_stale_lock:
            stale.append(layout.LOCK)
        return stale

    def prepare(self) -> None:
        """Asks git what `held` would, so that the first commit need not wait for it."""
        with suppress(OSError):  # `held` will say what is wrong
            self._folder.without_git()

    @contextmanager
    def held(self, *, more_to_come: bool = False) -> Iterator[None]:
        """Holds the lock, with signals deferred. Raises StoreError if it can't be had in time.

        With `more_to_come` it pauses afterwards, so that agents get a turn before our next commit.
        """
        # Agents give up on the lock after a second, and git can take longer.
        with explained(f"take the lock in {layout.METRICS}"), self._folder.without_git():
            asked = time.monotonic()
            if asked - self._released >= _REST_SECONDS:
                self._turn_began = asked
            folder = Path(self._folder.checked(layout.METRICS))
            folder.mkdir(parents=True, exist_ok=True)
            lock, guard = folder / Path(layout.LOCK).name, folder / Path(layout.GUARD).name
            with deferred_signals() as signals, durable.opened(folder, os.O_RDONLY) as turnstile:
                self._wait(lambda: _take_turn(turnstile), asked, signals)
                self._wait(lambda: _try_lock(lock, guard), asked, signals)
                try:
                    yield
                finally:
                    holder = holder_of(lock)
                    if holder and holder.pid == os.getpid():
                        lock.unlink()
                    self._released = time.monotonic()
                if more_to_come or self._released - self._turn_began > _TURN_SECONDS:
                    # We still hold the flock, so that our other processes pause too.
                    time.sleep(_REST_SECONDS)
        if more_to_come:
            time.sleep(2 * _POLL_SECONDS)

    def _wait(self, attempt: Callable[[], bool], asked: float, signals: list[int]) -> None:
        """Repeats the attempt until it succeeds. Raises StoreError on a signal, or once the time is up."""
        while not attempt():
            if signals or time.monotonic() - asked > WAIT_SECONDS:
                raise StoreError(self._why_blocked())
            time.sleep(_POLL_SECONDS)

    def _why_blocked(self) -> str:
        for name in (layout.LOCK, layout.GUARD):
            holder = self.holder(name)
            if holder:
                advice = "Try again, or delete the file if that process is gone"
                return f"The queue is locked: {holder} holds {name}. {advice}."
        return "The queue is locked by another proposals-tui. Try again."


def _take_turn(turnstile: int) -> bool:
    """Tries to take the flock that our own processes share, and says whether it got it.

    They go one at a time, so that no two of them clear the same dead guard.
    """
    try:
        fcntl.flock(turnstile, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _try_lock(lock: Path, guard: Path) -> bool:
    """Tries once to take the lock under its guard, clearing stale files, and says whether it got it."""
    if not _create(guard, kind="acquisition-guard"):
        _remove_if(guard, lambda holder: holder.is_stale_guard)
        return False
    try:
        _remove_if(lock, lambda holder: holder.is_stale_lock)
        return _create(lock)
    finally:
        guard.unlink(missing_ok=True)


def _remove_if(path: Path, is_stale: Callable[[Holder], bool]) -> None:
    """Removes a lock or guard file if its holder is stale."""
    holder = holder_of(path)
    if not holder or not is_stale(holder):
        return
    # Read it again: its owner may just have finished, and another taken its place.
    again = holder_of(path)
    if again and again.identity == holder.identity:
        path.unlink(missing_ok=True)


def _create(path: Path, **extra: str) -> bool:
    """Creates a lock or guard file that names this process. Returns False if there is one already.

    It is made by hard link, because the host steals a lock whose body is still empty.
    """
    body = {"pid": os.getpid(), "host": os.uname().nodename, "acquiredAt": stamp(time.time()), **extra}
    temporary = durable.write_temporary(path, jsonline.encode(body))
    try:
        os.link(temporary, path)
    except FileExistsError:
        return False
    finally:
        temporary.unlink()
    return True
