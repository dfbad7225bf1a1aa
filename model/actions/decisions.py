"""The four decisions, each as a function from the files and one proposal to a change."""

from proposals_tui.model.advice.holding import holding_warnings
from proposals_tui.model.advice.safety.redaction import NO_FIX, Fix
from proposals_tui.model.advice.safety.secrets import masked, secret_kinds
from proposals_tui.model.codes import SkipCode, State
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, add, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal

_ACCEPTED_STATES = (State.ACCEPTED, State.SUPERSEDED, State.ARCHIVED)


def queued_copies(snapshot: Snapshot, shown: Line, repeats: tuple[State, ...] = ()) -> list[Line]:
    """The queue's lines for a proposal that is still undecided, and still as it was shown."""
    if shown.has_own_id and (outcome := snapshot.outcome(shown)):
        if outcome.state in repeats:
            raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already {outcome.state}.")
        raise Refusal(SkipCode.DECIDED, f"{shown.label} is already {outcome.state}. Undo that first.")
    named = snapshot.queue.named(shown.id)
    if copies := [line for line in named if line.record == shown.record]:
        return copies
    if named:
        raise Refusal(SkipCode.CHANGED, f"{shown.label} has changed on disk. Read it again.")
    raise Refusal(SkipCode.GONE, f"{shown.label} is gone from the queue.")


def stored_learning(snapshot: Snapshot, shown: Line) -> Line:
    if current := snapshot.learnings.counterpart(shown):
        return current
    if snapshot.learnings.named(shown.id):
        raise Refusal(SkipCode.CHANGED, f"The learning {shown.label} has changed on disk. Read it again.")
    raise Refusal(SkipCode.GONE, f"The learning {shown.label} is no longer in the store.")


def _leaving_queue(snapshot: Snapshot, proposal: Line, repeats: tuple[State, ...]) -> list[Edit]:
    copies = queued_copies(snapshot, proposal, repeats)
    # Another proposal with this id and date would be dropped, as a stale copy of the decided one.
    if proposal.has_own_id and len(snapshot.queue.of_same_origin(proposal)) > len(copies):
        raise Refusal(
            SkipCode.ID_CLASH, f"{proposal.label} shares its id with another proposal. Repair that first."
        )
    return [remove(Role.QUEUE, line) for line in copies]


def _require_fit(
    snapshot: Snapshot,
    proposal: Line,
    now: float,
    force: bool,
    replacing: Line | None = None,
    fix: Fix = NO_FIX,
) -> Line:
    """Returns the proposal as it is to be stored."""
    fixed = fix.applied_to(proposal) if fix else proposal
    if fixed.fault:
        raise Refusal(SkipCode.TOO_LARGE, f"Left as it was: once fixed, {fixed.fault.message}.")
    if fixed.proposal_faults:
        raise invalid(fixed)
    if not snapshot.is_pending(proposal):
        raise Refusal(
            SkipCode.ID_CLASH, f"{proposal.label} has the id of another record. Edit it to get a new one."
        )
    for warning in () if force else holding_warnings(snapshot, fixed, now, replacing):
        raise Refusal(warning.code, f"{proposal.label} stays pending. {warning.message}")
    return fixed


def rotation(before: Line, after: Record) -> str:
    """What to add to the message of a change that takes a secret out."""
    if not secret_kinds(before) or secret_kinds(Line.of(after)):
        return ""
    return " The private journal keeps the original for undo, and git may hold it too: rotate the credential."


def invalid(proposal: Line) -> Refusal:
    faults = "; ".join(proposal.proposal_faults)
    return Refusal(
        SkipCode.INVALID, f"{proposal.label} is invalid: {faults}. Edit it, or discard it by its id."
    )


def _renewal(proposal: Line, learning: Line, now: float) -> str:
    if host_forms.natural_expiry(proposal, now) > now:
        return ""
    return f" It had expired, so its lifetime runs from now, until {day(learning.expires)}."


