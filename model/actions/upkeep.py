"""Looking after stored learnings, by the host's own rules."""

from proposals_tui.model.actions.decisions import stored_learning
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, add, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import DAY, day, stamp
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal


def _replace(action: Action, learning: Line, after: Line, message: str) -> Change:
    return Change(action, learning.id, [Edit(Role.LEARNINGS, learning, after)], message)


def confirm(snapshot: Snapshot, shown: Line, *, now: float) -> Change:
    learning = stored_learning(snapshot, shown)
    after = Line.of(host_forms.as_confirmed(learning, now))
    message = f"Confirmed {after.label}: {after.confidence:.2f}, until {day(after.expires)}."
    return _replace(Action.CONFIRM, learning, after, message)


def contradict(snapshot: Snapshot, shown: Line) -> Change:
    learning = stored_learning(snapshot, shown)
    after = Line.of(host_forms.with_confidence_moved(learning.record, host_forms.CONTRADICTION))
    return _replace(
        Action.CONTRADICT, learning, after, f"Contradicted {after.label}: {after.confidence:.2f}."
    )


def extend(snapshot: Snapshot, shown: Line, *, now: float, days: int | None = None) -> Change:
    """Add `days`, or a whole lifetime, to what the learning has left."""
    learning = stored_learning(snapshot, shown)
    if learning.expires is None:
        raise Refusal(SkipCode.ALREADY_DONE, f"{learning.label} never expires.")
    start = max(now, learning.expires)
    expiry = host_forms.lifetime_from(start, learning) if days is None else start + days * DAY
    after = Line.of(learning.record | {"expires_at": stamp(expiry)})
    return _replace(Action.EXTEND, learning, after, f"Extended {after.label} until {day(expiry)}.")


def retire(snapshot: Snapshot, shown: Line, *, now: float) -> Change:
    if not snapshot.learnings.named(shown.id) and snapshot.tables[Role.ARCHIVE].named(shown.id):
        raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already in the archive.")
    learning = stored_learning(snapshot, shown)
    reason = "expired" if learning.has_expired(now) else "pruned"
    archived = Line.of(host_forms.as_archived(learning.record, reason, now))
    edits = [add(Role.ARCHIVE, archived), remove(Role.LEARNINGS, learning)]
    return Change(Action.RETIRE, learning.id, edits, f"Retired {learning.label} to the archive.")


def restore(snapshot: Snapshot, shown: Line, *, now: float) -> Change:
    """Bring a learning back from the archive, or from the journal if the host dropped it."""
    if snapshot.learnings.named(shown.id):
        raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already in the store.")
    if shown.id in snapshot.pending_by_id or snapshot.tables[Role.REJECTED].of_same_origin(shown):
        raise Refusal(
            SkipCode.DECIDED, f"{shown.label} is pending or discarded, so there is nothing to restore."
        )
    archived = snapshot.tables[Role.ARCHIVE].of_same_origin(shown)
    source = archived[-1] if archived else shown
    record, renewal = host_forms.as_unarchived(source.record), ""
    if source.has_expired(now):
        record["expires_at"] = stamp(host_forms.lifetime_from(now, source))
        renewal = " It had expired, so its lifetime runs from now."
    edits = [add(Role.LEARNINGS, Line.of(record)), *(remove(Role.ARCHIVE, line) for line in archived)]
    return Change(Action.RESTORE, shown.id, edits, f"Restored {source.label} to the store.{renewal}")
