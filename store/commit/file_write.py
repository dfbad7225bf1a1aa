"""Carrying out edits on one file, beside writers that take no lock."""

import errno
import os
import stat
import time
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from operator import attrgetter

from proposals_tui.model.files import layout
from proposals_tui.model.files.edits import Edit, apply, remove
from proposals_tui.model.files.replay import all_remaining
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.line import Line
from proposals_tui.store.disk import durable, paths
from proposals_tui.store.disk.jsonl_file import JsonlFile, signature

_ATTEMPTS = 8
# How long a writer that opened the old file just before our rename is given to write to it.
_GRACE_SECONDS = 0.015


def _joined(lines: Iterable[Line]) -> bytes:
    """Returns the lines as a file's bytes, each with its newline."""
    return b"\n".join([*map(attrgetter("raw"), lines), b""])


def needs_rewrite(edits: Iterable[Edit]) -> bool:
    """Says whether the edits need the whole file rewritten. Otherwise an append will do."""
    return any(edit.before or edit.position is not None for edit in edits)


class FileWrite:
    """Writes edits to one file in two steps, `prepare` and `publish`."""

    def __init__(self, file: JsonlFile, role: Role, edits: list[Edit]) -> None:
        self.file, self.role, self.edits = file, role, edits
        self.touched = False
        self._path = file.path
        self._blanked: list[Line] = []
        self._rewrites = needs_rewrite(edits)

    def prepare(self) -> None:
        """Checks that the file is writable and, for a rewrite, writes the temporary file.

        Nothing changes yet.
        """
        self._path = paths.writable(self.file.folder.checked(self.file.name))
        if not self.file.signature:  # there is no file to rewrite
            self._rewrites = False
        if self._rewrites:
            self._lines = apply(self.file.table.lines, self.edits)
            mode = stat.S_IMODE(self._path.stat().st_mode)
            temporary = durable.write_temporary(self._path, _joined(self._lines), mode)
            with durable.opened(temporary, os.O_WRONLY) as descriptor:
                os.fsync(descriptor)
                self._size = os.fstat(descriptor).st_size

    def publish(self) -> None:
        """Makes the change, by an append or a rename. If another program rewrote the file, it starts over."""
        for _ in range(_ATTEMPTS):
            if not self._rewrites:
                return self._append_lines([edit.line for edit in self.edits if not edit.before])
            if self._rename():
                return None
            table = self.file.read()
            if table.fault:
                raise OSError(errno.EINVAL, table.fault.message)
            self.edits = all_remaining(self.edits, table)
            self.prepare()
        raise OSError(errno.EBUSY, "another program keeps rewriting it")

    def clean_up(self) -> None:
        """Removes the temporary file, if one is left."""
        if self._rewrites:
            with suppress(OSError):
                durable.temporary_for(self._path).unlink()

    def rollback(self) -> "FileWrite":
        """Returns a write that would take back as much of this one as has reached the file."""
        table = self.file.read()
        inverse = [edit.inverse() for edit in self.edits] + [remove(self.role, b) for b in self._blanked]
        return FileWrite(self.file, self.role, all_remaining(inverse, table))

    def is_visible(self) -> bool:
        """Says whether any of this write, a blank line aside, is in the file."""
        return self.touched and any(not edit.line.is_blank for edit in self.rollback().edits)

    def _append_lines(self, lines: list[Line]) -> None:
        if not lines:
            return
        self.touched = True
        mode = 0o600 if self.file.name.startswith(layout.REVIEW) else 0o666
        with durable.opened(self._path, os.O_RDWR | os.O_APPEND | os.O_CREAT, mode) as descriptor:
            before = os.fstat(descriptor)
            written = self._append(descriptor, _joined(lines))
            after = os.fstat(descriptor)
        if not before.st_size:
            durable.sync_folder(self._path.parent)
        if signature(before) == self.file.signature and after.st_size == before.st_size + written:
            self.file.assume([*self.file.table.lines, *lines], after)
        else:
            self.file.expect(lines)

    def _append(self, descriptor: int, data: bytes) -> int:
        """Appends the data, and returns how many bytes that took.

        It is a single write, so that no other append can land in the middle.
        """
        data = durable.missing_newline(descriptor) + data
        written = os.write(descriptor, data)
        if written < len(data):
            self._blank_out(os.lseek(descriptor, 0, os.SEEK_CUR), len(data[:written].rpartition(b"\n")[2]))
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        os.fsync(descriptor)
        return written

    def _blank_out(self, end: int, length: int) -> None:
        """Turns the half line that ends at `end` into a blank one.

        That takes no room, and cuts off nobody's append.
        """
        if length:
            self._blanked.append(Line(b" " * (length - 1)))
            with durable.opened(self._path, os.O_WRONLY) as descriptor:
                os.pwrite(descriptor, _joined(self._blanked), end - length)

    def _rename(self) -> bool:
        """Puts the temporary file in the file's place, with whatever others have appended meanwhile.

        Returns False, and leaves the file alone, if it has changed in any other way since it was read.
        """
        temporary = durable.temporary_for(self._path)
        with ExitStack() as stack:
            try:
                old = stack.enter_context(durable.opened(self._path, os.O_RDONLY))
            except FileNotFoundError:
                return False
            new = stack.enter_context(durable.opened(temporary, os.O_RDWR | os.O_APPEND))
            status = os.fstat(old)
            if signature(status) != self.file.signature and not self._only_grew(old, status):
                return False
            copied = self._carry_over(old, new, self.file.signature[1])
            if self._path.stat().st_ino != status.st_ino:
                return False
            self.touched = True
            os.replace(temporary, self._path)
            durable.sync_folder(self._path.parent)
            if self.role is not Role.QUEUE:  # agents append to the queue only under the lock
                time.sleep(_GRACE_SECONDS)
            self._carry_over(old, new, copied)
            status = os.fstat(new)
            if status.st_size == self._size:
                self.file.assume(self._lines, status)
            else:
                self.file.expect(self._lines)
        return True

    def _only_grew(self, old: int, status: os.stat_result) -> bool:
        """Says whether the open file is the one that was read, with nothing but more bytes at its end."""
        inode, size = self.file.signature[:2]
        if status.st_ino != inode or status.st_size <= size:
            return False
        return os.pread(old, size, 0) == _joined(self.file.table.lines)

    def _carry_over(self, old: int, new: int, start: int) -> int:
        """Copies the whole lines appended to the old file since `start`, and returns where they end."""
        tail = os.pread(old, max(0, os.fstat(old).st_size - start), start)
        if not self.touched:
            tail = tail[: tail.rfind(b"\n") + 1]  # the rest may still be on its way
        if tail:
            self._append(new, tail)
        return start + len(tail)
