"""What a change to the store means for agents, where that is not what the person would assume."""

from collections.abc import Iterator, Sequence

from proposals_tui.model.delivery.host.rules import Rule
from proposals_tui.model.delivery.reach import ReachStatus
from proposals_tui.model.delivery.readers.reader import Prospect
from proposals_tui.model.delivery.readers.readers import Readers
from proposals_tui.model.delivery.readers.stock import Stock
from proposals_tui.model.files.edits import Edit
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.secrets import secret_kinds

_MOST_TOLD = 3


def rules_left_behind(edits: Sequence[Edit], before: Stock) -> list[Rule]:
    """Returns the rules of the learnings that these edits remove, reword or weaken."""
    outdated = [edit.before for edit in edits if edit.before and _outdates(edit.before, edit.after)]
    rules = filter(None, map(before.rules.holding, outdated))
    return [rule for rule in dict.fromkeys(rules) if not rule.has_expired(before.now)]


def _outdates(old: Line, new: Line | None) -> bool:
    if new is None:
        return True
    return new.wording != old.wording or new.paths != old.paths or new.confidence < old.confidence


def consequences(edits: Sequence[Edit], readers: Readers, before: Stock, after: Stock) -> list[str]:
    """Returns the first few sentences on what follows from these edits to the store, and counts the rest."""
    told = [*_new_secrets(edits)]
    for rule in rules_left_behind(edits, before):
        told.append(f"Agents go on reading the rule {rule.path} until you {rule.ending}.")
    told += _never_given(edits, readers, after)
    told += readers.losses(before, after)
    if len(told) > _MOST_TOLD:
        told[_MOST_TOLD:] = [f"There are {len(told) - _MOST_TOLD:,} more like these."]
    return told


def _new_secrets(edits: Sequence[Edit]) -> Iterator[str]:
    """Yields a warning for each reworded learning with a credential, since an edit gets no review."""
    for edit in edits:
        if not (edit.before and edit.after):
            continue
        is_reworded = (edit.after.wording, edit.after.triggers) != (edit.before.wording, edit.before.triggers)
        if is_reworded and secret_kinds(edit.after):
            yield "It holds what looks like a credential: redact it, or undo."


def _never_given(edits: Sequence[Edit], readers: Readers, after: Stock) -> Iterator[str]:
    """Yields the reach of each added learning that some reader will never give."""
    for edit in edits:
        if edit.before or not edit.after:
            continue
        reach = readers.reach(after, Prospect(edit.after))
        statuses = [reach.status, *(own.status for _, own in reach.readers)]
        if ReachStatus.NEVER not in statuses:
            continue
        if len(edits) == 1:
            yield reach.message
        else:
            yield f"{edit.after.label}: {reach.message}"
