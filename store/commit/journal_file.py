"""The journal's bytes: read from the end, and searched before anything is decoded."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from proposals_tui.store.disk import durable, paths
from proposals_tui.store.errors import explained

_FIRST_BLOCK = 4096
_USUAL_BLOCK = 2**18  # small enough to be searched while it is still in the processor's cache


class JournalFile:
    def __init__(self, root: Path) -> None:
        self._root = root

    @contextmanager
    def _reading(self) -> Iterator[int | None]:
        path = self._root / paths.JOURNAL
        with explained(f"read {paths.JOURNAL}"):
            try:
                paths.require_regular(path.stat().st_mode)
                descriptor = os.open(path, os.O_RDONLY)
            except FileNotFoundError:
                descriptor = None
            try:
                yield descriptor
            finally:
                if descriptor is not None:
                    os.close(descriptor)

    def _blocks(self, start: int, end: int | None) -> Iterator[tuple[int, bytes, int]]:
        """From the end back: where a block begins, its bytes, and where its first whole line begins."""
        with self._reading() as descriptor:
            if descriptor is None:
                return
            end, size = os.fstat(descriptor).st_size if end is None else end, _FIRST_BLOCK
            while end > start:
                offset = max(start, end - size)
                block = os.pread(descriptor, end - offset, offset)
                first = block.find(b"\n", 0, -1) + 1 if offset > start else 0
                has_whole_line = first or offset == start
                if has_whole_line:
                    yield offset, block, first
                    end = offset + first
                if size < _USUAL_BLOCK or not has_whole_line:
                    size *= 2

    def backwards(
        self, start: int = 0, end: int | None = None, holding: Sequence[bytes] = ()
    ) -> Iterator[tuple[int, bytes]]:
        """Each line with its offset, newest first. With `holding`, only those that hold one of these."""
        for offset, block, first in self._blocks(start, end):
            spans = {span for text in holding or [b""] for span in _lines_holding(text, block, first)}
            for begins, ends in sorted(spans, reverse=True):
                yield offset + begins, block[begins:ends]

    def forwards(self, offset: int) -> Iterator[bytes]:
        with self._reading() as descriptor:
            if descriptor is not None:
                with open(descriptor, "rb", closefd=False) as file:
                    file.seek(offset)
                    yield from (raw.removesuffix(b"\n") for raw in file)

    def append(self, data: bytes, *, sync: bool) -> int:
        """Returns the size before."""
        with explained(f"write {paths.JOURNAL}"):
            paths.make_review_folder(self._root)
            path = paths.writable(self._root, paths.JOURNAL)
            with durable.opened(path, os.O_RDWR | os.O_APPEND | os.O_CREAT, 0o600) as descriptor:
                status = os.fstat(descriptor)
                if status.st_mode & 0o077:
                    with suppress(PermissionError):  # someone else's file, or a file system without modes
                        os.fchmod(descriptor, 0o600)
                try:
                    durable.write_all(descriptor, durable.missing_newline(descriptor) + data)
                    if sync:
                        os.fsync(descriptor)
                except OSError:
                    os.ftruncate(descriptor, status.st_size)
                    raise
            if not status.st_size:
                durable.sync_folder(path.parent)
                durable.sync_folder(path.parent.parent)
            return status.st_size

    def truncate(self, size: int) -> None:
        with durable.opened(paths.inside(self._root, paths.JOURNAL), os.O_WRONLY) as descriptor:
            os.ftruncate(descriptor, size)
            os.fsync(descriptor)


def _lines_holding(text: bytes, block: bytes, at: int) -> Iterator[tuple[int, int]]:
    while at < len(block) and (found := block.find(text, at)) >= 0:
        ends = block.find(b"\n", found)
        ends = len(block) if ends < 0 else ends
        yield max(at, block.rfind(b"\n", at, found) + 1), ends
        at = ends + 1
