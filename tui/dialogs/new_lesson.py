"""Asking for a lesson in one sentence."""

from collections.abc import Callable, Iterable, Mapping

from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input


class NewLesson(Dialog):
    def __init__(self, context: Context, add: Callable[[str], Reply]) -> None:
        super().__init__(context, "Add a lesson")
        self._add = add
        self._input = line_input("Never stash my work.", "")

    @property
    def field(self) -> Input:
        return self._input

    def parts(self) -> Iterable[Widget]:
        return [self.pane, self._input]

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        prose.add("What should your agents remember?")
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Enter", "add"), ("Esc", "cancel")]

    def keys(self) -> Mapping[str, Handler]:
        return {"enter": self._submit}

    def _submit(self) -> Reply:
        sentence = self._input.value.strip()
        return self.close(self._add(sentence) if sentence else None)
