"""Repair, as steps that delete no content."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from proposals_tui.model.files.action import Action
from proposals_tui.model.files.damage import conflict_marker, glued_records
from proposals_tui.model.files.edits import Change, Edit, add, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, OUTCOMES, SHARED, Role
from proposals_tui.model.records.fields import host_objection
from proposals_tui.model.records.jsonline import BOM
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted


class Step(NamedTuple):
    """What to do about one line. Its first edit removes or replaces that line."""

    message: str
    edits: list[Edit]


def repair_steps(snapshot: Snapshot) -> list[Step]:
    """Conflict markers go last, so that a long repair that is cut short still knows the sides."""
    steps = [
        Step(f"{FILE_NAMES[role]}:{number}: {message}", edits)
        for role in SHARED
        if not snapshot.tables[role].fault
        for number, message, edits in _repair_file(snapshot, role)
    ]
    return sorted(steps, key=lambda step: bool(conflict_marker(step.edits[0].line)))


def repair(snapshot: Snapshot, steps: Iterable[Step]) -> Change:
    """The steps whose lines are still there. Its message has one line for each."""
    present = Counter((role, line.raw) for role in SHARED for line in snapshot.tables[role].lines)
    due = []
    for step in steps:
        place = step.edits[0].role, step.edits[0].line.raw
        if present[place]:
            present[place] -= 1
            due.append(step)
    edits = [edit for step in due for edit in step.edits]
    return Change(Action.REPAIR, "repair", edits, "\n".join(step.message for step in due))


def _repair_file(snapshot: Snapshot, role: Role) -> Iterator[tuple[int, str, list[Edit]]]:
    lines = snapshot.tables[role].lines
    sides = list(_conflict_sides(lines))
    held = [[] if side == b"|" else _records_in(line) for line, side in zip(lines, sides, strict=True)]
    losers = _losers(snapshot, role, held, sides)
    for at, line in enumerate(lines):
        if line.is_blank and not line.raw.startswith(BOM):
            continue
        kept = [record for nth, record in enumerate(held[at]) if (at, nth) not in losers]
        if kept == [line]:
            continue
        edits = [Edit(role, line, kept[0]) if kept else remove(role, line)]
        edits += [add(role, record) for record in kept[1:]]
        reason = losers.get((at, 0), "")
        if line.is_blank or (line.id and kept):
            step = "strip the BOM"
        elif line.id and reason == "leftover":
            step = "drop the leftover of a decided proposal"
        else:
            edits.append(add(Role.QUARANTINE, line))
            freed = f"free {counted(len(kept), 'record')}, and " if kept else ""
            step = f"{freed}move the line to quarantine{f' ({reason})' if reason else ''}"
        yield at + 1, step, edits


def _records_in(line: Line) -> list[Line]:
    if not line.id:
        return glued_records(line)
    return [Line(line.raw.removeprefix(BOM)) if line.raw.startswith(BOM) else line]


def _conflict_sides(lines: Sequence[Line]) -> Iterator[bytes]:
    """For each line, the marker above it in a conflict. Under "|" is what both sides started from."""
    side = b""
    for line in lines:
        marker = conflict_marker(line)
        if marker == b"<" or (marker and side):
            side = b"" if marker == b">" else marker
        yield side


def _losers(
    snapshot: Snapshot, role: Role, held: list[list[Line]], sides: list[bytes]
) -> dict[tuple[int, int], str]:
    """Why a record must go, by its line and its place in that line."""
    losers = {}
    conflicted = {record.id for records, side in zip(held, sides, strict=True) if side for record in records}
    rivals: dict[object, list[tuple[tuple[int, int], Line]]] = {}
    for at, records in enumerate(held):
        for nth, record in enumerate(records):
            if reason := _objection(snapshot, role, record):
                losers[at, nth] = reason
            elif record.id in conflicted or (role is Role.QUEUE and record.has_own_id):
                rivals.setdefault(record.id, []).append(((at, nth), record))
            elif role is Role.LEARNINGS and record.has_own_id:
                rivals.setdefault(record.likeness, []).append(((at, nth), record))
    for twins in rivals.values():
        if len(twins) > 1:
            winner = max(twins, key=lambda twin: _merit(role, twin[1]))
            losers |= {twin[0]: "another line has its id" for twin in twins if twin is not winner}
    return losers


def _merit(role: Role, record: Line) -> float:
    """The earlier line wins a tie, as in the host's prune."""
    return not record.proposal_faults if role is Role.QUEUE else record.confidence


def _objection(snapshot: Snapshot, role: Role, record: Line) -> str | None:
    if role is Role.LEARNINGS:
        return host_objection(record.record)
    if role is Role.QUEUE and record.has_own_id:
        if snapshot.outcome(record):
            return "leftover"
        if not record.proposal_faults and any(record.id in snapshot.tables[r].by_id for r in OUTCOMES):
            return "a decided record has its id"
    return None
