"""Taking a change back, on files that the host may have rewritten since."""

from collections.abc import Iterable
from typing import NamedTuple

from proposals_tui.model.actions.decisions import DECIDED_STATES
from proposals_tui.model.advice.secrets import masked
from proposals_tui.model.files.edits import Change, Edit, Plan, add, remove
from proposals_tui.model.files.replay import carry_over
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import SHARED, Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import ALREADY_DONE, Refusal

# Changes that the reviewer did not make, or that are themselves a taking back.
NOT_UNDOABLE = ("propose", "tidy", "undo")
_CHANGED = "the learning's or proposal's text has changed since. Undo that edit first, or change it back."


class Recorded(NamedTuple):
    """A change as the journal has it."""

    key: str
    change: Change
    at: float
    via: str
    batch: str
    undone: bool

    @property
    def stands(self) -> bool:
        return not self.undone and self.change.action not in NOT_UNDOABLE


def describe(change: Change) -> str:
    if change.action == "repair":
        return "the repair"
    line = next((edit.line for edit in change.edits if edit.line.id == change.id), None)
    return f"{change.action.removesuffix('-learning')} of {masked(line).label if line else change.id}"


def plan_undo(targets: Iterable[Recorded], snapshot: Snapshot) -> Plan:
    changes, skipped = [], []
    for target in targets:
        change = target.change
        try:
            edits = [undone for edit in reversed(change.edits) for undone in _reverse(snapshot, change, edit)]
        except Refusal as refusal:
            skipped.append(
                Refusal(refusal.code, f"Can't undo {describe(change)}: {refusal}").about(change.id)
            )
        else:
            message = f"Undid {describe(change)}."
            changes.append(Change("undo", change.id, edits, message, change.other, undoes=target.key))
    return Plan(changes, skipped)


def _reverse(snapshot: Snapshot, change: Change, edit: Edit) -> list[Edit]:
    if not edit.after:
        return [edit.inverse()] if _should_return(snapshot, change, edit) else []
    if change.action in DECIDED_STATES and edit.after.id == change.id:
        return _out_of_every_outcome(snapshot, change, edit.after)
    table = snapshot.tables[edit.role]
    current = table.counterpart(edit.after)
    if current is None:
        if edit.role in (Role.ARCHIVE, Role.QUARANTINE):
            return []
        if table.named(edit.after.id):
            raise Refusal("changed", _CHANGED)
        raise Refusal("gone", f"what it wrote is no longer in the {edit.role}.")
    return [Edit(edit.role, current, edit.before and carry_over(edit.after, edit.before, current))]


def _should_return(snapshot: Snapshot, change: Change, edit: Edit) -> bool:
    if change.action == "repair":
        return True
    places = (Role.QUEUE, Role.LEARNINGS, Role.REJECTED) if edit.role is Role.LEARNINGS else (edit.role,)
    # A place that the undo is about to take it out of does not count.
    leaving = {e.role for e in change.edits if e.after and e.after.id == edit.line.id}
    return not any(snapshot.tables[role].of_same_origin(edit.line) for role in set(places) - leaving)


def _out_of_every_outcome(snapshot: Snapshot, change: Change, written: Line) -> list[Edit]:
    """The host may have moved the record to its archive, or decided it a second time."""
    known = {edit.line.wording for edit in change.edits if edit.line.id == written.id}
    outcomes = snapshot.outcomes(written)
    if any(outcome.line.wording not in known for outcome in outcomes):
        raise Refusal("changed", _CHANGED)
    return [remove(outcome.role, outcome.line) for outcome in outcomes]


def take_back(snapshot: Snapshot, decided: Line) -> Change:
    """Queue again a proposal that the host decided, of which the journal knows nothing."""
    outcomes = snapshot.outcomes(decided)
    if not outcomes:
        still_known = any(snapshot.tables[role].named(decided.id) for role in SHARED)
        raise Refusal(ALREADY_DONE if still_known else "gone", f"{decided.label} is no longer decided.")
    proposal = Line.of(host_forms.as_proposal(outcomes[0].line.record))
    queued = [] if snapshot.queue.of_same_origin(proposal) else [add(Role.QUEUE, proposal)]
    edits = queued + [remove(outcome.role, outcome.line) for outcome in outcomes]
    return Change("take-back", decided.id, edits, f"Put {masked(decided).label} back in the queue.")
