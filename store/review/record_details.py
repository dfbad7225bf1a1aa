"""All that is known about one record, in whatever state it is."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.repeats.related import Related, Source, shortlist
from proposals_tui.model.codes import SkipCode, State, WarningCode
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.decision_log import our_decisions
from proposals_tui.model.reports.provenance import Provenance, by_record, in_full, trace
from proposals_tui.model.result import Refusal
from proposals_tui.model.safety.secrets import masked
from proposals_tui.store.advice.advisor import Advice, Advisor
from proposals_tui.store.commit.journal import Journal, last_forms
from proposals_tui.store.hook.stops import StopCount
from proposals_tui.store.review.stranded import find_stranded


class RecordDetails(NamedTuple):
    line: Line
    state: State
    advice: Advice
    provenance: Provenance
    delivered: tuple[int, float | None]  # how often, and when last
    stops: StopCount

    @property
    def related(self) -> list[Related]:
        """Returns the few closest records that have not expired."""
        return shortlist([one for one in self.advice.related if one.source is not Source.EXPIRED])

    @property
    def warnings(self) -> list[Caution]:
        """Returns the warnings without a second opinion, which is given apart."""
        return [one for one in self.advice.warnings if not one.opinion]

    def to_json(self) -> Record:
        return {
            "proposal": self.line.record,
            "state": self.state,
            "warnings": [warning.to_json() for warning in self.warnings],
            "opinion": self.advice.opinion and self.advice.opinion.to_json(),
            "related": [related.to_json() for related in self.related],
            "agent_line": agent_line(self.line.record),
            "reach": self.advice.reach.to_json(),
            "cites": [cite.to_json() for cite in self.advice.cites],
            "names_not_found": list(self.advice.nowhere),
            "delivered": {
                "count": self.delivered[0],
                "last_at": self.delivered[1] and stamp(self.delivered[1]),
                "stops": self.stops.stops,
                "overridden": self.stops.overridden,
            },
            "quotes": list(self.advice.quotes),
            "provenance": self.provenance.to_json(),
        }


class Inspector:
    """Reads the journal and builds the index once, for any number of records."""

    def __init__(self, root: Path, advisor: Advisor, journal: Journal, snapshot: Snapshot) -> None:
        self._root, self._advisor, self._journal, self._snapshot = root, advisor, journal, snapshot
        self._changes = by_record(journal.readable())

    @cached_property
    def _stranded(self) -> dict[str, Line]:
        stranded = find_stranded(self._root, self._journal, self._snapshot)
        return {line.id: line for line in stranded.lines + stranded.expired}

    def find(self, prefix: str) -> RecordDetails:
        """Returns the details of the record whose id begins so, even if only the journal still knows it."""
        try:
            line = resolve(prefix, self._snapshot.index())
        except Refusal as refusal:
            if refusal.code is not SkipCode.NOT_FOUND:
                raise
            line = resolve(prefix, last_forms(self._journal.readable()) | self._stranded)
        return next(self.about([line]))

    def about(self, lines: Sequence[Line]) -> Iterator[RecordDetails]:
        """Yields the details of each of these records."""
        standings = list(map(self._standing, lines))
        self._advisor.prepare(self._snapshot, [line for line, _ in standings], search=True)
        for asked, (line, state) in zip(lines, standings, strict=True):
            advice = self._advisor.advise(self._snapshot, line)
            if state is State.INVALID:
                faults = [Caution(WarningCode.INVALID, fault) for fault in line.proposal_faults]
                advice = advice._replace(warnings=faults)
            story = trace(asked, self._snapshot, self._changes[line.id])
            delivery = self._advisor.delivery
            yield RecordDetails(line, state, advice, story, delivery.count(line), delivery.stops(line))

    def _standing(self, line: Line) -> tuple[Line, State]:
        """Returns the record in its latest form, and where it stands."""
        snapshot = self._snapshot
        if snapshot.is_pending(line):
            return line, State.PENDING
        ours = our_decisions(snapshot, self._changes[line.id])
        if outcome := snapshot.outcome(line):
            return in_full(outcome.line, ours), outcome.state
        if snapshot.queue.named(line.id):
            return line, State.INVALID
        if line.id in self._stranded:
            return line, State.STRANDED
        if decision := ours.get(line.id):
            return masked(line), decision.state
        return masked(line), State.GONE
