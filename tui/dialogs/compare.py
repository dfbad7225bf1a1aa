"""A record beside its related records, with the words that differ highlighted."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from rich.text import Text
from textual.widget import Widget

from proposals_tui.model.advice.related import Related, Source
from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Sheet, cell
from proposals_tui.tui.widgets.lesson import SOURCES
from proposals_tui.tui.widgets.pane import Pane
from proposals_tui.tui.widgets.side_by_side import side_by_side

_NEED_A_LEARNING = (Command.MERGE, Command.SUPERSEDE)


class Compare(Dialog):
    """Opens at once, and fills in when the related records are known."""

    place = Place.COMPARE

    def __init__(
        self, context: Context, line: Line, choices: Mapping[Command, Callable[[Line], Reply]]
    ) -> None:
        super().__init__(context, "Compare", classes="large")
        self._line, self._choices = line, choices
        self._found: Sequence[Related] | None = None
        self._cursor = 0

    @property
    def _related(self) -> Sequence[Related]:
        if self._found is None and (advice := self.context.opened.advice.complete(self._line)):
            self._found = advice.comparable
        return self._found or ()

    @property
    def is_ready(self) -> bool:
        return bool(self._related) or self._found is not None

    def parts(self) -> Iterable[Widget]:
        return [Pane(self._candidates, id="candidates"), self.pane]

    def _offered(self) -> list[Command]:
        if not self._related:
            return []
        is_learning = self._related[self._cursor].source is Source.LEARNINGS
        return [command for command in self._choices if is_learning or command not in _NEED_A_LEARNING]

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        yield from ((key(command), self.context.keymap.by_id[command].footer) for command in self._offered())
        yield f"{key(Command.DOWN)}/{key(Command.UP)}", "other"
        yield f"{key(Command.SCROLL_DOWN)}/{key(Command.SCROLL_UP)}", "scroll"
        yield "Esc", "back"

    def _candidates(self, width: int) -> Sheet:
        def line(at: int) -> Text:
            one = self._related[at]
            pointer = ("▸ " if at == self._cursor else "  ", "key")
            source = (f"{SOURCES[one.source]:<10}", "type")
            return Text.assemble(pointer, f"{one.score:.2f} ", source, cell(one.line.subject, width - 17))

        return Sheet(len(self._related), line, focus=self._cursor)

    def sheet(self, width: int) -> Sheet:
        if not self._related:
            return Sheet.of([Text("Nothing is related to it." if self.is_ready else "Looking…", "muted")])
        other = self._related[self._cursor]
        mine = "This proposal" if self._choices else "This learning"
        return Sheet.of(side_by_side(self._line, other.line, (mine, SOURCES[other.source].title()), width))

    def keys(self) -> Mapping[str, Handler]:
        keymap = self.context.keymap
        return {
            key: self.close for key in keymap.by_id[Command.COMPARE].keys if not keymap.find(self.place, key)
        }

    def handlers(self) -> Mapping[Command, Handler]:
        return {
            **{command: partial(self._choose, command) for command in self._offered()},
            Command.DOWN: lambda: self._select(self._cursor + 1),
            Command.UP: lambda: self._select(self._cursor - 1),
            Command.SELECT_ROW: self._select,
            Command.SCROLL_DOWN: partial(self.pane.scroll_half_page, 1),
            Command.SCROLL_UP: partial(self.pane.scroll_half_page, -1),
        }

    def _choose(self, command: Command) -> Reply:
        return self.close(self._choices[command](self._related[self._cursor].line))

    def _select(self, at: int) -> None:
        self._cursor, self.pane.top = max(0, min(at, len(self._related) - 1)), 0
