"""Looking after stored learnings, by the host's own rules."""

from collections.abc import Mapping, Sequence

from proposals_tui.model.actions.decisions import occurrences, reinforced, stored_learning
from proposals_tui.model.advice.holding import unsafe_text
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


def confirm(snapshot: Snapshot, shown: Line, *, now: float, days: int | None = None) -> Change:
    learning = stored_learning(snapshot, shown)
    after = Line.of(host_forms.as_confirmed(learning, now, days))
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


def retire(snapshot: Snapshot, shown: Line, *, now: float, in_favour_of: Line | None = None) -> Change:
    if not snapshot.learnings.named(shown.id) and snapshot.tables[Role.ARCHIVE].named(shown.id):
        raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already in the archive.")
    learning, kept = (
        stored_learning(snapshot, shown),
        in_favour_of and stored_learning(snapshot, in_favour_of),
    )
    if kept:
        archived = host_forms.as_archived(learning.record, "superseded", now, _superseded_by=kept.id)
    else:
        archived = host_forms.as_archived(
            learning.record, "expired" if learning.has_expired(now) else "pruned", now
        )
    edits = [add(Role.ARCHIVE, Line.of(archived)), remove(Role.LEARNINGS, learning)]
    message = f"Retired {learning.label} {f'in favour of {kept.label}' if kept else 'to the archive'}."
    return Change(Action.RETIRE, learning.id, edits, message)


def merge(
    snapshot: Snapshot, shown: Line, *, into: Line, now: float, force: bool = False, days: int | None = None
) -> Change:
    """Count one learning as a confirmation of another, and archive it."""
    archived = snapshot.tables[Role.ARCHIVE].named(shown.id)
    if not snapshot.learnings.named(shown.id) and any(
        a.record.get("_merged_into") == into.id for a in archived
    ):
        raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already merged.")
    learning, kept = stored_learning(snapshot, shown), stored_learning(snapshot, into)
    if learning.id == kept.id:
        raise Refusal(
            SkipCode.INVALID, f"{learning.label} can't be merged into itself. Name another learning."
        )
    for warning in () if force else unsafe_text(learning):
        raise Refusal(warning.code, f"{learning.label} stays as it is. {warning.message}")
    edits = [
        add(
            Role.ARCHIVE,
            Line.of(host_forms.as_archived(learning.record, "merged", now, _merged_into=kept.id)),
        ),
        Edit(Role.LEARNINGS, kept, Line.of(reinforced(kept, learning, occurrences(learning), now, days))),
        remove(Role.LEARNINGS, learning),
    ]
    message = f"Merged {learning.label} into {kept.label}."
    return Change(Action.MERGE_LEARNING, learning.id, edits, message, other=kept.id)


def keep_quiet(snapshot: Snapshot, shown: Line, *, fingerprints: Mapping[Line, Sequence[str]]) -> Change:
    """Only the journal learns of it: these warnings stay quiet for as long as this change stands."""
    learning = stored_learning(snapshot, shown)
    message = f"Kept {learning.label} as it is. It stays quiet until it changes."
    return Change(Action.KEEP_WARNING, learning.id, [], message, note=" ".join(fingerprints[shown]))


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
