"""Settling two wordings of a learning, or two outcomes of a proposal."""

from collections.abc import Sequence

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.alternatives import Alternative, open_choices
from proposals_tui.model.files.edits import Change, add, remove
from proposals_tui.model.files.plan import Plan
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.model.result import Skipped


def keep(codes: Sequence[str], snapshot: Snapshot) -> Plan:
    """Keeps the alternatives with these codes, and moves their rivals to quarantine, as a repair does."""
    offered = {}
    for choice in open_choices(snapshot).values():
        for alternative in choice:
            offered[alternative.code] = (alternative, choice)
    changes = []
    skipped = []
    for code in dict.fromkeys(codes):
        if code not in offered:
            why = f"Nothing to choose from has the code “{shortened(code)}” now. `check` gives those that do."
            skipped.append(Skipped(code, SkipCode.NOT_FOUND, why))
            continue
        kept, choice = offered[code]
        rivals = [other for other in choice if other is not kept]
        if any(rival.code in codes for rival in rivals):
            why = f"Only one version of {kept.line.label} can be kept. Give one of its codes."
            skipped.append(Skipped(code, SkipCode.AMBIGUOUS, why))
            continue
        changes.append(_keeping(kept, rivals))
    return Plan(changes, skipped)


def _keeping(kept: Alternative, rivals: Sequence[Alternative]) -> Change:
    losers = [(rival.role, line) for rival in rivals for line in rival.lines]
    edits = []
    for role, line in losers:
        edits += [remove(role, line), add(Role.QUARANTINE, line)]
    how = f"as {kept.state}"
    if all(rival.role is kept.role for rival in rivals):
        how = "in this wording"
    message = f"Kept {kept.line.label} {how}, and moved {counted(len(losers), 'line')} to quarantine."
    return Change(Action.REPAIR, kept.line.id, edits, message)
