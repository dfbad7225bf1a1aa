"""Changing the text of a proposal or a learning."""

from collections.abc import Iterable

from proposals_tui.model.actions.decisions import queued_copies, stored_learning
from proposals_tui.model.advice.secrets import mask_record, secret_kinds
from proposals_tui.model.files.edits import Change, Edit, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.jsonline import Record, map_strings
from proposals_tui.model.records.learning_types import REGISTRY
from proposals_tui.model.records.limits import new_record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import strip_hidden
from proposals_tui.model.records.validation import faults_by_field
from proposals_tui.model.result import ALREADY_DONE, Refusal

EDITABLE = ("type", "subject", "insight", "evidence", "confidence", "file_paths")
ROTATE = (
    "The private journal keeps the original for undo, and git or the host's archive may hold it too: "
    "rotate the credential."
)


def split_paths(values: Iterable[str]) -> list[str]:
    paths = (path.strip() for value in values for path in value.split(","))
    return list(dict.fromkeys(filter(None, paths)))


def number_or_text(typed: str) -> float | str:
    """Text that is no number stays text, so that the schema reports it along with any other fault."""
    try:
        return float(typed)
    except ValueError:
        return typed


def _with_fields(record: Record, fields: Record) -> Record:
    changed = record | fields
    if fields.get("file_paths") == []:
        del changed["file_paths"]
        changed.pop("files", None)
    return changed


def corrected_proposal(proposal: Line, fields: Record) -> Record:
    """The proposal with these fields, and with whatever else is invalid but not editable made good."""
    record = _with_fields(proposal.record, fields)
    fresh = new_record({"wave_id": "W1"})
    for field in faults_by_field(record).keys() - EDITABLE:
        if field in fresh:
            record[field] = fresh[field]
        else:
            del record[field]
    return record


def proposal_faults(proposal: Line, fields: Record) -> dict[str, str]:
    return faults_by_field(corrected_proposal(proposal, fields))


def learning_faults(_learning: Line, fields: Record) -> dict[str, str]:
    """Only what changes is held to the schema: the rest may be of an older shape."""
    checked = _with_fields({}, fields)
    if isinstance(fields.get("type"), str) and fields["type"] in REGISTRY:
        del checked["type"]
    return {field: fault for field, fault in faults_by_field(checked).items() if field in checked}


def _require_valid(faults: dict[str, str]) -> None:
    if faults:
        raise Refusal("invalid", f"Nothing was changed: {'; '.join(faults.values())}.")


def _replacement(action: str, copies: list[Line], record: Record, said: str) -> Change:
    _require_valid(faults_by_field(record))
    after = Line.of(record)
    edits = [Edit(Role.QUEUE, copies[0], after), *(remove(Role.QUEUE, line) for line in copies[1:])]
    return Change(action, after.id, edits, said.replace("{}", after.label, 1))


def edit_proposal(snapshot: Snapshot, proposal: Line, *, fields: Record) -> Change:
    copies = queued_copies(snapshot, proposal)
    record = corrected_proposal(proposal, fields)
    if copies[0] in snapshot.sorted_queue.clashing:
        record["id"] = new_record({})["id"]
    if record == proposal.record and not proposal.proposal_faults:
        raise Refusal(ALREADY_DONE, f"{proposal.label} already reads that way.")
    return _replacement("edit", copies, record, "Edited {}.")


def redact(snapshot: Snapshot, proposal: Line) -> Change:
    copies = queued_copies(snapshot, proposal)
    stripped = map_strings(proposal.record, strip_hidden)
    masked = mask_record(stripped)
    if masked == proposal.record:
        raise Refusal(ALREADY_DONE, f"{proposal.label} has no secret or hidden text.")
    said = f"Redacted {{}}. {ROTATE}" if masked != stripped else "Stripped the hidden characters from {}."
    return _replacement("redact", copies, masked, said)


def edit_learning(snapshot: Snapshot, shown: Line, *, fields: Record) -> Change:
    learning = stored_learning(snapshot, shown)
    _require_valid(learning_faults(learning, fields))
    record = _with_fields(learning.record, fields)
    if record == learning.record:
        raise Refusal(ALREADY_DONE, f"{learning.label} already reads that way.")
    after = Line.of(host_forms.with_id(learning, record))
    edits = [Edit(Role.LEARNINGS, learning, after)]
    # No accept stands between this text and the agents.
    leak = " It holds what looks like a credential: edit that out, or undo." if secret_kinds(after) else ""
    return Change("edit-learning", learning.id, edits, f"Edited {after.label}.{leak}")
