"""The lines of one file at one moment."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cached_property
from operator import attrgetter

from proposals_tui.model.files import layout
from proposals_tui.model.records.jsonline import Fault
from proposals_tui.model.records.line import Line


class Role(StrEnum):
    """Names one of the files that hold records."""

    QUEUE = "queue"
    LEARNINGS = "learnings"
    ARCHIVE = "archive"
    REJECTED = "rejected"
    QUARANTINE = "quarantine"
    # A project's commit can also write to these two files of the user's own store.
    USER_LEARNINGS = "user-learnings"
    USER_ARCHIVE = "user-archive"

    @property
    def within_store(self) -> "Role":
        """Returns the role that the file has in the store that it belongs to."""
        return _IN_USERS_STORE.get(self, self)

    @property
    def file_name(self) -> str:
        name = FILE_NAMES[self.within_store]
        return f"your own {name.rpartition('/')[2]}" if self in USERS else name


OUTCOMES = (Role.LEARNINGS, Role.ARCHIVE, Role.REJECTED)
SHARED = (Role.QUEUE, *OUTCOMES)
_IN_USERS_STORE = {Role.USER_LEARNINGS: Role.LEARNINGS, Role.USER_ARCHIVE: Role.ARCHIVE}
USERS = tuple(_IN_USERS_STORE)
FILE_NAMES = {
    Role.QUEUE: layout.QUEUE,
    Role.LEARNINGS: layout.LEARNINGS,
    Role.ARCHIVE: layout.ARCHIVE,
    Role.REJECTED: layout.REJECTED,
    Role.QUARANTINE: layout.QUARANTINE,
}


def oldest_first(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=attrgetter("age_order"))


class Table:
    """A file's lines, and indexes of them. `fault` is set when the file as a whole can't be used."""

    def __init__(
        self, lines: Sequence[Line] = (), fault: Fault | None = None, *, private_from: int | None = None
    ) -> None:
        """The queue's table joins two files. `private_from` is where the private file's lines begin."""
        self.lines = lines
        self.fault = fault
        self._private_from = private_from

    def is_hidden(self, number: int) -> bool:
        """Says whether this line of the table lies in the private queue."""
        return self.place_of(Role.QUEUE, number)[0] == layout.PRIVATE_QUEUE

    def place_of(self, role: Role, number: int) -> tuple[str, int]:
        """Returns the name of the file that holds this line of the table, and its number there."""
        if self._private_from is not None and number > self._private_from:
            return layout.PRIVATE_QUEUE, number - self._private_from
        return FILE_NAMES[role], number

    @cached_property
    def records(self) -> list[Line]:
        """Returns the lines that hold a record, without the blank and the unreadable ones."""
        return [line for line in self.lines if line.id]

    @cached_property
    def by_id(self) -> dict[str, Line]:
        """Maps each id to the first line that has it."""
        return {line.id: line for line in reversed(self.records)}

    def shared_ids(self, other: "Table") -> set[str]:
        """Returns the ids that both tables have, without building this one's index for the purpose."""
        if "by_id" in vars(self):
            return self.by_id.keys() & other.by_id.keys()
        return {line.id for line in self.lines if line.has_id_in(other.by_id)}

    @cached_property
    def by_content(self) -> dict[str, Line]:
        """Maps each content hash to the first line that has it."""
        return {line.content_hash: line for line in reversed(self.records)}

    @cached_property
    def repeated(self) -> dict[str, list[Line]]:
        """Maps each id that occurs more than once to its lines."""
        if len(self.by_id) == len(self.records):
            return {}
        groups = defaultdict(list)
        for line in self.records:
            groups[line.id].append(line)
        return {id_: lines for id_, lines in groups.items() if len(lines) > 1}

    @cached_property
    def _by_likeness(self) -> dict[object, list[Line]]:
        """Groups the lines that their id does not single out by their likeness."""
        groups = defaultdict(list)
        for line in self.lines:
            if not line.id or line.id in self.repeated:
                groups[line.likeness].append(line)
        return groups

    def named(self, id_: str) -> list[Line]:
        """Returns all the lines with this id."""
        if id_ in self.repeated:
            return self.repeated[id_]
        if id_ in self.by_id:
            return [self.by_id[id_]]
        return []

    def alike(self, line: Line) -> list[Line]:
        """Returns the lines here that are copies of this one, even if the host has reformatted them."""
        if not line.id or line.id in self.repeated:
            return self._by_likeness.get(line.likeness, [])
        return [other for other in self.named(line.id) if other is line or other.wording == line.wording]

    def counterpart(self, line: Line) -> Line | None:
        """Returns the line here with the same bytes, else the host's reformatting of it, else None."""
        alike = self.alike(line)
        if not alike:
            return None
        for other in alike:
            if other.raw == line.raw:
                return other
        return alike[-1]

    def of_same_origin(self, line: Line) -> list[Line]:
        """Returns the lines that stem from the same proposal as this one, and don't merely share its id."""
        return [other for other in self.named(line.id) if other.same_origin(line)]
