"""The warnings on all of the store's unexpired learnings."""

import time
from collections import defaultdict
from collections.abc import Iterator, Set
from itertools import islice
from typing import NamedTuple

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.repeats.related import Related, Source, best_first
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.store.questions.advisor import Advisor

_STEPS_PER_LEARNING = 3


class Finding(NamedTuple):
    line: Line
    warning: Caution

    def to_json(self) -> Record:
        code, message, other, _ = self.warning
        return {"id": self.line.id, "code": code, "message": message, "other": other and other.id}


class Audit:
    """`steps` fills `warnings`, in which a pair stands under both of its learnings."""

    def __init__(self, advisor: Advisor, snapshot: Snapshot) -> None:
        self._advisor, self.snapshot = advisor, snapshot
        now = time.time()
        self.learnings = [line for line in snapshot.learnings.records if not line.has_expired(now)]
        self.warnings: dict[Line, list[Caution]] = {}

    def steps(self) -> Iterator[None]:
        """About three for each learning. Citations count as far as the repository has been asked."""
        yield from self._advisor.catch_up(self.snapshot)
        related = defaultdict(list)
        for pair in self._advisor.index.close_pairs():
            if pair:
                one, other, score, conflict = pair
                related[one].append(Related(other, Source.LEARNINGS, score, conflict))
                related[other].append(Related(one, Source.LEARNINGS, score, conflict and conflict.turned()))
            yield
        for line in self.learnings:
            if warnings := self._advisor.warnings(self.snapshot, line, best_first(related.get(line, ()))):
                self.warnings[line] = warnings
            yield

    def all_at_once(self) -> Iterator[None]:
        """The citations too. It yields about as often as there are learnings, and evenly."""
        self._advisor.repository.cites(self.learnings)
        yield from islice(self.steps(), 0, None, _STEPS_PER_LEARNING)

    def findings(self, kept: Set[str]) -> tuple[list[Finding], int]:
        """Most serious first, and a pair once, under its later learning. Also how many were kept quiet."""
        once: dict[object, Finding] = {}
        for line, warnings in self.warnings.items():
            for nth, warning in enumerate(warnings):
                which = frozenset((line, warning.other)) if warning.other else (line, nth)
                once[warning.code, which] = Finding(line, warning)
        loud = [one for one in once.values() if not kept or one.warning.fingerprint(one.line) not in kept]
        return sorted(loud, key=lambda one: one.warning.code.rank), len(once) - len(loud)
