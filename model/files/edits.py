"""Edits: the one vocabulary in which every action says what it wants written."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role, Table
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal, Skipped


class Edit(NamedTuple):
    """Add (`after` alone), remove (`before` alone) or replace one line."""

    role: Role
    before: Line | None
    after: Line | None
    # Where a removed line stood, so that undo can put it back there.
    position: int | None = None
    follows: str = ""
    # How many lines like this one the file holds without it. Tells a replay if the edit is done.
    twins: int = 0

    @property
    def line(self) -> Line:
        line = self.before or self.after
        assert line is not None
        return line

    def inverse(self) -> "Edit":
        return self._replace(before=self.after, after=self.before)


def add(role: Role, line: Line) -> Edit:
    return Edit(role, None, line)


def remove(role: Role, line: Line) -> Edit:
    return Edit(role, line, None)


class Change(NamedTuple):
    """One action on one record: the unit of undo."""

    action: str
    id: str
    edits: Sequence[Edit]
    message: str = ""  # for the person who asked; not journalled
    other: str = ""  # the learning that a merge or supersede involves
    note: str = ""
    undoes: str = ""

    def touches(self, id_: str) -> bool:
        return id_ in (self.id, self.other)


class Plan(NamedTuple):
    changes: Sequence[Change] = ()
    skipped: Sequence[Skipped] = ()


Action = Callable[[Snapshot, Line], Change]


def plan_each(action: Action, lines: Iterable[Line], snapshot: Snapshot) -> Plan:
    changes, skipped = [], []
    for line in lines:
        try:
            changes.append(action(snapshot, line))
        except Refusal as refusal:
            skipped.append(refusal.about(line.id))
    return Plan(changes, skipped)


def by_role(changes: Iterable[Change]) -> dict[Role, list[Edit]]:
    """The edits of each file, in the order of writing: a record arrives before it leaves."""
    groups = defaultdict(list)
    for change in changes:
        for edit in change.edits:
            groups[edit.role].append(edit)

    def turn(role: Role) -> tuple[bool, bool, bool]:
        gains = any(edit.after for edit in groups[role])
        loses = any(edit.before for edit in groups[role])
        return not gains, loses, gains != (role is Role.QUEUE)

    return {role: groups[role] for role in sorted(groups, key=turn)}


def _positions(lines: Sequence[Line], edits: Iterable[Edit]) -> dict[bytes, list[int]]:
    befores = [edit.before for edit in edits if edit.before]
    if len(befores) == 1 and befores[0] in lines:  # one key press: spare it a pass over a long file
        return {befores[0].raw: [lines.index(befores[0])]}
    found: dict[bytes, list[int]] = {line.raw: [] for line in befores}
    for position, line in enumerate(lines if found else ()):
        if line.raw in found:
            found[line.raw].append(position)
    return found


def locate(changes: Sequence[Change], tables: Mapping[Role, Table]) -> list[Change]:
    """Add to each edit what replay and undo will need to know about the file as it is now."""
    edits = by_role(changes)
    positions = {role: _positions(tables[role].lines, edits[role]) for role in edits}
    gained = Counter((role, e.after.likeness) for role in edits for e in edits[role] if e.after)
    added: Counter[object] = Counter()
    removed: Counter[object] = Counter()

    def located(edit: Edit) -> Edit:
        table, key = tables[edit.role], (edit.role, edit.line.likeness)
        present = len(table.alike(edit.line))
        if not edit.before:
            added[key] += 1
            return edit._replace(twins=present + added[key] - 1)
        removed[key] += 1
        position = positions[edit.role][edit.before.raw].pop()
        follows = table.lines[position - 1].id if position else ""
        # Counting what the commit gains means that a replay may keep a twin, but never drops the last.
        return edit._replace(position=position, follows=follows, twins=present + gained[key] - removed[key])

    return [change._replace(edits=[located(edit) for edit in change.edits]) for change in changes]


def apply(lines: Sequence[Line], edits: Sequence[Edit]) -> list[Line]:
    positions = _positions(lines, edits)
    slots: list[Line | None] = list(lines)
    for edit in edits:
        if edit.before and positions[edit.before.raw]:
            slots[positions[edit.before.raw].pop()] = edit.after
    result = list(filter(None, slots))
    additions = [edit for edit in edits if not edit.before]
    _put_back(result, [edit for edit in additions if edit.position is not None])
    result += [edit.line for edit in additions if edit.position is None]
    return [] if all(line.is_blank for line in result) else result


def _put_back(lines: list[Line], edits: list[Edit]) -> None:
    """Each line goes to its old position or, if the file has shifted, behind its old neighbour."""
    present = {line.id for line in lines if line.id} if edits else set()
    shift = 0
    for edit in sorted(edits, key=lambda edit: edit.position or 0):
        old = edit.position or 0
        position = max(0, min(old + shift, len(lines)))
        if edit.follows in present and (not position or lines[position - 1].id != edit.follows):
            position = next(at for at, line in enumerate(lines, 1) if line.id == edit.follows)
            shift = position - old
        lines.insert(position, edit.line)
        if edit.line.id:
            present.add(edit.line.id)
