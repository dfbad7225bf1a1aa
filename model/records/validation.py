"""A record's faults as a proposal.

The pydantic model is the judge. Importing it takes a third of the time to the first frame, so a record
that is plainly valid is not put to it. A property test holds the shortcut against the model.
"""

from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import PROPOSABLE_TYPES
from proposals_tui.model.records.limits import LIMITS, are_paths
from proposals_tui.model.records.text import utf16_length

_NUMBERS = (int, float)


def faults_by_field(record: Record) -> dict[str, str]:
    if _is_plainly_valid(record):
        return {}
    from proposals_tui.model.records.proposal import broken_rules

    return broken_rules(record)


def faults_of(record: Record) -> list[str]:
    return [] if _is_plainly_valid(record) else list(faults_by_field(record).values())


def _is_plainly_valid(record: Record) -> bool:
    get = record.get
    for name, limit in LIMITS.items():
        text = get(name)
        if type(text) is not str or not text or "\n" in text or "\r" in text:
            return False
        if 2 * len(text) > limit and utf16_length(text) > limit:
            return False
    if "file_paths" in record:
        paths = record["file_paths"]
        if type(paths) is not list or set(map(type, paths)) != {str} or not are_paths(paths):
            return False
    return (
        type(get("id")) is type(get("created_at")) is type(get("wave_id")) is str
        and type(get("proposed_by_agent", "")) is str
        and record["wave_id"] != ""
        and get("type") in PROPOSABLE_TYPES
        and type(get("confidence")) in _NUMBERS
        and 0 <= record["confidence"] <= 1
        and type(get("schema_version")) in _NUMBERS
        and record["schema_version"] == 1
    )
