"""A record beside each of its related records, with what every key would do to the pair."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual.widget import Widget

from proposals_tui.model.advice.repeats.related import Source
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.advice import SOURCES, Candidate, candidates
from proposals_tui.tui.widgets.canvas import Bar
from proposals_tui.tui.widgets.drawing import Sheet, cell, padded, safe
from proposals_tui.tui.widgets.pane import Pane
from proposals_tui.tui.widgets.side_by_side import side_by_side


class Offer(NamedTuple):
    """What one key would do to the pair."""

    command: Command
    words: str
    reply: Callable[[], Reply]


def _offer_line(key: str, words: str, width: int) -> Text:
    """Returns an offer as one line. Short of room, it cuts the quoted name and not what the key does."""
    before, _, rest = words.partition("“")
    name, _, after = rest.rpartition("”")
    line = Text.assemble((f"{key} ", "key"), before)
    if name:
        shown = safe(name, joiners=False)
        shown.truncate(max(1, width - line.cell_len - len(after) - 2), overflow="ellipsis")
        line = Text.assemble(line, "“", shown, "”", after)
    return padded(line, width)


def _in_dispute_with(line: Line, snapshot: Snapshot) -> list[Candidate]:
    """Returns a learning's pending corrections, or a correction's learning, however unlike their words."""
    if not snapshot.is_pending(line):
        corrections = snapshot.disputes.get(line.id, [])
        return [Candidate(correction, Source.QUEUE, 0, None, None) for correction in corrections]
    if learning := snapshot.disputed_by(line):
        return [Candidate(learning, Source.LEARNINGS, 0, None, None)]
    return []


def _kind_of(other: Candidate) -> str:
    if other.source is None:
        return "file"
    return SOURCES[other.source]


class Compare(Dialog):
    """Shows a record beside others. It opens at once, and fills in when the related records are known."""

    place = Place.COMPARE

    def __init__(self, context: Context, line: Line, offers: Callable[[Candidate], Sequence[Offer]]) -> None:
        super().__init__(context, "Compare", classes="large")
        self._line = line
        self._offers_for = offers
        self._is_pending = context.opened.snapshot.is_pending(line)
        self._in_dispute = _in_dispute_with(line, context.opened.snapshot)
        self._found: Sequence[Candidate] | None = None
        self._list = Pane(self._list_sheet, id="candidates")
        self._cursor = 0

    @property
    def _others(self) -> Sequence[Candidate]:
        """Returns the records to compare with, first those in a dispute. Empty until they are known."""
        if self._found is not None:
            return self._found
        advice = self.context.opened.advice.complete(self._line)
        if not advice:
            return ()
        disputing = {other.line.id for other in self._in_dispute}
        related = [other for other in candidates(advice) if other.line.id not in disputing]
        if not self._is_pending:
            related = [other for other in related if other.source is not Source.DISCARDED]
        self._found = [*self._in_dispute, *related]
        self._list.refresh(layout=True)
        return self._found

    @property
    def is_ready(self) -> bool:
        return bool(self._others) or self._found is not None

    def parts(self) -> Iterable[Widget]:
        return [self._list, self.pane, Bar(self._offer_lines, id="offers")]

    def _offers(self) -> Sequence[Offer]:
        if not self._others:
            return ()
        return self._offers_for(self._others[self._cursor])

    def _offer_lines(self, width: int) -> list[Text]:
        key = self.context.key
        return [_offer_line(key(offer.command), offer.words, width) for offer in self._offers()]

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.context.key
        if len(self._others) > 1:
            yield f"{key(Command.DOWN)}/{key(Command.UP)}", "another"
        yield f"{key(Command.SCROLL_DOWN)}/{key(Command.SCROLL_UP)}", "scroll"
        yield "Esc", "back"

    def _relation(self, other: Candidate) -> str:
        """Returns the word or two that say how the other record bears on this one."""
        if other not in self._in_dispute:
            return other.how
        if self._is_pending:
            return "disputed"
        return "correction"

    def _list_sheet(self, width: int) -> Sheet:
        others = self._others
        relation_width = max((len(self._relation(other)) for other in others), default=0) + 2

        def line(at: int) -> Text:
            other = others[at]
            pointer = "▸ " if at == self._cursor else "  "
            tone = "bad" if other.conflict else "warn"
            start = Text.assemble(
                (pointer, "key"),
                (self._relation(other).ljust(relation_width), tone),
                (f"{_kind_of(other):<10}", "type"),
            )
            return start + cell(other.line.headline, width - start.cell_len)

        return Sheet(len(others), line, focus=self._cursor)

    def sheet(self, width: int) -> Sheet:
        if not self.is_ready:
            return Sheet.of([Text("Looking…", "muted")])
        if not self._others:
            return Sheet.of([Text("Nothing is related to it.", "muted")])
        other = self._others[self._cursor]
        mine = "This proposal" if self._is_pending else "This learning"
        theirs = "Instructions"
        if other.source:
            theirs = _kind_of(other).title()
        return Sheet.of(side_by_side(self._line, other.line, (mine, theirs), width, other.conflict))

    def keys(self) -> Mapping[str, Handler]:
        keymap = self.context.keymap
        closing = (*keymap.by_id[Command.COMPARE].keys, *keymap.by_id[Command.QUIT].keys)
        return {key: self.close for key in closing if not keymap.find(self.place, key)}

    def handlers(self) -> Mapping[Command, Handler]:
        return {
            **{offer.command: partial(self._choose, offer) for offer in self._offers()},
            Command.DOWN: lambda: self._select(self._cursor + 1),
            Command.UP: lambda: self._select(self._cursor - 1),
            Command.SELECT_ROW: self._select,
            Command.SCROLL_DOWN: partial(self.pane.scroll_half_page, 1),
            Command.SCROLL_UP: partial(self.pane.scroll_half_page, -1),
        }

    def _choose(self, offer: Offer) -> Reply:
        return self.close(offer.reply())

    def _select(self, at: int) -> None:
        self._cursor = max(0, min(at, len(self._others) - 1))
        self.pane.top = 0
