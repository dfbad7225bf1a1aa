"""Warnings and related records for the proposals of one project."""

import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.advice.related import Related, RelatedIndex, Source, best_first, shortlist
from proposals_tui.model.advice.warnings import Case, Caution, warnings_for
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line


class Advice(NamedTuple):
    warnings: list[Caution]
    related: list[Related]
    named: Sequence[Related] = ()  # by a warning, though the ranking leaves them out

    @property
    def comparable(self) -> list[Related]:
        return [*self.named, *self.related]


class Advisor:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.index = RelatedIndex()
        self._indexing: tuple[Snapshot, Iterator[None]] | None = None

    def catch_up(self, snapshot: Snapshot) -> Iterator[None]:
        """Small steps that bring the index up to date. All callers share one run of them."""
        while self.index.snapshot is not snapshot:
            if not self._indexing or self._indexing[0] is not snapshot:
                self._indexing = snapshot, self.index.catch_up(snapshot, time.time())
            next(self._indexing[1], None)
            yield

    def related(self, snapshot: Snapshot, line: Line) -> list[Related]:
        for _ in self.catch_up(snapshot):
            pass
        return best_first(self.index.scored(line))

    def advise(self, snapshot: Snapshot, proposal: Line, related: list[Related] | None = None) -> Advice:
        related = self.related(snapshot, proposal) if related is None else related
        warnings = warnings_for(Case(proposal, snapshot, time.time(), self._exists, related))
        listed = shortlist(related)
        ids = sorted({warning.id for warning in warnings if warning.id} - {one.line.id for one in listed})
        learnings = filter(None, map(snapshot.learnings.by_id.get, ids))
        named = [Related(other, Source.LEARNINGS, self.index.score(proposal, other)) for other in learnings]
        return Advice(warnings, listed, named)

    def _exists(self, path: str) -> bool:
        inside = os.path.normpath(self.root / path)
        return Path(inside).is_relative_to(self.root) and os.path.exists(inside)
