"""Shows whichever page is open, in one set of widgets that all pages share."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.widgets import Input

from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.bindings import PAGES, key_label
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.pages.registry import page_class
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets.canvas import Bar, Canvas
from proposals_tui.tui.widgets.drawing import hint_lines
from proposals_tui.tui.widgets.fields import line_input, type_into
from proposals_tui.tui.widgets.pane import Pane
from proposals_tui.tui.window import bars
from proposals_tui.tui.window.undoing import undo_request

_WIDE = 110  # from this many columns, the list stands beside the detail
_LEAST_LIST_COLUMNS, _MOST_LIST_COLUMNS = 46, 120
_LEAST_LIST_ROWS, _ROWS_OF_A_WAVE = 3, 5
_KEPT_FOR_THE_CARD = 14  # lines, with the bars; the list takes a wave, or half of the rest
_MOVES_WHILE_SEARCHING = {"down": 1, "up": -1}
_HINTS_WHILE_SEARCHING = [("Enter", "done"), ("Esc", "clear"), ("↑↓", "move")]


class _Panes(Container):
    def render_lines(self, crop: Region) -> list[Strip]:
        return _unseen(crop)


def _unseen(crop: Region) -> list[Strip]:
    """Returns the lines of a widget that its children cover. Textual would style them at each new layout."""
    return [Strip.blank(crop.width)] * crop.height


class MainScreen(Screen[None]):
    AUTO_FOCUS = ""
    is_ready = True  # for keys, as a dialog may not be

    def __init__(self, context: Context, app_handlers: Mapping[Command, Handler]) -> None:
        super().__init__()
        self.context = context
        self._app_handlers = app_handlers
        self.start_over()
        more = f"{context.key(Command.SCROLL_DOWN)} scrolls"
        self._list = Pane(lambda width: self.page.list_sheet(width), id="list")
        self._detail: Pane = Pane(
            lambda width: self.page.detail_sheet(width, self._detail.page_height),
            id="detail",
            frame="frame",
            more=more,
        )
        self._top = Bar(self._top_lines, id="top")
        self._bottom = Bar(self._bottom_lines, id="bottom")
        self._search: Input | None = None
        self._detail_of: object = None
        self._list_size: tuple[int | None, int | None] | None = None

    def start_over(self) -> None:
        """Forgets the pages, and shows Review for the project that is open now."""
        self._pages: dict[Place, Page[Any]] = {}
        self.show(Place.REVIEW)

    def show(self, place: Place) -> None:
        if place not in self._pages:
            self._pages[place] = page_class(place)(self.context)
        self.page = self._pages[place]
        self.page.reload()

    def compose(self) -> ComposeResult:
        self._fit_list()
        yield self._top
        yield _Panes(self._list, self._detail, id="panes")
        yield self._bottom

    def render_lines(self, crop: Region) -> list[Strip]:
        return _unseen(crop)

    def _top_lines(self, width: int) -> list[Text]:
        return bars.header(self.context, self.page.place, width) + bars.strip(self.page, width)

    def _bottom_lines(self, width: int) -> list[Text]:
        if self._search:
            hints = hint_lines(_HINTS_WHILE_SEARCHING, width)
            return [Text.assemble(" ", hints[0])]
        return bars.message(self.context, width) + bars.footer(self.page, width)

    def redraw(self) -> None:
        self.page.follow(ours=False)  # an audit may have come in
        self._fit_list()
        current = self.page.listing.current
        showing = self.page, current and current.key
        if showing != self._detail_of:
            self._detail_of = showing
            self._detail.top = 0  # another record is read from its beginning
        canvases: tuple[Canvas, ...] = self._top, self._list, self._detail, self._bottom
        for canvas in canvases:
            canvas.redraw()

    def _fit_list(self) -> None:
        width, height = self.app.size
        # Textual's breakpoints would apply only after a first frame in the wrong layout.
        self.set_class(width >= _WIDE, "wide").set_class(width < _WIDE, "stacked")
        page = self.page
        page.is_beside_card = width >= _WIDE
        size: tuple[int | None, int | None]
        if page.is_beside_card:
            size = max(_LEAST_LIST_COLUMNS, min(_MOST_LIST_COLUMNS, round(width * page.list_share))), None
        else:
            # It goes by the tab and not by the filters, so that the card holds still.
            spare = height - _KEPT_FOR_THE_CARD
            most = max(_LEAST_LIST_ROWS, min(_ROWS_OF_A_WAVE, spare - page.has_heading), spare // 2)
            size = None, min(most, len(page.listing.in_tab) + len(page.groups)) + page.has_heading
        if size != self._list_size:
            self._list_size = size
            self._list.styles.width, self._list.styles.height = size

    def on_resize(self) -> None:
        self._fit_list()

    @property
    def field(self) -> Input | None:
        return self._search

    def typed(self) -> None:
        """Filters the list by the text that is now in the search field."""
        if self._search:
            self.page.listing.filter_by(query=self._search.value, type_=self.page.listing.type)

    async def press(self, key: str) -> Reply:
        if self._search:
            await self._press_in_search(self._search, key)
            return None
        if key == "escape":
            self._step_back()
            return Message()
        binding = self.context.keymap.find(self.page.place, key)
        if binding:
            return self.perform(binding.id)
        return self._say_where_it_works(key)

    def _step_back(self) -> None:
        """Clears the page's marks and filters, or else returns to Review."""
        if not self.page.clear():
            self.show(Place.REVIEW)

    def _say_where_it_works(self, key: str) -> Message | None:
        places = [place.title() for place in PAGES if self.context.keymap.find(place, key)]
        if not places:
            return None
        help_key = self.context.key(Command.HELP)
        where = " and ".join(places)
        return Message(f"{key_label(key)} is a key of {where}. {help_key} lists the keys here.")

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

    def handlers(self) -> dict[Command, Handler]:
        """Returns what each command does here: the handlers of the app, this screen and the open page."""
        listing = self.page.listing
        return {
            **self._app_handlers,
            **{Command(place): partial(self.show, place) for place in PAGES},
            Command.PROBLEMS: self._toggle_problems,
            Command.PAGE_DOWN: lambda: listing.move_to(listing.cursor + self._list.page_height),
            Command.PAGE_UP: lambda: listing.move_to(listing.cursor - self._list.page_height),
            Command.SCROLL_DOWN: partial(self._detail.scroll_half_page, 1),
            Command.SCROLL_UP: partial(self._detail.scroll_half_page, -1),
            Command.ZOOM: self._show_fields,
            Command.EXPORT: self._export,
            Command.SET_UP: self._set_up,
            Command.SEARCH: self._open_search,
            Command.HELP: self._menu,
            Command.PALETTE: self._menu,
            Command.UNDO: partial(undo_request, self.context, self.page),
            **self.page.handlers(),
        }

    def perform(self, command: Command, *arguments: int) -> Reply:
        """Closes the search field, clears the message, and runs the command's handler."""
        self._search = None
        if command not in (Command.SCROLL_DOWN, Command.SCROLL_UP):
            self.context.message = Message()
        return self.handlers()[command](*arguments)

    def _set_up(self) -> Reply:
        from proposals_tui.tui.pages.setting_up import SettingUp  # the first frame goes without it

        return SettingUp(self.context).menu()

    def _export(self) -> Reply:
        from proposals_tui.tui.pages.exporting import export_menu

        return export_menu(self.context)

    def _toggle_problems(self) -> None:
        if self.page.place is Place.PROBLEMS:
            self.show(Place.REVIEW)
        else:
            self.show(Place.PROBLEMS)

    def _show_fields(self) -> Reply:
        from proposals_tui.tui.pages.inspecting import inspect_fields

        row = self.page.listing.current
        line = row and self.page.raw_line(row)
        return inspect_fields(self.context, line) if line else None

    def offer_rule(self, path: str) -> Reply:
        """Returns a question that offers to open a rule file, which agents go on reading."""
        from proposals_tui.tui.dialogs.confirm import Confirm
        from proposals_tui.tui.pages.inspecting import inspect_rule

        why = [f"Agents go on reading {path}, which is not updated by itself."]
        return Confirm(self.context, "Open the rule file?", why, inspect_rule(self.context, path))

    def _open_search(self) -> None:
        self._search = line_input("Search all text", self.page.listing.query)

    async def settle(self) -> None:
        """Mounts or removes the search field, before the next key is taken."""
        for field in list(self.query_children(Input)):
            if field is not self._search:
                await field.remove()
        if self._search and not self._search.is_mounted:
            await self.mount(self._search, before=self._bottom)
            self._search.cursor_position = len(self._search.value)
            self.set_focus(self._search)

    def _menu(self) -> Reply:
        from proposals_tui.tui.window.actions import ActionMenu

        return ActionMenu(self.page, self.perform)
