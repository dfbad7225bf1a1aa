"""Records that the files hold in two ways, of which only a person can say which is right."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from proposals_tui.model.codes import State
from proposals_tui.model.files.damage import has_conflict
from proposals_tui.model.files.snapshot import Outcome, Snapshot
from proposals_tui.model.files.table import OUTCOMES, Role
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.identity import hex_digest
from proposals_tui.model.records.line import Line

_CODE_LENGTH = 10


class Alternative(NamedTuple):
    """One wording in the store, or one outcome outside it, with every line that says so."""

    role: Role
    lines: list[Line]

    @property
    def line(self) -> Line:
        """Returns the last of the lines, which stands for them all."""
        return self.lines[-1]

    @property
    def state(self) -> State:
        """Returns the state in which the record would be if this alternative were kept."""
        return Outcome(self.role, self.line).state

    @property
    def code(self) -> str:
        """Returns the code that names this alternative to `check --keep`.

        Unlike a line's number, it never comes to mean another line.
        """
        return hex_digest(jsonline.encode([self.role, self.line.likeness]))[:_CODE_LENGTH]


def open_choices(snapshot: Snapshot) -> dict[str, list[Alternative]]:
    """Returns, by id, the alternatives of each record that the files hold in more than one way.

    There are none during a git conflict, as repair settles most of what then looks like one.
    """
    tables = [snapshot.tables[role] for role in OUTCOMES]
    suspects = set(snapshot.learnings.repeated)
    for one, other in combinations(tables, 2):
        suspects |= one.by_id.keys() & other.by_id.keys()
    if not suspects or any(map(has_conflict, tables)):
        return {}
    found = {id_: list(_alternatives(snapshot, id_)) for id_ in sorted(suspects)}
    return {id_: alternatives for id_, alternatives in found.items() if len(alternatives) > 1}


def _alternatives(snapshot: Snapshot, id_: str) -> Iterator[Alternative]:
    """Yields each wording of this id in the store, and then its rival outcomes in archive and discards."""
    stored, archived, rejected = (snapshot.tables[role].named(id_) for role in OUTCOMES)
    wordings: dict[object, list[Line]] = {}
    for line in stored:
        # Without an id of their own, two records that differ are not versions of one.
        version = line.wording if line.has_own_id else None
        wordings.setdefault(version, []).append(line)
    for lines in wordings.values():
        yield Alternative(Role.LEARNINGS, lines)
    if stored:
        in_store = {line.wording for line in stored}
        archived = [line for line in archived if not _is_spare_copy(line, in_store)]
    for role, lines, others in (
        (Role.ARCHIVE, archived, stored[:1] + rejected[-1:]),
        (Role.REJECTED, rejected, stored[:1] + archived[-1:]),
    ):
        rivals = [line for line in lines if any(map(line.same_origin, others))]
        if rivals:
            yield Alternative(role, rivals)


def _is_spare_copy(archived: Line, in_store: set[tuple[str, ...]]) -> bool:
    """Says whether the line was archived on purpose while its learning stayed in the store."""
    if Outcome(Role.ARCHIVE, archived).state is State.MERGED:
        return False
    # The host's prune archives the second of two copies in favour of the first: "undefined" if it has no id.
    if archived.record.get("_superseded_by") in (archived.id, "undefined"):
        return True
    return archived.wording not in in_store
