"""The fields that a person may change, and what is wrong with a change."""

from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import REGISTRY
from proposals_tui.model.records.limits import new_record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import TRIGGER_FIELDS, trigger_faults
from proposals_tui.model.records.validation import faults_by_field

EDITABLE = ("type", "subject", "insight", "evidence", "confidence", *TRIGGER_FIELDS)


def number_or_text(typed: str) -> float | str:
    """Returns the number. Other text stays text, so that the schema reports it along with any other fault."""
    try:
        return float(typed)
    except ValueError:
        return typed


def with_fields(record: Record, fields: Record) -> Record:
    """Returns the record with these fields set. An empty list of triggers removes its key."""
    changed = record | fields
    for name in TRIGGER_FIELDS:
        if fields.get(name) == []:
            del changed[name]
    if fields.get("file_paths") == []:
        changed.pop("files", None)
    return changed


def corrected_proposal(proposal: Line, fields: Record) -> Record:
    """Returns the proposal with these fields, and mends whatever else is invalid but not editable."""
    record = with_fields(proposal.record, fields)
    fresh = new_record({"wave_id": "W1"})
    for field in faults_by_field(record).keys() - EDITABLE:
        if field in fresh:
            record[field] = fresh[field]
        else:
            del record[field]
    return record


def faults_after_edit(proposal: Line, fields: Record) -> dict[str, str]:
    """Returns a sentence for each field that would be at fault once the proposal had these."""
    return faults_by_field(corrected_proposal(proposal, fields)) | trigger_faults(fields)


def learning_faults(fields: Record) -> dict[str, str]:
    """Returns a sentence for each of these fields that is at fault. A learning's others are not checked."""
    checked = with_fields({}, fields)
    if isinstance(fields.get("type"), str) and fields["type"] in REGISTRY:
        del checked["type"]
    faults = {field: fault for field, fault in faults_by_field(checked).items() if field in checked}
    return faults | trigger_faults(fields)
