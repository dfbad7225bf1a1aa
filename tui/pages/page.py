"""What every page has: a list with its keys, and the detail of the current row."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar, Generic, TypeVar

from rich.text import Text

from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.dialogs.picker import Choice, Picker
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.state.replies import Message, refusal
from proposals_tui.tui.widgets import signs
from proposals_tui.tui.widgets.drawing import EMPTY, Glyph, Prose, Sheet, joined, safe
from proposals_tui.tui.widgets.record_row import TypeColumn, record_row, type_column

T = TypeVar("T")


class Page(Generic[T]):
    place: ClassVar[Place]
    first_order: ClassVar[str] = "oldest"

    def __init__(self, context: Context, listing: Listing[T]) -> None:
        self.context, self.opened, self.listing = context, context.opened, listing
        self.project = self.opened.project
        self._loaded_from: object = None
        self._counts: Counter[str] = Counter()
        self._column: tuple[object, int, TypeColumn] = None, 0, TypeColumn(0)

    # What a page defines.

    def rows(self) -> list[Row[T]]:
        """Returns the rows of all the page's tabs, as the files now stand."""
        raise NotImplementedError

    def glyphs(self, row: Row[T]) -> tuple[Glyph, Glyph]:
        """Returns the row's two signs: one for its state, and one that stands before its subject."""
        raise NotImplementedError

    def describe(self, row: Row[T], prose: Prose) -> Text:
        """Writes the row's detail, and returns the title for it."""
        raise NotImplementedError

    def describe_nothing(self, prose: Prose) -> None:
        """Writes what the page says when it has no rows at all."""
        raise NotImplementedError

    def describe_empty_tab(self, prose: Prose) -> None:
        """Writes what the page says when only other tabs have rows."""
        prose.add(f"Nothing in {self.listing.tab or 'the store'}.", "title")

    def notices(self, width: int) -> Iterable[Text]:
        """Returns the lines that stand above the list, each at most this wide."""
        return ()

    def hints(self) -> Iterable[Command]:
        """Returns the footer's commands, starting with those that matter most for the current row."""
        raise NotImplementedError

    # Drawing.

    def follow(self, *, ours: bool) -> None:
        """Reloads the rows if the files have changed. `ours` tells whether the person changed them."""
        if self._loaded_from is not self.opened.snapshot:
            self.reload(ours=ours)

    def reload(self, *, ours: bool = True) -> None:
        self._loaded_from = self.opened.snapshot
        self.listing.replace_rows(self.rows(), ours=ours)
        self._counts = Counter(tab for row in self.listing.rows for tab in row.tabs)

    def tab_label(self, tab: str, *, short: bool = False) -> Text:
        """Returns the tab's name, with its count unless `short`."""
        label = Text(tab or "All")
        if not short:
            label.append(f" {self._counts[tab]}")
        return label

    def row_text(self, row: Row[T], width: int) -> Text:
        return record_row(row.line, *self.glyphs(row), row.open, self.type_column(width), width)

    def type_column(self, width: int) -> TypeColumn:
        """Returns the column for types. It fits the whole tab, so that it holds still under the filters."""
        rows = self.listing.in_tab
        if self._column[0] is not rows or self._column[1] != width:
            self._column = rows, width, type_column((row.line for row in rows), width)
        return self._column[2]

    def list_sheet(self, width: int) -> Sheet:
        """Returns the list's pane: its rows, its title and the filters in force."""
        listing = self.listing

        def line(at: int) -> Text:
            row = listing.shown[at]
            pointer = ("▸" if at == listing.cursor else " ", "key")
            text = self.row_text(row, width - 1)
            if row.key in listing.marks:
                return Text.assemble(pointer, signs.MARKED.glyph, text[1:])
            return Text.assemble(pointer, text)

        title = joined([safe(listing.tab or "All", "key"), self.position(), self._marks()])
        if not listing.shown:
            return Sheet.of([Text("Nothing here.", "muted")], title, self._filters())
        return Sheet(len(listing.shown), line, title, self._filters(), listing.cursor)

    def position(self) -> Text:
        """Returns where the cursor is, such as "2 of 5"."""
        if not self.listing.shown:
            return Text("empty")
        return Text(f"{self.listing.cursor + 1} of {len(self.listing.shown)}")

    def _marks(self) -> Text:
        marked = len(self.listing.marked())
        counts = (
            (marked, "marked", "accent"),
            (len(self.listing.marks) - marked, "marked out of view", "muted"),
        )
        return joined(Text(f"{count} {words}", style) for count, words, style in counts if count)

    def _filters(self) -> Text:
        """Returns the filters and the order that are in force, and how many rows they hide."""
        listing, parts = self.listing, []
        if listing.hidden:
            parts.append(Text(f"{listing.hidden} hidden", "warn"))
        if listing.query:
            parts.append(safe(f"/{listing.query}", "accent"))
        if listing.found_elsewhere:
            parts.append(Text(f"{listing.found_elsewhere} in other tabs", "accent"))
        if listing.type:
            parts.append(safe(listing.type, "type"))
        if listing.order != "oldest":
            parts.append(Text(f"by {listing.order}", "muted"))
        return joined(parts)

    def detail_sheet(self, width: int, height: int) -> Sheet:
        """Returns the detail's pane: the current row, or else why there is none."""
        prose, title, key = Prose(width, height), EMPTY, self.context.key
        if row := self.listing.current:
            title = self.describe(row, prose)
        elif self.listing.hidden:
            prose.add(f"The filters hide all {self.listing.hidden}.", "title")
            prose.add(
                f"Esc clears the search and the type, and {key(Command.RESET_THRESHOLD)} the threshold."
            )
        elif self.listing.rows:
            self.describe_empty_tab(prose)
            prose.add(f"{key(Command.PREVIOUS_TAB)} and {key(Command.NEXT_TAB)} go to the others.")
        else:
            self.describe_nothing(prose)
        return prose.sheet(title)

    # Acting.

    def handlers(self) -> dict[Command, Handler]:
        """Returns the handlers that move, mark and filter. Each page adds its own."""
        listing = self.listing
        return {
            Command.SELECT_ROW: listing.move_to,
            Command.SELECT_TAB: lambda index: listing.show_tab(listing.tabs[index % len(listing.tabs)]),
            Command.DOWN: lambda: listing.move_to(listing.cursor + 1),
            Command.UP: lambda: listing.move_to(listing.cursor - 1),
            Command.FIRST: lambda: listing.move_to(0),
            Command.LAST: lambda: listing.move_to(len(listing.shown)),
            Command.PREVIOUS_TAB: partial(listing.step_tab, -1),
            Command.NEXT_TAB: partial(listing.step_tab, 1),
            Command.MARK: listing.toggle_mark,
            Command.MARK_ALL: listing.mark_all,
            Command.RAISE_THRESHOLD: partial(self._step_threshold, 1),
            Command.LOWER_THRESHOLD: partial(self._step_threshold, -1),
            Command.RESET_THRESHOLD: partial(listing.set_threshold, 0.0),
            Command.ORDER: self._next_order,
            Command.TYPE: self._choose_type,
        }

    def on_current(self, act: Callable[[Row[T]], Reply]) -> Handler:
        """Returns a handler for the row under the cursor, which refuses if that row has changed unseen."""

        def handler() -> Reply:
            if changed := self.listing.changed_unseen():
                return refusal(f"{changed.label} has changed on disk. Nothing was done: look again.")
            if not self.listing.current:
                return None
            return act(self.listing.current)

        return handler

    def on_chosen(self, act: Callable[[list[Row[T]]], Reply]) -> Handler:
        """Returns a handler for the marked rows, or else for the one under the cursor."""
        return self.on_current(lambda row: act(self.listing.marked() or [row]))

    def _step_threshold(self, step: int) -> Reply:
        before = self.listing.threshold
        self.listing.step_threshold(step)
        if self.listing.threshold != before:
            return None
        if step > 0:
            return Message(self.top_threshold_message())
        return Message("The threshold hides none.")

    def top_threshold_message(self) -> str:
        return "No higher threshold leaves any."

    def _next_order(self) -> Message:
        orders, listing = list(self.listing.orders), self.listing
        listing.order = orders[(orders.index(listing.order) + 1) % len(orders)]
        listing.refilter()
        if listing.order == orders[0]:
            return Message(f"Order: {self.first_order}.")
        return Message(f"Order: {listing.order}.")

    def _choose_type(self) -> Picker:
        def choice(name: str, count: int) -> Choice:
            choose = partial(self.listing.filter_by, query=self.listing.query, type_=name or None)
            return Choice(name or "all types", str(count), choose)

        rows = self.listing.open_in_tab
        counts = Counter(filter(None, (row.line.type for row in rows)))
        choices = [choice(ALL, len(rows)), *(choice(name, counts[name]) for name in sorted(counts))]
        return Picker(self.context, "Type", choices)

    def clear(self) -> bool:
        """Drops the search, or else the marks, or else the type, and tells whether there was one."""
        listing = self.listing
        if listing.query:
            listing.filter_by(query="", type_=listing.type)
        elif listing.marks:
            listing.marks.clear()
            listing.filter_by(query="", type_=listing.type)
        elif listing.type:
            listing.filter_by(query="", type_=None)
        else:
            return False
        return True
