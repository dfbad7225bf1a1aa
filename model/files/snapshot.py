"""The queue and the three outcome files at one moment, and where each proposal stands in them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from proposals_tui.model.codes import SkipCode, State
from proposals_tui.model.files.edits import Change, apply, by_role
from proposals_tui.model.files.table import OUTCOMES, SHARED, Role, Table, oldest_first
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import listed, shortened
from proposals_tui.model.result import Refusal


class Outcome(NamedTuple):
    role: Role
    line: Line

    @property
    def state(self) -> State:
        if self.role is Role.ARCHIVE:
            reason = self.line.record.get("_archive_reason")
            return State(str(reason)) if reason in (State.MERGED, State.SUPERSEDED) else State.ARCHIVED
        return State.ACCEPTED if self.role is Role.LEARNINGS else State.DISCARDED


class SortedQueue(NamedTuple):
    pending: list[Line]
    leftovers: list[Line]
    invalid: list[Line]
    clashing: list[Line]


class Snapshot:
    def __init__(self, tables: Mapping[Role, Table]) -> None:
        self.tables = tables
        self.queue = tables[Role.QUEUE]
        self.learnings = tables[Role.LEARNINGS]

    @cached_property
    def sorted_queue(self) -> SortedQueue:
        shared_ids = set(self.queue.repeated)
        for role in OUTCOMES:
            shared_ids |= self.tables[role].shared_ids(self.queue)
        pending, leftovers, invalid, clashing = SortedQueue([], [], [], [])
        first: dict[str, Line] = {}
        for line in self.queue.records:
            if line.id not in shared_ids:
                (invalid if line.proposal_faults else pending).append(line)
            elif line.has_own_id and self.outcome(line):
                leftovers.append(line)
            elif line.proposal_faults:
                invalid.append(line)
            elif any(line.id in self.tables[role].by_id for role in OUTCOMES):
                clashing.append(line)
            elif line.id not in first:
                first[line.id] = line
                pending.append(line)
            elif first[line.id].record != line.record:
                clashing.append(line)
        return SortedQueue(oldest_first(pending), leftovers, invalid, clashing)

    @property
    def pending(self) -> list[Line]:
        return self.sorted_queue.pending

    @cached_property
    def pending_by_id(self) -> dict[str, Line]:
        return {line.id: line for line in self.pending}

    @cached_property
    def pending_by_content(self) -> dict[str, Line]:
        """The oldest pending proposal with each content hash."""
        return {line.content_hash: line for line in reversed(self.pending)}

    def is_pending(self, line: Line) -> bool:
        current = self.pending_by_id.get(line.id)
        return current is not None and (current is line or current.record == line.record)

    def outcomes(self, line: Line) -> list[Outcome]:
        return [Outcome(role, found) for role in OUTCOMES for found in self.tables[role].of_same_origin(line)]

    def outcome(self, line: Line) -> Outcome | None:
        return next(iter(self.outcomes(line)), None)

    def after(self, changes: Iterable[Change]) -> "Snapshot":
        """The files as these changes would leave them."""
        edited = {
            role: Table(apply(self.tables[role].lines, edits))
            for role, edits in by_role(changes).items()
            if role in self.tables
        }
        return Snapshot({**self.tables, **edited})

    def stored(self) -> dict[str, Line]:
        """A line for every learning's id, from the store or else its archive."""
        return self.index([Role.LEARNINGS, Role.ARCHIVE])

    def index(self, roles: Iterable[Role] = SHARED) -> dict[str, Line]:
        """A line for every id: the pending one if there is one, else from the first role that has it."""
        roles = list(roles)
        lines: dict[str, Line] = {}
        for role in reversed(roles):
            lines |= self.tables[role].by_id
        return lines | self.pending_by_id if Role.QUEUE in roles else lines


def resolve(prefix: str, index: Mapping[str, Line], noun: str = "record") -> Line:
    """The line whose id is, or alone begins with, `prefix`."""
    if prefix in index:
        return index[prefix]
    matches = sorted(id_ for id_ in index if prefix and id_.startswith(prefix))
    if not matches:
        raise Refusal(SkipCode.NOT_FOUND, f"No {noun} has an id that begins with “{shortened(prefix)}”.")
    if len(matches) > 1:
        raise Refusal(
            SkipCode.AMBIGUOUS,
            f"{len(matches)} ids begin with “{prefix}” ({listed(matches)}). Give more of it.",
        )
    return index[matches[0]]
