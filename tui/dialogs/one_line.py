"""Asking for one line of text: why a proposal is discarded, or a new lesson."""

from collections.abc import Callable, Iterable, Mapping

from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.model.records.text import visible
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input


class OneLine(Dialog):
    def __init__(
        self, context: Context, title: str, text: str, field: Input, verb: str, use: Callable[[str], Reply]
    ) -> None:
        """Shows `text` above the field. Enter, which the hints call `verb`, hands the answer to `use`."""
        super().__init__(context, title)
        self._text = text
        self._input = field
        self._verb = verb
        self._use = use

    @property
    def field(self) -> Input:
        return self._input

    def parts(self) -> Iterable[Widget]:
        return [self.pane, self._input]

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        prose.add(self._text)
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Enter", self._verb), ("Esc", "cancel")]

    def keys(self) -> Mapping[str, Handler]:
        return {"enter": lambda: self.close(self._use(self._input.value.strip()))}


def ask_for_note(context: Context, what: str, offered: str, discard: Callable[[str], Reply]) -> OneLine:
    field = line_input("Reason (shown if this is proposed again)", visible(offered))
    return OneLine(context, "Discard with a note", what, field, "discard", discard)


def ask_for_lesson(context: Context, add: Callable[[str], Reply]) -> OneLine:
    def add_unless_empty(sentence: str) -> Reply:
        return add(sentence) if sentence else None

    field = line_input("Never stash my work.", "")
    return OneLine(
        context, "Add a lesson", "What should your agents remember?", field, "add", add_unless_empty
    )
