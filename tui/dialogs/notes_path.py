"""Asks for the path of a file or folder of notes."""

import os
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.dialogs.path_completion import PathCompletion
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.canvas import Bar
from proposals_tui.tui.widgets.drawing import Prose, Sheet
from proposals_tui.tui.widgets.fields import line_input


class NotesPath(Dialog):
    def __init__(self, context: Context, title: str, use: Callable[[Path], Reply]) -> None:
        super().__init__(context, title)
        self._use = use
        self._input = line_input("docs/lessons.md")
        self._completion = PathCompletion(self, self._input)
        self._missing = ""  # what was typed when Enter found nothing there

    @property
    def field(self) -> Input:
        return self._input

    def parts(self) -> Iterable[Widget]:
        return [self.pane, self._input, Bar(lambda width: [self._completion.line(width)], id="offers")]

    def on_mount(self) -> None:
        self.run_worker(self._completion.prepare())

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        if self._missing and self._missing == self._input.value.strip():
            prose.add("There is no such file or folder. Correct the path.", "warn")
        else:
            prose.add("Type a Markdown file or a folder, from the project's root.")
        return Sheet.of(prose.lines)

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Enter", "go on"), ("Tab", "complete"), ("Esc", "cancel")]

    def keys(self) -> Mapping[str, Handler]:
        return {"enter": self._submit, "tab": self._complete}

    def _complete(self) -> None:
        self._completion.complete()

    def _submit(self) -> Reply:
        typed = self._input.value.strip()
        if not typed:
            return None
        path = self.context.opened.project.root / os.path.expanduser(typed)
        if not os.path.exists(path):
            self._missing = typed
            return None
        return self.close(self._use(path))
