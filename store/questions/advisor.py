"""Warnings and related records for the proposals of one project."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.advice.related import Related, RelatedIndex, best_first, shortlist
from proposals_tui.model.advice.warnings import Case, Caution, warnings_for
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line


class Advice(NamedTuple):
    warnings: list[Caution]
    related: list[Related]


class Advisor:
    def __init__(self, root: Path) -> None:
        self._root = root
        self.index = RelatedIndex()

    def related(self, snapshot: Snapshot, line: Line) -> list[Related]:
        for _ in self.index.catch_up(snapshot, time.time()):
            pass
        return best_first(self.index.scored(line))

    def advise(self, snapshot: Snapshot, proposal: Line, related: list[Related] | None = None) -> Advice:
        related = self.related(snapshot, proposal) if related is None else related
        warnings = warnings_for(Case(proposal, snapshot, time.time(), self._exists, related))
        return Advice(warnings, shortlist(related))

    def _exists(self, path: str) -> bool:
        inside = os.path.normpath(self._root / path)
        return Path(inside).is_relative_to(self._root) and os.path.exists(inside)
