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

    def describe_empty_tab(self, prose: Prose) -> None:
        prose.add(f"Nothing in {self.listing.tab or 'the store'}.", "title")

    def notices(self, width: int) -> Iterable[Text]:
        return ()

    def hints(self) -> Iterable[Command]:
        """The footer's keys, those that matter most for the current row first."""
        raise NotImplementedError

    # Drawing.

    def follow(self, *, ours: bool) -> None:
        if self._loaded_from is not self.opened.snapshot:
            self.reload(ours=ours)

    def reload(self, *, ours: bool = True) -> None:
        self._loaded_from = self.opened.snapshot
        self.listing.replace_rows(self.rows(), ours=ours)
        self._counts = Counter(tab for row in self.listing.rows for tab in row.tabs)

    def tab_label(self, tab: str, *, short: bool = False) -> Text:
        return Text.assemble(tab or "All", "" if short else f" {self._counts[tab]}")

    def row_text(self, row: Row[T], width: int) -> Text:
        return record_row(row.line, *self.glyphs(row), row.open, self.type_column(width), width)

    def type_column(self, width: int) -> TypeColumn:
        """The same for a whole tab, so that it holds still while the filters change."""
        rows = self.listing.in_tab
        if self._column[0] is not rows or self._column[1] != width:
            self._column = rows, width, type_column((row.line for row in rows), width)
        return self._column[2]

    def list_sheet(self, width: int) -> Sheet:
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
        return Text(
            f"{self.listing.cursor + 1} of {len(self.listing.shown)}" if self.listing.shown else "empty"
        )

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

    def detail_sheet(self, width: int, height: int) -> Sheet:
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
        """A page adds its own."""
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
        """A handler for the row under the cursor. It refuses if that row has changed unseen."""

        def handler() -> Reply:
            if changed := self.listing.changed_unseen():
                return refusal(f"{changed.label} has changed on disk. Nothing was done: look again.")
            return act(self.listing.current) if self.listing.current else None

        return handler

    def on_chosen(self, act: Callable[[list[Row[T]]], Reply]) -> Handler:
        """The same for the marked rows, or else the one under the cursor."""
        return self.on_current(lambda row: act(self.listing.marked() or [row]))

    def _step_threshold(self, step: int) -> Reply:
        before = self.listing.threshold
        self.listing.step_threshold(step)
        at_the_end = self.top_threshold_message() if step > 0 else "The threshold hides none."
        return Message(at_the_end) if self.listing.threshold == before else None

    def top_threshold_message(self) -> str:
        return "No higher threshold leaves any."

    def _next_order(self) -> Message:
        orders, listing = list(self.listing.orders), self.listing
        listing.order = orders[(orders.index(listing.order) + 1) % len(orders)]
        listing.refilter()
        return Message(f"Order: {self.first_order if listing.order == orders[0] else listing.order}.")

    def _choose_type(self) -> Picker:
        def choice(name: str, count: int) -> Choice:
            choose = partial(self.listing.filter_by, query=self.listing.query, type_=name or None)
            return Choice(name or "all types", str(count), choose)

        rows = self.listing.open_in_tab
        counts = Counter(filter(None, (row.line.type for row in rows)))
        choices = [choice(ALL, len(rows)), *(choice(name, counts[name]) for name in sorted(counts))]
        return Picker(self.context, "Type", choices)

    def clear(self) -> bool:
        """Esc: drop the search, or else the marks, or else the type. False if there was none."""
        listing = self.listing
        if not (listing.query or listing.marks or listing.type):
            return False
        type_ = listing.type if listing.query or listing.marks else None
        if not listing.query:
            listing.marks.clear()
        listing.filter_by(query="", type_=type_)
        return True
