"""All that is known about one record, in whatever state it is."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.repeats.related import Related, Source, shortlist
from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.codes import SkipCode, State, WarningCode
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.history import our_decisions
from proposals_tui.model.reports.provenance import Provenance, trace
from proposals_tui.model.result import Refusal
from proposals_tui.store.commit.journal import Journal, last_forms, readable
from proposals_tui.store.questions.advisor import Advice, Advisor
from proposals_tui.store.questions.stranded import find_stranded


class RecordDetails(NamedTuple):
    line: Line
    state: State
    advice: Advice
    provenance: Provenance

    @property
    def related(self) -> list[Related]:
        return shortlist([one for one in self.advice.related if one.source is not Source.EXPIRED])

    def to_json(self) -> Record:
        return {
            "proposal": self.line.record,
            "state": self.state,
            "warnings": [warning.to_json() for warning in self.advice.warnings],
            "related": [related.to_json() for related in self.related],
            "agent_line": agent_line(self.line.record),
            "reach": self.advice.reach.to_json(),
            "cites": [cite.to_json() for cite in self.advice.cites],
            "provenance": self.provenance.to_json(),
        }


class Inspector:
    """Reads the journal and builds the index once, for any number of records."""

    def __init__(self, advisor: Advisor, journal: Journal, snapshot: Snapshot) -> None:
        self._advisor, self._journal, self._snapshot = advisor, journal, snapshot
        self._by_id: dict[str, list[Recorded]] = {}

    def _changes(self, id_: str) -> list[Recorded]:
        """One record is searched for. Once a second is asked about, all the pending ones are read at once."""
        if id_ not in self._by_id:
            found: dict[str, list[Recorded]] = {id_: []}
            found |= {other: [] for other in (self._snapshot.pending_by_id if self._by_id else ())}
            for recorded in readable(self._journal.about(found)):
                for named in {recorded.id, recorded.change.other} & found.keys():
                    found[named].append(recorded)
            self._by_id |= found
        return self._by_id[id_]

    @cached_property
    def _stranded(self) -> dict[str, Line]:
        stranded = find_stranded(self._advisor.root, self._journal, self._snapshot)
        return {line.id: line for line in stranded.lines + stranded.expired}

    def find(self, prefix: str) -> RecordDetails:
        try:
            return self.about(resolve(prefix, self._snapshot.index()))
        except Refusal as refusal:
            if refusal.code is not SkipCode.NOT_FOUND:
                raise
        return self.about(
            resolve(prefix, last_forms(readable(self._journal.naming(prefix))) | self._stranded)
        )

    def provenance(self, line: Line) -> Provenance:
        return trace(line, self._snapshot, self._changes(line.id))

    def about(self, line: Line) -> RecordDetails:
        snapshot, advisor, provenance = self._snapshot, self._advisor, self.provenance(line)
        line, state = self._standing(line)
        advisor.prepare(snapshot, [line])
        advice = advisor.advise(snapshot, line, advisor.related(line))
        if state is State.INVALID:
            advice = advice._replace(warnings=[Caution(WarningCode.INVALID, f) for f in line.proposal_faults])
        return RecordDetails(line, state, advice, provenance)

    def about_all(self, lines: Sequence[Line]) -> Iterator[RecordDetails]:
        self._advisor.prepare(self._snapshot, lines)  # a few runs of git for all of them
        yield from map(self.about, lines)

    def _standing(self, line: Line) -> tuple[Line, State]:
        snapshot = self._snapshot
        if snapshot.is_pending(line):
            return line, State.PENDING
        if outcome := snapshot.outcome(line):
            return outcome.line, outcome.state
        if snapshot.queue.named(line.id):
            return line, State.INVALID
        if line.id in self._stranded:
            return line, State.STRANDED
        decision = our_decisions(snapshot, self._changes(line.id)).get(line.id)
        return masked(line), decision.state if decision else State.GONE
