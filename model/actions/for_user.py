"""Making a lesson the user's own, or the project's."""

import re

from proposals_tui.model.actions.decisions import FOR_YOU, queued_copies, require_valid, stored_learning
from proposals_tui.model.advice.holding import unsafe_text
from proposals_tui.model.codes import SkipCode, WarningCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, add, remove
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.learning_types import LASTING_DAYS
from proposals_tui.model.records.limits import new_record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import is_for_user, meant_for
from proposals_tui.model.records.validation import faults_by_field
from proposals_tui.model.result import Refusal
from proposals_tui.model.safety.secrets import mask

TYPED_WAVE = "typed"
_WORDS_IN_SUBJECT, _LONGEST_SUBJECT = 6, 50


def change_audience(snapshot: Snapshot, proposal: Line) -> Change:
    """Makes a proposal for the project one for the user, and the reverse."""
    _require_a_project(snapshot)
    after = meant_for(proposal, user=not is_for_user(proposal))
    first, *others = queued_copies(snapshot, proposal)
    edits = [Edit(Role.QUEUE, first, after), *(remove(Role.QUEUE, line) for line in others)]
    whom = FOR_YOU if is_for_user(after) else "for this project"
    return Change(Action.EDIT, proposal.id, edits, f"{after.label} is now {whom}.")


def move_to_user(snapshot: Snapshot, shown: Line, *, now: float, force: bool = False) -> Change:
    """Moves a project's learning to the user's own store, where it does not expire."""
    _require_a_project(snapshot)
    learning = stored_learning(snapshot, shown)
    theirs = snapshot.tables[Role.USER_LEARNINGS]
    if same := theirs.by_id.get(learning.id) or theirs.by_content.get(learning.content_hash):
        raise Refusal(WarningCode.DUPLICATE, f"You have {same.label} already. Retire this one instead.")
    if not force:
        for warning in unsafe_text(learning):
            raise Refusal(warning.code, f"{learning.label} stays as it is. {warning.message}")
    expiry = stamp(host_forms.lifetime_from(now, learning, LASTING_DAYS))
    record = meant_for(learning, user=True).record | {"expires_at": expiry}
    moved = Line.of(host_forms.with_id(learning, record))
    edits = [add(Role.USER_LEARNINGS, moved), remove(Role.LEARNINGS, learning)]
    message = f"Moved {learning.label} out of this project. It is now {FOR_YOU}."
    return Change(Action.MOVE, learning.id, edits, message)


def typed_proposal(sentence: str) -> Line:
    """Returns the proposal for a sentence that the person has typed. Its first words are its subject."""
    insight = " ".join(sentence.split())
    words = re.findall(r"\w+", mask(insight).lower())[:_WORDS_IN_SUBJECT]
    fields = {
        "wave_id": TYPED_WAVE,
        "type": "convention",
        "subject": "-".join(words)[:_LONGEST_SUBJECT] or "typed",
        "insight": insight,
        "evidence": "Typed on the screen.",
        "confidence": 1,
    }
    return meant_for(Line.of(new_record(fields)), user=True)


def queue_typed(_snapshot: Snapshot, proposal: Line) -> Change:
    require_valid(faults_by_field(proposal.record))
    return Change(Action.IMPORT, proposal.id, [add(Role.QUEUE, proposal)], f"Queued {proposal.label}.")


def _require_a_project(snapshot: Snapshot) -> None:
    if snapshot.is_mine:
        raise Refusal(SkipCode.INVALID, "This is your own store. All that is here is for you already.")
