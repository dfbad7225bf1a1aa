"""What every page has: a list with its keys, and the detail of the current row."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import ClassVar, Generic, TypeVar

from rich.text import Text

from proposals_tui.model.records.filters import ORDERS
from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.picker import Choice, Picker
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.widgets.drawing import EMPTY, Glyph, Prose, Sheet, cell, joined, safe

T = TypeVar("T")

_TYPE_COLUMNS = ((84, 23), (58, 16), (48, 12), (34, 8), (0, 0))  # by the width of the list


@lru_cache(maxsize=256)
def record_row(line: Line, state: Glyph, flag: Glyph, is_open: bool, width: int) -> Text:
    type_width = next(columns for least, columns in _TYPE_COLUMNS if width >= least)
    tone = "good" if line.confidence >= 0.8 else "" if line.confidence >= 0.6 else "warn"
    start = Text.assemble(
        state,
        (f" {line.confidence:.2f} ", tone if is_open else "muted"),
        cell(line.type, type_width, "type" if is_open else "muted"),
        " " * bool(type_width),
        flag,
        " ",
    )
    subject = line.subject or line.insight or line.id
    return start + cell(subject, width - start.cell_len, "" if is_open else "muted")


class Page(Generic[T]):
    place: ClassVar[str]
    first_order: ClassVar[str] = "oldest"

    def __init__(self, desk: Desk, listing: Listing[T]) -> None:
        self.desk, self.sitting, self.listing = desk, desk.sitting, listing
        self._loaded_from: object = None
        self._counts: Counter[str] = Counter()

    # What a page defines.

    def rows(self) -> list[Row[T]]:
        raise NotImplementedError

    def glyphs(self, row: Row[T]) -> tuple[Glyph, Glyph]:
        """One column for the row's state, and one before its subject."""
        raise NotImplementedError

    def describe(self, row: Row[T], prose: Prose) -> Text:
        """Write the detail, and return its title."""
        raise NotImplementedError

    def describe_nothing(self, prose: Prose) -> None:
        """What to say when the page has no rows at all."""
        raise NotImplementedError

    def notices(self, width: int) -> Iterable[Text]:
        return ()

    # Drawing.

    def enter(self) -> None:
        self.reload()

    def update(self) -> None:
        if self._loaded_from is not self.sitting.snapshot:
            self.reload(ours=self.sitting.wrote_last)

    def reload(self, *, ours: bool = True) -> None:
        self._loaded_from = self.sitting.snapshot
        self.listing.replace_rows(self.rows(), ours=ours)
        self._counts = Counter(tab for row in self.listing.rows for tab in row.tabs)

    def tab_label(self, tab: str) -> Text:
        return Text.assemble(tab or "All", f" {self._counts[tab]}")

    def row_text(self, row: Row[T], width: int) -> Text:
        return record_row(row.line, *self.glyphs(row), row.open, width)

    def list_sheet(self, width: int) -> Sheet:
        listing = self.listing

        def line(at: int) -> Text:
            row = listing.shown[at]
            pointer = ("▸" if at == listing.cursor else " ", "key")
            text = self.row_text(row, width - 1)
            if row.key in listing.marks:
                return Text.assemble(pointer, ("●", "accent"), text[1:])
            return Text.assemble(pointer, text)

        position = f"{listing.cursor + 1} of {len(listing.shown)}" if listing.shown else "empty"
        title = joined([safe(listing.tab or "All", "key"), Text(position), self._marks()])
        if not listing.shown:
            return Sheet.of([Text("Nothing here.", "muted")], title, self._filters())
        return Sheet(len(listing.shown), line, title, self._filters(), listing.cursor)

    def _marks(self) -> Text:
        marked = len(self.listing.marked())
        counts = (
            (marked, "marked", "accent"),
            (len(self.listing.marks) - marked, "marked out of view", "muted"),
        )
        return joined(Text(f"{count} {words}", style) for count, words, style in counts if count)

    def _filters(self) -> Text:
        listing = self.listing
        parts = [
            Text(f"{listing.hidden} hidden" if listing.hidden else "", "warn"),
            safe(listing.query and f"/{listing.query}", "accent"),
            Text(f"{listing.found_elsewhere} in other tabs" if listing.found_elsewhere else "", "accent"),
            safe(listing.type or "", "type"),
            Text("" if listing.order == "oldest" else f"by {listing.order}", "muted"),
        ]
        return joined(parts)

    def detail_sheet(self, width: int) -> Sheet:
        prose, title, key = Prose(width), EMPTY, self.desk.key
        if row := self.listing.current:
            title = self.describe(row, prose)
        elif self.listing.hidden:
            prose.add(f"The filters hide all {self.listing.hidden}.", "title")
            prose.add(f"Esc clears the search and the type, and {key('reset_threshold')} the threshold.")
        elif self.listing.rows:
            prose.add(f"Nothing in {self.listing.tab or 'the store'}.", "title")
            prose.add(f"{key('previous_tab')} and {key('next_tab')} go to the others.")
        else:
            self.describe_nothing(prose)
        return Sheet.of(prose.lines, title)

    # Acting.

    def current(self) -> Row[T] | None:
        """The row that a key acts on, unless an update has just pulled it away."""
        listing = self.listing
        if surprise := listing.surprise:
            listing.surprise = ""
            self.sitting.refuse(surprise)
            return None
        return listing.current

    def chosen(self) -> list[Row[T]]:
        row = self.current()
        return (self.listing.marked() or [row]) if row else []

    def do_select(self, position: int) -> None:
        self.listing.move_to(position)

    def do_down(self) -> None:
        self.listing.move_to(self.listing.cursor + 1)

    def do_up(self) -> None:
        self.listing.move_to(self.listing.cursor - 1)

    def do_first(self) -> None:
        self.listing.move_to(0)

    def do_last(self) -> None:
        self.listing.move_to(len(self.listing.shown))

    def do_tab(self, index: int) -> None:
        self.listing.show_tab(self.listing.tabs[index % len(self.listing.tabs)])

    def do_previous_tab(self) -> None:
        self.listing.step_tab(-1)

    def do_next_tab(self) -> None:
        self.listing.step_tab(1)

    def do_mark(self) -> None:
        self.listing.toggle_mark()

    def do_raise_threshold(self) -> None:
        self.listing.step_threshold(1)

    def do_lower_threshold(self) -> None:
        self.listing.step_threshold(-1)

    def do_reset_threshold(self) -> None:
        self.listing.set_threshold(0.0)

    def do_order(self) -> None:
        orders = list(ORDERS)
        self.listing.order = orders[(orders.index(self.listing.order) + 1) % len(orders)]
        self.listing.refilter()
        self.sitting.say(
            f"Order: {self.first_order if self.listing.order == orders[0] else self.listing.order}."
        )

    def do_type(self) -> None:
        def choice(name: str, count: int) -> Choice:
            return Choice(name or "all types", str(count), lambda: self.filter_by(type_=name or None))

        rows = self.listing.open_in_tab
        counts = Counter(filter(None, (row.line.type for row in rows)))
        choices = [choice(ALL, len(rows)), *(choice(name, counts[name]) for name in sorted(counts))]
        self.desk.dialog = Picker(self.desk, "Type", choices)

    def filter_by(self, *, type_: str | None) -> None:
        self.listing.type = type_
        self.listing.refilter()

    def clear(self) -> bool:
        """Esc: drop the search, or else the marks, or else the type. False if there was none."""
        listing = self.listing
        if listing.query:
            listing.query = ""
        elif listing.marks:
            listing.marks.clear()
        elif listing.type:
            listing.type = None
        else:
            return False
        listing.refilter()
        return True
