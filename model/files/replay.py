"""Carrying out edits on files that may have moved on, or that hold some of them already."""

from collections.abc import Iterable, Mapping

from proposals_tui.model.files.edits import Change, Edit, remove
from proposals_tui.model.files.table import OUTCOMES, USERS, Role, Table
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.fields import clamped_confidence, confidence_of, key_for
from proposals_tui.model.records.line import Line

# The host may store these under other keys.
_RENAMED = ("type", "subject", "insight", "evidence", "file_paths")


def changed_keys(before: Line, after: Line) -> list[str]:
    """Returns the keys that were added, removed or given another value."""
    old, new = before.record, after.record
    return [key for key in old | new if (key in old, old.get(key)) != (key in new, new.get(key))]


def key_in(line: Line, other: Line, key: str) -> str:
    """Returns the key under which `line` keeps what `other` has under this one."""
    for field in _RENAMED:
        if key in (field, key_for(other.record, field)):
            return key_for(line.record, field)
    return key


def same_value(line: Line, other: Line, key: str) -> bool:
    """Tells whether both say the same under one of `other`'s keys, however the host has respelt it."""
    if key in ("file_paths", key_for(other.record, "file_paths")):
        return line.paths == other.paths
    for field, mine, theirs in zip(_RENAMED, line.wording, other.wording, strict=False):
        if key in (field, key_for(other.record, field)):
            return mine == theirs
    return _value(line, key) == _value(other, key)


def _value(line: Line, key: str) -> object:
    """Returns the value under this key. A date is read as an instant, since the host respells dates."""
    value = line.record.get(key)
    return parse_time(value) or value


def carry_over(before: Line, after: Line, current: Line) -> Line:
    """Returns `current` with the change that turned `before` into `after`. The host's decay is kept."""
    if current.raw == before.raw:
        return after
    record = dict(current.record)
    for key in changed_keys(before, after):
        if key not in after.record:
            record.pop(key, None)
        elif key in before.record:
            record[key_in(current, before, key)] = after.record[key]
        else:
            record[key] = after.record[key]
    if before.paths != after.paths and after.paths and not Line.of(record).paths:
        record["file_paths"] = after.paths  # they stood under an older key, which the host has dropped
    old, new, now = (confidence_of(line.record) for line in (before, after, current))
    if old is not None and new is not None and now is not None and old not in (new, now):
        record["confidence"] = clamped_confidence(now + new - old)
    return Line.of(record)


def _still_to_replace(before: Line, after: Line, current: Line) -> bool:
    """Tells whether `current` still has the old values of all that the edit changes."""
    if current.raw == before.raw:
        return True
    changed = changed_keys(before, after)
    # The host lowers confidence by itself, so that counts only where nothing else has changed.
    telling = [key for key in changed if key != "confidence"] or changed
    return bool(telling) and all(_value(current, key) == _value(before, key) for key in telling)


def remaining(edit: Edit, table: Table) -> Edit | None:
    """Returns the edit as it applies to the file now, or None if it is done or its "before" is gone."""
    has_extra_copy = len(table.alike(edit.line)) > edit.twins
    if not edit.before:
        if has_extra_copy:
            return None
        return edit
    current = table.counterpart(edit.before)
    if current is None:
        return None
    if not edit.after:
        if has_extra_copy:
            return edit._replace(before=current)
        return None
    if not _still_to_replace(edit.before, edit.after, current):
        return None
    return edit._replace(before=current, after=carry_over(edit.before, edit.after, current))


def all_remaining(edits: Iterable[Edit], table: Table) -> list[Edit]:
    """Returns those of the edits that are still to do, as they apply to the file now."""
    return list(filter(None, (remaining(edit, table) for edit in edits)))


def torn_remnants(role: Role, edits: list[Edit], table: Table) -> list[Edit]:
    """Returns the edit that removes a half-written last line, if one of these edits was appending it."""
    if not table.lines or not table.lines[-1].fault:
        return []
    torn = table.lines[-1]
    appended = [edit.line.raw for edit in edits if not edit.before and edit.line.id]
    if any(raw.startswith(torn.raw) for raw in appended):
        return [remove(role, torn)]
    return []


def was_overtaken(change: Change, tables: Mapping[Role, Table]) -> bool:
    """Tells whether someone else changed or decided the record before any of this change was written."""
    additions = [edit for edit in change.edits if not edit.before]
    if not additions:
        return any(_is_void(edit, tables[edit.role]) for edit in change.edits)
    if any(remaining(edit, tables[edit.role]) is None for edit in additions):
        return False
    suspects = _files_that_would_show_a_rival(change, tables)
    return any(tables[role].of_same_origin(edit.line) for role in suspects for edit in additions)


def _files_that_would_show_a_rival(change: Change, tables: Mapping[Role, Table]) -> set[Role]:
    """Returns the files in which the record could only be because someone else has dealt with it."""
    if any(remaining(edit, tables[edit.role]) is None for edit in change.edits):
        # If its source is simply gone, the journal holds the only copy, and the change goes ahead.
        return set(tables)
    edited = {edit.role for edit in change.edits}
    if change.action.mends_lines or Role.QUARANTINE in edited:
        # A repair, and the undo of one, may put a record where it has a second outcome.
        return set()
    return {*OUTCOMES, *(USERS if change.reaches_users_store else ())} - edited


def _is_void(edit: Edit, table: Table) -> bool:
    """Tells whether a replacement can no longer be made, though it never was."""
    return edit.after is not None and not remaining(edit, table) and not table.alike(edit.after)
