"""What a lesson cites: a file at its line, or a commit with its diff."""

import asyncio
from collections.abc import Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from proposals_tui.model.advice.cited.citations import Cite, CiteState, distinct_places
from proposals_tui.model.advice.cited.mentions import MentionKind
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.secrets import mask
from proposals_tui.store.git.views import View
from proposals_tui.tui.dialogs.dialog import Handler
from proposals_tui.tui.dialogs.inspector.tab import Query, Tab, rule
from proposals_tui.tui.dialogs.run_editor import run_editor
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.advice import not_in_the_code
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, Sheet, safe

if TYPE_CHECKING:
    from proposals_tui.tui.widgets.source_code import SourceCode

_LINES_ABOVE, _LINES_ABOVE_IF_SHORT = 3, 1


class _Shown(NamedTuple):
    view: View
    code: "SourceCode"


class CodeTab(Tab):
    """Shows the citations one at a time, and asks git in a thread. Without a lesson it shows the `rule`."""

    name = "Code"
    command = Command.OPEN
    shows_lesson = True

    def __init__(self, context: Context, line: Line | None, rule: str | None = None) -> None:
        super().__init__(context, line)
        self._repository = context.opened.project.advice.repository
        self._rule = Cite(rule, MentionKind.FILE, CiteState.FOUND, rule) if rule else None
        self._search = Query("Find", "Words in this text")
        self.queries = [self._search]
        self._cites: list[Cite] = []
        self._at = 0
        self._shown: _Shown | None = None
        self._is_loading = True
        self._failure = ""

    @property
    def is_ready(self) -> bool:
        return not self._is_loading

    def begin(self) -> None:
        self._go_to(0)

    def _go_to(self, at: int) -> None:
        self._is_loading = True
        self._failure = self._search.text = ""
        self.dialog.run_worker(self._load(at))

    async def _load(self, at: int) -> None:
        self._shown = await asyncio.to_thread(self._read, at)
        if self._shown:
            self._show_line(self._shown.code, self._shown.view.line)
        self._is_loading = False
        self.dialog.redraw()

    def _show_line(self, code: "SourceCode", number: int | None) -> None:
        """Scrolls to a little above this line of the text, or to the top if there is no such line."""
        pane = self.dialog.pane
        above = _LINES_ABOVE_IF_SHORT if self.dialog.is_short else _LINES_ABOVE
        rows = enumerate(code.rows(pane.inner_width))
        pane.top = next((max(0, at - above) for at, row in rows if row[0] + 1 == number), 0)

    def _read(self, at: int) -> _Shown | None:
        """Returns the text of the citation at this position, which wraps around. It may run git."""
        from proposals_tui.tui.widgets.source_code import SourceCode  # pygments is slow to import

        self._cites = self._cites or self._find_cites()
        if not self._cites:
            return None
        self._at = at % len(self._cites)
        cite = self._cites[self._at]
        if self.line and cite is not self._rule:
            view = self._repository.view(cite, self.line.created)
        else:
            view = self._repository.rule_view(cite.text)
        cited_lines = range(view.line, (view.end or view.line) + 1) if view.line else range(0)
        return _Shown(view, SourceCode(view.text, view.file_name, cited_lines))

    def _find_cites(self) -> list[Cite]:
        """Returns an opinion's quote, the rule, and then the lesson's citations, first those with a line."""
        cites = [self._rule] if self._rule else []
        if not self.line:
            return cites
        opened = self.context.opened
        opinion = opened.project.opinions.on(opened.snapshot, self.line)
        if opinion and (quote := opinion.quote):
            cites.insert(0, Cite(quote.path, MentionKind.FILE, CiteState.FOUND, quote.path, quote.line))
        cited = self._repository.cites([self.line], search=True)[self.line]
        return distinct_places(cites + sorted(cited, key=lambda cite: (not cite.line, cite.from_paths)))

    def heading(self, width: int) -> list[Text]:
        if self._is_loading and not self._shown:
            return [rule(Text("Looking…", "muted"), EMPTY, width)]
        prose = Prose(width)
        if self.line and (nowhere := self._repository.nowhere(self.line)):
            prose.add(not_in_the_code(nowhere), "warn")
        if not self._shown:
            return [*prose.lines, rule(Text("It cites no file or commit here", "muted"), EMPTY, width)]
        view = self._shown.view
        position = Text(f"{self._at + 1} of {len(self._cites)}", "muted") if len(self._cites) > 1 else EMPTY
        prose.lines.append(rule(safe(mask(view.title), "key", joiners=False), position, width))
        note = self._failure or view.note
        if note and not note.startswith("Unchanged"):
            prose.add(mask(note), "warn")
        elif note and not self.dialog.is_short:
            prose.add(note, "muted")
        return prose.lines

    def sheet(self, width: int) -> Sheet:
        if not self._shown:
            return Sheet.of([])
        code = self._shown.code
        return Sheet(len(code.rows(width)), partial(code.row, width))

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        if self._search.text:
            yield "n N", "next match"
        elif self._shown:
            yield key(Command.SEARCH), "find"
        if len(self._cites) > 1:
            yield key(Command.OPEN), "next"
        if self._shown and self._shown.view.file:
            yield key(Command.EDIT_OUTSIDE), "open file"

    def keys(self) -> Mapping[str, Handler]:
        if not self._search.text:
            return {}
        return {"n": partial(self._find, 1), "N": partial(self._find, -1)}

    def handlers(self) -> Mapping[Command, Handler]:
        return {Command.OPEN: partial(self._go_to, self._at + 1), Command.EDIT_OUTSIDE: self._open_in_editor}

    def typed(self) -> None:
        self._find(0)

    def _find(self, step: int) -> None:
        """Scrolls to a match: with a step of 1 the next, with -1 the one before, with 0 this one if it is."""
        words, self._failure = self._search.text, ""
        if not self._shown or not words:
            return
        if number := self._shown.code.find(words, step):
            self._show_line(self._shown.code, number)
        else:
            self._failure = f"“{words}” is not in this text."

    def _open_in_editor(self) -> None:
        if self._shown and (file := self._shown.view.file):
            failure = self.context.suspended(partial(run_editor, file, self._shown.view.line))
            self._go_to(self._at)
            self._failure = failure
