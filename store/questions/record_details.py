"""All that is known about one record, in whatever state it is."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from proposals_tui.model.advice.related import Related, shortlist
from proposals_tui.model.advice.secrets import masked
from proposals_tui.model.advice.warnings import Caution
from proposals_tui.model.codes import SkipCode, State, WarningCode
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.history import our_decisions
from proposals_tui.model.reports.provenance import Provenance, trace
from proposals_tui.model.result import Refusal
from proposals_tui.store.commit.journal import Journal, last_forms
from proposals_tui.store.questions.advisor import Advisor
from proposals_tui.store.questions.stranded import find_stranded


class RecordDetails(NamedTuple):
    line: Line
    state: State
    warnings: list[Caution]
    related: list[Related]
    provenance: Provenance

    def to_json(self) -> Record:
        return {
            "proposal": self.line.record,
            "state": self.state,
            "warnings": [warning._asdict() for warning in self.warnings],
            "related": [related.to_json() for related in self.related],
            "agent_line": agent_line(self.line.record),
            "provenance": self.provenance.to_json(),
        }


class Inspector:
    """Reads the journal and builds the index once, for any number of records."""

    def __init__(self, advisor: Advisor, journal: Journal, snapshot: Snapshot) -> None:
        self._advisor, self._journal, self._snapshot = advisor, journal, snapshot

    @cached_property
    def journal(self) -> list[Recorded]:
        return list(self._journal.readable())

    @cached_property
    def _journal_by_id(self) -> dict[str, list[Recorded]]:
        entries = defaultdict(list)
        for recorded in self.journal:
            for id_ in {recorded.change.id, recorded.change.other}:
                entries[id_].append(recorded)
        return entries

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
        return self.about(resolve(prefix, last_forms(self.journal) | self._stranded))

    def provenance(self, line: Line) -> Provenance:
        return trace(line, self._snapshot, self._journal_by_id.get(line.id, []))

    def about(self, line: Line) -> RecordDetails:
        snapshot, provenance = self._snapshot, self.provenance(line)
        if snapshot.is_pending(line):
            advice = self._advisor.advise(snapshot, line)
            return RecordDetails(line, State.PENDING, advice.warnings, advice.related, provenance)
        warnings = []
        if outcome := snapshot.outcome(line):
            line, state = outcome.line, outcome.state
        elif snapshot.queue.named(line.id):
            state = State.INVALID
            warnings = [Caution(WarningCode.INVALID, fault) for fault in line.proposal_faults]
        elif line.id in self._stranded:
            state = State.STRANDED
        else:
            decision = our_decisions(snapshot, self._journal_by_id.get(line.id, [])).get(line.id)
            line, state = masked(line), decision.state if decision else State.GONE
        return RecordDetails(
            line, state, warnings, shortlist(self._advisor.related(snapshot, line)), provenance
        )
