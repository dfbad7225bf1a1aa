"""The four decisions, each as a function from the files and one proposal to a change."""

from proposals_tui.model.advice.holding import holding_warnings
from proposals_tui.model.codes import SkipCode, State, WarningCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, add, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.guards import before_it, usable
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import LASTING_DAYS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_private, meant_for, shareable
from proposals_tui.model.records.triggers import trigger_faults
from proposals_tui.model.result import Refusal
from proposals_tui.model.safety.redaction import NO_FIX, Fix
from proposals_tui.model.safety.secrets import masked, secret_kinds

DOES_NOT_EXPIRE = " It does not expire."
FOR_YOU = "for you, in all your projects"
_ACCEPTED_STATES = (State.ACCEPTED, State.SUPERSEDED, State.ARCHIVED)


def accept(
    snapshot: Snapshot,
    proposal: Line,
    *,
    session: str,
    now: float,
    force: bool = False,
    fix: Fix = NO_FIX,
    lasting_days: int | None = None,
    keep_both: bool = False,
    for_user: bool | None = None,
) -> Change:
    """Stores the proposal as a learning. A correction supersedes its learning, unless both are to be kept.

    `for_user` chooses the store, whatever the proposal says.
    """
    meant = _as_meant(proposal, for_user)
    disputed = snapshot.disputed_by(meant)
    if disputed and not keep_both and snapshot.is_pending(proposal):
        return supersede(
            snapshot,
            proposal,
            old=disputed,
            session=session,
            now=now,
            force=force,
            fix=fix,
            lasting_days=lasting_days,
            for_user=for_user,
        )
    leaving = _leaving_queue(snapshot, proposal, _ACCEPTED_STATES)
    fixed = _as_meant(_fit_to_store(snapshot, proposal, now, force, fix=fix), for_user)
    store, lasting_days, whose = _destination(snapshot, fixed, lasting_days)
    learning = Line.of(host_forms.as_learning(fixed, session, now, lasting_days))
    message = f"Accepted {fixed.label}{whose}."
    message += _on_the_guards(learning)
    message += _on_the_disputed(snapshot, proposal)
    message += _on_the_lifetime(proposal, learning, now, lasting_days)
    message += advice_to_rotate(proposal, fixed.record)
    return Change(Action.ACCEPT, proposal.id, [add(store, learning), *leaving], message)


def supersede(
    snapshot: Snapshot,
    proposal: Line,
    *,
    old: Line,
    session: str,
    now: float,
    force: bool = False,
    fix: Fix = NO_FIX,
    lasting_days: int | None = None,
    for_user: bool | None = None,
) -> Change:
    """Stores the proposal as a learning, and moves the old learning to the archive."""
    done_states: tuple[State, ...] = ()
    if any(outcome.line.record.get("_superseded_by") == proposal.id for outcome in snapshot.outcomes(old)):
        done_states = _ACCEPTED_STATES
    leaving = _leaving_queue(snapshot, proposal, done_states)
    old_store, archive = files_of(snapshot, old)
    old = stored_learning(snapshot, old, old_store)
    meant = _as_meant(proposal, for_user)
    if not snapshot.may_replace(meant, old):
        why = f"It is for you alone, so it can't replace the project's {masked(old).label}."
        next_step = "Accept it beside that one, or for the project."
        raise Refusal(SkipCode.FOR_USER, f"{masked(proposal).label} stays pending. {why} {next_step}")
    fixed = _as_meant(_fit_to_store(snapshot, proposal, now, force, replacing=old, fix=fix), for_user)
    store, lasting_days, whose = _destination(snapshot, fixed, lasting_days)
    is_disputed = snapshot.disputed_by(meant) is old
    heir = host_forms.inheriting_triggers(fixed, old) if is_disputed else fixed
    record = host_forms.as_learning(heir, session, now, lasting_days)
    learning = Line.of(host_forms.lasting_as_long(record, old, now))
    archived = Line.of(host_forms.as_archived(old.record, "superseded", now, _superseded_by=proposal.id))
    edits = [add(archive, archived), add(store, learning), remove(old_store, old)]
    message = f"Accepted {fixed.label} in place of {old.label}{whose}."
    if heir is not fixed:
        message += " It takes over that one's triggers."
    message += _on_the_guards(learning)
    if not is_disputed:
        message += _on_the_disputed(snapshot, proposal)
    message += _on_the_lifetime(proposal, learning, now, lasting_days)
    message += advice_to_rotate(proposal, fixed.record)
    return Change(Action.SUPERSEDE, proposal.id, edits + leaving, message, other=old.id)


def discard(snapshot: Snapshot, proposal: Line, *, now: float, note: str = "") -> Change:
    """Moves the proposal to the rejected log. Of a private draft, only the journal keeps text and note.

    Mask the note's secrets before calling this, which may run under the lock and must be quick.
    """
    leaving = _leaving_queue(snapshot, proposal, (State.DISCARDED,))
    is_hidden = is_private(proposal) and not snapshot.is_mine
    logged, logged_note = (shareable(proposal), "") if is_hidden else (proposal, note)
    rejected = Line.of(host_forms.as_rejected(masked(logged).record, logged_note, now))
    edits = [add(Role.REJECTED, rejected), *leaving]
    return Change(Action.DISCARD, proposal.id, edits, f"Discarded {masked(proposal).label}.", note=note)


