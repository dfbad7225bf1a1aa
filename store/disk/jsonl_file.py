"""Reading a JSONL file that others change, parsing each distinct line only once."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from proposals_tui.model.codes import ProblemCode
from proposals_tui.model.files.damage import wrong_format
from proposals_tui.model.files.room import MAX_FILE_BYTES
from proposals_tui.model.files.table import Table
from proposals_tui.model.records.jsonline import Fault
from proposals_tui.model.records.line import Line
from proposals_tui.store.disk.paths import require_regular
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import explain

Signature = tuple[int, ...]


def signature(status: os.stat_result) -> Signature:
    """Returns a file's inode, size and times, which differ whenever the file has changed."""
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class JsonlFile:
    """One shared file, and its lines as they were last read."""

    def __init__(self, folder: StoreFolder, name: str) -> None:
        self.folder, self.name = folder, name
        self.table = Table()
        self.signature: Signature = ()
        self._expected: list[Line] = []

    @property
    def path(self) -> Path:
        return Path(self.folder.watched(self.name))

    def read(self) -> Table:
        """Returns the file's lines, as the same Table object for as long as the file stays the same.

        It never raises: a file that can't be read gives a table with a `fault`.
        """
        try:
            path = self.folder.checked(self.name)
            status = os.stat(path)
            require_regular(status.st_mode)
            if signature(status) != self.signature:
                self._load(path, status)
        except FileNotFoundError:
            self._set_empty(None)
        except OSError as error:
            self._set_empty(Fault(ProblemCode.UNREADABLE, f"can't be read: {explain(error)}"))
        return self.table

    def size(self) -> int:
        """Returns the file's size on disk now, without reading it, or 0 if it is not there."""
        try:
            return self.path.stat().st_size
        except OSError:
            return 0

    def _set_empty(self, fault: Fault | None) -> None:
        if self.table.lines or self.table.fault != fault:
            self.table = Table(fault=fault)
        self.signature = ()

    def _load(self, path: str, status: os.stat_result) -> None:
        """Reads the file into `table`, and reuses the Line object of each line that is known already."""
        if status.st_size > MAX_FILE_BYTES:
            self._set_empty(
                Fault(ProblemCode.TOO_LARGE, "the file is larger than 256 MiB. Move most of it elsewhere")
            )
            return
        # As bytes, since LF alone ends a line: U+2028 and the like stand raw inside records.
        with open(path, "rb", buffering=2**16) as file:
            inode, _, *times = signature(os.fstat(file.fileno()))
            raws = [raw.removesuffix(b"\n") for raw in file]
            self.signature = (inode, file.tell(), *times)  # it may have grown meanwhile
        known = {line.raw: line for line in (*self.table.lines, *self._expected)}
        lines = []
        for raw in raws:
            if known and raw in known:  # a first read is spared hashing each line
                lines.append(known.pop(raw))
            else:
                lines.append(Line(raw))
        self.table, self._expected = Table(lines, wrong_format(lines)), []

    def expect(self, lines: Iterable[Line]) -> None:
        """Keeps these lines' objects for reuse, should the next read find their bytes."""
        self._expected = list(lines)

    def assume(self, lines: Sequence[Line], status: os.stat_result) -> None:
        """Takes these lines as the file's content without reading it, since we have just written them."""
        self.table, self.signature = Table(lines), signature(status)
