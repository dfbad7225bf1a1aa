"""What a record cites: a file at its line, or a commit with its diff."""

import asyncio
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.advice.cited.mentions import MentionKind
from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.records.line import Line
from proposals_tui.store.repository.views import View
from proposals_tui.tui.dialogs.dialog import Handler, Reply, TextDialog
from proposals_tui.tui.dialogs.run_editor import run_editor
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets.canvas import Bar
from proposals_tui.tui.widgets.drawing import Prose, Sheet, safe, spread
from proposals_tui.tui.widgets.fields import line_input

if TYPE_CHECKING:
    from proposals_tui.model.advice.opinion import Quote
    from proposals_tui.tui.widgets.source_code import SourceCode

CITES_NOTHING = "It cites no file or commit of this project."
_LINES_ABOVE = 4


class Viewer(TextDialog):
    """It opens at once, and asks git in a thread."""

    AUTO_FOCUS = ""

    def __init__(
        self, context: Context, line: Line | None, rule: str | None = None, quote: "Quote | None" = None
    ) -> None:
        super().__init__(context, "Cited", classes="large")
        self._line, self._project = line, context.opened.project
        self._rule = Cite(rule, MentionKind.FILE, CiteState.FOUND, rule) if rule else None
        self._quoted = quote and Cite(quote.path, MentionKind.FILE, CiteState.FOUND, quote.path, quote.line)
        self._cites: list[Cite] | None = None
        self._at = 0
        self._shown: tuple[View, SourceCode] | None = None
        self._is_loading = True
        self._failure = ""
        self.decisions: dict[Command, Handler] = {}
        self._search = line_input("Search this text")
        self._search.display = False

    @property
    def field(self) -> Input | None:
        return self._search if self._search.display else None

    @property
    def is_ready(self) -> bool:
        return not self._is_loading

    def on_mount(self) -> None:
        self._go_to(0)

    def _go_to(self, at: int) -> None:
        self._is_loading, self._failure = True, ""
        self.run_worker(self._load(at))

    async def _load(self, at: int) -> None:
        self._shown = await asyncio.to_thread(self._read, at)
        if self._shown:
            self._show_line(self._shown[0].line)
        self._is_loading = False
        self.redraw()

    def _show_line(self, number: int | None) -> None:
        rows = self._shown[1].rows(self.pane.inner_width) if self._shown else []
        self.pane.top = max(
            0, next((at for at, row in enumerate(rows) if row[0] + 1 == number), 0) - _LINES_ABOVE
        )

    def _read(self, at: int) -> "tuple[View, SourceCode] | None":
        from proposals_tui.tui.widgets.source_code import SourceCode  # pygments is slow to import

        if self._cites is None:
            first = list(filter(None, [self._quoted, self._rule]))
            cited = self._project.advice.cites(self._line) if self._line else []
            self._cites = first + sorted(cited, key=lambda cite: (not cite.line, cite.from_paths))
        if not self._cites:
            return None
        self._at = at % len(self._cites)
        if self._line and self._cites[self._at] is not self._rule:
            view = self._project.advice.view(self._cites[self._at], self._line)
        else:
            view = self._project.advice.rule_view(self._cites[self._at].text)
        cited_lines = range(view.line, (view.end or view.line) + 1) if view.line else range(0)
        return view, SourceCode(view.text, view.file_name, cited_lines)

    def parts(self) -> Iterable[Widget]:
        return [Bar(self._heading, id="heading"), self.pane, self._search]

    def _heading(self, width: int) -> list[Text]:
        if not self._shown:
            return [Text("Looking…" if self._is_loading else CITES_NOTHING, "muted")]
        view, prose = self._shown[0], Prose(width)
        position = Text(f" {self._at + 1} of {len(self._cites or ())}", "muted")
        if note := self._failure or view.note:
            prose.add(mask(note), "muted" if note.startswith("Unchanged") else "warn")
        return [spread(safe(mask(view.title), "key", joiners=False), position, width), *prose.lines]

    def sheet(self, width: int) -> Sheet:
        if not self._shown:
            return Sheet.of([])
        code = self._shown[1]
        return Sheet(len(code.rows(width)), partial(code.row, width))

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        if self.field:
            yield from (("Enter", "find"), ("Esc", "back"))
            return
        yield from ((key(command), command.value) for command in self.decisions)
        yield ("n N", "next match") if self._search.value else (key(Command.SEARCH), "search")
        if len(self._cites or ()) > 1:
            yield "Tab", "next"
        if self._shown and self._shown[0].file:
            yield key(Command.EDIT), "editor"
        yield from super().hints()

    def keys(self) -> Mapping[str, Handler]:
        if self.field:
            return {"enter": partial(self._find, 1), "escape": self._stop_searching}
        forward, back = partial(self._go_to, self._at + 1), partial(self._go_to, self._at - 1)
        keys: dict[str, Handler] = {
            "tab": forward,
            "enter": forward,
            "n": forward,
            "shift+tab": back,
            "N": back,
        }
        return (
            keys | {"n": partial(self._find, 1), "N": partial(self._find, -1)} if self._search.value else keys
        )

    def _start_searching(self) -> None:
        self._search.value, self._search.display = "", True
        self.set_focus(self._search)

    def _stop_searching(self) -> None:
        self._search.value, self._search.display = "", False

    def _find(self, step: int) -> None:
        self._search.display = False
        if self._shown and (words := self._search.value):
            number = self._shown[1].find(words, step)
            self._failure = "" if number else f"“{words}” is not in this text."
            if number:
                self._show_line(number)

    def _decide(self, command: Command) -> Reply:
        return self.close(self.decisions[command]())

    def handlers(self) -> Mapping[Command, Handler]:
        return {
            **super().handlers(),
            Command.NEXT_TAB: partial(self._go_to, self._at + 1),
            Command.PREVIOUS_TAB: partial(self._go_to, self._at - 1),
            **{command: partial(self._decide, command) for command in self.decisions},
            Command.SEARCH: self._start_searching,
            Command.EDIT: self._edit,
            Command.EDIT_OUTSIDE: self._edit,
        }

    def _edit(self) -> Reply:
        if not self._shown or not (file := self._shown[0].file):
            return None
        failure = self.context.suspended(partial(run_editor, file, self._shown[0].line))
        self._go_to(self._at)
        self._failure = failure
        return Message()
