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
    wave: str | None = None
    type: str | None = None
    min_confidence: float | None = None
    below: float | None = None

    @property
    def is_set(self) -> bool:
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
    """Sorts W2 before W10. Digits compare by length and then as text, however many there are."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(p.lstrip("0")), p.lstrip("0")) if at % 2 else (0, p) for at, p in enumerate(parts)]


def count_by_wave(lines: Iterable[Line]) -> dict[str, int]:
    counts = Counter(line.wave for line in lines)
    return {wave: counts[wave] for wave in sorted(counts, key=natural_key)}
