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
        if not self._shown:
            return Sheet.of([Text("Nothing matches.", "muted")])
        return Sheet(len(self._shown), partial(self._row, width), focus=self._cursor)

    def _row(self, width: int, at: int) -> Text:
        if at >= len(self._shown):  # typing has shortened the list since the sheet was made
            return Text("", "muted")
        choice = self._shown[at]
        pointer = "▸ " if at == self._cursor else "  "
        name = Text.assemble(Text(pointer, "key"), safe(choice.name, joiners=False))
        return spread(name, safe(f" {choice.aside}", "accent"), width)

    def typed(self) -> None:
        """Shows the choices that have every typed word, and first those that begin with what was typed."""
        words = self._input.value.casefold().split()
        shown = [choice for choice in self._choices if _has_all(choice.name, words)]
        if shown != self._shown:
            start = " ".join(words)
            self._shown = sorted(shown, key=lambda choice: not choice.name.casefold().startswith(start))
            self._cursor = 0

    def keys(self) -> Mapping[str, Handler]:
        steps = {key: partial(self._step, step) for key, step in _STEPS.items()}
        return {**steps, "enter": lambda: self._choose(self._cursor)}

    def handlers(self) -> Mapping[Command, Handler]:
        wheel = {Command.DOWN: partial(self._step, 1), Command.UP: partial(self._step, -1)}
        return {**wheel, Command.SELECT_ROW: self._choose}

    def _step(self, step: int) -> None:
        self._cursor = (self._cursor + step) % max(1, len(self._shown))

    def _choose(self, at: int) -> Reply:
        if not self._shown:
            return None
        return self.close(self._shown[at].choose())


def _has_all(name: str, words: Sequence[str]) -> bool:
    return all(word in name.casefold() for word in words)
