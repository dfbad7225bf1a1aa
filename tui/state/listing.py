"""A list with tabs, filters, marks and a cursor that stays on its record."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from proposals_tui.model.records.filters import ORDERS
from proposals_tui.model.records.identity import for_search
from proposals_tui.model.records.line import Line

T = TypeVar("T")

ALL = ""  # the first tab


class Row(Generic[T]):
    """Holds one record of a list, and in `item` whatever its page keeps with it.

    `open` is False once there is nothing left to decide about it.
    """

    __slots__ = ("item", "key", "line", "open", "tabs")

    def __init__(self, key: object, line: Line, tabs: tuple[str, ...], item: T) -> None:
        self.key, self.line, self.tabs, self.item = key, line, tabs, item
        self.open = True


class Listing(Generic[T]):
    def __init__(self, tabs: Sequence[str] = (ALL,)) -> None:
        self.rows: list[Row[T]] = []
        self.tabs = list(tabs)
        self.tab = self.tabs[0]
        self.query = ""
        self.type: str | None = None
        self.threshold = 0.0
        self.order = "oldest"
        # The first is the order of the rows themselves.
        self.orders: dict[str, Callable[[Line], Any]] = dict(ORDERS)
        self.tab_orders: dict[str, Callable[[Row[T]], Any]] = {}  # which some tabs have instead
        self.in_tab: list[Row[T]] = []
        self.marks: set[object] = set()
        self.shown: list[Row[T]] = []
        self.cursor = 0
        # What a key would have acted on before the files changed, until the reviewer moves or is told.
        self._last_seen: dict[object, Line] = {}
        self.open_in_tab: list[Row[T]] = []
        self._matching: list[Row[T]] = []  # in order; only the threshold could hide these
        self.confidences: Counter[float] = Counter()  # of those that are open
        self.open_shown = 0
        self.found_elsewhere = 0  # by the search, in other tabs

    @property
    def current(self) -> Row[T] | None:
        """Returns the row under the cursor, or None if no row is shown."""
        if not self.shown:
            return None
        return self.shown[self.cursor]

    @property
    def hidden(self) -> int:
        """Returns how many open rows of this tab the filters hide."""
        return max(0, len(self.open_in_tab) - self.open_shown)

    @property
    def hidden_by_threshold(self) -> int:
        return max(0, self.confidences.total() - self.open_shown)

    def matching(self, rows: list[Row[T]]) -> list[Row[T]]:
        """Returns the rows that pass the type filter and the search."""
        if self.type:
            rows = [row for row in rows if row.line.type == self.type]
        for word in for_search(self.query).split():
            rows = [row for row in rows if word in row.line.searchable]
        return rows

    def refilter(self, *, pin: bool = False) -> None:
        """Works out again which rows are shown.

        With `pin`, the row under the cursor stays in view even if it no longer passes the filters.
        """
        tab = self.tab
        in_tab = self.in_tab = [row for row in self.rows if tab in row.tabs]
        self._matching = self._ordered(self.matching(in_tab))
        self.open_in_tab = [row for row in in_tab if row.open]
        self.found_elsewhere = 0
        if self.query:
            others = [row for row in self.rows if row.open and tab not in row.tabs]
            self.found_elsewhere = len(self.matching(others))
        self.confidences = Counter([row.line.confidence for row in self._matching if row.open])
        self._apply_threshold(pin=pin)

    def filter_by(self, *, query: str, type_: str | None) -> None:
        self.query, self.type, self._last_seen = query, type_, {}
        self.refilter()

    def _ordered(self, rows: list[Row[T]]) -> list[Row[T]]:
        if self.order != "oldest":
            rank_of = self.orders[self.order]
            return sorted(rows, key=lambda row: rank_of(row.line))
        if self.tab in self.tab_orders:
            return sorted(rows, key=self.tab_orders[self.tab])
        return rows

    def _apply_threshold(self, *, pin: bool = False) -> None:
        current, threshold, shown = self.current, self.threshold, self._matching
        if threshold:
            shown = [row for row in shown if row.line.confidence >= threshold or not row.open]
        self.open_shown = sum(
            count
            for confidence, count in self.confidences.items()
            if confidence >= threshold or not threshold
        )
        if pin and current and current not in shown and current in self.rows:
            kept = {current, *shown}
            shown = self._ordered([row for row in self.rows if row in kept])
            self.open_shown += current.open
        self.shown = shown
        if current in shown:
            self.cursor = shown.index(current)
        else:
            self.cursor = next((at for at, row in enumerate(shown) if row.open), 0)

    def replace_rows(self, rows: list[Row[T]], *, ours: bool) -> None:
        """Takes new rows, and keeps the cursor on its record. `ours` says that this window changed them."""
        current, position = self.current, self.cursor
        successor = next((row for row in rows if current and row.key == current.key), None)
        self.before_update(ours=ours)
        self.marks &= {row.key for row in rows}
        self.rows = rows
        self.shown = []
        self.cursor = 0
        if successor:
            self.shown.append(successor)  # refilter keeps the cursor on the current row
        self.refilter(pin=not ours)
        if self.current is not successor:
            self.cursor = max(0, min(position, len(self.shown) - 1))

    def move_to(self, position: int) -> None:
        self.cursor = max(0, min(position, len(self.shown) - 1))
        self._last_seen = {}

    def show_tab(self, tab: str) -> None:
        self.tab, self.shown, self._last_seen = tab, [], {}
        self.refilter()

    def step_tab(self, step: int) -> None:
        self.show_tab(self.tabs[(self.tabs.index(self.tab) + step) % len(self.tabs)])

    def step_threshold(self, step: int) -> None:
        """Moves the threshold up or down to the next value that changes the list."""
        values = sorted(self.confidences)
        passing = [value for value in values if value >= self.threshold]
        index = len(values) - len(passing) + step
        if index >= len(values):
            return
        if index > 0:
            self.set_threshold(values[index])
        else:
            self.set_threshold(0.0)

    def set_threshold(self, threshold: float) -> None:
        self.threshold, self._last_seen = threshold, {}
        self._apply_threshold()

    def point_at(self, id_: str) -> None:
        """Moves the cursor to the record with this id, if it is shown."""
        self.move_to(next((at for at, row in enumerate(self.shown) if row.line.id == id_), self.cursor))

    def toggle_mark(self) -> None:
        if self.current and self.current.open:
            self.marks ^= {self.current.key}
        self.move_to(self.cursor + 1)

    def mark_all(self) -> None:
        """Marks every open row that is shown, or unmarks them if all are marked already."""
        keys = {row.key for row in self.shown if row.open}
        if keys <= self.marks:
            self.marks = self.marks - keys
        else:
            self.marks = self.marks | keys

    def below_threshold(self) -> list[Row[T]]:
        """Returns the open rows that only the threshold hides."""
        return [row for row in self._matching if row.open and row.line.confidence < self.threshold]

    def marked(self) -> list[Row[T]]:
        """Returns the marked rows that are shown and open."""
        if not self.marks:
            return []
        return [row for row in self.shown if row.key in self.marks and row.open]

    def _targets(self) -> dict[object, Line]:
        return {row.key: row.line for row in filter(None, [self.current, *self.marked()])}

    def before_update(self, *, ours: bool) -> None:
        """Notes which records a key would act on, before a change from elsewhere replaces them."""
        if ours:
            self._last_seen = {}
        elif not self._last_seen:
            self._last_seen = self._targets()

    def changed_unseen(self) -> Line | None:
        """Returns a current or marked record that someone else has changed or removed, but only once."""
        seen, self._last_seen = self._last_seen, {}
        if not seen:
            return None
        now = self._targets()
        for key, line in seen.items():
            if key not in now or not self._same(line, now[key]):
                return line
        return None

    def _same(self, seen: Line, now: Line) -> bool:
        return seen.likeness == now.likeness

    def unmark(self, rows: Iterable[Row[T]]) -> None:
        self.marks -= {row.key for row in rows}
