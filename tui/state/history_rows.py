"""The rows of the History page: the newest at once, the rest between keys, and later only what changes."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cache
from math import inf

from proposals_tui.model.codes import State
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import SHARED
from proposals_tui.model.reports.history import Decision, Tallies, decided_elsewhere, our_entry
from proposals_tui.store.questions.ledger import ChangeSummary, Ledger
from proposals_tui.tui.state.listing import ALL, Row

LOST, EDITED, UPKEEP = "Lost", "Edited", "Upkeep"
TABS = (ALL, "Accepted", "Merged", "Discarded", LOST, EDITED, UPKEEP)
_FEW = 10

HistoryRow = Row[ChangeSummary | Decision]


@cache
def _tabs(action: Action, *, is_lost: bool = False) -> tuple[str, ...]:
    if action.decides:
        return ALL, action.decides.title(), *[LOST] * is_lost
    return ALL, EDITED if action.edits_text else UPKEEP


class HistoryRows:
    def __init__(self, ledger: Ledger, snapshot: Snapshot) -> None:
        self.ledger, self._snapshot = ledger, snapshot
        self._ours: list[HistoryRow] = []  # newest first; one that is in no tab is not listed
        self._row_of: dict[ChangeSummary, HistoryRow] = {}
        self._decided: dict[str, HistoryRow] = {}
        self.counts: Counter[str] = Counter()
        self.tallies = Tallies()
        self._older = ledger.older()
        self._oldest: ChangeSummary | None = None
        self.is_whole = False
        self._known_since = inf  # what is older may seem decided elsewhere, and yet turn out to be ours
        self._others: dict[Decision, HistoryRow] = {}  # decided elsewhere, newest first
        # Of the rows that have changed since `follow`. None if the list must be made anew.
        self._tabs_before: dict[HistoryRow, tuple[str, ...]] | None = None

    @property
    def share_read(self) -> float:
        return self.ledger.share_read(self._oldest) if self._oldest else 0.0

    def read_older(self) -> Iterator[None]:
        """One step for each change. It goes on where it was left."""
        for brief in self._older:
            self._oldest = brief or self._oldest
            if brief and (row := self._row(brief)):
                self._ours.append(row)
                if brief.id not in self._decided or not brief.action.decides:
                    self._list(row)
                    (self._tabs_before or {}).pop(row, None)
            yield
        self.is_whole = True

    def take_in_older(self) -> None:
        """Have the next `follow` ask for a new list, with all that has been read by now."""
        self._tabs_before = None
        self._known_since = -inf if self.is_whole else self._oldest.at if self._oldest else inf

    def follow(self, snapshot: Snapshot) -> list[HistoryRow] | None:
        """The rows that have gone since the last call, if they are few and nothing else has changed."""
        self._follow_journal(snapshot)
        self._follow_others()
        before, self._tabs_before = self._tabs_before, {}
        changed = [row for row, tabs in (before or {}).items() if row.tabs != tabs]
        return None if before is None or len(changed) > _FEW or any(row.tabs for row in changed) else changed

    def _follow_others(self) -> None:
        since = self._known_since
        found = [one for one in decided_elsewhere(self._snapshot, self._decided) if (one.at or 0) > since]
        earlier, self._others = self._others, {}
        for decision in sorted(found, key=lambda one: -(one.at or 0)):
            if not (row := earlier.pop(decision, None)):
                row = Row(decision.id, decision.proposal, (), decision)
                self._set_tabs(row, _tabs(decision.action))
            self._others[decision] = row
        for row in earlier.values():
            self._set_tabs(row, ())

    def _follow_journal(self, snapshot: Snapshot) -> None:
        earlier, self._snapshot = self._snapshot.tables, snapshot
        added, undone = self.ledger.newer()
        rows = list(filter(None, map(self._row, added)))
        self._ours[:0] = reversed(rows)
        for row in rows:
            if not row.item.action.decides:
                self._list(row)
        for brief in undone:
            if brief in self._row_of:
                self._unlist(self._row_of[brief])
        moved = {brief.id for brief in added + undone}
        for role in SHARED:
            if earlier[role] is not snapshot.tables[role]:
                moved |= earlier[role].by_id.keys() ^ snapshot.tables[role].by_id.keys()
        for id_ in moved:
            if id_ in self._decided:
                self._unlist(self._decided[id_])
            if latest := self.ledger.latest_decision(id_):
                self._list(self._row_of[latest])

    def _row(self, brief: ChangeSummary) -> HistoryRow | None:
        if not brief.line:
            return None
        row = self._row_of[brief] = Row(
            brief.id if brief.action.decides else brief.key, brief.line, (), brief
        )
        return row

    def _list(self, row: HistoryRow) -> None:
        action, id_, snapshot = row.item.action, row.item.id, self._snapshot
        is_lost = action.decides is State.ACCEPTED and not any(
            id_ in snapshot.tables[r].by_id for r in SHARED
        )
        self._set_tabs(row, _tabs(action, is_lost=is_lost))
        if action.decides:
            self._decided[id_] = row

    def _unlist(self, row: HistoryRow) -> None:
        if self._decided.get(row.item.id) is row:
            del self._decided[row.item.id]
        self._set_tabs(row, ())

    def _set_tabs(self, row: HistoryRow, tabs: tuple[str, ...]) -> None:
        if self._tabs_before is not None:
            self._tabs_before.setdefault(row, row.tabs)
        if row.item.action.decides:
            self.tallies.count(row.line, row.item.action, bool(tabs) - bool(row.tabs))
        for step, names in ((-1, row.tabs), (1, tabs)):
            for name in names:
                self.counts[name] += step
        row.tabs = tabs

    def all(self) -> list[HistoryRow]:
        """The rows so far, newest first."""
        ours, start = [row for row in self._ours if row.tabs], 0
        rows: list[HistoryRow] = []
        for decision, row in self._others.items():
            end = bisect_right(ours, -(decision.at or 0), start, key=lambda one: -(one.item.at or 0))
            rows += [*ours[start:end], row]
            start = end
        return rows + ours[start:]

    def whole(self, row: HistoryRow) -> Decision | None:
        """None if the journal no longer has it."""
        if isinstance(row.item, Decision):
            return row.item
        recorded = self.ledger.read(row.item)
        return our_entry(self._snapshot, recorded) if recorded else None
