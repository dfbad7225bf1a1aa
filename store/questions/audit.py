"""The warnings on all of the store's unexpired learnings."""

import time
from collections.abc import Iterator, Set
from typing import NamedTuple

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.store.questions.advisor import Advisor


class Finding(NamedTuple):
    line: Line
    warning: Caution

    def to_json(self) -> Record:
        code, message, other, *_ = self.warning
        return {"id": self.line.id, "code": code, "message": message, "other": other and other.id}


class Audit:
    """`steps` fills `warnings`, in which a pair stands under both of its learnings."""

    def __init__(self, advisor: Advisor, snapshot: Snapshot) -> None:
        self._advisor, self.snapshot = advisor, snapshot
        now = time.time()
        self.learnings = [line for line in snapshot.learnings.records if not line.has_expired(now)]
        self.warnings: dict[Line, list[Caution]] = {}

    def steps(self) -> Iterator[None]:
        """Yields after each learning. The advisor must have caught up with the snapshot."""
        for line in self.learnings:
            if warnings := self._advisor.warnings(self.snapshot, line):
                self.warnings[line] = warnings
            yield

    def all_at_once(self) -> Iterator[None]:
        self._advisor.prepare(self.snapshot, self.learnings)
        yield from self.steps()

    def findings(self, kept: Set[str]) -> tuple[list[Finding], int]:
        """Most serious first, and a pair once, under its later learning. Also how many were kept quiet."""
        once: dict[object, Finding] = {}
        for line, warnings in self.warnings.items():
            for nth, warning in enumerate(warnings):
                which = frozenset((line, warning.other)) if warning.other else (line, nth)
                once[warning.code, which] = Finding(line, warning)
        loud = [one for one in once.values() if not kept or one.warning.fingerprint(one.line) not in kept]
        return sorted(loud, key=lambda one: one.warning.code.rank), len(once) - len(loud)
