"""The stored learnings at one moment, from which every reader chooses."""

from collections.abc import Sequence
from functools import cached_property

from proposals_tui.model.delivery.host.rules import Rules
from proposals_tui.model.delivery.reach import Pool
from proposals_tui.model.records.line import Line


class Stock:
    """Pass all of the file's lines, the faulty ones too."""

    def __init__(self, lines: Sequence[Line], rules: Rules, now: float) -> None:
        self.lines = lines
        self.rules = rules
        self.now = now
        self._begun: Stock | None = None  # the stock of its first lines

    def changed_to(self, lines: Sequence[Line]) -> "Stock":
        """Returns the stock of these lines at the same moment. If they only add to ours, less is redone."""
        changed = Stock(lines, self.rules, self.now)
        if lines[: len(self.lines)] == self.lines:
            changed._begun = self
        return changed

    @cached_property
    def pool(self) -> Pool:
        """Returns the learnings as the host sees them."""
        return Pool(self.lines, self.rules, self.now, self._begun.pool if self._begun else None)

    @cached_property
    def learnings(self) -> list[Line]:
        """Returns the lines that our hook takes for learnings, the withheld ones included."""
        return [line for line in self.lines if line.id]

    def holds(self, line: Line) -> bool:
        """Tells whether the store has a line with these very bytes."""
        return line.raw in self._bytes

    @cached_property
    def _bytes(self) -> frozenset[bytes]:
        return frozenset(line.raw for line in self.lines)
