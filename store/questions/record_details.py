"""All that is known about one record, in whatever state it is."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from proposals_tui.model.actions.undo import Recorded
from proposals_tui.model.advice.related import Related, shortlist
from proposals_tui.model.advice.secrets import masked
from proposals_tui.model.advice.warnings import Caution
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.history import our_decisions
from proposals_tui.model.reports.provenance import Provenance, trace
from proposals_tui.model.result import Refusal
from proposals_tui.store.project import Project, journalled_lines
from proposals_tui.store.questions.advisor import Advisor
from proposals_tui.store.questions.stranded import find_stranded


class Dossier(NamedTuple):
    line: Line
    state: str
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


class Dossiers:
    """Reads the journal and builds the index once, for any number of records."""

    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self._project, self._snapshot = project, snapshot
        self._advisor = Advisor(project.root)

    @cached_property
    def journal(self) -> list[Recorded]:
        return list(self._project.ledger.journal.readable())

    @cached_property
    def _journal_by_id(self) -> dict[str, list[Recorded]]:
        entries = defaultdict(list)
        for recorded in self.journal:
            for id_ in {recorded.change.id, recorded.change.other}:
                entries[id_].append(recorded)
        return entries

    @cached_property
    def _stranded(self) -> dict[str, Line]:
        stranded = find_stranded(self._project, self._snapshot)
        return {line.id: line for line in stranded.lines + stranded.expired}

    def find(self, prefix: str) -> Dossier:
        try:
            return self.about(resolve(prefix, self._snapshot.index()))
        except Refusal as refusal:
            if refusal.code != "not-found":
                raise
        return self.about(resolve(prefix, journalled_lines(self.journal) | self._stranded))

    def provenance(self, line: Line) -> Provenance:
        return trace(line, self._snapshot, self._journal_by_id.get(line.id, []))

    def about(self, line: Line) -> Dossier:
        snapshot, provenance = self._snapshot, self.provenance(line)
        if snapshot.is_pending(line):
            return Dossier(line, "pending", *self._advisor.advise(snapshot, line), provenance)
        warnings = []
        if outcome := snapshot.outcome(line):
            line, state = outcome.line, outcome.state
        elif snapshot.queue.named(line.id):
            state = "invalid"
            warnings = [Caution("invalid", fault) for fault in line.proposal_faults]
        elif line.id in self._stranded:
            state = "stranded"
        else:
            decision = our_decisions(snapshot, self._journal_by_id.get(line.id, [])).get(line.id)
            line, state = masked(line), decision.state if decision else "gone"
        return Dossier(line, state, warnings, shortlist(self._advisor.related(snapshot, line)), provenance)
