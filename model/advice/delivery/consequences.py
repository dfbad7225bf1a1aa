"""What a change to the store means for agents, where that is not what the person would assume."""

from collections.abc import Iterator, Sequence

from proposals_tui.model.advice.delivery.reach import Pool, ReachStatus
from proposals_tui.model.advice.delivery.reach_losses import reach_losses
from proposals_tui.model.advice.delivery.rules import Rule
from proposals_tui.model.advice.safety.secrets import secret_kinds
from proposals_tui.model.files.edits import Edit

_MOST_TOLD = 3


def rules_left_behind(edits: Sequence[Edit], before: Pool) -> list[Rule]:
    """The rules of the learnings that these edits remove, reword or weaken. The host never updates one."""
    outdated = (
        edit.before
        for edit in edits
        if edit.before
        and (
            not edit.after
            or edit.after.wording != edit.before.wording
            or edit.after.paths != edit.before.paths
            or edit.after.confidence < edit.before.confidence
        )
    )
    rules = filter(None, map(before.rules.holding, outdated))
    return [rule for rule in dict.fromkeys(rules) if not rule.has_expired(before.now)]


def consequences(edits: Sequence[Edit], before: Pool, after: Pool, *, has_host: bool) -> list[str]:
    told = list(_consequences(edits, before, after))
    told += [loss.message for loss in reach_losses(before, after)] if has_host else []
    if len(told) > _MOST_TOLD:
        told[_MOST_TOLD:] = [f"There are {len(told) - _MOST_TOLD:,} more like these."]
    return told


def _consequences(edits: Sequence[Edit], before: Pool, after: Pool) -> Iterator[str]:
    for edit in edits:
        # An edit reaches agents without review, so warn of a credential here.
        if (
            edit.before
            and edit.after
            and edit.after.wording != edit.before.wording
            and secret_kinds(edit.after)
        ):
            yield "It holds what looks like a credential: redact it, or undo."
    for rule in rules_left_behind(edits, before):
        yield f"Agents go on reading the rule {rule.path} until you {rule.ending}."
    for line in (edit.after for edit in edits if edit.after and not edit.before):
        if (reach := after.reach(line)).status is ReachStatus.NEVER:
            yield reach.message if len(edits) == 1 else f"{line.label}: {reach.message}"
