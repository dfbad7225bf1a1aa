"""Repair, as steps that delete no content."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from proposals_tui.model.actions.git_conflict import Resolution, left_unmerged, resolutions
from proposals_tui.model.actions.three_way import Field, Versions, content, fields_of
from proposals_tui.model.advice.safety.secrets import mask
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
from proposals_tui.model.files.table import FILE_NAMES, OUTCOMES, SHARED, Role
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.fields import as_text, host_objection
from proposals_tui.model.records.jsonline import BOM
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, listed, shortened


class Step(NamedTuple):
    """What to do about one line, or about all the lines of one record in a git conflict."""

    role: Role
    number: int
    line: Line
    what: str
    edits: list[Edit]

    @property
    def message(self) -> str:
        return f"{FILE_NAMES[self.role]}:{self.number}: {self.what}"


def repair_steps(
    snapshot: Snapshot, index: Mapping[Role, Versions] = {}, removed: Container[bytes] = ()
) -> list[Step]:
    """All that a repair would do. `index` has git's three versions of each file that is in conflict."""

    def steps_for(files: Snapshot, role: Role) -> list[Step]:
        if files.tables[role].fault:
            return []
        taken_in = unmerged_steps(files, role, index[role], removed) if role in index else []
        done = {step.number - 1 for step in taken_in}
        return _repair_file(files, role, index.get(role), done) + taken_in

    steps = [step for role in OUTCOMES for step in steps_for(snapshot, role)]
    # A proposal is a leftover only if its outcome is still there after the repair.
    mended = snapshot.after([Change(Action.REPAIR, "", [edit for step in steps for edit in step.edits])])
    # Conflict markers go last, so that a long repair that is cut short still knows the sides.
    return sorted(steps_for(mended, Role.QUEUE) + steps, key=lambda step: bool(conflict_marker(step.line)))


def unmerged_steps(snapshot: Snapshot, role: Role, index: Versions, removed: Container[bytes]) -> list[Step]:
    """Taking in their side, where a failed merge driver has left ours and no markers."""
    table, steps = snapshot.tables[role], []
    for resolution in () if has_conflict(table) else left_unmerged(table.lines, index, removed):
        if resolution.places:
            steps.append(_merge_step(role, table.lines, resolution))
        elif new := [x for x in resolution.merged.lines if _objection(snapshot, role, x) != "leftover"]:
            what = f"add {named(new[0])} from their side"
            steps.append(Step(role, 0, new[0], what, [add(role, line) for line in new]))
    return list(filter(None, steps))


def in_commits(steps: Sequence[Step]) -> list[list[Step]]:
    """Splits the steps into commits, by how many lines they change. A step is never split."""
    lines = [
        (step, nth, line)
        for step in steps
        for nth, line in enumerate([edit.before for edit in step.edits if edit.before] or [step.line])
    ]
    parts = [[step for step, nth, _ in part if not nth] for part in in_parts(lines, lambda item: item[2])]
    return list(filter(None, parts)) or [[]]


def repair(snapshot: Snapshot, steps: Iterable[Step]) -> Change:
    """The steps whose lines are still there. Its message has one line for each."""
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
    table = snapshot.tables[role]
    sides = list(conflict_sides(table.lines))
    steps: list[Step] = []
    for resolution in resolutions(table.lines, sides, index) if has_conflict(table) else ():
        if any(_objection(snapshot, role, table.lines[at]) for at in resolution.places):
            continue
        if step := _merge_step(role, table.lines, resolution):
            steps.append(step)
            merged.update(resolution.places + resolution.base_places if step.edits else ())
    return sorted([*steps, *_line_steps(snapshot, role, sides, merged)], key=lambda step: step.number)


def _merge_step(role: Role, lines: Sequence[Line], resolution: Resolution) -> Step | None:
    places, base_places, versions, (results, disputed) = resolution
    held = [lines[at] for at in places]
    where = role, places[0] + 1, held[0]
    if disputed:
        values = disputed_values(results[0], results[-1]) if role is Role.LEARNINGS else ""
        what = f"leave both wordings of {named(held[0])} for you to choose from: {values}"
        return Step(*where, what, []) if values else None
    if Counter(map(content, held)) == Counter(map(content, results)):
        return None
    edits = _turning(role, held, results) + [remove(role, lines[at]) for at in base_places]
    edits += [add(Role.QUARANTINE, edit.before) for edit in edits if edit.before]
    if not results:
        what = f"move {with_values(held[0])} to quarantine, as one side removed it"
    elif len(results) == 1 and (values := merged_values(versions, results[0])):
        what = f"merge {named(results[0])}: {values}"
    else:
        what = f"merge the lines of {named(results[0])} into {counted(len(results), 'line')}"
    return Step(*where, what, edits)


