"""The fields that a person may change, and what is wrong with a change."""

from collections.abc import Iterable

from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import REGISTRY
from proposals_tui.model.records.limits import new_record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.validation import faults_by_field

EDITABLE = ("type", "subject", "insight", "evidence", "confidence", "file_paths")


def split_paths(values: Iterable[str]) -> list[str]:
    paths = (path.strip() for value in values for path in value.split(","))
    return list(dict.fromkeys(filter(None, paths)))


def number_or_text(typed: str) -> float | str:
    """Text that is no number stays text, so that the schema reports it along with any other fault."""
    try:
        return float(typed)
    except ValueError:
        return typed


def with_fields(record: Record, fields: Record) -> Record:
    changed = record | fields
    if fields.get("file_paths") == []:
        del changed["file_paths"]
        changed.pop("files", None)
    return changed


def corrected_proposal(proposal: Line, fields: Record) -> Record:
    """The proposal with these fields, and with whatever else is invalid but not editable made good."""
    record = with_fields(proposal.record, fields)
    fresh = new_record({"wave_id": "W1"})
    for field in faults_by_field(record).keys() - EDITABLE:
        if field in fresh:
            record[field] = fresh[field]
        else:
            del record[field]
    return record


def faults_after_edit(proposal: Line, fields: Record) -> dict[str, str]:
    return faults_by_field(corrected_proposal(proposal, fields))


def learning_faults(fields: Record) -> dict[str, str]:
    """Only what changes is held to the schema: the rest may be of an older shape."""
    checked = with_fields({}, fields)
    if isinstance(fields.get("type"), str) and fields["type"] in REGISTRY:
        del checked["type"]
    return {field: fault for field, fault in faults_by_field(checked).items() if field in checked}
