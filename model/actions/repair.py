"""Repair, as steps that delete no content."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from proposals_tui.model.actions.git_conflict import Resolution, left_unmerged, resolutions
from proposals_tui.model.actions.repair_words import disputed_values, merged_values, named, with_values
from proposals_tui.model.actions.three_way import Versions, content, without_bom
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.damage import (
    Side,
    conflict_marker,
    conflict_sides,
    glued_records,
    has_conflict,
)
from proposals_tui.model.files.edits import Change, Edit, add, remove
from proposals_tui.model.files.plan import in_parts
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import OUTCOMES, SHARED, Role
from proposals_tui.model.records.fields import host_objection
from proposals_tui.model.records.jsonline import BOM
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, listed

_LEFTOVER = "leftover"
_Place = tuple[int, int]  # of a line in its file, and of a record in that line


class Step(NamedTuple):
    """What to do about one line, or about all the lines of one record in a git conflict."""

    role: Role
    number: int
    line: Line
    what: str
    edits: list[Edit]
    place: str = ""  # the file and the line's number there, since the queue has two files

    @property
    def message(self) -> str:
        return f"{self.place}: {self.what}"


def repair_steps(
    snapshot: Snapshot, index: Mapping[Role, Versions] = {}, removed: Container[bytes] = ()
) -> list[Step]:
    """Returns all that a repair would do. `index` has git's three versions of each file in conflict."""

    def steps_for(files: Snapshot, role: Role) -> list[Step]:
        if files.tables[role].fault:
            return []
        taken_in = []
        if role in index:
            taken_in = unmerged_steps(files, role, index[role], removed)
        done = {step.number - 1 for step in taken_in}
        steps = _repair_file(files, role, index.get(role), done) + taken_in
        places = (files.tables[role].place_of(role, step.number) for step in steps)
        return [step._replace(place=f"{file}:{at}") for step, (file, at) in zip(steps, places, strict=True)]

    steps = [step for role in OUTCOMES for step in steps_for(snapshot, role)]
    # A proposal is a leftover only if its outcome is still there after the repair.
    mended = snapshot.after([Change(Action.REPAIR, "", [edit for step in steps for edit in step.edits])])
    # Conflict markers go last, so that a long repair that is cut short still knows the sides.
    return sorted(steps_for(mended, Role.QUEUE) + steps, key=lambda step: bool(conflict_marker(step.line)))


def unmerged_steps(snapshot: Snapshot, role: Role, index: Versions, removed: Container[bytes]) -> list[Step]:
    """Returns the steps that take in their side, where a failed merge driver has left ours and no markers."""
    table = snapshot.tables[role]
    if has_conflict(table):
        return []
    steps = []
    for resolution in left_unmerged(table.lines, index, removed):
        if resolution.places:
            if step := _merge_step(role, table.lines, resolution):
                steps.append(step)
            continue
        new = [line for line in resolution.merged.lines if _objection(snapshot, role, line) != _LEFTOVER]
        if new:
            what = f"add {named(new[0])} from their side"
            steps.append(Step(role, 0, new[0], what, [add(role, line) for line in new]))
    return steps


def in_commits(steps: Sequence[Step]) -> list[list[Step]]:
    """Splits the steps into commits, by how many lines they change. A step is never split."""
    # Each line takes room in a commit, and a step goes where its first line does.
    lines: list[tuple[Line, Step | None]] = []
    for step in steps:
        first, *others = [edit.before for edit in step.edits if edit.before] or [step.line]
        lines.append((first, step))
        lines += [(line, None) for line in others]
    commits = []
    for part in in_parts(lines, lambda item: item[0]):
        if commit := [step for _line, step in part if step]:
            commits.append(commit)
    return commits or [[]]


def repair(snapshot: Snapshot, steps: Iterable[Step]) -> Change:
    """Returns one change for the steps whose lines are still there. Its message has a line for each."""
    present = Counter((role, line.raw) for role in SHARED for line in snapshot.tables[role].lines)
    due = []
    for step in steps:
        needed = Counter((edit.role, edit.before.raw) for edit in step.edits if edit.before)
        if all(present[place] >= count for place, count in needed.items()):
            present.subtract(needed)
            due.append(step)
    edits = [edit for step in due for edit in step.edits]
    return Change(Action.REPAIR, "repair", edits, "\n".join(step.message for step in due))


def _repair_file(snapshot: Snapshot, role: Role, index: Versions | None, merged: set[int]) -> list[Step]:
    """Returns the steps for one file. `merged` has the places of the lines that are dealt with already."""
    table = snapshot.tables[role]
    sides = list(conflict_sides(table.lines))
    steps = []
    if has_conflict(table):
        for resolution in resolutions(table.lines, sides, index):
            if any(_objection(snapshot, role, table.lines[at]) for at in resolution.places):
                continue
            if step := _merge_step(role, table.lines, resolution):
                steps.append(step)
                if step.edits:
                    merged.update(resolution.places, resolution.base_places)
    steps += _line_steps(snapshot, role, sides, merged)
    return sorted(steps, key=lambda step: step.number)


