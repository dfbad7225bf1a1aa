"""The columns of the Learnings page, which stand to the right of each lesson."""

import math
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from proposals_tui.model.delivery.reach import Reach, ReachStatus
from proposals_tui.model.records.clock import relative
from proposals_tui.model.records.filters import ORDERS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.status import does_not_expire
from proposals_tui.tui.state.open_project import OpenProject

_WHEN = {
    ReachStatus.RULE: "as a rule",
    ReachStatus.FILES: "by file",
    ReachStatus.GENERAL: "any task",
    ReachStatus.BY_TASK: "by cue",
    ReachStatus.NEVER: "never",
}


class Column(NamedTuple):
    name: str  # its heading, and the name of its order
    width: int
    words: Callable[[Line], str]
    rank: Callable[[Line], Any]  # the lowest comes first


class Columns:
    def __init__(self, opened: OpenProject) -> None:
        self._opened = opened
        self._delivery = opened.project.advice.delivery

    def that_apply(self) -> Iterator[Column]:
        """Yields the columns that say something in this project. A narrow list leaves out the last ones."""
        readers = self._delivery.readers.found
        if any(reader.counts_deliveries for reader in readers):
            yield Column("given", 6, lambda line: f"{self._given(line):,}", lambda line: -self._given(line))
            if any(line.guards for line in self._opened.snapshot.learnings.records):
                yield Column("stops", 6, self._stops, self._rank_by_stops)
        yield Column("age", 6, _age, lambda line: line.age_order)
        if readers:
            yield Column("when", 9, self._when, lambda line: self._reach(line).rank)
        if any(map(self._expires, self._opened.snapshot.learnings.records)):
            yield Column("expiry", 9, self._expiry, lambda line: line.expires or math.inf)
        yield Column("type", 20, lambda line: line.type, ORDERS["type"])

    def _reach(self, line: Line) -> Reach:
        return self._delivery.reach_at_a_glance(self._opened.snapshot, line)

    def _when(self, line: Line) -> str:
        reach = self._reach(line)
        if reach.is_rare:
            return "rarely"
        is_by_guard = reach.status is ReachStatus.BY_TASK and line.guards and not line.cues
        return "by guard" if is_by_guard else _WHEN[reach.status]

    def _given(self, line: Line) -> int:
        return self._delivery.count(line)[0]

    def _stops(self, line: Line) -> str:
        stops = self._delivery.stops(line).stops
        return f"{stops:,}" if stops or line.guards else ""

    def _rank_by_stops(self, line: Line) -> tuple[int, bool]:
        """Puts a guard that has never stopped anything before the lessons without one."""
        return -self._delivery.stops(line).stops, not line.guards

    def _expires(self, line: Line) -> bool:
        lasting_days = self._delivery.readers.lifetime_days
        return bool(line.expires) and not does_not_expire(line.expires, time.time(), lasting_days)

    def _expiry(self, line: Line) -> str:
        if line.has_expired(time.time()):
            return "expired"
        return relative(line.expires, time.time()) if self._expires(line) else ""


def _age(line: Line) -> str:
    return (
        relative(line.created, time.time()).removesuffix(" ago").removeprefix("just ") if line.created else ""
    )
