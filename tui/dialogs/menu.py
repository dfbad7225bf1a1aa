"""A few numbered choices, with the result of the one under the cursor shown first."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.widget import Widget

from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Prose, Sheet, cell
from proposals_tui.tui.widgets.pane import Pane


class Option(NamedTuple):
    title: str
    describe: Callable[[Prose], None]
    reply: Reply | Handler


class Menu(Dialog):
    def __init__(self, context: Context, title: str, options: Sequence[Option]) -> None:
        super().__init__(context, title)
        self.options = options
        self._cursor = 0

    def parts(self) -> Iterable[Widget]:
        return [Pane(self._list, id="options"), self.pane]

    def _list(self, width: int) -> Sheet:
        def line(at: int) -> Text:
            pointer = "▸" if at == self._cursor else " "
            return Text.assemble((f"{pointer} {at + 1} ", "key"), cell(self.options[at].title, width - 4))

        return Sheet(len(self.options), line, focus=self._cursor)

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        if self.options:
            self.options[self._cursor].describe(prose)
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        if self.options:
            yield "Enter", "do it"
        if len(self.options) > 1:
            yield self.up_and_down_keys, "see another"
        yield "Esc", "cancel"

    def keys(self) -> Mapping[str, Handler]:
        if not self.options:
            return {"enter": self.close}
        numbered = {str(at + 1): partial(self._choose, at) for at in range(len(self.options))}
        return {**numbered, "enter": partial(self._choose, self._cursor)}

    def handlers(self) -> Mapping[Command, Handler]:
        return {
            **super().handlers(),
            Command.DOWN: lambda: self._select(self._cursor + 1),
            Command.UP: lambda: self._select(self._cursor - 1),
            Command.SELECT_ROW: self._select,
        }

    def _select(self, at: int) -> None:
        self._cursor = max(0, min(at, len(self.options) - 1))
        self.pane.top = 0
        self.pane.refresh(layout=True)

    def _choose(self, at: int) -> Reply:
        return self.close(self.options[at].reply)
