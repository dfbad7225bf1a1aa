"""The base of every dialog. The app hands it keys one at a time, and it acts on each before the next."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeAlias

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from proposals_tui.model.records.text import visible
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request
from proposals_tui.tui.widgets.canvas import Bar, Canvas
from proposals_tui.tui.widgets.drawing import Sheet, hint_lines
from proposals_tui.tui.widgets.fields import Field, type_into
from proposals_tui.tui.widgets.pane import Pane

_SCROLLING = {
    Command.DOWN: 1,
    Command.UP: -1,
    Command.SCROLL_DOWN: 5,
    Command.SCROLL_UP: -5,
    Command.PAGE_DOWN: 10,
    Command.PAGE_UP: -10,
}


class Dialog(ModalScreen[None]):
    place = Place.REVIEW  # whose keys it takes from the keymap

    def __init__(self, context: Context, title: str, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.context, self._title = context, title
        self.pane = Pane(self.sheet, id="body")
        self.is_open = True

    @property
    def field(self) -> "Field | None":
        """Where typing goes, if anywhere."""
        return None

    @property
    def is_ready(self) -> bool:
        """Until it is, keys wait, so that a burst does what slow keys do. Esc still closes it."""
        return True

    def sheet(self, width: int) -> Sheet:
        raise NotImplementedError

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Esc", "close")]

    def parts(self) -> Iterable[Widget]:
        return [self.pane]

    def compose(self) -> ComposeResult:
        box = Vertical(
            *self.parts(), Bar(lambda width: hint_lines(self.hints(), width), id="hints"), id="box"
        )
        box.border_title = Content(visible(self._title))
        yield box

    def close(self, reply: "Reply | Handler" = None) -> "Reply":
        self.is_open = False
        return reply() if callable(reply) else reply

    def keys(self) -> "Mapping[str, Handler]":
        """The dialog's own keys."""
        return {}

    def handlers(self) -> "Mapping[Command, Handler]":
        """For the keys of the keymap, and for clicks."""
        scrolling = {command: partial(self.pane.scroll_by, lines) for command, lines in _SCROLLING.items()}
        return {**scrolling, Command.QUIT: self.close}

    async def press(self, key: str) -> "Reply":
        if handler := {"escape": self.close, **self.keys()}.get(key):
            return handler()
        if self.field:
            await type_into(self.field, key)
            self.typed()
        elif binding := self.context.keymap.find(self.place, key):
            return self.perform(binding.id)
        return None

    def perform(self, command: Command, *arguments: int) -> "Reply":
        handler = self.handlers().get(command)
        return handler(*arguments) if handler else None

    def typed(self) -> None:
        """The text in the field may have changed."""

    def redraw(self) -> None:
        for canvas in self.query(Canvas):
            canvas.redraw()


class TextDialog(Dialog):
    """A dialog that only shows something."""

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        return [(f"{key(Command.DOWN)}/{key(Command.UP)}", "scroll"), ("Esc", "close")]

    def handlers(self) -> "Mapping[Command, Handler]":
        return {
            **super().handlers(),
            Command.FIRST: lambda: self.pane.scroll_by(-self.pane.top),
            Command.LAST: lambda: self.pane.scroll_by(self.sheet(self.pane.inner_width).length),
        }


# What a key leads to. The app acts on it before it takes the next key.
Reply: TypeAlias = Message | Request | Dialog | None
Handler: TypeAlias = Callable[..., Reply]
