"""A lesson beside each that is like it, or that a search finds."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from rich.text import Text

from proposals_tui.model.advice.repeats.related import Source
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.identity import for_search
from proposals_tui.model.records.line import Line
from proposals_tui.model.wording.conflicts import conflict_between
from proposals_tui.tui.dialogs.dialog import Handler
from proposals_tui.tui.dialogs.inspector.tab import Offer, Query, Tab, rule
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.advice import SOURCES, Candidate, candidates
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, Sheet, cell, clickable
from proposals_tui.tui.widgets.side_by_side import side_by_side

_KEPT_FOR_THE_PAIR = 14  # lines of the window; the list takes a quarter of the rest


class SimilarTab(Tab):
    """It fills in when the related lessons are known. `offers` gives the decisions for each pair."""

    name = "Similar"
    command = Command.COMPARE

    def __init__(self, context: Context, line: Line, offers: Callable[[Candidate], Sequence[Offer]]) -> None:
        super().__init__(context, line)
        self._line = line
        self._offers_for = offers
        self._is_pending = context.opened.snapshot.is_pending(line)
        self._in_dispute = _in_dispute_with(line, context.opened.snapshot)
        self._search = Query("Search", "Words of another lesson")
        self.queries = [self._search]
        self._related: list[Candidate] | None = None
        self._others: list[Candidate] = []  # the related ones, or else those that the search finds
        self._cursor = 0
        self._pair: list[Text] = []
        self._drawn_for: object = None

    @property
    def is_ready(self) -> bool:
        if self._related is None and (advice := self.context.opened.advice.complete(self._line)):
            disputing = {other.line.id for other in self._in_dispute}
            related = [other for other in candidates(advice) if other.line.id not in disputing]
            if not self._is_pending:
                related = [other for other in related if other.source is not Source.DISCARDED]
            self._others = self._related = [*self._in_dispute, *related]
        return self._related is not None

    def typed(self) -> None:
        words = for_search(self._search.text).split()
        self._others = self._found(words) if words else self._related or []
        self._select(0)

    def _found(self, words: Sequence[str]) -> list[Candidate]:
        """Returns the learnings and proposals that have all these words, the related ones first."""
        snapshot, now = self.context.opened.snapshot, time.time()
        known = {other.line: other for other in self._related or ()}
        sources = {
            line: Source.EXPIRED if line.has_expired(now) else Source.LEARNINGS
            for line in snapshot.learnings.records
        } | dict.fromkeys(snapshot.pending, Source.QUEUE)
        return [
            known.get(line) or Candidate(line, sources[line], 0, None, None)
            for line in {**known, **sources}
            if line.id != self._line.id and all(word in line.searchable for word in words)
        ]

    def _select(self, at: int) -> None:
        self._cursor = max(0, min(at, len(self._others) - 1))
        self.dialog.pane.top = 0
        if self._others and not (other := self._others[self._cursor]).score:
            # Only the one in view, since a search may find hundreds.
            self._others[self._cursor] = other._replace(conflict=conflict_between(self._line, other.line))

    def heading(self, width: int) -> list[Text]:
        if not self.is_ready or not self._others:
            return []
        count, most = len(self._others), max(1, (self.dialog.app.size.height - _KEPT_FOR_THE_PAIR) // 4)
        top = max(0, min(self._cursor - most // 2, count - most))
        rows = [self._row(at, width) for at in range(top, min(count, top + most))]
        position = Text(f"{self._cursor + 1} of {count}", "muted") if count > most else EMPTY
        return [*rows, rule(EMPTY, position, width)]

    def _row(self, at: int, width: int) -> Text:
        other = self._others[at]
        pointer = Text("▸ " if at == self._cursor else "  ", "key")
        doubt = self._doubt(other)
        relation = Text(f" {doubt or _kind_of(other)}", "warn" if doubt else "muted")
        name = cell(other.line.headline, width - pointer.cell_len - relation.cell_len)
        row = Text.assemble(pointer, name, relation)
        row.style = "cursor" if at == self._cursor else ""
        return clickable(row, Command.SELECT_ROW, at)

    def _doubt(self, other: Candidate) -> str:
        """Returns the word or two that say what the other lesson has against this one, if anything."""
        if any(one.line is other.line for one in self._in_dispute):
            return "disputed" if self._is_pending else "correction"
        return other.how if other.warning or other.conflict else ""

    def sheet(self, width: int) -> Sheet:
        prose = Prose(width)
        if not self.is_ready:
            prose.add("Looking…", "muted")
        elif self._others:
            other = self._others[self._cursor]
            headings = "This proposal" if self._is_pending else "This learning", _kind_of(other).title()
            mine, theirs = self._as_stored(other.line)
            if self._drawn_for != (mine.raw, theirs.raw, other, width):  # a frame asks several times
                self._drawn_for = mine.raw, theirs.raw, other, width
                self._pair = side_by_side(mine, theirs, headings, width, other.conflict)
            prose.lines = self._pair
        elif self._search.text:
            prose.add("No other lesson has all those words.", "muted")
        else:
            key = self.context.key(Command.SEARCH)
            prose.add(f"No other lesson is worded like it. {key} searches for one in other words.", "muted")
        return Sheet.of(prose.lines)

    def _as_stored(self, other: Line) -> tuple[Line, Line]:
        """Returns the pair, with the mends of the proposal that its keys can accept."""
        as_stored = self.context.opened.advice.as_stored
        return (as_stored(self._line), other) if self._is_pending else (self._line, as_stored(other))

    def offers(self) -> Sequence[Offer]:
        if not self.is_ready or not self._others:
            return ()
        return self._offers_for(self._others[self._cursor])

    def hints(self) -> Iterable[tuple[str, str]]:
        key, pane = self.context.key, self.dialog.pane
        if len(self._others) > 1:
            yield self.dialog.up_and_down_keys, "another"
        if pane.size.height and self.sheet(pane.inner_width).length > pane.page_height:
            yield f"{key(Command.SCROLL_DOWN)}/{key(Command.SCROLL_UP)}", "scroll"
        yield key(Command.SEARCH), "search"

    def handlers(self) -> Mapping[Command, Handler]:
        return {
            Command.DOWN: partial(self._select, self._cursor + 1),
            Command.UP: partial(self._select, self._cursor - 1),
            Command.SELECT_ROW: self._select,
        }


def _in_dispute_with(line: Line, snapshot: Snapshot) -> list[Candidate]:
    """Returns a learning's pending corrections, or a correction's learning, however unlike their words."""
    if not snapshot.is_pending(line):
        corrections = snapshot.disputes.get(line.id, [])
        return [Candidate(correction, Source.QUEUE, 0, None, None) for correction in corrections]
    if learning := snapshot.disputed_by(line):
        return [Candidate(learning, Source.LEARNINGS, 0, None, None)]
    return []


def _kind_of(other: Candidate) -> str:
    return SOURCES[other.source] if other.source else "instructions"
