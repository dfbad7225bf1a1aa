"""A record in each of the forms that the host gives it. Key order is the host's, and matters."""

from proposals_tui.model.records.clock import DAY, stamp
from proposals_tui.model.records.fields import as_text, clamped_confidence, confidence_of
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import lifetime_days
from proposals_tui.model.records.line import Line

CONFIRMATION = 0.15
CONTRADICTION = -0.2
MERGED_FROM = "_merged_from"  # our own key: the ids of the records that were merged into a learning

_ARCHIVE_KEYS = {"_archived_at", "_archive_reason", "_superseded_by", "_merged_into"}
_DECISION_KEYS = _ARCHIVE_KEYS | {
    *("source_session", "scope", "occurrences", "_provenance", "expires_at", "host_class", "anonymized"),
    *("last_reinforced", MERGED_FROM, "_rejected_reason", "_rejected_at", "_rejected_note"),
}


def lifetime_from(start: float, line: Line) -> float:
    return start + lifetime_days(line.type) * DAY


def natural_expiry(proposal: Line, now: float) -> float:
    """When the host would have the learning expire."""
    if proposal.expires is not None:
        return proposal.expires
    return lifetime_from(now if proposal.created is None else proposal.created, proposal)


def as_learning(proposal: Line, session: str, now: float) -> Record:
    record = dict(proposal.record)
    record.pop("proposed_by_agent", None)
    record["created_at"] = record["created_at"] or stamp(now)
    record |= {"source_session": session, "scope": "local", "occurrences": 1}
    record["_provenance"] = f"agent-proposed@{proposal.wave}"
    expiry, given = natural_expiry(proposal, now), record.get("expires_at")
    if expiry <= now:
        record["expires_at"] = stamp(lifetime_from(now, proposal))
    elif not (given and isinstance(given, str)):
        record["expires_at"] = stamp(expiry)
    host_class = record.get("host_class")
    record["host_class"] = host_class if isinstance(host_class, str) else None
    record["anonymized"] = record.get("anonymized") is True
    if record["anonymized"]:
        record.setdefault("anonymization_version", 1)
    else:
        record.pop("anonymization_version", None)
    return record


def as_rejected(record: Record, note: str, now: float) -> Record:
    rejected = record | {"_rejected_reason": "user-declined", "_rejected_at": stamp(now)}
    return rejected | {"_rejected_note": note} if note else rejected


def discard_note(rejected: Line) -> str:
    reason = as_text(rejected.record.get("_rejected_reason"))
    return as_text(rejected.record.get("_rejected_note")) or ("" if reason == "user-declined" else reason)


def as_archived(record: Record, reason: str, now: float, **pointer: str) -> Record:
    return record | {"_archived_at": stamp(now), "_archive_reason": reason, **pointer}


def as_unarchived(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _ARCHIVE_KEYS}


def as_proposal(record: Record) -> Record:
    return {key: value for key, value in record.items() if key not in _DECISION_KEYS}


def with_confidence_moved(record: Record, step: float) -> Record:
    return record | {"confidence": clamped_confidence((confidence_of(record) or 0.0) + step)}


def as_confirmed(learning: Line, now: float, days: int | None = None) -> Record:
    """`days` is the project's `learning-expiry-days`, if it sets that."""
    expiry = lifetime_from(now, learning) if days is None else now + days * DAY
    dates = {"expires_at": stamp(expiry), "last_reinforced": stamp(now)}
    return with_confidence_moved(learning.record, CONFIRMATION) | dates


def with_id(learning: Line, record: Record) -> Record:
    """Store the handle of a learning that has no id, so that it keeps its name when its text changes."""
    return {"id": learning.id} | record | {"id": learning.id}


def merged_from(record: Record) -> list[str]:
    ids = record.get(MERGED_FROM)
    return [id_ for id_ in ids if isinstance(id_, str)] if isinstance(ids, list) else []
