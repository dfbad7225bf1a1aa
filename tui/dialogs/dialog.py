"""The base of every dialog. The app hands it keys one at a time, and it acts on each before the next."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from proposals_tui.model.records.text import visible
from proposals_tui.tui.input.bindings import REVIEW
from proposals_tui.tui.widgets.canvas import Bar, Canvas
from proposals_tui.tui.widgets.drawing import Sheet, hint_lines
from proposals_tui.tui.widgets.fields import Field, type_into
from proposals_tui.tui.widgets.pane import Pane

if TYPE_CHECKING:
    from proposals_tui.tui.state.context import Desk

_SCROLLING = {"down": 1, "up": -1, "scroll_down": 5, "scroll_up": -5, "page_down": 10, "page_up": -10}


class Dialog(ModalScreen[None]):
    def __init__(self, desk: "Desk", title: str, *, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.desk, self._title = desk, title
        self.pane = Pane(self.sheet, id="body")

    @property
    def field(self) -> "Field | None":
        """Where typing goes, if anywhere."""
        return None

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

    def close(self, then: Callable[[], object] | None = None) -> None:
        self.desk.dialog = None
        if then:
            then()

    async def press(self, key: str) -> None:
        if key == "escape":
            self.close()
        elif self.answer(key):
            pass
        elif self.field:
            await type_into(self.field, key)
            self.typed()
        elif binding := self.desk.keymap.find(REVIEW, key):
            if binding.id == "quit":
                self.close()
            self.pane.scroll_by(_SCROLLING.get(binding.id, 0))

    def answer(self, key: str) -> bool:
        """Act on one of the dialog's own keys; False if it is not one."""
        return False

    def typed(self) -> None:
        """The text in the field may have changed."""

    def perform(self, action: str, *arguments: int) -> None:
        """A click."""

    def redraw(self) -> None:
        for canvas in self.query(Canvas):
            canvas.redraw()
