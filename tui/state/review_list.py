"""The review list: every proposal seen in this sitting, each with its state, by wave."""

from collections import Counter
from typing import NamedTuple

from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import oldest_first
from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.line import Line
from proposals_tui.tui.state.listing import ALL, Listing, Row

PENDING, GONE = "pending", "gone"


class Update(NamedTuple):
    arrived: list[Line]
    left: int
    under_cursor: str  # what happened to the proposal under the cursor, in a sentence
    jumped: bool


class Review(Listing[str]):
    """A row's item is its state."""

    def __init__(self) -> None:
        super().__init__()
        self._by_id: dict[str, Row[str]] = {}
        self._pending: set[Line] = set()
        self.pending_by_wave: Counter[str] = Counter()
        self.new_waves: set[str] = set()

    def start(self, snapshot: Snapshot, wave: str | None) -> None:
        """Open on `wave`, or on that of the newest pending proposal."""
        self.tab = wave or (snapshot.pending[-1].wave if snapshot.pending else ALL)
        self._pending = set(snapshot.pending)
        self._add(snapshot.pending)
        self._recount()

    def follow(self, snapshot: Snapshot, *, ours: bool) -> Update:
        current, had_pending = self.current, bool(self.pending_by_wave)
        pending, left, sentence = snapshot.pending_by_id, 0, ""
        earlier, self._pending, returned = self._pending, set(snapshot.pending), []
        differing = {line.id for line in earlier ^ self._pending}
        for row in [self._by_id[id_] for id_ in sorted(differing) if id_ in self._by_id]:
            line, was = pending.get(row.line.id), row.line
            if line and not row.open:
                returned.append(line)
            elif line and line.record == was.record:
                row.line = line
                continue
            left += not line
            self._set(row, line, snapshot)
            if not ours and (row is current or row.key in self.marks):
                happened = "changed on disk" if line else f"was {row.item} elsewhere"
                sentence = f"{was.label} {'is gone from the queue' if row.item == GONE else happened}."
                if line or row.key in self.marks:
                    self.surprise = f"{sentence} Nothing was decided: look again."
            if not (ours and line):
                self.marks.discard(row.key)
        if ours and current and differing == {current.key} and left and current in self.open_in_tab:
            self.pending_by_wave -= Counter([current.line.wave])
            self.count_closed(current)
            return Update([], left, "", False)
        new_ids = {id_ for id_ in differing if id_ not in self._by_id}
        arrived = [line for line in snapshot.pending if line.id in new_ids] if new_ids else []
        self._add(arrived)
        # A row that is gone keeps its place under the cursor, so that no other slides beneath the next key.
        self._drop_gone(keep=current if pending and not ours else None)
        self._recount()
        jumped = bool(pending) and not had_pending and not ours
        if jumped:
            self.go_to(oldest_first(arrived or returned)[0].id)
        self.new_waves |= set() if ours else {line.wave for line in arrived}
        return Update(arrived, left, sentence, jumped)

    def _set(self, row: Row[str], line: Line | None, snapshot: Snapshot) -> None:
        if line:
            row.line, row.item, row.tabs = line, PENDING, (ALL, line.wave)
        else:
            outcome = snapshot.outcome(row.line)
            row.item = outcome.state if outcome else GONE
        row.open = line is not None

    def _add(self, lines: list[Line]) -> None:
        if lines:
            rows = [Row(line.id, line, (ALL, line.wave), PENDING) for line in lines]
            self._by_id |= {row.line.id: row for row in rows}
            self.rows = sorted(self.rows + rows, key=lambda row: row.line.age_order) if self.rows else rows

    def _drop_gone(self, keep: Row[str] | None) -> None:
        rows = [row for row in self.rows if row.item != GONE or row is keep]
        if len(rows) < len(self.rows):
            self.rows, self._by_id = rows, {row.line.id: row for row in rows}

    def _recount(self) -> None:
        self.pending_by_wave = Counter([row.tabs[-1] for row in self.rows if row.open])
        waves = {row.line.wave for row in self.rows if not row.open} | {*self.pending_by_wave, self.tab}
        self.tabs = [ALL, *sorted(waves - {ALL}, key=natural_key)]
        self.refilter(pin=True)

    def show_tab(self, tab: str) -> None:
        super().show_tab(tab)
        self.new_waves.discard(tab)

    def go_to(self, id_: str) -> None:
        if row := self._by_id.get(id_):
            if self.tab not in row.tabs:
                self.show_tab(row.line.wave)
            if row in self.shown:
                self.move_to(self.shown.index(row))

    def advance(self) -> None:
        """To the next pending row; then through the other waves; and last to those that were put off."""
        for position in range(self.cursor, len(self.shown)):
            if self.shown[position].open:
                return self.move_to(position)
        candidates = self.matching([row for row in self.rows if row.open])
        waves = {row.line.wave for row in candidates if row.line.confidence >= self.threshold}
        here = self.tabs.index(self.tab)
        onward = [] if self.tab == ALL else [*self.tabs[here + 1 :], *self.tabs[:here]]
        wave = next((wave for wave in onward if wave in waves), self.tab)
        return self.show_tab(wave) if waves else None
