"""A plan: the changes that one commit will make, worked out from the files as they are."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, Protocol, TypeAlias, TypeVar

from proposals_tui.model.files.edits import Change
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal, Skipped

# These keep each hold of the lock far below the second after which agents give up.
RECORDS_PER_COMMIT = 1000
BYTES_PER_COMMIT = 2 * 2**20


class _Named(Protocol):
    @property
    def id(self) -> str: ...


T = TypeVar("T")
Named = TypeVar("Named", bound=_Named)
Planner: TypeAlias = Callable[[Snapshot], "Plan"]
RecordAction = Callable[[Snapshot, Line], Change]


class Plan(NamedTuple):
    """The changes that one commit will make, and the records that it skips."""

    changes: Sequence[Change] = ()
    skipped: Sequence[Skipped] = ()
    rest: Planner | None = None  # what has to wait for the next commit


def plan_each(
    action: Callable[[Snapshot, Named], Change], items: Iterable[Named], snapshot: Snapshot
) -> Plan:
    """Plans the action for each item. Where two touch one record, the second waits for the next commit."""
    changes, skipped, waiting = [], [], []
    touched: set[str] = set()
    for item in items:
        if item.id in touched:
            waiting.append(item)
            continue
        try:
            change = action(snapshot, item)
        except Refusal as refusal:
            skipped.append(refusal.about(item.id))
            continue
        ids = {change.other, *(edit.line.id for edit in change.edits)} - {""}
        if touched.isdisjoint(ids):
            changes.append(change)
        else:
            waiting.append(item)
        touched |= ids
    if not waiting:
        return Plan(changes, skipped)
    return Plan(changes, skipped, rest=partial(plan_each, action, waiting))


def in_parts(items: Iterable[T], line_of: Callable[[T], Line]) -> list[list[T]]:
    """Splits the items into lists that each fit one commit. With no items there is one empty list."""
    parts: list[list[T]] = [[]]
    filled = 0
    for item in items:
        if len(parts[-1]) >= RECORDS_PER_COMMIT or filled >= BYTES_PER_COMMIT:
            parts.append([])
            filled = 0
        parts[-1].append(item)
        filled += len(line_of(item).raw)
    return parts