def merge(
    snapshot: Snapshot,
    proposal: Line,
    *,
    into: Line,
    session: str,
    now: float,
    force: bool = False,
    fix: Fix = NO_FIX,
    days: int | None = None,
    lasting_days: int | None = None,
) -> Change:
    """Counts the proposal as a confirmation of a learning, and moves it to the archive.

    `days` is the life that the host's settings give a confirmed learning.
    """
    done_states: tuple[State, ...] = ()
    if any(outcome.line.record.get("_merged_into") == into.id for outcome in snapshot.outcomes(proposal)):
        done_states = (State.MERGED,)
    leaving = _leaving_queue(snapshot, proposal, done_states)
    store, archive = files_of(snapshot, into)
    learning = stored_learning(snapshot, into, store)
    fixed = _fit_to_store(snapshot, proposal, now, force, replacing=proposal, fix=fix)
    is_users = snapshot.is_mine or store is Role.USER_LEARNINGS
    if is_users:
        lasting_days = LASTING_DAYS
    shared = meant_for(fixed, user=True) if is_users else shareable(fixed)
    confirmed = reinforced(learning, shared, 1, now, lasting_days or days)
    as_learning = host_forms.as_learning(shared, session, now, lasting_days)
    archived = host_forms.as_archived(as_learning, "merged", now, _merged_into=learning.id)
    edits = [add(archive, Line.of(archived)), Edit(store, learning, Line.of(confirmed))]
    if learning.has_expired(now):
        message = f"Merged {fixed.label} into {learning.label}, which is live again."
    else:
        message = f"Merged {fixed.label} into {learning.label}."
    if is_private(proposal) and not is_users:
        message += " The draft is private, so its text and triggers stay out of the store."
    elif not learning.has_insight:
        message += " Agents got only that learning's subject, and now get the proposal's text too."
    message += _on_the_guards(Line.of(confirmed), earlier=learning)
    if lasting_days:
        message += DOES_NOT_EXPIRE
    message += advice_to_rotate(proposal, fixed.record)
    return Change(Action.MERGE, proposal.id, edits + leaving, message, other=learning.id)


def _on_the_guards(learning: Line, earlier: Line | None = None) -> str:
    """Returns a sentence that names its new guards, since a command can accept one that nobody has seen."""
    if not learning.guards:  # most have none, and are spared the scan for secrets
        return ""
    known = masked(earlier).guards if earlier else []
    new = [guard for guard in usable(masked(learning).guards) if guard not in known]
    return f" It can stop an agent {before_it(new)}." if new else ""


def _as_meant(proposal: Line, for_user: bool | None) -> Line:
    return proposal if for_user is None else meant_for(proposal, user=for_user)


def _destination(
    snapshot: Snapshot, proposal: Line, lasting_days: int | None
) -> tuple[Role, int | None, str]:
    """Returns the file that gets the new learning, its life there, and the words that say so."""
    if snapshot.goes_to_user(proposal):
        return Role.USER_LEARNINGS, LASTING_DAYS, f" {FOR_YOU}"
    return Role.LEARNINGS, lasting_days, ""


def files_of(snapshot: Snapshot, learning: Line) -> tuple[Role, Role]:
    """Returns the store that holds the learning, and the archive that belongs to that."""
    if snapshot.is_users(learning):
        return Role.USER_LEARNINGS, Role.USER_ARCHIVE
    return Role.LEARNINGS, Role.ARCHIVE


def occurrences(learning: Line) -> int:
    """Returns how often the lesson has been met, which is once unless the record says otherwise."""
    seen = learning.record.get("occurrences")
    if type(seen) is int:
        return seen
    return 1


def reinforced(learning: Line, by: Line, times: int, now: float, days: int | None) -> Record:
    """Returns the learning with another record merged into it.

    It keeps its own insight, if it has one, and gets the triggers of both.
    """
    confirmed = host_forms.with_id(learning, host_forms.as_confirmed(learning, now, days))
    confirmed["occurrences"] = occurrences(learning) + times
    confirmed[host_forms.MERGED_FROM] = [*host_forms.merged_from(learning.record), by.id]
    if not learning.has_insight and by.insight:
        confirmed["insight"] = by.insight
    return confirmed | learning.triggers.joined(by.triggers).as_fields()


# What must hold before anything is written. Each of these raises a `Refusal` where it does not.


