"""The base of every dialog. The app hands it keys one at a time, and it acts on each before the next."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import TypeAlias

from rich.console import RenderableType
from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.renderables.background_screen import BackgroundScreen
from textual.screen import ModalScreen
from textual.widget import Widget

from proposals_tui.model.records.text import visible
from proposals_tui.tui.dialogs.backdrop import Backdrop
from proposals_tui.tui.input.bindings import Binding
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Later, Message, Request
from proposals_tui.tui.widgets.canvas import Bar, Canvas
from proposals_tui.tui.widgets.drawing import Sheet, hint_lines
from proposals_tui.tui.widgets.fields import Field, type_into
from proposals_tui.tui.widgets.pane import Pane

_USUAL_HEIGHT = 24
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
        self.context = context
        self._title = title
        self.pane = Pane(self.sheet, id="body")
        self.is_open = True

    @property
    def field(self) -> "Field | None":
        """Returns the field that takes typing, or None if keys are commands."""
        return None

    @property
    def is_ready(self) -> bool:
        """Tells whether it takes keys yet. Until then all but Esc wait, so a burst acts like slow keys."""
        return True

    @property
    def is_short(self) -> bool:
        return self.app.size.height < _USUAL_HEIGHT

    @property
    def up_and_down_keys(self) -> str:
        """Returns the two keys that move, as a hint names them: "j/k"."""
        return f"{self.context.key(Command.DOWN)}/{self.context.key(Command.UP)}"

    def sheet(self, width: int) -> Sheet:
        """Returns the lines of the dialog's body, at this width."""
        raise NotImplementedError

    def hints(self) -> Iterable[tuple[str, str]]:
        """Returns each key to name at the bottom, with what it does."""
        return [("Esc", "close")]

    def parts(self) -> Iterable[Widget]:
        """Returns the widgets above the hints, from the top down."""
        return [self.pane]

    def compose(self) -> ComposeResult:
        self.set_class(self.is_short, "short")
        hints = Bar(lambda width: hint_lines(self.hints(), width), id="hints")
        box = Vertical(*self.parts(), hints, id="box")
        box.border_title = Content(visible(self._title))
        yield box

    def render(self) -> RenderableType:
        behind = super().render()
        return Backdrop(behind.screen, behind.color) if isinstance(behind, BackgroundScreen) else behind

    def close(self, reply: "Reply | Handler" = None) -> "Reply":
        """Closes the dialog, and returns the reply. A handler is called for its reply."""
        self.is_open = False
        if callable(reply):
            return reply()
        return reply

    def keys(self) -> "Mapping[str, Handler]":
        """Returns the handler for each of the dialog's own keys, which no keymap changes."""
        return {}

    def handlers(self) -> "Mapping[Command, Handler]":
        """Returns the handler for each command that a key of the keymap, or a click, may bring."""
        scrolling = {command: partial(self.pane.scroll_by, lines) for command, lines in _SCROLLING.items()}
        return {
            **scrolling,
            Command.FIRST: lambda: self.pane.scroll_by(-self.pane.top),
            Command.LAST: lambda: self.pane.scroll_by(self.sheet(self.pane.inner_width).length),
            Command.QUIT: self.close,
        }

    async def press(self, key: str) -> "Reply":
        """Acts on a key: as one of its own, or else as typing, or else by the keymap."""
        own_keys = {"escape": self.close, **self.keys()}
        if key in own_keys:
            return own_keys[key]()
        if self.field:
            await type_into(self.field, key)
            self.typed()
            return None
        binding = self.binding_of(key)
        if binding:
            return self.perform(binding.id)
        return None

    def binding_of(self, key: str) -> Binding | None:
        return self.context.keymap.find(self.place, key)

    def perform(self, command: Command, *arguments: int) -> "Reply":
        """Calls the command's handler, if the dialog has one, and returns its reply."""
        handler = self.handlers().get(command)
        if not handler:
            return None
        return handler(*arguments)

    def typed(self) -> None:
        """Responds to a key that may have changed the text in the field. By default it does nothing."""

    def redraw(self) -> None:
        for canvas in self.query(Canvas):
            canvas.redraw()


class TextDialog(Dialog):
    """A dialog that only shows something."""

    def hints(self) -> Iterable[tuple[str, str]]:
        return [(self.up_and_down_keys, "scroll"), ("Esc", "close")]


# What a key leads to. The app acts on it before it takes the next key.
Reply: TypeAlias = Message | Request | Later | Dialog | None
Handler: TypeAlias = Callable[..., Reply]
