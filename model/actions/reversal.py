"""For each shape of edit, a function that checks that it is still there, and returns the edits to undo it."""

from collections.abc import Callable, Sequence

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.damage import conflict_marker
from proposals_tui.model.files.edits import Edit, remove
from proposals_tui.model.files.replay import carry_over, changed_keys, key_in, same_value
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import SHARED, USERS, Role, Table
from proposals_tui.model.records.fields import confidence_of
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import TRIGGER_FIELDS
from proposals_tui.model.result import Refusal

_REWORDED = "the learning's or proposal's text has changed since. Undo that edit first, or change it back."
_NOT_THERE = "the files no longer show that change; git or another program may have put them back."
_PENDING_AGAIN = "it is pending again; git or another program may have put the files back."
# These tell a line that we wrote from one that someone else wrote for the same record.
_STAMPS = ("source_session", "_archived_at", "_rejected_at")
# The host's decay leaves these alone, so they tell two pasts of one learning apart.
_MARKS = ("expires_at", "last_reinforced", "occurrences", *TRIGGER_FIELDS)


class LeftAlone(Refusal):
    """One record of a change has moved on. Unlike any other refusal, it lets the rest be undone."""


def _has_stamps(found: Line, written: Line) -> bool:
    """Tells whether the line that was found stems from the one that we wrote."""
    return all(same_value(found, written, key) for key in _STAMPS if key in written.record)


def _returning(snapshot: Snapshot, part: Sequence[Edit], leaving: Sequence[Edit] = ()) -> list[Edit]:
    """Returns the edits that put back the lines that were removed, unless they are back already."""

    def is_missing(edit: Edit) -> bool:
        copies = snapshot.tables[edit.role].of_same_origin(edit.line)
        about_to_leave = sum(other.role is edit.role for other in leaving)
        return len(copies) - about_to_leave <= edit.twins

    return [edit.inverse() for edit in reversed(part) if not edit.after and is_missing(edit)]


def reverse_decision(snapshot: Snapshot, part: Sequence[Edit]) -> list[Edit]:
    """Returns the edits that make a proposal pending again.

    The host may since have moved the record to its archive, or decided it a second time.
    """
    written = part[0].line
    known = {edit.line.wording for edit in part}
    outcomes = snapshot.outcomes(written)
    if any(outcome.line.wording not in known for outcome in outcomes):
        raise Refusal(SkipCode.CHANGED, _REWORDED)
    places = {part[0].role}
    if Role.LEARNINGS in places:
        places.add(Role.ARCHIVE)
    if Role.USER_LEARNINGS in places:
        places.add(Role.USER_ARCHIVE)
    if outcomes and not any(role in places and _has_stamps(line, written) for role, line in outcomes):
        raise Refusal(SkipCode.DECIDED, f"it is now {outcomes[0].state} by another decision.")
    edits = _returning(snapshot, part) + [remove(*outcome) for outcome in outcomes]
    if not edits:
        raise LeftAlone(SkipCode.GONE, _PENDING_AGAIN)
    return edits


def reverse_move(snapshot: Snapshot, part: Sequence[Edit]) -> list[Edit]:
    """Returns the edits that move back a record that was added to some files and removed from others."""
    line = part[0].line
    additions = [edit for edit in part if edit.after]
    leaving = []
    for edit in additions:
        if found := _still_added(snapshot, edit):
            leaving.append(remove(edit.role, found))
    returning = _returning(snapshot, part, leaving)
    if len(leaving) < len(additions):
        # What we wrote is gone. The removed line comes back only if the record would otherwise be lost.
        if not returning or any(snapshot.tables[role].of_same_origin(line) for role in (*SHARED, *USERS)):
            raise LeftAlone(SkipCode.GONE, f"what it wrote is no longer in the {additions[0].role}.")
    elif returning and any(_is_archived_again(snapshot, edit) for edit in additions):
        raise LeftAlone(SkipCode.CHANGED, "it has been archived a second time since.")
    if not leaving and not returning:
        raise LeftAlone(SkipCode.GONE, _NOT_THERE)
    return returning + leaving


def _is_archived_again(snapshot: Snapshot, addition: Edit) -> bool:
    if addition.role is not Role.ARCHIVE:
        return False
    return len(snapshot.tables[Role.ARCHIVE].alike(addition.line)) > addition.twins + 1


def _still_added(snapshot: Snapshot, edit: Edit) -> Line | None:
    """Returns the line that the edit added, in the form that the file has now, or None if it is gone."""
    table = snapshot.tables[edit.role]
    alike = table.alike(edit.line)
    if not alike and edit.role is not Role.ARCHIVE and table.of_same_origin(edit.line):
        raise Refusal(SkipCode.CHANGED, _REWORDED)
    ours = [line for line in alike if _has_stamps(line, edit.line)]
    if not ours:
        return None
    return next((line for line in ours if line.raw == edit.line.raw), ours[-1])


