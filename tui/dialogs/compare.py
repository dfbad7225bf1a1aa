"""A record beside its related records, with the words that differ highlighted."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest

from rich.text import Text
from textual.widget import Widget

from proposals_tui.model.advice.related import Related
from proposals_tui.model.advice.warnings import discard_note
from proposals_tui.model.records.line import Line
from proposals_tui.tui.dialogs.dialog import Dialog
from proposals_tui.tui.input.bindings import COMPARE
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.widgets.drawing import EMPTY, Sheet, cell, padded, safe, wrapped
from proposals_tui.tui.widgets.pane import Pane
from proposals_tui.tui.widgets.record_details import SOURCES

_WORD = re.compile(r"\w+")
_NEED_A_LEARNING = ("merge", "supersede")
_SIDE_BY_SIDE = 64


def _highlighted(text: str, other: str, style: str = "") -> Text:
    """By word and not by position, since agents who say the same say it in another order."""
    shared, result = set(_WORD.findall(other.casefold())), safe(text, style)
    run_end = None  # neighbouring words that differ are one highlight
    for word in _WORD.finditer(result.plain):
        if word[0].casefold() in shared:
            run_end = None
        else:
            result.stylize("differs", run_end or word.start(), word.end())
            run_end = word.end()
    return result


def _blocks(line: Line, other: Line, heading: str) -> list[Text]:
    note = discard_note(line)
    return [
        Text.assemble((heading, "key"), "  ", safe(line.type, "type"), f"  {line.confidence:.2f}"),
        _highlighted(line.subject, other.subject, "title"),
        _highlighted(line.insight, other.insight),
        safe(line.evidence, "muted"),
        _highlighted(", ".join(line.paths), " ".join(other.paths)),
        safe(note and f"Note: {note}", "warn"),
    ]


class Compare(Dialog):
    def __init__(
        self,
        desk: Desk,
        line: Line,
        related: Sequence[Related],
        choices: Mapping[str, Callable[[Line], None]],
    ) -> None:
        super().__init__(desk, "Compare", classes="large")
        self._line, self._related, self._choices = line, related, choices
        self._cursor = 0

    def parts(self) -> Iterable[Widget]:
        return [Pane(self._candidates, id="candidates"), self.pane]

    def _offered(self) -> list[str]:
        is_learning = self._related[self._cursor].source == "learnings"
        return [action for action in self._choices if is_learning or action not in _NEED_A_LEARNING]

    def hints(self) -> Iterable[tuple[str, str]]:
        key = self.desk.key
        yield from ((key(action), self.desk.keymap.by_id[action].footer) for action in self._offered())
        yield f"{key('down')}/{key('up')}", "other"
        yield f"{key('scroll_down')}/{key('scroll_up')}", "scroll"
        yield "Esc", "back"

    def _candidates(self, width: int) -> Sheet:
        def line(at: int) -> Text:
            one = self._related[at]
            pointer = ("▸ " if at == self._cursor else "  ", "key")
            source = (f"{SOURCES[one.source]:<10}", "type")
            return Text.assemble(pointer, f"{one.score:.2f} ", source, cell(one.line.subject, width - 17))

        return Sheet(len(self._related), line, focus=self._cursor)

    def sheet(self, width: int) -> Sheet:
        other = self._related[self._cursor]
        mine = _blocks(self._line, other.line, "This proposal" if self._choices else "This learning")
        theirs = _blocks(other.line, self._line, SOURCES[other.source].title())
        if width < _SIDE_BY_SIDE:
            # The lessons first, and their evidence after, so that both fit a side pane.
            blocks = [*mine[:3], EMPTY, *theirs[:3], EMPTY, Text("Evidence and files", "key")]
            blocks += [*filter(None, mine[3:]), EMPTY, *filter(None, theirs[3:])]
            return Sheet.of([line for block in blocks for line in wrapped(block, width)])
        column, lines = (width - 3) // 2, []
        for left, right in zip(mine, theirs, strict=True):
            if left or right:
                pairs = [
                    *zip_longest(wrapped(left, column), wrapped(right, column), fillvalue=EMPTY),
                    (EMPTY, EMPTY),
                ]
                lines += [Text.assemble(padded(one, column), (" │ ", "frame"), two) for one, two in pairs]
        return Sheet.of(lines[:-1])

    def answer(self, key: str) -> bool:
        if key in self.desk.keymap.by_id["compare"].keys and not self.desk.keymap.find(COMPARE, key):
            self.close()
        elif binding := self.desk.keymap.find(COMPARE, key):
            self.perform(binding.id)
        else:
            return False
        return True

    def perform(self, action: str, *arguments: int) -> None:
        if action in self._offered():
            self.close(lambda: self._choices[action](self._related[self._cursor].line))
        elif action in ("down", "up", "select"):
            wanted = arguments[0] if arguments else self._cursor + (1 if action == "down" else -1)
            self._cursor, self.pane.top = max(0, min(wanted, len(self._related) - 1)), 0
        elif action in ("scroll_down", "scroll_up"):
            self.pane.scroll_half_page(1 if action == "scroll_down" else -1)
