"""One window for looking closer at a lesson, in which every tab can decide on it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from rich.text import Text
from textual.containers import Horizontal
from textual.widget import Widget
from textual.widgets import Input

from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import visible
from proposals_tui.model.safety.secrets import masked
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.dialogs.inspector.tab import Offer, Query, Tab
from proposals_tui.tui.dialogs.path_completion import PathCompletion
from proposals_tui.tui.input.bindings import Binding
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.canvas import Bar
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, Sheet, cell, clickable, first_that_fits, padded
from proposals_tui.tui.widgets.fields import line_input
from proposals_tui.tui.widgets.pane import Pane

_LABEL_WIDTH = 9
_ROOMY = 28  # from this many rows, blank lines set the parts apart


class _SteadyPane(Pane):
    """Keeps the place that was asked for, since its height settles only a frame after its heading changes."""

    _top_in_view = 0

    def draw(self, width: int, height: int) -> list[Text]:
        wanted = self.top
        lines = super().draw(width, height)
        self._top_in_view, self.top = self.top, wanted
        return lines

    def scroll_by(self, lines: int) -> None:
        self.top = self._top_in_view
        super().scroll_by(lines)


class Inspector(Dialog):
    """Opens at once on the tab of the command `at`. The `offers` hold in every tab."""

    AUTO_FOCUS = ""

    def __init__(
        self, context: Context, tabs: Sequence[Tab], at: Command, offers: Sequence[Offer] = ()
    ) -> None:
        self._tabs = tabs
        self._tab = next(tab for tab in tabs if tab.command is at)
        self._line = self._tab.line
        title = self._line and masked(self._line).headline
        super().__init__(context, title or self._tab.name, classes="large")
        self.pane = _SteadyPane(self.sheet, id="body")
        if self._line and not context.opened.snapshot.is_pending(self._line):
            self.place = Place.LEARNINGS
        for tab in tabs:
            tab.dialog = self
        self._offers = offers
        self._tops: dict[Tab, int] = {}  # how far each tab that was left had been scrolled
        self._typing: Query | None = None
        self._before_typing = ""
        self._input = line_input("")
        self._input_row = Horizontal(Bar(self._input_label, id="label"), self._input, id="typing")
        self._completion = PathCompletion(self, self._input)

    @property
    def field(self) -> Input | None:
        return self._input if self._typing else None

    @property
    def is_ready(self) -> bool:
        return self._tab.is_ready

    def on_mount(self) -> None:
        self._tab.begin()

    # Drawing.

    def parts(self) -> Iterable[Widget]:
        return [
            Bar(self._above_input, id="above"),
            Bar(self._below_input, id="below"),
            self.pane,
        ]

    def sheet(self, width: int) -> Sheet:
        return self._tab.sheet(width)

    def _above_input(self, width: int) -> list[Text]:
        gap = [EMPTY] if self.app.size.height >= _ROOMY else []
        lines = []
        if len(self._tabs) > 1:
            lines += [first_that_fits(width, self._tab_names(with_keys=True), self._tab_names()), *gap]
        if self._tab.shows_lesson and self._line:
            lines += self._lesson(self._line, width) + gap
        return lines + self._query_lines(self._tab.queries[: self._typing_at], width)

    def _below_input(self, width: int) -> list[Text]:
        lines = self._query_lines(self._tab.queries[self._typing_at + 1 :], width)
        if self._typing and self._typing.takes_paths and (offered := self._completion.line(width)):
            lines.append(offered)
        return lines + self._tab.heading(width)

    @property
    def _typing_at(self) -> int:
        """Returns the position of the query that is being typed, or else one past the last."""
        queries = self._tab.queries
        return queries.index(self._typing) if self._typing else len(queries)

    def _tab_names(self, *, with_keys: bool = False) -> Text:
        names = []
        for tab in self._tabs:
            key = f"{self.context.key(tab.command)} ".replace("Enter", "↵") if with_keys else ""
            style = "tab" if tab is self._tab else "muted"
            names.append(clickable(Text(f" {key}{tab.name} ", style), tab.command))
        return Text.assemble(*names)

    def _lesson(self, line: Line, width: int) -> list[Text]:
        """Returns the lesson as it would be stored, and its evidence if a third of the window holds both."""
        line, most = self.context.opened.advice.as_stored(line), self.app.size.height // 3
        prose = Prose(width)
        prose.add(line.insight or line.headline)
        lesson = list(prose.lines)
        if len(lesson) > most:
            return [*lesson[: most - 1], padded(Text.assemble(lesson[most - 1], " …"), width)]
        if line.evidence:
            prose.add(f"Evidence  {line.evidence}", "muted")
        return prose.lines if len(prose.lines) <= most else lesson

    def _query_lines(self, queries: Iterable[Query], width: int) -> list[Text]:
        """Returns the queries that are not being typed. None may pass for a field, since keys decide."""
        lines = []
        for query in queries:
            if query.text or self._tab.shows_empty_queries:
                how = EMPTY
                if not self._typing and query is self._tab.queries[0]:
                    how = Text(f" press {self.context.key(Command.SEARCH)} to type", "key")
                room = width - _LABEL_WIDTH - how.cell_len
                value = cell(query.text or "none", room, "" if query.text else "frame")
                lines.append(Text.assemble(cell(query.label, _LABEL_WIDTH, "muted"), value, how))
        return lines

    def _input_label(self, _width: int) -> list[Text]:
        return [Text(self._typing.label if self._typing else "", "key")]

    def hints(self) -> Iterable[tuple[str, str]]:
        if self._typing:
            yield "Enter", "done"
            if len(self._tab.queries) > 1:
                yield "Tab", "next line"
            yield "Esc", "cancel"
            return
        for offer in self._all_offers():
            if offer.words:
                yield self.context.key(offer.command), offer.words
        yield from self._tab.hints()
        yield "Esc", "close"

    # Keys.

    def _all_offers(self) -> Iterable[Offer]:
        return {offer.command: offer for offer in (*self._offers, *self._tab.offers())}.values()

    async def press(self, key: str) -> Reply:
        """Acts on a key. The line for typing is added on first use, so that the window opens sooner."""
        reply = await super().press(key)
        if self._typing and not self._input_row.is_attached:
            await self.mount(self._input_row, after=self.query_one("#above"))
            self._input.select_all()
            self.set_focus(self._input)
        return reply

    def binding_of(self, key: str) -> Binding | None:
        if self._tab.command is Command.COMPARE and (binding := self.context.keymap.find(Place.COMPARE, key)):
            return binding
        return super().binding_of(key)

    def keys(self) -> Mapping[str, Handler]:
        if self._typing:
            return {
                "down": partial(self.perform, Command.DOWN),
                "up": partial(self.perform, Command.UP),
                "tab": self._complete_or_go_on,
                "shift+tab": partial(self._step_query, -1),
                "enter": self._stop_typing,
                "escape": self._cancel_typing,
            }
        return {"tab": partial(self._step, 1), "shift+tab": partial(self._step, -1), **self._tab.keys()}

    def handlers(self) -> Mapping[Command, Handler]:
        handlers: dict[Command, Handler] = {
            **super().handlers(),
            **{tab.command: partial(self._show, tab) for tab in self._tabs},
            Command.NEXT_TAB: partial(self._step, 1),
            Command.PREVIOUS_TAB: partial(self._step, -1),
            **{offer.command: partial(self.close, offer.reply) for offer in self._all_offers()},
            **self._tab.handlers(),
        }
        if self._tab.queries:
            handlers[Command.SEARCH] = partial(self._type, self._tab.queries[0])
        return handlers

    def _step(self, step: int) -> None:
        self._show(self._tabs[(self._tabs.index(self._tab) + step) % len(self._tabs)])

    def _show(self, tab: Tab) -> None:
        self._stop_typing()
        self._tops[self._tab] = self.pane.top
        self._tab, self.pane.top = tab, self._tops.get(tab, 0)
        if tab not in self._tops:
            tab.begin()

    def _type(self, query: Query) -> None:
        self._typing, self._before_typing = query, query.text
        self._input.value, self._input.placeholder = visible(query.text), query.placeholder
        self._input_row.display = True
        self.set_focus(self._input)
        self._input.select_all()  # so that typing replaces it, and an arrow keeps it
        if query.takes_paths:
            self.run_worker(self._completion.prepare())

    def typed(self) -> None:
        self._set_query(self._input.value)

    def _set_query(self, text: str) -> None:
        if self._typing and text != self._typing.text:
            self._typing.text = text
            self._tab.typed()

    def _complete_or_go_on(self) -> None:
        if not (self._typing and self._typing.takes_paths and self._completion.complete()):
            self._step_query(1)

    def _step_query(self, step: int) -> None:
        queries = self._tab.queries
        self._type(queries[(self._typing_at + step) % len(queries)])

    def _cancel_typing(self) -> None:
        self._set_query(self._before_typing)
        self._stop_typing()

    def _stop_typing(self) -> None:
        self._typing = None
        self._input_row.display = False
        self.set_focus(None)
