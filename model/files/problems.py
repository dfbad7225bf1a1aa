"""Problems: the lines and files that can't be used as they are."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from proposals_tui.model.codes import ProblemCode, Severity
from proposals_tui.model.files.alternatives import Alternative, open_choices
from proposals_tui.model.files.damage import conflict_marker, glued_records, has_conflict
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, OUTCOMES, SHARED, Role
from proposals_tui.model.records.fields import as_text, host_objection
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
    alternatives: Sequence[Alternative] = ()  # of which a person is to keep one

    def __str__(self) -> str:
        return f"{self.file}:{self.number}: {self.code}: {self.message}"

    def to_json(self) -> Record:
        found = {"file": self.file, "line": self.number, "code": self.code}
        return found | {"severity": self.severity, "message": self.message}


def _line_fault(line: Line, fault: Fault) -> Fault:
    """Returns the fault to report for an unreadable line, with what repair would do about it."""
    if conflict_marker(line):
        advice = "Repair merges the two sides, and moves what it leaves out to quarantine"
        return Fault(ProblemCode.CONFLICT_MARKER, f"a git conflict marker. {advice}")
    whole = glued_records(line)
    if whole:
        records = counted(len(whole), "whole lesson")
        advice = "Repair frees what is whole"
        return Fault(ProblemCode.GLUED, f"{records} glued to other text, unseen by agents. {advice}")
    return Fault(fault.code, f"{fault.message}. Repair moves it to quarantine")


def unusable(snapshot: Snapshot, roles: Sequence[Role] = SHARED) -> list[Problem]:
    """Returns the problems that keep a line or a file from being read or reviewed."""
    queue = snapshot.sorted_queue
    advice = "Edit it to give it a new id, or repair to quarantine it"
    faults = dict.fromkeys(
        queue.clashing, Fault(ProblemCode.ID_CLASH, f"a different lesson has this id. {advice}")
    )
    for line in queue.invalid:
        reasons = "; ".join(line.proposal_faults)
        faults[line] = Fault(ProblemCode.INVALID_PROPOSAL, f"{reasons}. Edit or discard it (id {line.id})")
    problems = []
    for role in roles:
        table, file = snapshot.tables[role], FILE_NAMES[role]
        of_records = faults if role is Role.QUEUE else {}
        if table.fault:
            problems.append(Problem(file, 0, *table.fault))
        elif of_records or len(table.records) < len(table.lines):
            for number, line in enumerate(table.lines, 1):
                if line.fault:
                    problems.append(
                        Problem(*table.place_of(role, number), *_line_fault(line, line.fault), line=line)
                    )
                elif line in of_records:
                    problems.append(Problem(*table.place_of(role, number), *of_records[line], line=line))
    return problems


def hazards(snapshot: Snapshot) -> Iterator[Problem]:
    """Yields the problems with lines that we can read, but that the host would trip over."""
    leftovers = set(snapshot.sorted_queue.leftovers)
    for role in SHARED:
        table = snapshot.tables[role]
        if table.fault:
            continue
        for number, line in enumerate(table.lines, 1):
            for fault, severity in _hazards_of(role, line, leftovers):
                yield Problem(*table.place_of(role, number), *fault, severity, line)
    yield from _duplicate_ids(snapshot)
    yield from _two_outcomes(snapshot)
    yield from _replaced_by_each_other(snapshot)


def _hazards_of(role: Role, line: Line, leftovers: set[Line]) -> Iterator[tuple[Fault, Severity]]:
    """Yields what is wrong with one readable line: a BOM, being decided already, or breaking the host."""
    if line.raw.startswith(BOM):
        if role is Role.LEARNINGS:
            harm, severity = "the host's sweep delete", Severity.ERROR
        else:
            harm, severity = "the host skip", Severity.WARNING
        yield Fault(ProblemCode.BOM, f"a BOM makes {harm} this line. Repair strips it"), severity
    if role is Role.QUEUE and line in leftovers:
        yield Fault(ProblemCode.LEFTOVER, "already decided. The next commit drops it"), Severity.WARNING
    if role is Role.LEARNINGS and line.id:
        objection = host_objection(line.record)
        if objection:
            advice = "which aborts the host's sweep. Edit it, or repair to quarantine it"
            yield Fault(ProblemCode.BREAKS_HOST, f"{objection}, {advice}"), Severity.ERROR


def _duplicate_ids(snapshot: Snapshot) -> Iterator[Problem]:
    """Yields a problem for each learning whose id an earlier line of the store has too."""
    store, file = snapshot.learnings, FILE_NAMES[Role.LEARNINGS]
    if store.fault or not store.repeated:
        return
    is_conflicted = any(has_conflict(snapshot.tables[role]) for role in OUTCOMES)
    numbers, seen = _numbers(snapshot, Role.LEARNINGS), set()
    for line in store.records:
        is_copy = line.likeness in seen
        seen.add(line.likeness)
        first = store.by_id[line.id]
        if not line.has_own_id or first is line:
            continue
        pair: list[Alternative] = []
        if is_conflicted:
            advice = "Repair the git conflict first, which may merge the two"
        elif is_copy:
            advice = "They say the same, and repair quarantines one"
        else:
            pair = [Alternative(Role.LEARNINGS, [one]) for one in (first, line)]
            ways = [(one, f"line {numbers[one.line]}") for one in pair]
            advice = f"{line.label} has two wordings. {_how_to_keep(ways)}"
        message = f"an earlier learning has the id {line.id}. {advice}"
        yield Problem(file, numbers[line], ProblemCode.DUPLICATE_ID, message, Severity.WARNING, line, pair)


def _two_outcomes(snapshot: Snapshot) -> Iterator[Problem]:
    """Yields a problem for each record that is in more than one of store, archive and discards."""
    choices = open_choices(snapshot)
    if not choices:
        return
    numbers = {role: _numbers(snapshot, role) for role in OUTCOMES}
    for alternatives in choices.values():
        first = alternatives[0]
        if first.role is alternatives[-1].role:
            continue
        places = [
            f"{PurePath(FILE_NAMES[one.role]).name}:{numbers[one.role][one.line]}" for one in alternatives
        ]
        ways = [(one, f"{one.state} ({place})") for one, place in zip(alternatives, places, strict=True)]
        states = " and also ".join(dict.fromkeys(one.state for one in alternatives))
        message = f"{first.line.label} (id {first.line.id}) is {states}. {_how_to_keep(ways)}"
        place = FILE_NAMES[first.role], numbers[first.role][first.line]
        yield Problem(*place, ProblemCode.TWO_OUTCOMES, message, Severity.WARNING, first.line, alternatives)


def _replaced_by_each_other(snapshot: Snapshot) -> Iterator[Problem]:
    """Yields a problem where one branch retired A in favour of B, and another B in favour of A."""
    archive = snapshot.tables[Role.ARCHIVE]
    heirs = {
        line.id: as_text(line.record.get("_superseded_by") or line.record.get("_merged_into"))
        for line in archive.records
        if line.id not in snapshot.learnings.by_id
    }
    for id_, heir in heirs.items():
        if id_ < heir and heirs.get(heir) == id_:
            both = " and ".join(archive.by_id[one].label for one in (id_, heir))
            message = f"{both} each replaced the other. Put one back, as with `learnings restore {id_}`"
            yield Problem(FILE_NAMES[Role.ARCHIVE], 0, ProblemCode.LOST_LEARNING, message, Severity.WARNING)


def _numbers(snapshot: Snapshot, role: Role) -> dict[Line, int]:
    """Returns the number, from 1, of each line of this file."""
    return {line: number for number, line in enumerate(snapshot.tables[role].lines, 1)}


def _how_to_keep(ways: Sequence[tuple[Alternative, str]]) -> str:
    """Returns the sentence that gives the command for keeping each of these named alternatives."""
    commands = " or ".join(f"`check --keep {one.code}` for {name}" for one, name in ways)
    return f"Keep one in Problems, or with {commands}"
