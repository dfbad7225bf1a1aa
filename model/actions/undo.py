"""Taking a change back, on files that the host or git may have rewritten since.

Undo reverses only what is still there. It looks at each record of a change by itself, and at each file of a
repair: one that has moved on is left as it is, and if that leaves nothing to do, the undo is refused.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from proposals_tui.model.actions.reversal import (
    LeftAlone,
    reverse_decision,
    reverse_move,
    reverse_repair,
    reverse_replacement,
)
from proposals_tui.model.advice.safety.secrets import masked
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, Recorded, add, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, SHARED, Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal


class Evidence(NamedTuple):
    """What undo needs to know beyond the shared files. Each is asked only where it matters."""

    forms: Callable[[str], Sequence[Line]]  # every form in which the journal has a record
    can_be_recovered: Callable[[Line], bool]
    conflict_is_over: Callable[[Role, float], bool]  # in git, for a file that was repaired at this time
    # The forms of a record that only other branches, or the stash, add.
    on_other_branches: Callable[[str], Sequence[Line]]


def describe(change: Change, snapshot: Snapshot | None = None) -> str:
    """Such as "accept of “x”". Pass the `snapshot` to name the learning of a change that has no edits."""
    if change.action.mends_lines:
        return "the repair"
    edited = (edit.line for edit in change.edits if edit.line.id == change.id)
    line = next(edited, None) or (snapshot.learnings.by_id.get(change.id) if snapshot else None)
    return f"{change.action.noun} of {masked(line).label if line else change.id}"


def undo(snapshot: Snapshot, target: Recorded, *, evidence: Evidence) -> Change:
    change = target.change
    edits: list[Edit] = []
    left: list[tuple[str, LeftAlone]] = []
    try:
        for name, part in _parts(change).items():
            try:
                edits += _reverse(snapshot, target, part, evidence)
            except LeftAlone as why:
                left.append((name if change.action.mends_lines else masked(part[0].line).label, why))
        if left and not edits:
            raise left[0][1]
    except Refusal as refusal:
        raise Refusal(refusal.code, f"Can't undo {describe(change, snapshot)}: {refusal}") from None
    said = [
        f"Undid {describe(change, snapshot)}.",
        *(f"{name} is left as it is: {why}" for name, why in left),
    ]
    return Change(Action.UNDO, change.id, edits, " ".join(said), change.other, undoes=target.key)


def pass_over(target: Recorded) -> Change:
    """Changes no file. It only lets the next undo go on to the change before."""
    return Change(Action.UNDO, target.id, [], "", target.change.other, undoes=target.key, passes_over=True)


def _parts(change: Change) -> dict[str, list[Edit]]:
    """The edits of each record, the change's own first; or those of each file that it mended."""
    parts, name = defaultdict(list), ""
    for edit in change.edits:
        if not change.action.mends_lines:
            name = edit.line.id
        elif edit.role is not Role.QUARANTINE:  # which follows the edit that took the line out of its file
            name = FILE_NAMES[edit.role]
        parts[name].append(edit)
    return {name: parts[name] for name in sorted(parts, key=change.id.__ne__)}


def _reverse(snapshot: Snapshot, target: Recorded, part: list[Edit], evidence: Evidence) -> list[Edit]:
    action, line = target.change.action, part[0].line
    if action.mends_lines:
        return reverse_repair(snapshot, part, lambda role: evidence.conflict_is_over(role, target.at))
    if _is_on_another_branch(snapshot, part, evidence):
        raise LeftAlone(SkipCode.GONE, "that change is on another git branch, or in the stash.")
    if any(edit.before and edit.after for edit in part):
        return reverse_replacement(snapshot, part, evidence.forms)
    if action.decides and line.id == target.id:
        return reverse_decision(snapshot, part)
    if action is Action.TAKE_BACK and (outcome := snapshot.outcome(line)):
        raise LeftAlone(SkipCode.GONE, f"it is {outcome.state} again.")
    edits = reverse_move(snapshot, part)
    if action is Action.RECOVER and not evidence.can_be_recovered(line):
        raise Refusal(
            SkipCode.GONE, "`recover` could not find it a second time, so it stays. Discard it instead."
        )
    return edits


def _is_on_another_branch(snapshot: Snapshot, part: list[Edit], evidence: Evidence) -> bool:
    """Git is asked only where the files could pass for the host's doing: a record dropped, or decayed."""
    if not (edit := next((edit for edit in part if edit.after), None)) or not (written := edit.after):
        return False
    here = [line for role in SHARED for line in snapshot.tables[role].named(written.id)]
    if not here:
        return bool(evidence.on_other_branches(written.id))
    may_have_decayed = edit.before and all(line.confidence < written.confidence for line in here)
    return bool(may_have_decayed) and any(
        line.raw == written.raw for line in evidence.on_other_branches(written.id)
    )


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
