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
from proposals_tui.model.actions.upkeep import require_its_text
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, Recorded, add, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, SHARED, USERS, Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_stand_in
from proposals_tui.model.result import Refusal
from proposals_tui.model.safety.secrets import masked


class Evidence(NamedTuple):
    """What undo needs to know beyond the shared files. Each is asked only where it matters."""

    forms: Callable[[str], Sequence[Line]]  # every form in which the journal has a record
    can_be_recovered: Callable[[Line], bool]
    conflict_is_over: Callable[[Role, float], bool]  # in git, for a file that was repaired at this time
    # The forms of a record that only other branches, or the stash, add.
    on_other_branches: Callable[[str], Sequence[Line]]


def describe(change: Change, snapshot: Snapshot | None = None) -> str:
    """Returns a change's name, such as "accept of “x”". One without edits is looked up in the `snapshot`."""
    if change.action.mends_lines:
        return "the repair"
    own_lines = (edit.line for edit in change.edits if edit.line.id == change.id)
    line = next((line for line in own_lines if not is_stand_in(line)), None)
    if line is None and snapshot:
        line = snapshot.learnings.by_id.get(change.id)
    if line is None:
        return f"{change.action.noun} of {change.id}"
    return f"{change.action.noun} of {masked(line).label}"


def undo(snapshot: Snapshot, target: Recorded, *, evidence: Evidence) -> Change:
    """Returns the change that reverses what is left of the target. Its message names what has moved on."""
    change = target.change
    edits: list[Edit] = []
    left_alone: list[tuple[str, LeftAlone]] = []
    try:
        for name, part in _parts(change).items():
            try:
                edits += _reverse(snapshot, target, part, evidence)
            except LeftAlone as why:
                label = name if change.action.mends_lines else masked(part[0].line).label
                left_alone.append((label, why))
        if left_alone and not edits:
            _label, first_reason = left_alone[0]
            raise first_reason
    except Refusal as refusal:
        raise Refusal(refusal.code, f"Can't undo {describe(change, snapshot)}: {refusal}") from None
    sentences = [f"Undid {describe(change, snapshot)}."]
    sentences += [f"{label} is left as it is: {why}" for label, why in left_alone]
    return Change(Action.UNDO, change.id, edits, " ".join(sentences), change.other, undoes=target.key)


def pass_over(target: Recorded) -> Change:
    """Returns a change without edits, which lets the next undo go on to the change before the target."""
    return Change(Action.UNDO, target.id, [], "", target.change.other, undoes=target.key, passes_over=True)


def _parts(change: Change) -> dict[str, list[Edit]]:
    """Groups a change's edits by record, with its own record first. A repair's are grouped by file."""
    parts = defaultdict(list)
    name = ""
    for edit in change.edits:
        if not change.action.mends_lines:
            name = edit.line.id
        elif edit.role is not Role.QUARANTINE:  # which follows the edit that took the line out of its file
            name = FILE_NAMES[edit.role]
        parts[name].append(edit)
    own_first = sorted(parts, key=lambda name: name != change.id)
    return {name: parts[name] for name in own_first}


def _reverse(snapshot: Snapshot, target: Recorded, part: list[Edit], evidence: Evidence) -> list[Edit]:
    """Returns the edits that reverse one record's part of a change, or one file's part of a repair."""
    action = target.change.action
    line = part[0].line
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
    """Tells whether what the edits wrote is missing here because another branch has it.

    Git is asked only where the files could pass for the host's doing: a record dropped, or decayed.
    """
    edit = next((edit for edit in part if edit.after), None)
    if edit is None or edit.after is None or edit.role in USERS:
        return False
    written = edit.after
    here = [line for role in SHARED for line in snapshot.tables[role].named(written.id)]
    if not here:
        return bool(evidence.on_other_branches(written.id))
    may_have_decayed = edit.before and all(line.confidence < written.confidence for line in here)
    if not may_have_decayed:
        return False
    return any(line.raw == written.raw for line in evidence.on_other_branches(written.id))


def take_back(snapshot: Snapshot, decided: Line) -> Change:
    """Queues again a proposal that the host decided, of which the journal knows nothing."""
    outcomes = snapshot.outcomes(decided)
    if not outcomes:
        is_known = any(snapshot.tables[role].named(decided.id) for role in SHARED)
        code = SkipCode.ALREADY_DONE if is_known else SkipCode.GONE
        raise Refusal(code, f"{decided.label} is no longer decided.")
    whole = decided if is_stand_in(outcomes[0].line) else outcomes[0].line
    require_its_text(whole, outcomes[0].role)
    proposal = Line.of(host_forms.as_proposal(whole.record))
    edits = [remove(outcome.role, outcome.line) for outcome in outcomes]
    if not snapshot.queue.of_same_origin(proposal):
        edits.insert(0, add(Role.QUEUE, proposal))
    return Change(Action.TAKE_BACK, decided.id, edits, f"Put {masked(decided).label} back in the queue.")
