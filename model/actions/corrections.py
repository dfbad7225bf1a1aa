"""Changing the text of a proposal or a learning."""

from proposals_tui.model.actions.decisions import queued_copies, rotation, stored_learning
from proposals_tui.model.advice.safety.personal import personal_kinds
from proposals_tui.model.advice.safety.redaction import Fix, redacted
from proposals_tui.model.advice.safety.secrets import secret_kinds
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.editing import corrected_proposal, learning_faults
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import new_record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.validation import faults_by_field
from proposals_tui.model.result import Refusal


def _require_valid(faults: dict[str, str]) -> None:
    if faults:
        raise Refusal(SkipCode.INVALID, f"Nothing was changed: {'; '.join(faults.values())}.")


def _replacement(action: Action, copies: list[Line], record: Record, said: str) -> Change:
    _require_valid(faults_by_field(record))
    after = Line.of(record)
    edits = [Edit(Role.QUEUE, copies[0], after), *(remove(Role.QUEUE, line) for line in copies[1:])]
    return Change(action, after.id, edits, said.replace("{}", after.label, 1))


def edit_proposal(snapshot: Snapshot, proposal: Line, *, fields: Record, redacts: bool = False) -> Change:
    copies = queued_copies(snapshot, proposal)
    record = corrected_proposal(redacted(proposal) if redacts else proposal, fields)
    if copies[0] in snapshot.sorted_queue.clashing:
        record["id"] = new_record({})["id"]
    if record == proposal.record and not proposal.proposal_faults:
        raise Refusal(SkipCode.ALREADY_DONE, f"{proposal.label} already reads that way.")
    return _replacement(Action.EDIT, copies, record, "Edited {}." + rotation(proposal, record))


def _redaction(line: Line) -> tuple[Record, str]:
    """The record, and what to say of it, with {} for its label."""
    record = redacted(line).record
    if record == line.record:
        raise Refusal(SkipCode.ALREADY_DONE, f"{line.label} has no secret, personal or hidden text.")
    if secret_kinds(line):
        return record, "Redacted {}." + rotation(line, record)
    return record, "Redacted {}." if personal_kinds(line) else "Stripped the hidden characters from {}."


def redact(snapshot: Snapshot, proposal: Line) -> Change:
    return _replacement(Action.REDACT, queued_copies(snapshot, proposal), *_redaction(proposal))


def redact_learning(snapshot: Snapshot, shown: Line) -> Change:
    learning = stored_learning(snapshot, shown)
    record, said = _redaction(learning)
    after = Line.of(host_forms.with_id(learning, record))
    edits = [Edit(Role.LEARNINGS, learning, after)]
    return Change(Action.REDACT_LEARNING, learning.id, edits, said.replace("{}", after.label, 1))


def edit_learning(snapshot: Snapshot, shown: Line, *, fields: Record, redacts: bool = False) -> Change:
    learning = stored_learning(snapshot, shown)
    _require_valid(learning_faults(fields))
    record = Fix(fields, redacts).record_of(learning)
    if record == learning.record:
        raise Refusal(SkipCode.ALREADY_DONE, f"{learning.label} already reads that way.")
    after = Line.of(host_forms.with_id(learning, record))
    edits = [Edit(Role.LEARNINGS, learning, after)]
    return Change(
        Action.EDIT_LEARNING, learning.id, edits, f"Edited {after.label}.{rotation(learning, record)}"
    )
