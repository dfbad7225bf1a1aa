"""Looking after stored learnings. Lifetimes are the host's, unless `lasting_days` is given."""

from collections.abc import Mapping, Sequence

from proposals_tui.model.actions.decisions import (
    DOES_NOT_EXPIRE,
    files_of,
    occurrences,
    reinforced,
    stored_learning,
)
from proposals_tui.model.advice.holding import unsafe_text
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, add, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import day, stamp
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_stand_in
from proposals_tui.model.records.status import does_not_expire
from proposals_tui.model.result import Refusal


def _replacement(action: Action, learning: Line, after: Line, message: str) -> Change:
    return Change(action, learning.id, [Edit(Role.LEARNINGS, learning, after)], message)


def confirm(
    snapshot: Snapshot, shown: Line, *, now: float, days: int | None = None, lasting_days: int | None = None
) -> Change:
    """Raises the learning's confidence, and starts its life again. `days` is from the host's settings."""
    learning = stored_learning(snapshot, shown)
    after = Line.of(host_forms.as_confirmed(learning, now, lasting_days or days))
    if lasting_days or after.expires is None:
        message = f"Confirmed {after.label}: {after.confidence:.2f}.{DOES_NOT_EXPIRE}"
    else:
        message = f"Confirmed {after.label}: {after.confidence:.2f}, until {day(after.expires)}."
    return _replacement(Action.CONFIRM, learning, after, message)


def contradict(snapshot: Snapshot, shown: Line) -> Change:
    """Lowers the learning's confidence."""
    learning = stored_learning(snapshot, shown)
    after = Line.of(host_forms.with_confidence_moved(learning.record, host_forms.CONTRADICTION))
    message = f"Contradicted {after.label}: {after.confidence:.2f}."
    return _replacement(Action.CONTRADICT, learning, after, message)


def extend(
    snapshot: Snapshot, shown: Line, *, now: float, days: int | None = None, lasting_days: int | None = None
) -> Change:
    """Adds `days` to what the learning has left. Without them it adds a lifetime, or makes it last."""
    learning = stored_learning(snapshot, shown)
    if learning.expires is None:
        raise Refusal(SkipCode.ALREADY_DONE, f"{learning.label} never expires.")
    if lasting_days and days is None:
        if does_not_expire(learning.expires, now, lasting_days):
            raise Refusal(SkipCode.ALREADY_DONE, f"{learning.label} does not expire.")
        expiry = host_forms.lifetime_from(now, learning, lasting_days)
        message = f"Extended {learning.label}.{DOES_NOT_EXPIRE}"
    else:
        expiry = host_forms.lifetime_from(max(now, learning.expires), learning, days)
        message = f"Extended {learning.label} until {day(expiry)}."
    after = Line.of(learning.record | {"expires_at": stamp(expiry)})
    return _replacement(Action.EXTEND, learning, after, message)


def retire(snapshot: Snapshot, shown: Line, *, now: float, in_favour_of: Line | None = None) -> Change:
    """Moves the learning to the archive."""
    if not snapshot.learnings.named(shown.id) and snapshot.tables[Role.ARCHIVE].named(shown.id):
        raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already in the archive.")
    store, archive = files_of(snapshot, shown)
    learning = stored_learning(snapshot, shown, store)
    if in_favour_of:
        kept = stored_learning(snapshot, in_favour_of)
        archived = host_forms.as_archived(learning.record, "superseded", now, _superseded_by=kept.id)
        message = f"Retired {learning.label} in favour of {kept.label}."
    else:
        reason = "expired" if learning.has_expired(now) else "pruned"
        archived = host_forms.as_archived(learning.record, reason, now)
        message = f"Retired {learning.label} to the archive."
    edits = [add(archive, Line.of(archived)), remove(store, learning)]
    return Change(Action.RETIRE, learning.id, edits, message)


