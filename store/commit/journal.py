"""The journal. It is read whole, and each line is decoded once. Only a commit looks at just its end."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.files import layout
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.records.line import Line
from proposals_tui.store.commit.journal_format import DONE, Entry, NewerVersion, decode, encode
from proposals_tui.store.commit.journal_origin import JournalOrigin
from proposals_tui.store.disk import durable, paths
from proposals_tui.store.disk.jsonl_file import Signature, signature
from proposals_tui.store.disk.origin import FOREIGN
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import StoreError, explained

_FIRST_BLOCK = 4096


class _Reading(NamedTuple):
    signature: Signature = ()
    entries: Mapping[bytes, Entry | None] = {}
    changes: Sequence[Recorded] = ()
    newer: NewerVersion | None = None


def last_forms(journal: Iterable[Recorded]) -> dict[str, Line]:
    """Returns, by id, the latest form of each record that these changes name. Pass them newest first."""
    lines: dict[str, Line] = {}
    for recorded in journal:
        for edit in recorded.change.edits:
            line = edit.after or edit.line
            if line.id:
                lines.setdefault(line.id, line)
    return lines


class Journal:
    """Reads and appends to the journal.

    Changes come newest first, and only those of finished commits. Damaged lines are passed over.
    """

    def __init__(self, folder: StoreFolder) -> None:
        self.folder = folder
        self.origin = JournalOrigin(folder)
        self._own: tuple[object, Sequence[Recorded]] = (None, ())
        self._reading = _Reading()  # replaced whole, as the screen asks from two threads

    def recorded(self) -> Sequence[Recorded]:
        """Returns all changes, newest first. Raises StoreError if the journal is unreadable or too new.

        Use this before making a change, and `readable` for showing.
        """
        reading = self._read()
        if reading.newer:
            raise _too_new(reading.newer)
        return reading.changes

    def readable(self) -> Sequence[Recorded]:
        """Returns as many changes as can be read, newest first. It never raises."""
        try:
            return self._read().changes
        except StoreError:
            return ()

    def own(self) -> Sequence[Recorded]:
        """Returns those of the readable changes that did not come with a clone or an archive."""
        changes = self.readable()
        if changes and changes is not self._own[0]:
            foreign = self.origin.foreign_commits()
            own = [one for one in changes if one.commit not in foreign]
            self._own = (changes, () if self.origin.of_file() == FOREIGN else own)
        return changes and self._own[1]

    def queued_here(self) -> set[bytes]:
        """Returns the lines that this user's own commands have proposed, imported or edited."""
        changes = (recorded.change for recorded in self.own())
        made = (change for change in changes if change.action in (Action.PROPOSE, Action.IMPORT, Action.EDIT))
        return {edit.after.raw for change in made for edit in change.edits if edit.after}

    def dismissed(self) -> set[str]:
        """Returns the fingerprints of the warnings that this user has dismissed."""
        standing = (
            one.change for one in self.own() if one.change.action is Action.KEEP_WARNING and one.stands
        )
        return {fingerprint for change in standing for fingerprint in change.note.split()}

    def take_over(self) -> None:
        """Readies the journal for this user's next entry. The caller holds the lock."""
        unfinished = self.interrupted()
        ids = [unfinished.id] if unfinished else []
        with explained(f"write {layout.JOURNAL}"):
            self.origin.take_over(lambda: {*ids, *(one.commit for one in self.readable())}, ids)

    def interrupted(self) -> Entry | None:
        """Returns the entry of a commit that was begun and not finished, or None.

        Only the last entry can be one, since each commit first finishes the one before.
        """
        try:
            last = next(filter(None, map(decode, self._backwards())), None)
        except NewerVersion as version:
            raise _too_new(version) from None
        if last and last.action != DONE:
            return last
        return None

    def _path(self) -> Path:
        return Path(self.folder.checked(layout.JOURNAL))

    def _status(self) -> os.stat_result | None:
        """Returns the journal file's status, or None if there is none yet."""
        try:
            status = self._path().stat()
        except FileNotFoundError:
            return None
        paths.require_regular(status.st_mode)
        return status

    def _backwards(self) -> Iterator[bytes]:
        """Yields the journal's lines, newest first, reading no more than are asked for."""
        with explained(f"read {layout.JOURNAL}"):
            status = self._status()
            if not status:
                return
            with self._path().open("rb") as file:
                end, size, begun = status.st_size, _FIRST_BLOCK, b""
                while end:
                    start = file.seek(max(0, end - size))
                    begun, *lines = (file.read(end - start) + begun).split(b"\n")
                    yield from reversed(lines)
                    end, size = start, 2 * size
                yield begun

    def _read(self) -> _Reading:
        """Returns the decoded journal.

        Only a file that has changed is read, and only new lines are decoded.
        """
        with explained(f"read {layout.JOURNAL}"):
            status = self._status()
        now = signature(status) if status else ()
        earlier = self._reading
        if now == earlier.signature:
            return earlier
        entries: dict[bytes, Entry | None] = {}
        newer = None
        for raw in self._backwards():
            try:
                entries[raw] = earlier.entries.get(raw) or decode(raw)
            except NewerVersion as version:
                newer = version
        intact = [entry for entry in entries.values() if entry]
        self._reading = _Reading(now, entries, list(_changes(intact)), newer)
        return self._reading

    def append(self, entry: Entry) -> int:
        """Appends the entry, and returns the journal's size before it, for `withdraw`.

        The caller holds the lock.
        """
        with explained(f"write {layout.JOURNAL}"):
            path = paths.writable(self.folder.checked(layout.JOURNAL))
            with durable.opened(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600) as descriptor:
                status = os.fstat(descriptor)
                if status.st_mode & 0o077:
                    with suppress(PermissionError):  # someone else's file, or a file system without modes
                        os.fchmod(descriptor, 0o600)
                try:
                    durable.write_all(descriptor, durable.missing_newline(descriptor) + encode(entry))
                    if entry.action != DONE:  # a lost mark only causes a replay that finds nothing to do
                        os.fsync(descriptor)
                except OSError:
                    os.ftruncate(descriptor, status.st_size)
                    raise
            if not status.st_size:
                durable.sync_folder(path.parent)
                durable.sync_folder(path.parent.parent)
            return status.st_size

    def withdraw(self, size: int) -> None:
        """Cuts the journal back to this size, to forget a commit that was rolled back.

        Nobody else appends here, and this works on a full disk.
        """
        with durable.opened(self._path(), os.O_WRONLY) as descriptor:
            os.ftruncate(descriptor, size)
            os.fsync(descriptor)


def _changes(entries: Sequence[Entry]) -> Iterator[Recorded]:
    """Yields the changes of the finished commits, each with whether it was undone or passed over.

    The entries come newest first, so an undo is met before the change that it takes back.
    """
    undone: set[str] = set()
    passed_over: set[str] = set()
    for later, entry in pairwise(entries):  # the newest is a mark, or else an unfinished commit
        abandoned: set[int] = set()
        if later.id == entry.id:
            abandoned.update(later.abandoned)
        for index, change in reversed(list(enumerate(entry.changes))):
            if index in abandoned:
                continue
            if change.undoes and change.passes_over:
                passed_over.add(change.undoes)
            elif change.undoes:
                undone.add(change.undoes)
            key = f"{entry.id}:{index}"
            is_undone = key in undone
            is_passed_over = key in passed_over and not is_undone
            yield Recorded(
                key, change, entry.at, entry.via, entry.batch, is_undone, is_passed_over, entry.summaries
            )


def _too_new(version: NewerVersion) -> StoreError:
    return StoreError(
        f"{layout.JOURNAL} was written by a newer proposals-tui (format {version}). "
        "Upgrade to change anything; reading still works."
    )
