"""Asking why a proposal is discarded."""

from collections.abc import Callable, Iterable, Mapping

from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.model.records.text import visible
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input


class DiscardNote(Dialog):
    def __init__(self, context: Context, what: str, offered: str, discard: Callable[[str], Reply]) -> None:
        super().__init__(context, "Discard with a note")
        self._what = what
        self._discard = discard
        self._input = line_input("Reason (shown if this is proposed again)", visible(offered))

    @property
    def field(self) -> Input:
        return self._input

    def parts(self) -> Iterable[Widget]:
        return [self.pane, self._input]

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        prose.add(self._what)
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Enter", "discard"), ("Esc", "cancel")]

    def keys(self) -> Mapping[str, Handler]:
        return {"enter": lambda: self.close(self._discard(self._input.value.strip()))}
