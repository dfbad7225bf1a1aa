"""What a record cites: a file at its line, or a commit with its diff."""

import asyncio
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text
from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.advice.cited.mentions import MentionKind
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.secrets import mask
from proposals_tui.store.git.views import View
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


class _Shown(NamedTuple):
    view: View
    code: "SourceCode"


class Viewer(TextDialog):
    """Shows a record's citations, one at a time. It opens at once, and asks git in a thread."""

    AUTO_FOCUS = ""

    def __init__(
        self, context: Context, line: Line | None, rule: str | None = None, quote: "Quote | None" = None
    ) -> None:
        super().__init__(context, "Cited", classes="large")
        self._line = line
        self._repository = context.opened.project.advice.repository
        self._quote = quote
        self._rule: Cite | None = None
        if rule:
            self._rule = Cite(rule, MentionKind.FILE, CiteState.FOUND, rule)
        self._cites: list[Cite] = []
        self._at = 0
        self._shown: _Shown | None = None
        self._is_loading = True
        self._failure = ""
        self.decisions: dict[Command, Handler] = {}
        self._search = line_input("Search this text")
        self._search.display = False

    @property
    def field(self) -> Input | None:
        if self._search.display:
            return self._search
        return None

    @property
    def is_ready(self) -> bool:
        return not self._is_loading

    def on_mount(self) -> None:
        self._go_to(0)

    def _go_to(self, at: int) -> None:
        self._is_loading = True
        self._failure = ""
        self.run_worker(self._load(at))

    async def _load(self, at: int) -> None:
        self._shown = await asyncio.to_thread(self._read, at)
        if self._shown:
            self._show_line(self._shown.view.line)
        self._is_loading = False
        self.redraw()

    def _show_line(self, number: int | None) -> None:
        """Scrolls to a little above this line of the text, or to the top if there is no such line."""
        self.pane.top = 0
        if not self._shown:
            return
        for at, row in enumerate(self._shown.code.rows(self.pane.inner_width)):
            if row[0] + 1 == number:
                self.pane.top = max(0, at - _LINES_ABOVE)
                return

    def _read(self, at: int) -> _Shown | None:
        """Returns the text of the citation at this position, which wraps around. It may run git."""
        from proposals_tui.tui.widgets.source_code import SourceCode  # pygments is slow to import

        if not self._cites:
            self._cites = self._find_cites()
        if not self._cites:
            return None
        self._at = at % len(self._cites)
        cite = self._cites[self._at]
        if self._line and cite is not self._rule:
            view = self._repository.view(cite, self._line.created)
        else:
            view = self._repository.rule_view(cite.text)
        cited_lines = range(0)
        if view.line:
            cited_lines = range(view.line, (view.end or view.line) + 1)
        return _Shown(view, SourceCode(view.text, view.file_name, cited_lines))

    def _find_cites(self) -> list[Cite]:
        """Returns the opinion's quote, the rule, and then the record's citations, first those with a line."""
        cites = []
        if self._quote:
            path = self._quote.path
            cites.append(Cite(path, MentionKind.FILE, CiteState.FOUND, path, self._quote.line))
        if self._rule:
            cites.append(self._rule)
        if self._line:
            cited = self._repository.cites([self._line], search=True)[self._line]
            cites += sorted(cited, key=lambda cite: (not cite.line, cite.from_paths))
        return cites

    def parts(self) -> Iterable[Widget]:
        return [Bar(self._heading, id="heading"), self.pane, self._search]

    def _heading(self, width: int) -> list[Text]:
        if not self._shown and self._is_loading:
            return [Text("Looking…", "muted")]
        if not self._shown:
            return [Text(CITES_NOTHING, "muted")]
        view = self._shown.view
        position = Text(f" {self._at + 1} of {len(self._cites)}", "muted")
        prose = Prose(width)
        note = self._failure or view.note
        if note.startswith("Unchanged"):
            prose.add(mask(note), "muted")
        elif note:
            prose.add(mask(note), "warn")
        return [spread(safe(mask(view.title), "key", joiners=False), position, width), *prose.lines]

    def sheet(self, width: int) -> Sheet:
        if not self._shown:
            return Sheet.of([])
        code = self._shown.code
        return Sheet(len(code.rows(width)), partial(code.row, width))

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        if self.field:
            yield from (("Enter", "find"), ("Esc", "back"))
            return
        for command in self.decisions:
            yield key(command), command.value
        if self._search.value:
            yield "n N", "next match"
        else:
            yield key(Command.SEARCH), "search"
        if len(self._cites) > 1:
            yield "Tab", "next"
        if self._shown and self._shown.view.file:
            yield key(Command.EDIT), "editor"
        yield from super().hints()

    def keys(self) -> Mapping[str, Handler]:
        if self.field:
            return {"enter": partial(self._find, 1), "escape": self._stop_searching}
        forward = partial(self._go_to, self._at + 1)
        back = partial(self._go_to, self._at - 1)
        keys: dict[str, Handler] = {"tab": forward, "enter": forward, "shift+tab": back}
        if self._search.value:
            return keys | {"n": partial(self._find, 1), "N": partial(self._find, -1)}
        return keys | {"n": forward, "N": back}

    def _start_searching(self) -> None:
        self._search.value = ""
        self._search.display = True
        self.set_focus(self._search)

    def _stop_searching(self) -> None:
        self._search.value = ""
        self._search.display = False

    def _find(self, step: int) -> None:
        """Scrolls to the next match of the search, or with a step of -1 to the one before."""
        self._search.display = False
        words = self._search.value
        if not self._shown or not words:
            return
        number = self._shown.code.find(words, step)
        if number:
            self._failure = ""
            self._show_line(number)
        else:
            self._failure = f"“{words}” is not in this text."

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
        if not self._shown or not self._shown.view.file:
            return None
        failure = self.context.suspended(partial(run_editor, self._shown.view.file, self._shown.view.line))
        self._go_to(self._at)
        self._failure = failure
        return Message()
