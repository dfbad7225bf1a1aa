"""Reading a record as real stores hold it: any field may be missing, or go by an older name."""

from typing import Any

from proposals_tui.model.records import jsonline
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.identity import content_hash, hex_digest
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import OLDER_NAMES

_NAMES = {
    "type": ("type",),
    "subject": ("subject", "name", "title"),
    "insight": ("insight", "body", "detail", "description", "recommendation", "observation", "lesson"),
    "evidence": ("evidence",),
    "file_paths": ("file_paths", "files"),
}


def key_for(record: Record, field: str) -> str:
    """Returns the key under which this record keeps a field, which may be an older name."""
    if record.get(field):
        return field
    return next((name for name in _NAMES[field] if record.get(name)), field)


def as_text(value: object) -> str:
    """Returns any JSON value as text. A list is joined with semicolons, and null is empty."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return "; ".join(map(as_text, value))
    if value is None:
        return ""
    return jsonline.dumps(value)


def text_of(record: Record, field: str) -> str:
    """Returns a field as text, under whichever name the record keeps it."""
    return as_text(record.get(key_for(record, field)))


def type_of(record: Record) -> str:
    """Returns the record's type, by its present name."""
    name = text_of(record, "type")
    return OLDER_NAMES.get(name, name)


def paths_of(record: Record) -> list[str]:
    return strings_of(record, key_for(record, "file_paths"))


def strings_of(record: Record, key: str) -> list[str]:
    """Returns the strings in the list under this key. A lone string counts as a list of one."""
    values = record.get(key) or []
    if not isinstance(values, list):
        values = [values]
    return [value for value in values if isinstance(value, str)]


def confidence_of(record: Record) -> float | None:
    """Returns the record's confidence, or None if that is not an ordinary number."""
    value: Any = record.get("confidence")
    if type(value) in (int, float) and abs(value) < 1e9:
        return float(value)
    return None


def id_of(record: Record) -> str:
    """Returns the record's id, or else a handle made from what the host's rewrites leave alone."""
    stored = record.get("id")
    if stored and isinstance(stored, str):
        return stored
    subject, insight = text_of(record, "subject"), text_of(record, "insight")
    content: object = record
    if subject or insight:
        content = content_hash(type_of(record), subject, insight)
    return "h-" + hex_digest(jsonline.encode([content, parse_time(record.get("created_at"))]))[:16]


def host_objection(record: Record) -> str | None:
    """Returns why this record would abort the host's expiry sweep, or None if it would not."""
    confidence = confidence_of(record)
    if "confidence" in record and (confidence is None or not 0 <= confidence <= 1):
        return "its confidence is not a number from 0 to 1"
    if record.get("scope") == "public" and not (record.get("anonymized") and record.get("host_class")):
        return "it is public without being anonymized and having a host_class"
    return None


def clamped_confidence(value: float) -> float:
    """Returns the nearest value from 0 to 1, without the noise of floating-point sums."""
    return round(min(1.0, max(0.0, value)), 6)
