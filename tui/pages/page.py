"""What every page has: a list with its keys, and the detail of the current row."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import ClassVar, Generic, TypeVar

from rich.text import Text

from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import ALL, Listing, Row
from proposals_tui.tui.state.replies import Message, Request, refusal
from proposals_tui.tui.widgets.doubts import Remark
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, Sheet, joined, safe
from proposals_tui.tui.widgets.record_row import record_row

T = TypeVar("T")

MARGIN = 3  # the columns before each row, for the cursor and the row's sign


class Page(Generic[T]):
    place: ClassVar[Place]
    first_order: ClassVar[str] = "oldest"
    footer: ClassVar[tuple[Command, ...]]  # the same on every row; a narrow window leaves out the last
    has_heading: ClassVar[bool] = False
    list_share: ClassVar[float] = 0.35  # of a wide window

    def __init__(self, context: Context, listing: Listing[T]) -> None:
        self.context, self.opened, self.listing = context, context.opened, listing
        self.project = self.opened.project
        self._loaded_from: object = None
        self._counts: Counter[str] = Counter()
        self._groups: tuple[object, dict[int, str]] = None, {}
        self._in_view: set[Row[T]] = set()
        self.is_beside_card = False  # as the window lays the list out

    # What a page defines.

    def rows(self) -> list[Row[T]]:
        """Returns the rows of all the page's tabs, as the files now stand."""
        raise NotImplementedError

    def sign(self, row: Row[T]) -> str:
        """Returns the one character before the row."""
        return " "

    def remark(self, row: Row[T]) -> Remark:
        """Returns the word or two at the end of the row."""
        raise NotImplementedError

    def heading(self, width: int) -> Text:
        """Returns the line above the rows, if they have columns."""
        return EMPTY

    def find_groups(self) -> dict[int, str]:
        """Returns the name of each group of the shown rows, by the position of its first row."""
        return {}

    def describe(self, row: Row[T], prose: Prose) -> Text:
        """Writes the row's detail, and returns the title for it."""
        raise NotImplementedError

    def raw_line(self, row: Row[T]) -> Line | None:
        """Returns the line whose fields the inspector shows for this row."""
        return row.line

    def describe_nothing(self, prose: Prose) -> None:
        """Writes what the page says when it has no rows at all."""
        raise NotImplementedError

    def describe_empty_tab(self, prose: Prose) -> None:
        """Writes what the page says when only other tabs have rows."""
        prose.add(f"Nothing in {self.listing.tab or 'the store'}.", "title")

    def notices(self, width: int) -> Iterable[Text]:
        """Returns the lines that stand above the list, each at most this wide."""
        return ()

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
        return record_row(row.line, self.remark(row), row.open, width)

    def needs_subject(self, row: Row[T], prose: Prose) -> bool:
        """Tells whether the card must give the subject, since no row right above it shows that whole."""
        return self.is_beside_card or row.line.subject not in self.row_text(row, prose.width - 1).plain

    @property
    def groups(self) -> dict[int, str]:
        """Returns the name of each group by its line in the list, in which it stands above its rows."""
        if self._groups[0] is not self.listing.shown:
            found = enumerate(self.find_groups().items())
            self._groups = self.listing.shown, {at + earlier: name for earlier, (at, name) in found}
        return self._groups[1]

    def _position_at(self, line: int) -> int:
        """Returns the position of the row on this line of the list. For a group's name it is the first."""
        return line - bisect_right(list(self.groups), line - 1)

    def list_sheet(self, width: int) -> Sheet:
        listing, groups = self.listing, self.groups
        self._in_view = set()
        if not listing.shown:
            return Sheet.of([])

        def line(number: int) -> Text:
            if number in groups:
                name = Text.assemble(" ", safe(groups[number], "muted", joiners=False), " ")
                return Text.assemble(name, ("─" * (width - name.cell_len), "frame"))
            at = self._position_at(number)
            row = listing.shown[at]
            self._in_view.add(row)
            pointer = "▸" if at == listing.cursor else " "
            sign = ("●", "accent") if row.key in listing.marks else (self.sign(row), "muted")
            return Text.assemble((pointer, "accent"), sign, " ", self.row_text(row, width - MARGIN))

        focus = listing.cursor
        for number in groups:
            focus += number <= focus
        return Sheet(len(listing.shown) + len(groups), line, focus=focus, heading=self.heading(width))

    def detail_sheet(self, width: int, height: int) -> Sheet:
        """Returns the detail's pane: the current row, or else why there is none."""
        prose, title, key = Prose(width, height), EMPTY, self.context.key
        if row := self.listing.current:
            position = Text(f"{self.listing.cursor + 1:,} of {len(self.listing.shown):,}", "muted")
            title = joined([self.describe(row, prose), position])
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
            Command.SELECT_ROW: lambda line: listing.move_to(self._position_at(line)),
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
            Command.ORDER: self._order_by,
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
        """Returns a handler for the marked rows, or else for the one under the cursor.

        A change to a marked row that has scrolled out of view is first put as a question.
        """

        def on_row(current: Row[T]) -> Reply:
            marked = self.listing.marked()
            reply = act(marked or [current])
            if isinstance(reply, Request) and not self._in_view.issuperset(marked):
                return reply._replace(ask=True)
            return reply

        return self.on_current(on_row)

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

    def _order_by(self, number: int | None = None) -> Message:
        """Takes the next order, or the one with this number, as a click on its heading does."""
        orders, listing = list(self.listing.orders), self.listing
        if number is None:
            number = orders.index(listing.order) + 1
        elif orders[number] == listing.order:
            number = 0
        listing.order = orders[number % len(orders)]
        listing.refilter()
        if listing.order == orders[0]:
            return Message(f"Order: {self.first_order}.")
        return Message(f"Order: {listing.order}.")

    def _choose_type(self) -> Reply:
        from proposals_tui.tui.dialogs.picker import Choice, Picker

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