def merge(
    snapshot: Snapshot,
    shown: Line,
    *,
    into: Line,
    now: float,
    force: bool = False,
    days: int | None = None,
    lasting_days: int | None = None,
) -> Change:
    """Counts one learning as a confirmation of another, and moves it to the archive."""
    in_archive = snapshot.tables[Role.ARCHIVE].named(shown.id)
    was_merged = any(line.record.get("_merged_into") == into.id for line in in_archive)
    if was_merged and not snapshot.learnings.named(shown.id):
        raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already merged.")
    learning = stored_learning(snapshot, shown)
    kept = stored_learning(snapshot, into)
    if learning.id == kept.id:
        raise Refusal(
            SkipCode.INVALID, f"{learning.label} can't be merged into itself. Name another learning."
        )
    if not force:
        for warning in unsafe_text(learning):
            raise Refusal(warning.code, f"{learning.label} stays as it is. {warning.message}")
    archived = host_forms.as_archived(learning.record, "merged", now, _merged_into=kept.id)
    confirmed = reinforced(kept, learning, occurrences(learning), now, lasting_days or days)
    if _outlives(learning, Line.of(confirmed)):
        confirmed["expires_at"] = learning.record["expires_at"]
    edits = [
        add(Role.ARCHIVE, Line.of(archived)),
        Edit(Role.LEARNINGS, kept, Line.of(confirmed)),
        remove(Role.LEARNINGS, learning),
    ]
    message = f"Merged {learning.label} into {kept.label}."
    if lasting_days:
        message += DOES_NOT_EXPIRE
    return Change(Action.MERGE_LEARNING, learning.id, edits, message, other=kept.id)


def _outlives(one: Line, other: Line) -> bool:
    return one.expires is not None and other.expires is not None and one.expires > other.expires


def keep_quiet(snapshot: Snapshot, shown: Line, *, fingerprints: Mapping[Line, Sequence[str]]) -> Change:
    """Silences the warnings with these fingerprints while this change stands. Only the journal holds it."""
    learning = stored_learning(snapshot, shown)
    message = f"Dismissed the warnings on {learning.label}. It stays quiet until it changes."
    return Change(Action.KEEP_WARNING, learning.id, [], message, note=" ".join(fingerprints[shown]))


def require_its_text(line: Line, role: Role) -> None:
    """Refuses to bring back a private draft of which the file has only the stand-in."""
    if is_stand_in(line):
        raise Refusal(
            SkipCode.GONE,
            f"{line.id} is a private draft, so only `undo` where it was decided can bring it back. "
            f"To have `import` offer it again, delete its line from {FILE_NAMES[role]}.",
        )


def restore(snapshot: Snapshot, shown: Line, *, now: float, lasting_days: int | None = None) -> Change:
    """Brings a learning back from the archive, or from the journal if the host dropped it."""
    if snapshot.learnings.named(shown.id):
        raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already in the store.")
    if shown.id in snapshot.pending_by_id or snapshot.tables[Role.REJECTED].of_same_origin(shown):
        raise Refusal(
            SkipCode.DECIDED, f"{shown.label} is pending or discarded, so there is nothing to restore."
        )
    archived = snapshot.tables[Role.ARCHIVE].of_same_origin(shown)
    source = archived[-1] if archived else shown
    if not archived and (snapshot.goes_to_user(shown) or snapshot.is_users(shown)):
        raise Refusal(SkipCode.INVALID, f"{shown.label} is one of your own. Restore it there, with --mine.")
    require_its_text(source, Role.ARCHIVE)
    record = host_forms.as_unarchived(source.record)
    message = f"Restored {source.label} to the store."
    if lasting_days:
        record["expires_at"] = stamp(host_forms.lifetime_from(now, source, lasting_days))
        message += DOES_NOT_EXPIRE
    elif source.has_expired(now):
        record["expires_at"] = stamp(host_forms.lifetime_from(now, source))
        message += " It had expired, so its lifetime runs from now."
    edits = [add(Role.LEARNINGS, Line.of(record)), *(remove(Role.ARCHIVE, line) for line in archived)]
    return Change(Action.RESTORE, shown.id, edits, message)