def _turning(role: Role, held: list[Line], results: list[Line]) -> list[Edit]:
    """The edits that turn the lines `held` into `results`, each of which stays or takes a line's place."""
    spare, new = list(held), []
    for result in results:
        if same := next((line for line in spare if content(line) == content(result)), None):
            spare.remove(same)
            if same.raw.startswith(BOM):
                new.append(Edit(role, same, Line(same.raw.removeprefix(BOM))))
        else:
            new.append(add(role, result))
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
    """For each line by itself, other than those that a merge has dealt with."""
    lines = snapshot.tables[role].lines
    held = [[] if sides[at] is Side.BASE or at in merged else _records_in(x) for at, x in enumerate(lines)]
    losers = _losers(snapshot, role, held)
    for at, line in enumerate(lines):
        if at in merged or (line.is_blank and not line.raw.startswith(BOM)):
            continue
        kept = [record for nth, record in enumerate(held[at]) if (at, nth) not in losers]
        if kept == [line]:
            continue
        edits = [Edit(role, line, kept[0]) if kept else remove(role, line)]
        edits += [add(role, record) for record in kept[1:]]
        reason = losers.get((at, 0), "")
        if line.is_blank or (line.id and kept):
            what = "strip the BOM"
        elif line.id and reason == "leftover":
            what = f"drop the leftover of the decided proposal {named(line)}"
        else:
            edits.append(add(Role.QUARANTINE, line))
            freed = f"free {counted(len(kept), 'record')} ({listed(map(named, kept))}), and " if kept else ""
            moved = _moved(line, sides[at])
            what = f"{freed}move {moved} to quarantine{f' ({reason})' if reason else ''}"
        yield Step(role, at + 1, line, what, edits)


def _moved(line: Line, side: Side) -> str:
    if not line.id:
        return "the conflict marker" if conflict_marker(line) else "the line"
    return f"git's copy of {named(line)} from the base" if side is Side.BASE else with_values(line)


def _records_in(line: Line) -> list[Line]:
    if not line.id:
        return glued_records(line)
    return [Line(line.raw.removeprefix(BOM)) if line.raw.startswith(BOM) else line]


def _losers(snapshot: Snapshot, role: Role, held: list[list[Line]]) -> dict[tuple[int, int], str]:
    """Why a record must go, by its line and its place in that line."""
    losers = {}
    rivals: dict[object, list[tuple[tuple[int, int], Line]]] = {}
    for at, records in enumerate(held):
        for nth, record in enumerate(records):
            if reason := _objection(snapshot, role, record):
                losers[at, nth] = reason
            elif role is Role.QUEUE and record.has_own_id:
                rivals.setdefault(record.id, []).append(((at, nth), record))
            elif role is Role.LEARNINGS and record.has_own_id:
                rivals.setdefault(record.likeness, []).append(((at, nth), record))
    for twins in rivals.values():
        if len(twins) > 1:
            winner = max(twins, key=lambda twin: _merit(role, twin[1]))
            losers |= {twin[0]: "another line has its id" for twin in twins if twin is not winner}
    return losers


def _merit(role: Role, record: Line) -> float:
    """Of the lines that share an id, the highest stays: a valid proposal, or the more confident learning."""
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


# How a repair's plan names records and values.

_SHOWN_BEFORE_A_DIFFERENCE = 24
_NAMES_OF_SIDES = ("ours", "theirs")


def quoted(text: str, start: int = 0) -> str:
    """On one line, and masked, since one side of a conflict may be the redaction of the other."""
    return f"“{'…' * bool(start)}{shortened(' '.join(mask(text)[start:].split()))}”"


def named(line: Line) -> str:
    return quoted(line.subject or line.insight or line.id)


def with_values(line: Line) -> str:
    insight = f"{quoted(line.insight)}, " if line.subject and line.insight else ""
    return f"{named(line)} ({insight}confidence {line.confidence:.2f})"


def merged_values(versions: Versions, result: Line) -> str:
    """Each field that the merge takes from one side or from both, with the values that give way."""
    merged = fields_of(result.record)
    sides = [
        (side, fields_of(lines[0].record))
        for side, lines in zip(_NAMES_OF_SIDES, versions[1:], strict=True)
        if lines
    ]
    parts = []
    for name in dict.fromkeys(name for _, fields in sides for name in fields):
        others = {side: fields.get(name) for side, fields in sides}
        others = {side: field for side, field in others.items() if _meant(field) != _meant(merged.get(name))}
        if others:
            value, *old = _shown(name, [merged.get(name), *others.values()])
            was = ", ".join(f"{side} {text}" for side, text in zip(others, old, strict=True))
            parts.append(f"{shortened(' '.join(name.split()))} {value} ({was})")
    return "; ".join(parts)


def disputed_values(one: Line, other: Line) -> str:
    names = ("type", "subject", "insight", "evidence")
    return "; ".join(
        f"{name} {' or '.join(_texts(pair))}"
        for name, *pair in zip(names, one.wording, other.wording, strict=True)
        if pair[0] != pair[1]
    )


def _meant(field: Field | None) -> object:
    return field.meaning if field else None


def _shown(name: str, fields: Sequence[Field | None]) -> list[str]:
    meanings = list(map(_meant, fields))
    texts = iter(_texts([as_text(meaning) for meaning in meanings if isinstance(meaning, str | list | dict)]))

    def shown(field: Field | None) -> str:
        if field is None or field.meaning is None:
            return "none"
        if isinstance(field.meaning, str | list | dict):
            return next(texts)
        if any(isinstance(value, str) for value in field.spelling.values()):  # a date, read as an instant
            return day(field.meaning)
        return (
            f"{field.meaning:.2f}" if name == "confidence" and abs(field.meaning) < 10 else str(field.meaning)
        )

    return list(map(shown, fields))


def _texts(texts: Sequence[str]) -> list[str]:
    """Long texts are shown from just before the place where they part."""
    masked = list(map(mask, texts))
    shared = next((at for at, column in enumerate(zip(*masked, strict=False)) if len(set(column)) > 1), None)
    if shared is None:
        shared = min(map(len, masked)) if len(masked) > 1 else 0
    is_cut = any(shortened(text) != text for text in masked)
    return [quoted(text, max(0, shared - _SHOWN_BEFORE_A_DIFFERENCE) if is_cut else 0) for text in masked]
