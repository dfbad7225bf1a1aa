"""Choosing one of a list by typing: actions, types, projects and themes."""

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
    keys: tuple[str, ...] = ()  # as the screen names them
    group: str = ""  # its heading, until something is typed
    also: str = ""  # more words that find it


class Picker(Dialog):
    def __init__(self, context: Context, title: str, choices: Sequence[Choice]) -> None:
        super().__init__(context, title)
        self._choices = choices
        self._key_width = max(
            (len(" ".join(choice.keys)) + 2 for choice in choices if choice.keys), default=0
        )
        self._input = line_input("Type to search")
        self._query = ""
        self.has_picked = False  # by typing, moving or clicking, as against Enter alone
        self._show(choices)

    def _show(self, choices: Sequence[Choice]) -> None:
        self._shown, self._cursor = choices, 0
        self._rows: list[str | int] = []  # each a heading, or the position of a choice
        for at, choice in enumerate(choices):
            if choice.group and not self._query and choice.group not in self._rows:
                self._rows += ["", choice.group] if at else [choice.group]
            self._rows.append(at)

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
        rows = self._rows
        return Sheet(len(rows), lambda at: self._row(rows[at], width), focus=rows.index(self._cursor))

    def _row(self, row: str | int, width: int) -> Text:
        if isinstance(row, str):
            return Text(row, "muted")
        choice = self._shown[row]
        pointer = "▸ " if row == self._cursor else "  "
        keys = " ".join(choice.keys).ljust(self._key_width)
        name = Text.assemble((pointer + keys, "key"), safe(choice.name, joiners=False))
        return spread(name, safe(f" {choice.aside}", "accent"), width)

    def typed(self) -> None:
        """Shows the choice whose key was typed, those that begin with the text, and those with its words."""
        query = self._input.value.strip()
        if query == self._query:
            return
        self._query, words = query, query.casefold().split()
        self.has_picked = bool(query)
        found = [choice for choice in self._choices if query in choice.keys or _has_all(choice, words)]
        found.sort(
            key=lambda one: (query not in one.keys, not one.name.casefold().startswith(" ".join(words)))
        )
        self._show(found)
        self.pane.refresh(layout=True)

    def keys(self) -> Mapping[str, Handler]:
        steps = {key: partial(self._step, step) for key, step in _STEPS.items()}
        return {**steps, "enter": lambda: self._choose(self._cursor)}

    def handlers(self) -> Mapping[Command, Handler]:
        wheel = {Command.DOWN: partial(self._step, 1), Command.UP: partial(self._step, -1)}
        return {**wheel, Command.SELECT_ROW: self._choose_row}

    def _step(self, step: int) -> None:
        self.has_picked = True
        self._cursor = (self._cursor + step) % max(1, len(self._shown))

    def _choose_row(self, at: int) -> Reply:
        row = self._rows[at] if at < len(self._rows) else ""
        self.has_picked = True
        return self._choose(row) if isinstance(row, int) else None

    def _choose(self, at: int) -> Reply:
        if not self._shown:
            return None
        return self.close(self._shown[at].choose())


def _has_all(choice: Choice, words: Sequence[str]) -> bool:
    return all(word in f"{choice.name} {choice.also}".casefold() for word in words)
