"""The queue and the three outcome files at one moment, and where each proposal stands in them."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from proposals_tui.model.codes import SkipCode, State
from proposals_tui.model.files.edits import Change, apply, by_role
from proposals_tui.model.files.table import OUTCOMES, SHARED, USERS, Role, Table, oldest_first
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_for_user
from proposals_tui.model.records.succession import in_its_place
from proposals_tui.model.records.text import listed, shortened
from proposals_tui.model.result import Refusal

_DECIDED = (*OUTCOMES, *USERS)
_NO_USERS = {role: Table() for role in USERS}


class Outcome(NamedTuple):
    """The line that a decision left for a proposal, and the file that holds it."""

    role: Role
    line: Line

    @property
    def state(self) -> State:
        if self.role.within_store is Role.LEARNINGS:
            return State.ACCEPTED
        if self.role.within_store is not Role.ARCHIVE:
            return State.DISCARDED
        reason = self.line.record.get("_archive_reason")
        if reason in (State.MERGED, State.SUPERSEDED):
            return State(str(reason))
        return State.ARCHIVED


class SortedQueue(NamedTuple):
    """The queue's records, by what can be done with each."""

    pending: list[Line]
    leftovers: list[Line]  # decided already
    invalid: list[Line]
    clashing: list[Line]  # with the id of another record


class Snapshot:
    """The shared files as they were read. It never changes, so each index of it is built once.

    That of a project also has the user's own learnings, since a proposal may end there.
    """

    def __init__(self, tables: Mapping[Role, Table], *, is_mine: bool = False) -> None:
        self.tables = {**_NO_USERS, **tables}
        self.is_mine = is_mine  # it is of the user's own store, and of no project
        self.users_learnings = self.tables[Role.USER_LEARNINGS]
        self.queue = tables[Role.QUEUE]
        self.learnings = tables[Role.LEARNINGS]

    def with_table(self, role: Role, table: Table) -> "Snapshot":
        return Snapshot({**self.tables, role: table}, is_mine=self.is_mine)

    def goes_to_user(self, proposal: Line) -> bool:
        """Tells whether accepting takes the proposal out of this project, into the user's own store."""
        return is_for_user(proposal) and not self.is_mine

    def is_users(self, learning: Line) -> bool:
        """Tells whether the learning lies in the user's own store, and not in this project's."""
        theirs = self.users_learnings.of_same_origin(learning)
        return bool(theirs) and (learning in theirs or learning.id not in self.learnings.by_id)

    def may_replace(self, proposal: Line, learning: Line) -> bool:
        """Tells whether all who get the learning would get the proposal in its place."""
        return not self.goes_to_user(proposal) or self.is_users(learning)

    def is_known(self, id_: str) -> bool:
        """Tells whether a record with this id is queued or decided."""
        return any(id_ in self.tables[role].by_id for role in (Role.QUEUE, *_DECIDED))

    @cached_property
    def sorted_queue(self) -> SortedQueue:
        shared_ids = set(self.queue.repeated)
        for role in _DECIDED:
            shared_ids |= self.tables[role].shared_ids(self.queue)
        pending, leftovers, invalid, clashing = SortedQueue([], [], [], [])
        first: dict[str, Line] = {}
        for line in self.queue.records:
            is_shared = line.id in shared_ids
            if is_shared and line.has_own_id and self.outcome(line):
                leftovers.append(line)
            elif line.proposal_faults:
                invalid.append(line)
            elif not is_shared:
                pending.append(line)
            elif any(line.id in self.tables[role].by_id for role in _DECIDED):
                clashing.append(line)
            elif line.id not in first:
                first[line.id] = line
                pending.append(line)
            elif first[line.id].record != line.record:
                clashing.append(line)
        return SortedQueue(oldest_first(pending), leftovers, invalid, clashing)

    @property
    def pending(self) -> list[Line]:
        """Returns the proposals that wait for a decision, oldest first."""
        return self.sorted_queue.pending

    @cached_property
    def pending_by_id(self) -> dict[str, Line]:
        return {line.id: line for line in self.pending}

    @cached_property
    def pending_by_content(self) -> dict[str, Line]:
        """Maps each content hash to the oldest pending proposal that has it."""
        return {line.content_hash: line for line in reversed(self.pending)}

    def is_pending(self, line: Line) -> bool:
        """Tells whether this proposal waits for a decision, and still reads the same."""
        current = self.pending_by_id.get(line.id)
        return current is not None and (current is line or current.record == line.record)

    @cached_property
    def disputes(self) -> dict[str, list[Line]]:
        """Maps the id of each disputed learning to the pending proposals that would replace it."""
        corrections: dict[str, list[Line]] = {}
        for proposal in self.pending:
            if learning := self.disputed_by(proposal):
                corrections.setdefault(learning.id, []).append(proposal)
        return corrections

    def disputed_by(self, proposal: Line) -> Line | None:
        """Returns the learning that this proposal would replace: the one that it names, or its successor.

        It replaces only a learning of the store to which it goes, so a lesson for the user leaves the team's.
        """
        if not proposal.replaces:
            return None
        if self.goes_to_user(proposal):
            learning = self._in_place_of(proposal.replaces, Role.USER_LEARNINGS, Role.USER_ARCHIVE)
        else:
            learning = self._in_place_of(proposal.replaces, Role.LEARNINGS, Role.ARCHIVE)
        return learning if learning and learning.id != proposal.id else None

    def _in_place_of(self, id_: str, store: Role, archive: Role) -> Line | None:
        stored = self.tables[store].by_id
        if id_ in stored:
            return stored[id_]
        return stored.get(in_its_place(id_, stored, self.tables[archive].by_id))

    def outcomes(self, line: Line) -> list[Outcome]:
        """Returns every line of the store, the archive and the discards that stems from this proposal."""
        return [Outcome(role, found) for role in _DECIDED for found in self.tables[role].of_same_origin(line)]

    def outcome(self, line: Line) -> Outcome | None:
        """Returns what became of this proposal, or None if it is undecided."""
        return next(iter(self.outcomes(line)), None)

    def after(self, changes: Iterable[Change]) -> "Snapshot":
        """Returns the files as these changes would leave them."""
        tables = dict(self.tables)
        for role, edits in by_role(changes).items():
            if role in tables:
                tables[role] = Table(apply(tables[role].lines, edits))
        return Snapshot(tables, is_mine=self.is_mine)

    def stored(self) -> dict[str, Line]:
        """Maps every learning's id to its line, from the store or else from the archive."""
        return self.index([Role.LEARNINGS, Role.ARCHIVE])

    def index(self, roles: Iterable[Role] = SHARED) -> dict[str, Line]:
        """Maps every id to a line: the pending one if there is one, else that of the first role with it."""
        roles = list(roles)
        lines: dict[str, Line] = {}
        for role in reversed(roles):
            lines |= self.tables[role].by_id
        if Role.QUEUE in roles:
            lines |= self.pending_by_id
        return lines


def resolve(prefix: str, index: Mapping[str, Line], noun: str = "record") -> Line:
    """Returns the line whose id is `prefix`, or alone begins with it. Raises a `Refusal` otherwise."""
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
