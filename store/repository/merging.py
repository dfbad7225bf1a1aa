"""Git's merges of the shared files: being its merge driver, and reading a conflict from its index."""

import os
import stat
from pathlib import Path

from proposals_tui.model.actions.three_way import Merged, Versions, merge
from proposals_tui.model.files.damage import wrong_format
from proposals_tui.model.files.room import MAX_FILE_BYTES
from proposals_tui.model.records.line import Line
from proposals_tui.store.disk import durable
from proposals_tui.store.errors import StoreError, explained
from proposals_tui.store.repository.git import git


def merge_files(base: Path, ours: Path, theirs: Path) -> Merged:
    """Leave the result in `ours`, as git asks of a driver. If a version can't be used, nothing is written."""
    merged = merge(_read(base, "the base"), _read(ours, "our side"), _read(theirs, "their side"))
    with explained(f"write {ours}"):
        target = ours.resolve()
        data = b"".join(line.raw + b"\n" for line in merged.lines)
        os.replace(durable.write_temporary(target, data, stat.S_IMODE(target.stat().st_mode)), target)
    return merged


def _read(path: Path, version: str) -> list[Line]:
    with explained(f"read {path}"), path.open("rb") as file:
        data = file.read(MAX_FILE_BYTES + 1)
    unmerged = "The file was not merged: it holds only our side"
    if len(data) > MAX_FILE_BYTES:
        raise StoreError(f"In {version}, the file is larger than 256 MiB. {unmerged}.")
    lines = _lines(data)
    if fault := wrong_format(lines):
        raise StoreError(f"In {version}, {fault.message}. {unmerged}.")
    return lines


def _lines(data: bytes) -> list[Line]:
    return [Line(raw) for raw in data.split(b"\n")]


def conflict_in_index(root: Path, name: str) -> Versions | None:
    """None unless git is in the middle of merging this file. If both sides added it, the base is empty."""
    base, ours, theirs = (git(root, "cat-file", "blob", f":{stage}:./{name}") for stage in (1, 2, 3))
    if ours is None or theirs is None:
        return None
    return Versions(_lines(base or b""), _lines(ours), _lines(theirs))
