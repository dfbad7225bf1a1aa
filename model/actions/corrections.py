"""Changing the text of a proposal or a learning."""

from proposals_tui.model.actions.decisions import (
    advice_to_rotate,
    queued_copies,
    require_valid,
    stored_learning,
)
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
from proposals_tui.model.records.triggers import trigger_faults
from proposals_tui.model.records.validation import faults_by_field
from proposals_tui.model.result import Refusal
from proposals_tui.model.safety.personal import personal_kinds
from proposals_tui.model.safety.redaction import Fix, redacted
from proposals_tui.model.safety.secrets import secret_kinds


def edit_proposal(snapshot: Snapshot, proposal: Line, *, fields: Record, redacts: bool = False) -> Change:
    """Sets these fields of a queued proposal. One whose id clashes with another record's gets a new id."""
    copies = queued_copies(snapshot, proposal)
    record = corrected_proposal(redacted(proposal) if redacts else proposal, fields)
    if copies[0] in snapshot.sorted_queue.clashing:
        record["id"] = new_record({})["id"]
    if record == proposal.record and not proposal.proposal_faults:
        raise Refusal(SkipCode.ALREADY_DONE, f"{proposal.label} already reads that way.")
    require_valid(faults_by_field(record) | trigger_faults(fields))
    after = Line.of(record)
    message = f"Edited {after.label}.{advice_to_rotate(proposal, record)}"
    return Change(Action.EDIT, after.id, _replacing_in_queue(copies, after), message)


def redact(snapshot: Snapshot, proposal: Line) -> Change:
    """Masks a queued proposal's secrets and personal data, and strips its hidden characters."""
    copies = queued_copies(snapshot, proposal)
    record = _redacted_record(proposal)
    require_valid(faults_by_field(record))
    after = Line.of(record)
    return Change(Action.REDACT, after.id, _replacing_in_queue(copies, after), _on_redacting(proposal, after))


def edit_learning(snapshot: Snapshot, shown: Line, *, fields: Record, redacts: bool = False) -> Change:
    """Sets these fields of a stored learning."""
    learning = stored_learning(snapshot, shown)
    require_valid(learning_faults(fields))
    record = Fix(fields, redacts).record_of(learning)
    if record == learning.record:
        raise Refusal(SkipCode.ALREADY_DONE, f"{learning.label} already reads that way.")
    after = Line.of(host_forms.with_id(learning, record))
    message = f"Edited {after.label}.{advice_to_rotate(learning, record)}"
    return Change(Action.EDIT_LEARNING, learning.id, [Edit(Role.LEARNINGS, learning, after)], message)


def redact_learning(snapshot: Snapshot, shown: Line) -> Change:
    """Masks a stored learning's secrets and personal data, and strips its hidden characters."""
    learning = stored_learning(snapshot, shown)
    after = Line.of(host_forms.with_id(learning, _redacted_record(learning)))
    edits = [Edit(Role.LEARNINGS, learning, after)]
    return Change(Action.REDACT_LEARNING, learning.id, edits, _on_redacting(learning, after))


def _replacing_in_queue(copies: list[Line], after: Line) -> list[Edit]:
    """Returns the edits that put `after` in the place of the first copy, and remove the others."""
    first, *others = copies
    return [Edit(Role.QUEUE, first, after), *(remove(Role.QUEUE, line) for line in others)]


def _redacted_record(line: Line) -> Record:
    record = redacted(line).record
    if record == line.record:
        raise Refusal(SkipCode.ALREADY_DONE, f"{line.label} has no secret, personal or hidden text.")
    return record


def _on_redacting(before: Line, after: Line) -> str:
    """Returns the message that says what a redaction did."""
    if secret_kinds(before) or personal_kinds(before):
        return f"Redacted {after.label}.{advice_to_rotate(before, after.record)}"
    return f"Stripped the hidden characters from {after.label}."
