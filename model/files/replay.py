"""Carrying out edits on files that may have moved on, or that hold some of them already."""

from collections.abc import Iterable, Mapping

from proposals_tui.model.files.edits import Change, Edit, remove
from proposals_tui.model.files.table import OUTCOMES, Role, Table
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.fields import clamped_confidence, confidence_of, key_for
from proposals_tui.model.records.line import Line

# The host may store these under other keys.
_RENAMED = ("type", "subject", "insight", "evidence", "file_paths")


def changed_keys(before: Line, after: Line) -> list[str]:
    old, new = before.record, after.record
    return [key for key in old | new if (key in old, old.get(key)) != (key in new, new.get(key))]


def key_in(line: Line, other: Line, key: str) -> str:
    """The key under which `line` keeps what `other` has under this one."""
    field = next((field for field in _RENAMED if key in (field, key_for(other.record, field))), None)
    return key_for(line.record, field) if field else key


def same_value(line: Line, other: Line, key: str) -> bool:
    """Do both say the same under one of `other`'s keys, however the host has respelt it?"""
    if key in ("file_paths", key_for(other.record, "file_paths")):
        return line.paths == other.paths
    for field, mine, theirs in zip(_RENAMED, line.wording, other.wording, strict=False):
        if key in (field, key_for(other.record, field)):
            return mine == theirs
    ours, others = line.record.get(key), other.record.get(key)
    return bool((parse_time(ours) or ours) == (parse_time(others) or others))


def carry_over(before: Line, after: Line, current: Line) -> Line:
    """Make to `current` the change that turned `before` into `after`, keeping the host's decay."""
    if current.raw == before.raw:
        return after
    record = dict(current.record)
    for key in changed_keys(before, after):
        if key in after.record:
            record[key_in(current, before, key) if key in before.record else key] = after.record[key]
        else:
            record.pop(key, None)
    if before.paths != after.paths and after.paths and not Line.of(record).paths:
        record["file_paths"] = after.paths  # they stood under an older key, which the host has dropped
    old, new, now = (confidence_of(line.record) for line in (before, after, current))
    if old is not None and new is not None and now is not None and old not in (new, now):
        record["confidence"] = clamped_confidence(now + new - old)
    return Line.of(record)


def _still_to_replace(before: Line, after: Line, current: Line) -> bool:
    if current.raw == before.raw:
        return True
    changed = changed_keys(before, after)
    telling = [key for key in changed if key != "confidence"] or changed

    def values(line: Line) -> list[object]:
        return [parse_time(line.record.get(key)) or line.record.get(key) for key in telling]

    return bool(telling) and values(current) == values(before)


def remaining(edit: Edit, table: Table) -> Edit | None:
    """The edit as it applies to the file now, or None if it is done or its "before" no longer holds."""
    present = len(table.alike(edit.line))
    if not edit.before:
        return edit if present <= edit.twins else None
    current = table.counterpart(edit.before)
    if current is None:
        return None
    if not edit.after:
        return edit._replace(before=current) if present > edit.twins else None
    if not _still_to_replace(edit.before, edit.after, current):
        return None
    return edit._replace(before=current, after=carry_over(edit.before, edit.after, current))


def all_remaining(edits: Iterable[Edit], table: Table) -> list[Edit]:
    return list(filter(None, (remaining(edit, table) for edit in edits)))


def torn_remnants(role: Role, edits: list[Edit], table: Table) -> list[Edit]:
    """Remove the start of a line that these edits were cut off in the middle of appending."""
    appended = [edit.line.raw for edit in edits if not edit.before and edit.line.id]
    return [
        remove(role, line)
        for line in table.lines[-1:]
        if line.fault and any(raw.startswith(line.raw) for raw in appended)
    ]


def was_overtaken(change: Change, tables: Mapping[Role, Table]) -> bool:
    """Did someone else change or decide the record before any of this change reached the disk?"""
    additions = [edit for edit in change.edits if not edit.before]
    if not additions:
        return any(_is_void(edit, tables[edit.role]) for edit in change.edits)
    if any(remaining(edit, tables[edit.role]) is None for edit in additions):
        return False
    stale = any(remaining(edit, tables[edit.role]) is None for edit in change.edits)
    elsewhere = set(OUTCOMES) - {edit.role for edit in change.edits}
    # A repair, and the undo of one, may put a record where it has a second outcome.
    mends_lines = change.action.mends_lines or any(edit.role is Role.QUARANTINE for edit in change.edits)
    # If its source is simply gone, the journal holds the only copy, and the change goes ahead.
    suspects = tables if stale else () if mends_lines else elsewhere
    return any(tables[role].of_same_origin(edit.line) for role in suspects for edit in additions)


def _is_void(edit: Edit, table: Table) -> bool:
    return edit.after is not None and not remaining(edit, table) and not table.alike(edit.after)