def queued_copies(snapshot: Snapshot, shown: Line, done_states: tuple[State, ...] = ()) -> list[Line]:
    """Returns the queue's lines for a proposal that is still undecided, and still as it was shown.

    A proposal in one of the `done_states` is refused as done already, which is no failure.
    """
    outcome = snapshot.outcome(shown)
    if outcome and shown.has_own_id:
        if outcome.state in done_states:
            raise Refusal(SkipCode.ALREADY_DONE, f"{shown.label} is already {outcome.state}.")
        raise Refusal(SkipCode.DECIDED, f"{shown.label} is already {outcome.state}. Undo that first.")
    named = snapshot.queue.named(shown.id)
    if copies := [line for line in named if line.record == shown.record]:
        return copies
    if named:
        raise Refusal(SkipCode.CHANGED, f"{shown.label} has changed on disk. Read it again.")
    raise Refusal(SkipCode.GONE, f"{shown.label} is gone from the queue.")


def stored_learning(snapshot: Snapshot, shown: Line, store: Role = Role.LEARNINGS) -> Line:
    """Returns the store's present line for a learning that still has the text that was shown."""
    if current := snapshot.tables[store].counterpart(shown):
        return current
    if snapshot.tables[store].named(shown.id):
        raise Refusal(SkipCode.CHANGED, f"The learning {shown.label} has changed on disk. Read it again.")
    raise Refusal(SkipCode.GONE, f"The learning {shown.label} is no longer in the store.")


def require_valid(faults: dict[str, str]) -> None:
    """Refuses a change that would leave these faults in a record."""
    if faults:
        raise Refusal(SkipCode.INVALID, f"Nothing was changed: {'; '.join(faults.values())}.")


def require_no_dispute(snapshot: Snapshot, proposal: Line) -> None:
    """Refuses a correction, for a bulk accept: nobody should lose a learning without having seen it."""
    if disputed := snapshot.disputed_by(proposal):
        why = f"It would replace the learning {masked(disputed).label}, so accept it by itself."
        raise Refusal(WarningCode.REPLACES, f"{masked(proposal).label} stays pending. {why}")


def invalid(proposal: Line) -> Refusal:
    """Returns the refusal to decide on an invalid proposal, which names its faults."""
    faults = "; ".join(proposal.proposal_faults)
    return Refusal(
        SkipCode.INVALID, f"{proposal.label} is invalid: {faults}. Edit it, or discard it by its id."
    )


def _leaving_queue(snapshot: Snapshot, proposal: Line, done_states: tuple[State, ...]) -> list[Edit]:
    """Returns the edits that take the proposal out of the queue."""
    copies = queued_copies(snapshot, proposal, done_states)
    # Another proposal with this id and date would be dropped, as a stale copy of the decided one.
    if proposal.has_own_id and len(snapshot.queue.of_same_origin(proposal)) > len(copies):
        raise Refusal(
            SkipCode.ID_CLASH, f"{proposal.label} shares its id with another proposal. Repair that first."
        )
    return [remove(Role.QUEUE, line) for line in copies]


def _fit_to_store(
    snapshot: Snapshot,
    proposal: Line,
    now: float,
    force: bool,
    replacing: Line | None = None,
    fix: Fix = NO_FIX,
) -> Line:
    """Returns the proposal with its fix, if that is valid and no warning holds it back."""
    fixed = proposal
    if fix:
        require_valid(trigger_faults(fix.fields))
        fixed = fix.applied_to(proposal)
    if fixed.fault:
        raise Refusal(SkipCode.TOO_LARGE, f"Left as it was: once fixed, {fixed.fault.message}.")
    if fixed.proposal_faults:
        raise invalid(fixed)
    if not snapshot.is_pending(proposal):
        raise Refusal(
            SkipCode.ID_CLASH, f"{proposal.label} has the id of another lesson. Edit it to get a new one."
        )
    if not force:
        for warning in holding_warnings(snapshot, fixed, now, replacing):
            raise Refusal(warning.code, f"{proposal.label} stays pending. {warning.message}")
    return fixed


# The parts of a message. Each sentence begins with a space, and is empty where there is nothing to say.


def advice_to_rotate(before: Line, after: Record) -> str:
    """Returns the sentence to add to the message of a change that takes a secret out."""
    if not secret_kinds(before) or secret_kinds(Line.of(after)):
        return ""
    return " The private journal keeps the original for undo, and git may hold it too: rotate the credential."


def _on_the_disputed(snapshot: Snapshot, proposal: Line) -> str:
    """Returns the sentence for a correction that is accepted without replacing its learning."""
    if not proposal.replaces:
        return ""
    for meant in (meant_for(proposal, user=False), meant_for(proposal, user=True)):
        if disputed := snapshot.disputed_by(meant):
            return f" The learning that it disputed, {disputed.label}, stays."
    return " It replaces nothing: the learning that it corrects is no longer in the store."


def _on_the_lifetime(proposal: Line, learning: Line, now: float, lasting_days: int | None) -> str:
    if lasting_days:
        return DOES_NOT_EXPIRE
    if host_forms.natural_expiry(proposal, now) > now:
        return ""
    return f" It had expired, so its lifetime runs from now, until {day(learning.expires)}."
