"""The review list: every proposal seen since the project was opened, each with its state, by wave."""

from collections import Counter
from typing import NamedTuple

from proposals_tui.model.codes import State
from proposals_tui.model.files.snapshot import Outcome, Snapshot
from proposals_tui.model.files.table import OUTCOMES, oldest_first
from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.line import Line
from proposals_tui.tui.state.listing import ALL, Listing, Row

_LONGEST_WAVE_SECONDS = 3 * 3600


class Update(NamedTuple):
    arrived: list[Line]
    left: int
    under_cursor: str  # what happened to the proposal under the cursor, in a sentence
    jumped: bool


class _Changed(NamedTuple):
    row: Row[State]
    was: Line
    was_open: bool


class Review(Listing[State]):
    """Lists the proposals by wave. Each row's item is the state of its proposal."""

    def __init__(self) -> None:
        super().__init__()
        self._by_id: dict[str, Row[State]] = {}
        self._pending: set[Line] = set()
        self.pending_by_wave: Counter[str] = Counter()
        self.new_waves: set[str] = set()
        self.decided: Counter[tuple[str, State]] = Counter()  # by wave and state
        self._earlier: dict[str, tuple[str, State]] = {}  # the wave and state of each that has no row, by id

    def start(self, snapshot: Snapshot, wave: str | None) -> None:
        """Fills the list, and opens it on `wave`, or on that of the newest pending proposal."""
        if wave:
            self.tab = wave
        elif snapshot.pending:
            self.tab = snapshot.pending[-1].wave
        else:
            self.tab = ALL
        self._pending = set(snapshot.pending)
        self._add(snapshot.pending)
        self._recount()

    def count_earlier_decisions(self, snapshot: Snapshot, run_started: float | None) -> None:
        """Counts what was decided in these waves before the list was opened.

        Each run has a W1, so a wave goes back to the start of its run, or a few hours if that is not known.
        """
        since: dict[str, float] = {}
        for row in self.rows:  # the oldest comes first
            created = row.line.age_order
            began = run_started if run_started and run_started <= created else created - _LONGEST_WAVE_SECONDS
            since.setdefault(row.tabs[-1], began)
        self._earlier = {
            line.id: (line.wave, Outcome(role, line).state)
            for role in OUTCOMES
            for line in snapshot.tables[role].records
            if line.wave in since and line.age_order >= since[line.wave]
        }
        self._count_decided()

    def follow(self, snapshot: Snapshot, *, ours: bool) -> Update:
        """Brings the list in step with the queue, and returns what has changed."""
        self.before_update(ours=ours)
        current, had_pending = self.current, bool(self.pending_by_wave)
        differing = self._differing_ids(snapshot)
        changes = self._update_rows(snapshot, differing)
        left = sum(not row.open for row, _, _ in changes)
        sentence = ""
        if not ours:
            sentence = self._what_happened(changes)
        self.unmark(row for row, _, _ in changes if not (ours and row.open))
        arrived = self._add_new(snapshot, differing)
        # A row that is gone keeps its place under the cursor, so that no other slides beneath the next key.
        if snapshot.pending and not ours:
            self._drop_gone(keep=current)
        else:
            self._drop_gone(keep=None)
        self._recount()
        jumped = bool(snapshot.pending) and not had_pending and not ours
        if jumped:
            returned = [row.line for row, _, was_open in changes if not was_open]
            self.go_to(oldest_first(arrived or returned)[0].id)
        if not ours:
            self.new_waves |= {line.wave for line in arrived}
        return Update(arrived, left, sentence, jumped)

    def _differing_ids(self, snapshot: Snapshot) -> set[str]:
        earlier, self._pending = self._pending, set(snapshot.pending)
        return {line.id for line in earlier ^ self._pending}

    def _update_rows(self, snapshot: Snapshot, ids: set[str]) -> list[_Changed]:
        changes = []
        for row in [self._by_id[id_] for id_ in sorted(ids) if id_ in self._by_id]:
            line = snapshot.pending_by_id.get(row.line.id)
            if line and row.open and self._same(row.line, line):
                row.line = line
            else:
                changes.append(_Changed(row, row.line, row.open))
                self._set(row, line, snapshot)
        return changes

    def _same(self, seen: Line, now: Line) -> bool:
        return seen.record == now.record

    def _what_happened(self, changes: list[_Changed]) -> str:
        """Returns a sentence on what happened to the current proposal or a marked one, if anything did."""
        for row, was, _ in changes:
            if row is self.current or row.key in self.marks:
                if row.item is State.GONE:
                    return f"{was.label} is gone from the queue."
                if row.open:
                    return f"{was.label} changed on disk."
                return f"{was.label} was {row.item} elsewhere."
        return ""

    def _add_new(self, snapshot: Snapshot, ids: set[str]) -> list[Line]:
        new_ids = ids - self._by_id.keys()
        if not new_ids:
            return []
        arrived = [line for line in snapshot.pending if line.id in new_ids]
        self._add(arrived)
        return arrived

    def _set(self, row: Row[State], line: Line | None, snapshot: Snapshot) -> None:
        if line:
            row.line, row.item, row.tabs = line, State.PENDING, (ALL, line.wave)
        elif outcome := snapshot.outcome(row.line):
            row.item = outcome.state
            if outcome.state is State.ACCEPTED:
                row.line = outcome.line  # with the mends that it was stored with
        else:
            row.item = State.GONE
        row.open = line is not None

    def _add(self, lines: list[Line]) -> None:
        if lines:
            rows = [Row(line.id, line, (ALL, line.wave), State.PENDING) for line in lines]
            self._by_id |= {row.line.id: row for row in rows}
            if self.rows:  # the first rows come in order already
                rows = sorted(self.rows + rows, key=lambda row: row.line.age_order)
            self.rows = rows

    def _drop_gone(self, keep: Row[State] | None) -> None:
        rows = [row for row in self.rows if row.item != State.GONE or row is keep]
        if len(rows) < len(self.rows):
            self.rows, self._by_id = rows, {row.line.id: row for row in rows}

    def _recount(self) -> None:
        self.pending_by_wave = Counter([row.tabs[-1] for row in self.rows if row.open])
        self._count_decided()
        self.new_waves.intersection_update(self.pending_by_wave)
        waves = {row.tabs[-1] for row in self.rows} | {self.tab}
        self.tabs = [ALL, *sorted(waves - {ALL}, key=natural_key)]
        places = {tab: at for at, tab in enumerate(self.tabs)}
        self.tab_orders[ALL] = lambda row: places[row.tabs[-1]]
        self.refilter(pin=True)

    def _count_decided(self) -> None:
        self.decided = Counter([(row.tabs[-1], row.item) for row in self.rows if not row.open])
        self.decided.update(outcome for id_, outcome in self._earlier.items() if id_ not in self._by_id)

    def show_tab(self, tab: str) -> None:
        super().show_tab(tab)
        self.new_waves.discard(tab)

    def go_to(self, id_: str) -> None:
        """Moves the cursor to the proposal with this id, in another wave if need be."""
        if row := self._by_id.get(id_):
            if self.tab not in row.tabs:
                self.show_tab(row.tabs[-1])
            self.point_at(id_)

    def advance(self) -> None:
        """Moves to the next pending row of this tab, going round, or else to the next wave."""
        for position in (*range(self.cursor, len(self.shown)), *range(self.cursor)):
            if self.shown[position].open:
                self.move_to(position)
                return
        candidates = self.matching([row for row in self.rows if row.open])
        waves = {row.line.wave for row in candidates if row.line.confidence >= self.threshold}
        if not waves:
            return
        if self.tab != ALL:
            here = self.tabs.index(self.tab)
            for wave in [*self.tabs[here + 1 :], *self.tabs[:here]]:
                if wave in waves:
                    self.show_tab(wave)
                    return
        self.show_tab(self.tab)
