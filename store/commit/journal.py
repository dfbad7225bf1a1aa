"""The journal file. It is read from its end, so that its length costs nothing until history is asked for."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.records.line import Line
from proposals_tui.store.commit.journal_format import DONE, Entry, NewerVersion, decode, encode
from proposals_tui.store.disk import durable, paths
from proposals_tui.store.errors import StoreError, explained

_FIRST_BLOCK = 4096
_LARGEST_BLOCK = 4 * 2**20


def last_forms(journal: Iterable[Recorded]) -> dict[str, Line]:
    """The last form of each record that these changes name."""
    lines: dict[str, Line] = {}
    for recorded in journal:
        for edit in recorded.change.edits:
            if (line := edit.after or edit.line).id:
                lines.setdefault(line.id, line)
    return lines


class Journal:
    def __init__(self, root: Path) -> None:
        self._root = root

    def _lines_backwards(self) -> Iterator[bytes]:
        path = self._root / paths.JOURNAL
        with explained(f"read {paths.JOURNAL}"), suppress(FileNotFoundError):
            paths.require_regular(path.stat().st_mode)
            with durable.opened(path, os.O_RDONLY) as descriptor:
                end, size = os.fstat(descriptor).st_size, _FIRST_BLOCK
                pieces: list[bytes] = []
                while end:
                    start = max(0, end - size)
                    first, *others = os.pread(descriptor, end - start, start).split(b"\n")
                    for piece in reversed(others):
                        yield b"".join([piece, *reversed(pieces)])
                        pieces = []
                    pieces.append(first)
                    end, size = start, min(2 * size, _LARGEST_BLOCK)
                yield b"".join(reversed(pieces))

    def entries(self) -> Iterator[Entry]:
        """Newest first, passing over damaged lines."""
        try:
            yield from filter(None, map(decode, self._lines_backwards()))
        except NewerVersion as version:
            raise StoreError(
                f"{paths.JOURNAL} was written by a newer proposals-tui (format {version}). "
                "Upgrade to change anything; reading still works."
            ) from None

    def interrupted(self) -> Entry | None:
        """Only the last entry can be: each commit first finishes the one before."""
        last = next(self.entries(), None)
        return last if last and last.action != DONE else None

    def recorded(self) -> Iterator[Recorded]:
        """The changes of finished commits, newest first."""
        undone: set[str] = set()
        later: Entry | None = None
        for entry in self.entries():
            for index, change in reversed(list(enumerate(entry.changes if later else ()))):
                if later and later.id == entry.id and index in later.abandoned:
                    continue
                key = f"{entry.id}:{index}"
                undone.add(change.undoes)
                yield Recorded(key, change, entry.at, entry.via, entry.batch, key in undone)
            later = entry

    def readable(self) -> Iterator[Recorded]:
        """As much as can be read: a bad journal never stops reading."""
        with suppress(StoreError):
            yield from self.recorded()

    def summaries_deleted_by(self, entry_id: str) -> dict[str, str]:
        found = (entry.summaries for entry in self.entries() if entry.id == entry_id and entry.action != DONE)
        return dict(next(found, {}))

    def append(self, entry: Entry) -> int:
        """Returns the size to `withdraw` to. The caller holds the lock."""
        with explained(f"write {paths.JOURNAL}"):
            paths.make_review_folder(self._root)
            path = paths.writable(self._root, paths.JOURNAL)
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
        """Forget an intent that was rolled back. Nobody else appends here, and this works on a full disk."""
        with durable.opened(paths.inside(self._root, paths.JOURNAL), os.O_WRONLY) as descriptor:
            os.ftruncate(descriptor, size)
            os.fsync(descriptor)
