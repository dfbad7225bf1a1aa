"""The stored learnings at one moment, from which every reader chooses."""

from collections.abc import Sequence
from functools import cached_property

from proposals_tui.model.delivery.as_lesson import as_lesson
from proposals_tui.model.delivery.host.rules import Rules
from proposals_tui.model.delivery.lesson import Lesson
from proposals_tui.model.delivery.reach import Pool
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.line import Line

# Most lines outlast a stock, which is replaced at each decision.
_lesson_of = per_line(as_lesson)


class Stock:
    """Pass all of the file's lines, the faulty ones too."""

    def __init__(self, lines: Sequence[Line], rules: Rules, now: float) -> None:
        self.lines = lines
        self.rules = rules
        self.now = now

    @cached_property
    def pool(self) -> Pool:
        """Returns the learnings as the host sees them."""
        return Pool(self.lines, self.rules, self.now)

    @cached_property
    def lessons(self) -> dict[Line, Lesson]:
        """Returns the learnings as our hook sees them, the withheld ones included."""
        return {line: _lesson_of(line) for line in self.lines if line.id}

    def holds(self, line: Line) -> bool:
        """Tells whether the store has a line with these very bytes."""
        return line.raw in self._bytes

    @cached_property
    def _bytes(self) -> frozenset[bytes]:
        return frozenset(line.raw for line in self.lines)
