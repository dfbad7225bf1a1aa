"""Being git's merge driver for the shared files."""

from pathlib import Path

from proposals_tui.model.actions.three_way import Merged, merge
from proposals_tui.model.files.damage import wrong_format
from proposals_tui.model.files.room import MAX_FILE_BYTES
from proposals_tui.model.records.line import Line
from proposals_tui.store.disk.users_file import replace_content
from proposals_tui.store.errors import StoreError, explained


def merge_files(base: Path, ours: Path, theirs: Path) -> Merged:
    """Merges three versions of a file by record, and leaves the result in `ours`, as git asks of a driver.

    If a version can't be used, it raises StoreError and writes nothing.
    """
    merged = merge(_read(base, "the base"), _read(ours, "our side"), _read(theirs, "their side"))
    with explained(f"write {ours}"):
        replace_content(ours.resolve(), b"".join(line.raw + b"\n" for line in merged.lines))
    return merged


def _read(path: Path, version: str) -> list[Line]:
    """Returns the lines of one version. Raises StoreError, naming the version, if they can't be merged."""
    with explained(f"read {path}"), path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    unmerged = "The file was not merged by record"
    if len(data) > MAX_FILE_BYTES:
        raise StoreError(f"In {version}, the file is larger than 256 MiB. {unmerged}.")
    lines = _lines(data)
    fault = wrong_format(lines)
    if fault:
        raise StoreError(f"In {version}, {fault.message}. {unmerged}.")
    return lines


def _lines(data: bytes) -> list[Line]:
    return [Line(raw) for raw in data.split(b"\n")]
