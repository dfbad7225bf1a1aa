"""Choosing and ordering records, the same way on the screen and in commands."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from proposals_tui.model.records.line import Line

ORDERS: dict[str, Callable[[Line], Any]] = {
    "oldest": lambda line: line.age_order,
    "confidence": lambda line: -line.confidence,
    "type": lambda line: line.type,
}


class Filter(NamedTuple):
    """Conditions that a record must all meet. One that is None lets every record pass."""

    wave: str | None = None
    type: str | None = None
    min_confidence: float | None = None
    below: float | None = None

    @property
    def is_set(self) -> bool:
        """Says whether the filter has any condition."""
        return any(value is not None for value in self)

    def passes(self, line: Line) -> bool:
        return (
            self.wave in (None, line.wave)
            and self.type in (None, line.type)
            and (self.min_confidence is None or line.confidence >= self.min_confidence)
            and (self.below is None or line.confidence < self.below)
        )

    def select(self, lines: Iterable[Line]) -> list[Line]:
        return list(filter(self.passes, lines))


def natural_key(name: str) -> list[tuple[int, str]]:
    """Returns a sort key that puts W2 before W10."""
    key = []
    for at, part in enumerate(re.split(r"([0-9]+)", name)):
        is_number = at % 2 == 1
        if is_number:
            # By length and then as text, since int() refuses very many digits.
            digits = part.lstrip("0")
            key.append((len(digits), digits))
        else:
            key.append((0, part))
    return key


def count_by_wave(lines: Iterable[Line]) -> dict[str, int]:
    """Returns how many of the records each wave has, with the waves in their natural order."""
    counts = Counter(line.wave for line in lines)
    return {wave: counts[wave] for wave in sorted(counts, key=natural_key)}
