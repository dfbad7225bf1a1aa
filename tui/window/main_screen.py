"""The main screen: one set of widgets that shows whichever page is open."""

from functools import partial
from importlib import import_module
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Input

from proposals_tui.model.actions.undo import Recorded, describe
from proposals_tui.model.records.text import counted
from proposals_tui.store import StoreError
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.picker import Choice, Picker
from proposals_tui.tui.input.bindings import PAGES, PROBLEMS, REVIEW, Binding, key_label
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.widgets.canvas import Bar, Canvas
from proposals_tui.tui.widgets.drawing import hint_lines
from proposals_tui.tui.widgets.fields import line_input, type_into
from proposals_tui.tui.widgets.pane import Pane
from proposals_tui.tui.window import bars

_MOVES_WHILE_SEARCHING = {"down": 1, "up": -1}


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    HORIZONTAL_BREAKPOINTS = [(0, "stacked"), (100, "wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "low"), (23, "tall")]  # noqa: RUF012

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk = desk
        self.start_over()
        more = f"{desk.key('scroll_down')} scrolls"
        self._list = Pane(lambda width: self.page.list_sheet(width), id="list", frame="frame.active")
        self._detail = Pane(
            lambda width: self.page.detail_sheet(width), id="detail", frame="frame", more=more
        )
        self._top = Bar(lambda w: bars.header(desk, self.page.place, w) + bars.strip(self.page, w), id="top")
        self._bottom = Bar(self._bottom_lines, id="bottom")
        self._search: Input | None = None
        self._detail_of: object = None

    def start_over(self) -> None:
        """With the desk's present sitting."""
        self._pages: dict[str, Page[Any]] = {}
        self.show(REVIEW)

    def show(self, place: str) -> None:
        if place not in self._pages:
            module = import_module(f"proposals_tui.tui.pages.{place}")  # only Review is needed to start
            self._pages[place] = getattr(module, f"{place.title()}Page")(self.desk)
        self.page = self._pages[place]
        self.page.enter()

    def compose(self) -> ComposeResult:
        yield self._top
        yield Container(self._list, self._detail, id="panes")
        yield self._bottom

    def _bottom_lines(self, width: int) -> list[Text]:
        if self._search:
            return [
                Text.assemble(
                    " ", hint_lines([("Enter", "keep"), ("Esc", "clear"), ("↑↓", "move")], width)[0]
                )
            ]
        return bars.message(self.desk, width) + bars.footer(self.desk, self.page.place, width)

    def redraw(self) -> None:
        self.page.update()
        current = self.page.listing.current
        if self._detail_of != (showing := (self.page, current and current.key)):
            self._detail_of, self._detail.top = showing, 0
        canvases: tuple[Canvas, ...] = self._top, self._list, self._detail, self._bottom
        for canvas in canvases:
            canvas.redraw()

    @property
    def field(self) -> Input | None:
        return self._search

    def typed(self) -> None:
        if self._search:
            self.page.listing.query = self._search.value
            self.page.listing.refilter()

    async def press(self, key: str) -> None:
        self.page.update()
        if self._search:
            await self._press_in_search(self._search, key)
        elif key == "escape":
            self.desk.sitting.say("")
            if not self.page.clear():
                self.show(REVIEW)
        elif binding := self.desk.keymap.find(self.page.place, key):
            self.perform(binding.id)

    async def _press_in_search(self, search: Input, key: str) -> None:
        if key in _MOVES_WHILE_SEARCHING:
            self.page.listing.move_to(self.page.listing.cursor + _MOVES_WHILE_SEARCHING[key])
        elif key in ("enter", "escape"):
            if key == "escape":
                search.value = ""
                self.typed()
            self._search = None
        else:
            await type_into(search, key)
            self.typed()

    def perform(self, action: str, *arguments: int) -> None:
        self._search = None
        if not action.startswith("scroll_"):
            self.desk.sitting.say("")
        if action in PAGES:
            return self.show(REVIEW if action == self.page.place == PROBLEMS else action)
        owner = next(one for one in (self.page, self, self.app) if hasattr(one, f"do_{action}"))
        getattr(owner, f"do_{action}")(*arguments)
        return None

    def do_page_down(self) -> None:
        self.page.listing.move_to(self.page.listing.cursor + self._list.page_height)

    def do_page_up(self) -> None:
        self.page.listing.move_to(self.page.listing.cursor - self._list.page_height)

    def do_scroll_down(self) -> None:
        self._detail.scroll_half_page(1)

    def do_scroll_up(self) -> None:
        self._detail.scroll_half_page(-1)

    def do_search(self) -> None:
        self._search = line_input("Search all text", self.page.listing.query)

    async def settle(self) -> None:
        """Mount or remove the search field, before the next key is taken."""
        for stale in [field for field in self.query_children(Input) if field is not self._search]:
            await stale.remove()
        if self._search and not self._search.is_mounted:
            await self.mount(self._search, before=self._bottom)
            self._search.cursor_position = len(self._search.value)
            self.set_focus(self._search)

    def do_help(self) -> None:
        from proposals_tui.tui.dialogs.help import Help

        self.desk.dialog = Help(self.desk, self.page.place)

    def do_palette(self) -> None:
        def run(binding: Binding) -> None:
            if not binding.decides:
                return self.perform(binding.id)
            row = self.page.listing.current
            on = [row.line.label] if row and binding.id != "undo" else []
            self.desk.dialog = Confirm(self.desk, f"{binding.help}?", on, partial(self.perform, binding.id))
            return None

        bindings = (binding for binding in self.desk.keymap.at(self.page.place) if binding.id != "palette")
        choices = [Choice(b.help, " ".join(map(key_label, b.keys)), partial(run, b)) for b in bindings]
        self.desk.dialog = Picker(self.desk, "Commands", choices)

    def do_undo(self) -> None:
        sitting = self.desk.sitting
        try:
            sitting.project.begin()
            targets = sitting.project.latest_changes()
        except StoreError as error:
            return sitting.refuse(str(error))
        if not targets:
            return sitting.say("Nothing to undo.")
        if targets[0].batch in sitting.project.ledger.own_batches:
            return self._undo(targets)
        self.desk.dialog = Confirm(
            self.desk,
            f"Undo {counted(len(targets), 'change')}?",
            ["This was done outside this window:"],
            partial(self._undo, targets),
            targets,
            lambda target: f"· {describe(target.change)}",
        )
        return None

    def _undo(self, targets: list[Recorded]) -> None:
        sitting = self.desk.sitting
        many = f"Undid {targets[0].change.action} of {{}}."
        if done := sitting.write(partial(sitting.project.undo_changes, targets), many, "record").done:
            sitting.audit_is_due = True
            sitting.review.go_to(done[0])
