"""Taking a change back, on files that the host may have rewritten since."""

from proposals_tui.model.advice.secrets import masked
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, Recorded, add, remove
from proposals_tui.model.files.replay import carry_over
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import SHARED, Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal

_CHANGED = "the learning's or proposal's text has changed since. Undo that edit first, or change it back."


def describe(change: Change) -> str:
    if change.action.mends_lines:
        return "the repair"
    line = next((edit.line for edit in change.edits if edit.line.id == change.id), None)
    return f"{change.action.noun} of {masked(line).label if line else change.id}"


def undo(snapshot: Snapshot, target: Recorded) -> Change:
    change = target.change
    try:
        edits = [undone for edit in reversed(change.edits) for undone in _reverse(snapshot, change, edit)]
    except Refusal as refusal:
        raise Refusal(refusal.code, f"Can't undo {describe(change)}: {refusal}") from None
    return Change(
        Action.UNDO, change.id, edits, f"Undid {describe(change)}.", change.other, undoes=target.key
    )


def _reverse(snapshot: Snapshot, change: Change, edit: Edit) -> list[Edit]:
    if not edit.after:
        return [edit.inverse()] if _should_return(snapshot, change, edit) else []
    if change.action.decides and edit.after.id == change.id:
        return _out_of_every_outcome(snapshot, change, edit.after)
    table = snapshot.tables[edit.role]
    current = table.counterpart(edit.after)
    if current is None:
        if edit.role in (Role.ARCHIVE, Role.QUARANTINE):
            return []
        if table.named(edit.after.id):
            raise Refusal(SkipCode.CHANGED, _CHANGED)
        raise Refusal(SkipCode.GONE, f"what it wrote is no longer in the {edit.role}.")
    return [Edit(edit.role, current, edit.before and carry_over(edit.after, edit.before, current))]


def _should_return(snapshot: Snapshot, change: Change, edit: Edit) -> bool:
    if change.action.mends_lines:
        return True
    places = (Role.QUEUE, Role.LEARNINGS, Role.REJECTED) if edit.role is Role.LEARNINGS else (edit.role,)
    # A place that the undo is about to take it out of does not count.
    leaving = {e.role for e in change.edits if e.after and e.after.id == edit.line.id}
    copies = sum(len(snapshot.tables[role].of_same_origin(edit.line)) for role in set(places) - leaving)
    return copies <= edit.twins


def _out_of_every_outcome(snapshot: Snapshot, change: Change, written: Line) -> list[Edit]:
    """The host may have moved the record to its archive, or decided it a second time."""
    known = {edit.line.wording for edit in change.edits if edit.line.id == written.id}
    outcomes = snapshot.outcomes(written)
    if any(outcome.line.wording not in known for outcome in outcomes):
        raise Refusal(SkipCode.CHANGED, _CHANGED)
    return [remove(outcome.role, outcome.line) for outcome in outcomes]


def take_back(snapshot: Snapshot, decided: Line) -> Change:
    """Queue again a proposal that the host decided, of which the journal knows nothing."""
    outcomes = snapshot.outcomes(decided)
    if not outcomes:
        still_known = any(snapshot.tables[role].named(decided.id) for role in SHARED)
        raise Refusal(
            SkipCode.ALREADY_DONE if still_known else SkipCode.GONE, f"{decided.label} is no longer decided."
        )
    proposal = Line.of(host_forms.as_proposal(outcomes[0].line.record))
    queued = [] if snapshot.queue.of_same_origin(proposal) else [add(Role.QUEUE, proposal)]
    edits = queued + [remove(outcome.role, outcome.line) for outcome in outcomes]
    return Change(Action.TAKE_BACK, decided.id, edits, f"Put {masked(decided).label} back in the queue.")