def accept(
    snapshot: Snapshot, proposal: Line, *, session: str, now: float, force: bool = False, fix: Fix = NO_FIX
) -> Change:
    leaving = _leaving_queue(snapshot, proposal, _ACCEPTED_STATES)
    fixed = _require_fit(snapshot, proposal, now, force, fix=fix)
    learning = Line.of(host_forms.as_learning(fixed, session, now))
    message = f"{'Fixed and accepted' if fix else 'Accepted'} {fixed.label}."
    message += _renewal(proposal, learning, now) + rotation(proposal, fixed.record)
    return Change(Action.ACCEPT, proposal.id, [add(Role.LEARNINGS, learning), *leaving], message)


def discard(snapshot: Snapshot, proposal: Line, *, now: float, note: str = "") -> Change:
    """Mask the note's secrets before calling this, which may run under the lock and must be quick."""
    leaving = _leaving_queue(snapshot, proposal, (State.DISCARDED,))
    rejected = Line.of(host_forms.as_rejected(masked(proposal).record, note, now))
    edits = [add(Role.REJECTED, rejected), *leaving]
    return Change(Action.DISCARD, proposal.id, edits, f"Discarded {rejected.label}.", note=note)


def occurrences(learning: Line) -> int:
    seen = learning.record.get("occurrences")
    return seen if type(seen) is int else 1


def reinforced(learning: Line, by: Line, times: int, now: float, days: int | None) -> Record:
    """The learning once another record is merged into it: its own insight, if any, and the paths of both."""
    confirmed = host_forms.with_id(learning, host_forms.as_confirmed(learning, now, days))
    confirmed["occurrences"] = occurrences(learning) + times
    confirmed[host_forms.MERGED_FROM] = [*host_forms.merged_from(learning.record), by.id]
    if not learning.has_insight and by.insight:
        confirmed["insight"] = by.insight
    if paths := list(dict.fromkeys(learning.paths + by.paths)):
        confirmed["file_paths"] = paths
    return confirmed


def merge(
    snapshot: Snapshot,
    proposal: Line,
    *,
    into: Line,
    session: str,
    now: float,
    force: bool = False,
    days: int | None = None,
) -> Change:
    merged_here = any(o.line.record.get("_merged_into") == into.id for o in snapshot.outcomes(proposal))
    leaving = _leaving_queue(snapshot, proposal, (State.MERGED,) if merged_here else ())
    learning = stored_learning(snapshot, into)
    _require_fit(snapshot, proposal, now, force, replacing=proposal)
    confirmed = reinforced(learning, proposal, 1, now, days)
    as_learning = host_forms.as_learning(proposal, session, now)
    archived = host_forms.as_archived(as_learning, "merged", now, _merged_into=learning.id)
    edits = [add(Role.ARCHIVE, Line.of(archived)), Edit(Role.LEARNINGS, learning, Line.of(confirmed))]
    message = f"Merged {proposal.label} into {learning.label}"
    message += ", which is live again." if learning.has_expired(now) else "."
    if not learning.has_insight:
        message += " It had no insight, and takes the proposal's."
    return Change(Action.MERGE, proposal.id, edits + leaving, message, other=learning.id)


def supersede(
    snapshot: Snapshot, proposal: Line, *, old: Line, session: str, now: float, force: bool = False
) -> Change:
    superseded = any(o.line.record.get("_superseded_by") == proposal.id for o in snapshot.outcomes(old))
    leaving = _leaving_queue(snapshot, proposal, _ACCEPTED_STATES if superseded else ())
    old = stored_learning(snapshot, old)
    _require_fit(snapshot, proposal, now, force, replacing=old)
    learning = Line.of(host_forms.as_learning(proposal, session, now))
    archived = Line.of(host_forms.as_archived(old.record, "superseded", now, _superseded_by=proposal.id))
    edits = [add(Role.ARCHIVE, archived), add(Role.LEARNINGS, learning), remove(Role.LEARNINGS, old)]
    message = f"Accepted {proposal.label} in place of {old.label}.{_renewal(proposal, learning, now)}"
    return Change(Action.SUPERSEDE, proposal.id, edits + leaving, message, other=old.id)
