"""The warnings on all of the store's unexpired learnings."""

import time
from collections.abc import Iterator, Set
from typing import NamedTuple

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.store.advice.advisor import Advisor


class Finding(NamedTuple):
    line: Line
    warning: Caution

    def to_json(self) -> Record:
        code, message, other, *_ = self.warning
        other_id = other.id if other else None
        return {"id": self.line.id, "code": code, "message": message, "other": other_id}


class Audit:
    """Collects the warnings on a snapshot's unexpired learnings.

    Running `steps` fills `warnings`, in which a pair stands under both of its learnings.
    """

    def __init__(self, advisor: Advisor, snapshot: Snapshot) -> None:
        self._advisor, self.snapshot = advisor, snapshot
        now = time.time()
        self.learnings = [line for line in snapshot.learnings.records if not line.has_expired(now)]
        self.warnings: dict[Line, list[Caution]] = {}

    def steps(self) -> Iterator[None]:
        """Finds each learning's warnings, and yields after each learning.

        The advisor must have caught up with the snapshot.
        """
        for line in self.learnings:
            warnings = self._advisor.warnings(self.snapshot, line)
            if warnings:
                self.warnings[line] = warnings
            yield

    def all_at_once(self) -> Iterator[None]:
        """Prepares the advisor for all the learnings in one go, and then runs `steps`."""
        self._advisor.prepare(self.snapshot, self.learnings)
        yield from self.steps()

    def findings(self, kept: Set[str]) -> tuple[list[Finding], int]:
        """Returns the findings, most serious first, and how many more were left out as kept.

        `kept` has the fingerprints of the warnings that a person chose to keep. A warning about a pair is
        listed once, under its later learning.
        """
        distinct: dict[object, Finding] = {}
        for line, warnings in self.warnings.items():
            for nth, warning in enumerate(warnings):
                if warning.other:
                    distinct[warning.code, frozenset((line, warning.other))] = Finding(line, warning)
                else:
                    distinct[warning.code, line, nth] = Finding(line, warning)
        shown = list(distinct.values())
        if kept:
            shown = [one for one in shown if one.warning.fingerprint(one.line) not in kept]
        return sorted(shown, key=lambda one: one.warning.code.rank), len(distinct) - len(shown)
