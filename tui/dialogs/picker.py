"""Choosing one of a list by typing: commands, types, projects and themes."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import Sheet, safe, spread
from proposals_tui.tui.widgets.fields import line_input

_STEPS = {"down": 1, "ctrl+n": 1, "tab": 1, "up": -1, "ctrl+p": -1, "shift+tab": -1}


class Choice(NamedTuple):
    name: str
    aside: str
    choose: Handler


class Picker(Dialog):
    def __init__(self, context: Context, title: str, choices: Sequence[Choice]) -> None:
        super().__init__(context, title)
        self._choices = self._shown = choices
        self._cursor = 0
        self._input = line_input("Type to filter")

    @property
    def field(self) -> Input:
        return self._input

    def parts(self) -> Iterable[Widget]:
        return [self._input, self.pane]

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("↑↓", "move"), ("Enter", "choose"), ("Esc", "cancel")]

    def sheet(self, width: int) -> Sheet:
        def line(at: int) -> Text:
            if at >= len(self._shown):
                return Text("" if at else "Nothing matches.", "muted")
            name, aside, _ = self._shown[at]
            pointer = Text("▸ " if at == self._cursor else "  ", "key")
            return spread(
                Text.assemble(pointer, safe(name, joiners=False)), safe(f" {aside}", "accent"), width
            )

        return Sheet(len(self._shown) or 1, line, focus=self._cursor if self._shown else None)

    def typed(self) -> None:
        words = self._input.value.casefold().split()
        shown = [choice for choice in self._choices if all(word in choice.name.casefold() for word in words)]
        if shown != self._shown:
            start = " ".join(words)
            self._shown, self._cursor = (
                sorted(shown, key=lambda c: not c.name.casefold().startswith(start)),
                0,
            )

    def keys(self) -> Mapping[str, Handler]:
        steps = {key: partial(self._step, step) for key, step in _STEPS.items()}
        return {**steps, "enter": lambda: self._choose(self._cursor)}

    def handlers(self) -> Mapping[Command, Handler]:
        wheel = {Command.DOWN: partial(self._step, 1), Command.UP: partial(self._step, -1)}
        return {**wheel, Command.SELECT_ROW: self._choose}

    def _step(self, step: int) -> None:
        self._cursor = (self._cursor + step) % max(1, len(self._shown))

    def _choose(self, at: int) -> Reply:
        return self.close(self._shown[at].choose()) if self._shown else None