def reverse_replacement(
    snapshot: Snapshot, part: Sequence[Edit], forms: Callable[[str], Sequence[Line]]
) -> list[Edit]:
    """Returns the edits that give a changed record its old values back. The host's decay is kept."""
    edits = []
    for role, before, after, *_ in part:
        if not (before and after):
            continue
        table = snapshot.tables[role]
        current = table.counterpart(after)
        if not current:
            if table.counterpart(before):
                raise LeftAlone(SkipCode.GONE, _NOT_THERE)
            if table.named(after.id):
                raise Refusal(SkipCode.CHANGED, _REWORDED)
            raise LeftAlone(SkipCode.GONE, f"it is no longer in the {role}.")
        if current.raw != after.raw:
            _require_still_changed(before, after, current, forms)
        edits.append(Edit(role, current, carry_over(after, before, current)))
    return _returning(snapshot, part) + edits


def _require_still_changed(
    before: Line, after: Line, current: Line, forms: Callable[[str], Sequence[Line]]
) -> None:
    """Raises `LeftAlone` unless `current` still has every value that the edit wrote."""
    changed = changed_keys(before, after)
    if changed and all(same_value(current, before, key) for key in changed):
        raise LeftAlone(SkipCode.GONE, _NOT_THERE)
    for key in changed:
        if key != "confidence" and not same_value(current, after, key):
            if same_value(current, before, key):
                raise LeftAlone(SkipCode.GONE, _NOT_THERE)
            raise LeftAlone(SkipCode.CHANGED, f"its {key_in(current, after, key)} has changed since.")
    if "confidence" in changed and not _has_only_decayed(after, current, forms):
        raise LeftAlone(SkipCode.CHANGED, "its confidence has changed since.")


def _exact_confidence(line: Line) -> float:
    return round(confidence_of(line.record) or 0.0, 6)


def _has_only_decayed(after: Line, current: Line, forms: Callable[[str], Sequence[Line]]) -> bool:
    """Tells whether the host's decay alone has changed the confidence since we wrote it.

    It has not if the journal has a version with a confidence in between, which git may have restored.
    """

    def has_marks_of(form: Line) -> bool:
        # The host fills in an expiry that is missing.
        marks = (key for key in _MARKS if key != "expires_at" or form.expires is not None)
        return all(same_value(current, form, key_in(form, form, key)) for key in marks)

    now = _exact_confidence(current)
    then = _exact_confidence(after)
    if now >= then:
        return now == then
    if not has_marks_of(after):
        return False
    same_text = [form for form in forms(after.id) if form.wording == after.wording]
    return not any(now <= _exact_confidence(form) < then and has_marks_of(form) for form in same_text)


def reverse_repair(
    snapshot: Snapshot, part: Sequence[Edit], conflict_is_over: Callable[[Role], bool]
) -> list[Edit]:
    """Returns the edits that reverse one file's part of a repair.

    It is reversed whole or not at all: damage belongs only in the file that it came from.
    """
    role = part[0].role
    table = snapshot.tables[role]
    edits = []
    removed = {edit.before.id for edit in part if edit.before}
    for edit in reversed(part):
        current = edit.after and snapshot.tables[edit.role].counterpart(edit.after)
        if edit.role is Role.QUARANTINE:
            if current:
                edits.append(remove(edit.role, current))
        elif (edit.after and not current) or (edit.before and _has_moved_on(table, edit, removed)):
            raise LeftAlone(SkipCode.GONE, "the file is no longer the one that was repaired.")
        elif current:
            edits.append(Edit(role, current, edit.before, is_hidden=edit.is_hidden))
        else:
            edits.append(edit.inverse())
    if any(conflict_marker(edit.line) for edit in part) and conflict_is_over(role):
        raise LeftAlone(
            SkipCode.GONE, "git no longer has that conflict, so its markers stay out of the file."
        )
    return edits


def _has_moved_on(table: Table, edit: Edit, removed: set[str]) -> bool:
    """Tells whether the line that was mended is back again, or the one that it stood behind is gone."""
    is_back = len(table.alike(edit.line)) > edit.twins
    if edit.after and edit.after.likeness == edit.line.likeness:
        is_back = any(line.raw == edit.line.raw for line in table.alike(edit.line))
    if is_back:
        return True
    return bool(edit.follows) and edit.follows not in removed and edit.follows not in table.by_id