def _merge_step(role: Role, lines: Sequence[Line], resolution: Resolution) -> Step | None:
    """Returns the step that carries out a resolution, or None if there is nothing to do or to say."""
    held = [lines[at] for at in resolution.places]
    results = resolution.merged.lines
    number = resolution.places[0] + 1
    if resolution.merged.disputed:
        values = disputed_values(results[0], results[-1])
        if role is not Role.LEARNINGS or not values:
            return None
        what = f"leave both wordings of {named(held[0])} for you to choose from: {values}"
        return Step(role, number, held[0], what, [])
    if Counter(map(content, held)) == Counter(map(content, results)):
        return None
    edits = _turning(role, held, results) + [remove(role, lines[at]) for at in resolution.base_places]
    edits += [add(Role.QUARANTINE, edit.before) for edit in edits if edit.before]
    if not results:
        what = f"move {with_values(held[0])} to quarantine, as one side removed it"
    elif len(results) == 1 and (values := merged_values(resolution.versions, results[0])):
        what = f"merge {named(results[0])}: {values}"
    else:
        what = f"merge the lines of {named(results[0])} into {counted(len(results), 'line')}"
    return Step(role, number, held[0], what, edits)


def _turning(role: Role, held: list[Line], results: list[Line]) -> list[Edit]:
    """Returns the edits that turn the lines `held` into `results`, in their places where it can."""
    spare = list(held)
    new = []
    for result in results:
        same = next((line for line in spare if content(line) == content(result)), None)
        if same is None:
            new.append(add(role, result))
            continue
        spare.remove(same)
        if same.raw.startswith(BOM):
            new.append(Edit(role, same, without_bom(same)))
    edits = []
    for edit in new:
        if not edit.before and spare:
            # Replay and undo find a line by its wording, so a line of the same wording is the best place.
            old = next((line for line in spare if line.wording == edit.line.wording), spare[0])
            spare.remove(old)
            edits.append(edit._replace(before=old))
        else:
            edits.append(edit)
    return edits + [remove(role, line) for line in spare]


def _line_steps(snapshot: Snapshot, role: Role, sides: list[Side], merged: set[int]) -> Iterator[Step]:
    """Yields the step for each line that needs one, other than those that a merge has dealt with."""
    lines = snapshot.tables[role].lines
    held: list[list[Line]] = []
    for at, line in enumerate(lines):
        if sides[at] is Side.BASE or at in merged:
            held.append([])
        else:
            held.append(_records_in(line))
    losers = _losers(snapshot, role, held)
    for at, line in enumerate(lines):
        if at in merged or (line.is_blank and not line.raw.startswith(BOM)):
            continue
        kept = [record for nth, record in enumerate(held[at]) if (at, nth) not in losers]
        if kept == [line]:
            continue
        if kept:
            edits = [Edit(role, line, kept[0]), *(add(role, record) for record in kept[1:])]
        else:
            edits = [remove(role, line)]
        reason = losers.get((at, 0), "")
        if line.is_blank or (line.id and kept):
            what = "strip the BOM"
        elif line.id and reason == _LEFTOVER:
            what = f"drop the leftover of the decided proposal {named(line)}"
        else:
            edits.append(add(Role.QUARANTINE, line))
            what = _on_quarantining(line, sides[at], kept, reason)
        yield Step(role, at + 1, line, what, edits)


def _on_quarantining(line: Line, side: Side, freed: list[Line], reason: str) -> str:
    """Returns the words for a step that moves a line to quarantine, and keeps the records `freed` from it."""
    if conflict_marker(line):
        moved = "the conflict marker"
    elif not line.id:
        moved = "the line"
    elif side is Side.BASE:
        moved = f"git's copy of {named(line)} from the base"
    else:
        moved = with_values(line)
    what = f"move {moved} to quarantine"
    if freed:
        what = f"free {counted(len(freed), 'lesson')} ({listed(map(named, freed))}), and {what}"
    if reason:
        what += f" ({reason})"
    return what


def _records_in(line: Line) -> list[Line]:
    """Returns the line's record, or those that can be freed from a damaged line."""
    if not line.id:
        return glued_records(line)
    return [without_bom(line)]


def _losers(snapshot: Snapshot, role: Role, held: list[list[Line]]) -> dict[_Place, str]:
    """Maps the place of each record that must go to the reason."""
    losers = {}
    rivals: dict[object, dict[_Place, Line]] = {}
    for at, records in enumerate(held):
        for nth, record in enumerate(records):
            if reason := _objection(snapshot, role, record):
                losers[at, nth] = reason
            elif role is Role.QUEUE and record.has_own_id:
                rivals.setdefault(record.id, {})[at, nth] = record
            elif role is Role.LEARNINGS and record.has_own_id:
                rivals.setdefault(record.likeness, {})[at, nth] = record
    for twins in rivals.values():
        if len(twins) > 1:
            winner, _record = max(twins.items(), key=lambda twin: _merit(role, twin[1]))
            losers |= {place: "another line has its id" for place in twins if place != winner}
    return losers


def _merit(role: Role, record: Line) -> float:
    """Ranks the lines that share an id. A valid proposal stays, or the more confident learning."""
    if role is Role.QUEUE:
        return not record.proposal_faults
    return record.confidence


def _objection(snapshot: Snapshot, role: Role, record: Line) -> str | None:
    """Returns why this record can't stay in its file, or None if it can."""
    if role is Role.LEARNINGS:
        return host_objection(record.record)
    if role is Role.QUEUE and record.has_own_id:
        if snapshot.outcome(record):
            return _LEFTOVER
        is_id_taken = any(record.id in snapshot.tables[outcome].by_id for outcome in OUTCOMES)
        if is_id_taken and not record.proposal_faults:
            return "a decided lesson has its id"
    return None
