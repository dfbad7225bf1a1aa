"""For each shape of edit: is it still there, and which edits reverse it?"""

from collections.abc import Callable, Sequence

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.damage import conflict_marker
from proposals_tui.model.files.edits import Edit, remove
from proposals_tui.model.files.replay import carry_over, changed_keys, key_in, same_value
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import SHARED, Role, Table
from proposals_tui.model.records.fields import confidence_of
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal

_REWORDED = "the learning's or proposal's text has changed since. Undo that edit first, or change it back."
_NOT_THERE = "the files no longer show that change; git or the host may have put them back."
# These tell a line that we wrote from one that someone else wrote for the same record.
_STAMPS = ("source_session", "_archived_at", "_rejected_at")
# The host's decay leaves these alone, so they tell two pasts of one learning apart.
_MARKS = ("expires_at", "last_reinforced", "occurrences", "file_paths")


class LeftAlone(Refusal):
    """One record of a change has moved on. Unlike any other refusal, it lets the rest be undone."""


def _has_stamps(found: Line, written: Line) -> bool:
    return all(same_value(found, written, key) for key in _STAMPS if key in written.record)


def _returning(snapshot: Snapshot, part: Sequence[Edit], leaving: Sequence[Edit] = ()) -> list[Edit]:
    """Put back the lines that were removed, unless they are back already."""

    def is_missing(edit: Edit) -> bool:
        copies = snapshot.tables[edit.role].of_same_origin(edit.line)
        return len(copies) - sum(other.role is edit.role for other in leaving) <= edit.twins

    return [edit.inverse() for edit in reversed(part) if not edit.after and is_missing(edit)]


def reverse_decision(snapshot: Snapshot, part: Sequence[Edit]) -> list[Edit]:
    """The host may have moved the record to its archive, or decided it a second time."""
    written, known = part[0].line, {edit.line.wording for edit in part}
    outcomes = snapshot.outcomes(written)
    if any(outcome.line.wording not in known for outcome in outcomes):
        raise Refusal(SkipCode.CHANGED, _REWORDED)
    places = {part[0].role, Role.ARCHIVE} if part[0].role is Role.LEARNINGS else {part[0].role}
    if outcomes and not any(role in places and _has_stamps(line, written) for role, line in outcomes):
        raise Refusal(SkipCode.DECIDED, f"it is now {outcomes[0].state} by another decision.")
    if edits := _returning(snapshot, part) + [remove(*outcome) for outcome in outcomes]:
        return edits
    raise LeftAlone(SkipCode.GONE, "it is pending again; git or the host may have put the files back.")


def reverse_move(snapshot: Snapshot, part: Sequence[Edit]) -> list[Edit]:
    """For a record that was added to some files and removed from others."""
    additions, line = [edit for edit in part if edit.after], part[0].line
    leaving = [remove(edit.role, found) for edit in additions if (found := _still_added(snapshot, edit))]
    returning = _returning(snapshot, part, leaving)
    if len(leaving) < len(additions):
        # What we wrote is gone. The removed line comes back only if the record would otherwise be lost.
        if not returning or any(snapshot.tables[role].of_same_origin(line) for role in SHARED):
            raise LeftAlone(SkipCode.GONE, f"what it wrote is no longer in the {additions[0].role}.")
    elif returning:
        for edit in additions:
            if (
                edit.role is Role.ARCHIVE
                and len(snapshot.tables[edit.role].alike(edit.line)) > edit.twins + 1
            ):
                raise LeftAlone(SkipCode.CHANGED, "it has been archived a second time since.")
    if not leaving and not returning:
        raise LeftAlone(SkipCode.GONE, _NOT_THERE)
    return returning + leaving


def _still_added(snapshot: Snapshot, edit: Edit) -> Line | None:
    table = snapshot.tables[edit.role]
    alike = table.alike(edit.line)
    if not alike and edit.role is not Role.ARCHIVE and table.of_same_origin(edit.line):
        raise Refusal(SkipCode.CHANGED, _REWORDED)
    ours = [line for line in alike if _has_stamps(line, edit.line)]
    return next((line for line in ours if line.raw == edit.line.raw), ours[-1] if ours else None)


def reverse_replacement(
    snapshot: Snapshot, part: Sequence[Edit], forms: Callable[[str], Sequence[Line]]
) -> list[Edit]:
    edits = []
    for role, before, after, *_ in part:
        if not (before and after):
            continue
        table = snapshot.tables[role]
        if not (current := table.counterpart(after)):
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
    changed = changed_keys(before, after)
    if changed and all(same_value(current, before, key) for key in changed):
        raise LeftAlone(SkipCode.GONE, _NOT_THERE)
    for key in changed:
        if key != "confidence" and not same_value(current, after, key):
            if same_value(current, before, key):
                raise LeftAlone(SkipCode.GONE, _NOT_THERE)
            raise LeftAlone(SkipCode.CHANGED, f"its {key_in(current, after, key)} has changed since.")
    if "confidence" in changed and not _has_only_decayed(after, current, forms):
        raise LeftAlone(
            SkipCode.CHANGED, "its confidence has changed since, and not by the host's decay alone."
        )


def _exact_confidence(line: Line) -> float:
    return round(confidence_of(line.record) or 0.0, 6)


def _has_only_decayed(after: Line, current: Line, forms: Callable[[str], Sequence[Line]]) -> bool:
    """Is the lower confidence only the host's decay?

    Not if the journal has a version with a confidence in between, which git may have restored.
    """

    def has_marks_of(form: Line) -> bool:
        # The host fills in an expiry that is missing.
        marks = (key for key in _MARKS if key != "expires_at" or form.expires is not None)
        return all(same_value(current, form, key_in(form, form, key)) for key in marks)

    now, then = _exact_confidence(current), _exact_confidence(after)
    if now >= then:
        return now == then
    return has_marks_of(after) and not any(
        now <= _exact_confidence(form) < then and has_marks_of(form)
        for form in forms(after.id)
        if form.wording == after.wording
    )


def reverse_repair(
    snapshot: Snapshot, part: Sequence[Edit], conflict_is_over: Callable[[Role], bool]
) -> list[Edit]:
    """One file's part of a repair, whole or not at all: damage belongs only in the file that it came from."""
    role = part[0].role
    table, edits = snapshot.tables[role], []
    removed = {edit.before.id for edit in part if edit.before}
    for edit in reversed(part):
        current = edit.after and snapshot.tables[edit.role].counterpart(edit.after)
        if edit.role is Role.QUARANTINE:
            edits += [remove(edit.role, current)] if current else []
        elif (edit.after and not current) or (edit.before and _has_moved_on(table, edit, removed)):
            raise LeftAlone(SkipCode.GONE, "the file is no longer the one that was repaired.")
        else:
            edits.append(Edit(role, current, edit.before) if current else edit.inverse())
    if any(conflict_marker(edit.line) for edit in part) and conflict_is_over(role):
        raise LeftAlone(
            SkipCode.GONE, "git no longer has that conflict, so its markers stay out of the file."
        )
    return edits


def _has_moved_on(table: Table, edit: Edit, removed: set[str]) -> bool:
    """Is the line that was mended back again, or the one that it stood behind gone?"""
    is_back = len(table.alike(edit.line)) > edit.twins
    if edit.after and edit.after.likeness == edit.line.likeness:
        is_back = any(line.raw == edit.line.raw for line in table.alike(edit.line))
    return is_back or bool(edit.follows and edit.follows not in removed and edit.follows not in table.by_id)
