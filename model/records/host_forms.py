"""A record in each of the forms that the host gives it. Key order is the host's, and matters."""

from proposals_tui.model.records.clock import DAY, parse_time, stamp
from proposals_tui.model.records.fields import as_text, clamped_confidence, confidence_of
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import LASTING_DAYS, lifetime_days
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import PRIVATE, is_stand_in

CONFIRMATION = 0.15
CONTRADICTION = -0.2
MERGED_FROM = "_merged_from"  # our own key: the ids of the records that were merged into a learning

_ARCHIVE_KEYS = {"_archived_at", "_archive_reason", "_superseded_by", "_merged_into"}
_DECISION_KEYS = _ARCHIVE_KEYS | {
    *("source_session", "scope", "occurrences", "_provenance", "expires_at", "host_class", "anonymized"),
    *("last_reinforced", MERGED_FROM, "_rejected_reason", "_rejected_at", "_rejected_note"),
}


def lifetime_from(start: float, line: Line, days: int | None = None) -> float:
    """Returns the moment that lies `days` after `start`, or else one lifetime of the record's type."""
    if days is None:
        days = lifetime_days(line.type)
    return start + days * DAY


def natural_expiry(proposal: Line, now: float) -> float:
    """Returns the moment at which the host would have this proposal's learning expire."""
    if proposal.expires is not None:
        return proposal.expires
    if proposal.created is None:
        return lifetime_from(now, proposal)
    return lifetime_from(proposal.created, proposal)


def as_learning(proposal: Line, session: str, now: float, lasting_days: int | None = None) -> Record:
    """Returns the record that accepting stores. `lasting_days` takes the place of the host's lifetime."""
    record = dict(proposal.record)
    record.pop("proposed_by_agent", None)
    if not is_stand_in(proposal):
        record.pop(PRIVATE, None)  # to accept a draft is to share it
    record["created_at"] = record["created_at"] or stamp(now)
    record |= {"source_session": session, "scope": "local", "occurrences": 1}
    record["_provenance"] = f"agent-proposed@{proposal.wave}"
    expiry = natural_expiry(proposal, now)
    given = record.get("expires_at")
    if lasting_days is not None or expiry <= now:
        record["expires_at"] = stamp(lifetime_from(now, proposal, lasting_days))
    elif not (given and isinstance(given, str)):
        record["expires_at"] = stamp(expiry)
    if not isinstance(record.get("host_class"), str):
        record["host_class"] = None
    record["anonymized"] = record.get("anonymized") is True
    if record["anonymized"]:
        record.setdefault("anonymization_version", 1)
    else:
        record.pop("anonymization_version", None)
    return record


def lasting_as_long(learning: Record, old: Line, now: float) -> Record:
    """Returns the learning with what is left of the life of the one that it replaces, if that is longer."""
    end = lifetime_from(now, old, LASTING_DAYS) if old.expires is None else old.expires
    if end <= (parse_time(learning["expires_at"]) or end):
        return learning
    return learning | {"expires_at": stamp(end)}


def inheriting_triggers(correction: Line, old: Line | None) -> Line:
    """Returns the correction with the triggers of the learning that it disputes, if it has none itself."""
    if old is None or correction.triggers or not old.triggers:
        return correction
    return Line.of(correction.record | old.triggers.as_fields())


def as_rejected(record: Record, note: str, now: float) -> Record:
    """Returns the record that discarding logs."""
    rejected = record | {"_rejected_reason": "user-declined", "_rejected_at": stamp(now)}
    if note:
        rejected["_rejected_note"] = note
    return rejected


def discard_note(rejected: Line) -> str:
    """Returns why a proposal was discarded, or nothing if nobody said."""
    if note := as_text(rejected.record.get("_rejected_note")):
        return note
    reason = as_text(rejected.record.get("_rejected_reason"))
    if reason == "user-declined":
        return ""
    return reason


def as_archived(record: Record, reason: str, now: float, **pointer: str) -> Record:
    """Returns the record as the archive holds it. `pointer` names the learning that took its place."""
    return record | {"_archived_at": stamp(now), "_archive_reason": reason, **pointer}


def as_unarchived(record: Record) -> Record:
    """Returns the record without the keys that archiving added."""
    return {key: value for key, value in record.items() if key not in _ARCHIVE_KEYS}


def as_proposal(record: Record) -> Record:
    """Returns the record without the keys that any decision added."""
    return {key: value for key, value in record.items() if key not in _DECISION_KEYS}


def with_confidence_moved(record: Record, step: float) -> Record:
    """Returns the record with `step` added to its confidence, which stays between 0 and 1."""
    confidence = confidence_of(record) or 0.0
    return record | {"confidence": clamped_confidence(confidence + step)}


def as_confirmed(learning: Line, now: float, days: int | None = None) -> Record:
    """Returns the learning with more confidence, and a new life of `days` or else of its type's lifetime.

    A longer life stays, and so does one without an end.
    """
    dates = {"last_reinforced": stamp(now)}
    renewed = lifetime_from(now, learning, days)
    if learning.expires is not None and learning.expires < renewed:
        dates = {"expires_at": stamp(renewed)} | dates
    return with_confidence_moved(learning.record, CONFIRMATION) | dates


def with_id(learning: Line, record: Record) -> Record:
    """Returns the record with the learning's id. One that had no id thus keeps its name when it changes."""
    return {"id": learning.id} | record | {"id": learning.id}


def merged_from(record: Record) -> list[str]:
    """Returns the ids of the records that were merged into this one."""
    ids = record.get(MERGED_FROM)
    if not isinstance(ids, list):
        return []
    return [id_ for id_ in ids if isinstance(id_, str)]
