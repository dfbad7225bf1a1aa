"""Edits: the one vocabulary in which every action says what it wants written."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from proposals_tui.model.codes import Via
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.table import USERS, Role, Table
from proposals_tui.model.records.line import Line


class Edit(NamedTuple):
    """An edit adds (`after` alone), removes (`before` alone) or replaces one line of a file."""

    role: Role
    before: Line | None
    after: Line | None
    # Where a removed line stood, so that undo can put it back there.
    position: int | None = None
    follows: str = ""
    # How many other copies of this line the file holds. By counting them, a replay sees if the edit is done.
    twins: int = 0
    # A damaged line can't say that it is private, so its edit says that it lay in the private queue.
    is_hidden: bool = False

    @property
    def line(self) -> Line:
        """Returns the line that is removed or replaced, or else the one that is added."""
        line = self.before or self.after
        assert line is not None
        return line

    def inverse(self) -> "Edit":
        """Returns the edit that undoes this one."""
        return self._replace(before=self.after, after=self.before)


def add(role: Role, line: Line) -> Edit:
    """Returns an edit that adds the line to this file."""
    return Edit(role, None, line)


def remove(role: Role, line: Line) -> Edit:
    """Returns an edit that removes the line from this file."""
    return Edit(role, line, None)


class Change(NamedTuple):
    """One action on one record: the unit of undo."""

    action: Action
    id: str
    edits: Sequence[Edit]
    message: str = ""  # for the person who asked; not journalled
    other: str = ""  # the learning that a merge or supersede involves
    note: str = ""
    undoes: str = ""
    passes_over: bool = False  # the change that `undoes` names could not be undone, and still stands

    def touches(self, id_: str) -> bool:
        """Says whether this id is the change's own record, or the learning that it involves as `other`."""
        return id_ in (self.id, self.other)

    @property
    def reaches_users_store(self) -> bool:
        return any(edit.role in USERS for edit in self.edits)


class Recorded(NamedTuple):
    """A change as the journal has it."""

    key: str
    change: Change
    at: float
    via: Via
    batch: str
    undone: bool
    passed_over: bool = False
    summaries: Mapping[str, str] = {}  # the wave summaries that its commit deleted

    @property
    def commit(self) -> str:
        """Returns the id of the journal entry that holds this change."""
        return self.key.rpartition(":")[0]

    @property
    def id(self) -> str:
        return self.change.id

    @property
    def stands(self) -> bool:
        """Says whether the change is of a kind that can be undone, and has not been."""
        return not self.undone and self.change.action.is_undoable


class _Turn(IntEnum):
    """A file's place in the order of writing.

    A crash between two files may leave a record in both, but never in neither.

    The queue is the first to gain and the last to lose, since a proposal that is both queued and decided
    counts as decided.
    """

    QUEUE_GAINS = auto()
    OTHER_GAINS = auto()
    QUEUE_GAINS_AND_LOSES = auto()
    OTHER_GAINS_AND_LOSES = auto()
    OTHER_LOSES = auto()
    QUEUE_LOSES = auto()

    @classmethod
    def of(cls, role: Role, edits: Sequence[Edit]) -> "_Turn":
        """Returns the turn of a file that gets these edits."""
        gains = any(edit.after for edit in edits)
        loses = any(edit.before for edit in edits)
        if role is Role.QUEUE:
            if not loses:
                return cls.QUEUE_GAINS
            if not gains:
                return cls.QUEUE_LOSES
            return cls.QUEUE_GAINS_AND_LOSES
        if not loses:
            return cls.OTHER_GAINS
        if not gains:
            return cls.OTHER_LOSES
        return cls.OTHER_GAINS_AND_LOSES


def by_role(changes: Iterable[Change]) -> dict[Role, list[Edit]]:
    """Returns the edits of each file, with the files in the order in which they must be written."""
    groups = defaultdict(list)
    for change in changes:
        for edit in change.edits:
            groups[edit.role].append(edit)
    return {role: groups[role] for role in sorted(groups, key=lambda role: _Turn.of(role, groups[role]))}


def _positions(lines: Sequence[Line], edits: Iterable[Edit]) -> dict[bytes, list[int]]:
    """Returns, for the bytes of each line that the edits remove or replace, where `lines` has them."""
    found: dict[bytes, list[int]] = {edit.before.raw: [] for edit in edits if edit.before}
    if not found:
        return found
    for position, line in enumerate(lines):
        if line.raw in found:
            found[line.raw].append(position)
    return found


def locate(changes: Sequence[Change], tables: Mapping[Role, Table]) -> list[Change]:
    """Returns the changes with each edit's position, neighbour and twins filled in, for replay and undo."""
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
        follows = ""
        if position > 0:
            follows = table.lines[position - 1].id
        if not edit.before.id and table.is_hidden(position + 1):
            edit = edit._replace(is_hidden=True)
        # Copies that this commit adds count too. A replay may then leave one copy too many of a line that the
        # file holds twice, but it never removes the last.
        return edit._replace(position=position, follows=follows, twins=present + gained[key] - removed[key])

    return [change._replace(edits=[located(edit) for edit in change.edits]) for change in changes]


def apply(lines: Sequence[Line], edits: Sequence[Edit]) -> list[Line]:
    """Returns a file's lines after these edits. If only blank lines would be left, it returns none."""
    positions = _positions(lines, edits)
    slots: list[Line | None] = list(lines)
    for edit in edits:
        if edit.before and positions[edit.before.raw]:
            slots[positions[edit.before.raw].pop()] = edit.after
    result = list(filter(None, slots))
    additions = [edit for edit in edits if not edit.before]
    result = _put_back(result, [edit for edit in additions if edit.position is not None])
    result += [edit.line for edit in additions if edit.position is None]
    if all(line.is_blank for line in result):
        return []
    return result


def _put_back(lines: list[Line], edits: list[Edit]) -> list[Line]:
    """Returns the lines with those of the edits inserted where they once stood.

    Each goes to its old position or, if the file has shifted, behind its old neighbour.
    """
    if not edits:
        return lines
    # A place is a gap between two of the lines, and a rank among those that are put back into that gap.
    behind = {lines[at].id: (at + 1, 0) for at in reversed(range(len(lines))) if lines[at].id}
    gaps: dict[int, list[Line]] = defaultdict(list)
    shift = gap = rank = 0
    last: Edit | None = None
    for done, edit in enumerate(sorted(edits, key=lambda edit: edit.position or 0)):
        old = edit.position or 0
        if last and (old - 1, edit.follows) == (last.position, last.line.id):
            rank += 1
        else:
            gap = max(0, min(old + shift - done, len(lines)))
            if edit.follows not in behind:
                rank = len(gaps[gap])
                if last and old == last.position:
                    rank = 0
            elif gap and lines[gap - 1].id == edit.follows:
                rank = 0
            else:
                gap, rank = behind[edit.follows]
                shift = gap + done - old
        gaps[gap].insert(rank, edit.line)
        if edit.line.id:
            behind.setdefault(edit.line.id, (gap, rank + 1))
        last = edit
    result: list[Line] = []
    start = 0
    for gap in sorted(gaps):
        result += lines[start:gap] + gaps[gap]
        start = gap
    return result + lines[start:]
