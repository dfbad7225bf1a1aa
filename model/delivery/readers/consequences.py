"""What a change to the store means for agents, where that is not what the person would assume."""

from collections.abc import Iterator, Mapping, Sequence

from proposals_tui.model.delivery.host.rules import Rule
from proposals_tui.model.delivery.reach import Reach, ReachStatus
from proposals_tui.model.delivery.readers.host import Host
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


def consequences(
    edits: Sequence[Edit],
    readers: Readers,
    before: Stock,
    after: Stock,
    missing_paths: Mapping[Line, Sequence[str]],
) -> list[str]:
    """Returns the first few sentences on what follows from these edits to the store, and counts the rest."""
    told = [*_new_secrets(edits)]
    for rule in rules_left_behind(edits, before):
        told.append(f"Agents go on reading the rule {rule.path} until you {rule.ending}.")
    return first_few(told + lost_reach(edits, readers, before, after, missing_paths))


def lost_reach(
    edits: Sequence[Edit],
    readers: Readers,
    before: Stock,
    after: Stock,
    missing_paths: Mapping[Line, Sequence[str]],
) -> list[str]:
    """Returns a sentence on each learning that these edits leave with fewer agents, or with none."""
    losses = readers.losses(before, after)
    return _left_unreached(edits, readers, before, after, losses, missing_paths) + losses


def first_few(told: list[str]) -> list[str]:
    if len(told) <= _MOST_TOLD:
        return told
    return [*told[:_MOST_TOLD], f"There are {len(told) - _MOST_TOLD:,} more like these."]


def _new_secrets(edits: Sequence[Edit]) -> Iterator[str]:
    """Yields a warning for each reworded learning with a credential, since an edit gets no review."""
    for edit in edits:
        if not (edit.before and edit.after):
            continue
        is_reworded = (edit.after.wording, edit.after.triggers) != (edit.before.wording, edit.before.triggers)
        if is_reworded and secret_kinds(edit.after):
            yield "It holds what looks like a credential: redact it, or undo."


def _left_unreached(
    edits: Sequence[Edit],
    readers: Readers,
    before: Stock,
    after: Stock,
    losses: Sequence[str],
    missing_paths: Mapping[Line, Sequence[str]],
) -> list[str]:
    """Returns the reach of each learning that these edits add or change so that some reader won't give it."""

    def reach_of(stock: Stock, line: Line) -> Reach:
        return readers.reach(stock, Prospect(line, missing_paths=missing_paths.get(line, ())))

    told = []
    for edit in edits:
        if not edit.after or not _is_cut_off(reach := reach_of(after, edit.after)):
            continue
        if edit.before and _is_cut_off(reach_of(before, edit.before)):
            continue
        if not any(loss.startswith(edit.after.label) for loss in losses):
            told.append(reach.message if len(edits) == 1 else f"{edit.after.label}: {reach.message}")
    return told


def _is_cut_off(reach: Reach) -> bool:
    """Says whether a reader never gives it by itself. What the host gives rarely, a task still brings."""
    of_agents = [own for name, own in reach.readers if name != Host.name]
    is_never = any(one.status is ReachStatus.NEVER for one in (reach, *dict(reach.readers).values()))
    return is_never or (reach.is_lost and any(own.is_lost for own in of_agents))
