"""Problems: the lines and files that can't be used as they are."""

from collections.abc import Iterator
from typing import NamedTuple

from proposals_tui.model.codes import ProblemCode, Severity
from proposals_tui.model.files.damage import conflict_marker, glued_records
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, SHARED, Role
from proposals_tui.model.records.fields import host_objection
from proposals_tui.model.records.jsonline import BOM, Fault, Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted


class Problem(NamedTuple):
    file: str
    number: int  # of the line, from 1; 0 for the whole file
    code: ProblemCode
    message: str
    severity: Severity = Severity.ERROR
    line: Line | None = None

    def __str__(self) -> str:
        return f"{self.file}:{self.number}: {self.code}: {self.message}"

    def to_json(self) -> Record:
        found = {"file": self.file, "line": self.number, "code": self.code}
        return found | {"severity": self.severity, "message": self.message}


def _line_fault(line: Line, fault: Fault) -> Fault:
    if conflict_marker(line):
        return Fault(
            ProblemCode.CONFLICT_MARKER, "a git conflict marker. Repair keeps the records of both sides"
        )
    if whole := glued_records(line):
        records = counted(len(whole), "whole record")
        return Fault(
            ProblemCode.GLUED,
            f"{records} glued to other text, unseen by the host. Repair frees what is whole",
        )
    return Fault(fault.code, f"{fault.message}. Repair moves it to quarantine")


def unusable(snapshot: Snapshot) -> list[Problem]:
    """What keeps a line or a file from being read or reviewed."""
    queue = snapshot.sorted_queue
    advice = "Edit it to give it a new id, or repair to quarantine it"
    faults = dict.fromkeys(
        queue.clashing, Fault(ProblemCode.ID_CLASH, f"a different record has this id. {advice}")
    )
    for line in queue.invalid:
        reasons = "; ".join(line.proposal_faults)
        faults[line] = Fault(ProblemCode.INVALID_PROPOSAL, f"{reasons}. Edit or discard it (id {line.id})")
    problems = []
    for role in SHARED:
        table, file = snapshot.tables[role], FILE_NAMES[role]
        of_records = faults if role is Role.QUEUE else {}
        if table.fault:
            problems.append(Problem(file, 0, *table.fault))
        elif of_records or len(table.records) < len(table.lines):
            problems += [
                Problem(file, number, *fault, line=line)
                for number, line in enumerate(table.lines, 1)
                if (fault := _line_fault(line, line.fault) if line.fault else of_records.get(line))
            ]
    return problems


def hazards(snapshot: Snapshot) -> Iterator[Problem]:
    """What we can read, but the host would trip over."""
    leftovers = set(snapshot.sorted_queue.leftovers)
    for role in SHARED:
        table = snapshot.tables[role]
        for number, line in enumerate(() if table.fault else table.lines, 1):
            for fault, severity in _hazards_of(snapshot, role, line, leftovers):
                yield Problem(FILE_NAMES[role], number, *fault, severity, line)


def _hazards_of(
    snapshot: Snapshot, role: Role, line: Line, leftovers: set[Line]
) -> Iterator[tuple[Fault, Severity]]:
    if line.raw.startswith(BOM):
        if role is Role.LEARNINGS:
            harm, severity = "the host's sweep delete", Severity.ERROR
        else:
            harm, severity = "the host skip", Severity.WARNING
        yield Fault(ProblemCode.BOM, f"a BOM makes {harm} this line. Repair strips it"), severity
    if role is Role.QUEUE and line in leftovers:
        yield Fault(ProblemCode.LEFTOVER, "already decided. The next commit drops it"), Severity.WARNING
    if role is Role.LEARNINGS and line.id:
        if objection := host_objection(line.record):
            advice = "which aborts the host's sweep. Edit it, or repair to quarantine it"
            yield Fault(ProblemCode.BREAKS_HOST, f"{objection}, {advice}"), Severity.ERROR
        if line.has_own_id and snapshot.learnings.by_id[line.id] is not line:
            advice = "Repair quarantines it if it says the same; otherwise retire one"
            message = f"an earlier learning has the id {line.id}. {advice}"
            yield Fault(ProblemCode.DUPLICATE_ID, message), Severity.WARNING
