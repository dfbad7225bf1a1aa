"""What a change to the store costs the learnings that stay in it."""

from collections.abc import Iterator
from typing import NamedTuple

from proposals_tui.model.delivery.host.rules import differs
from proposals_tui.model.delivery.host.selection import FILES_PLACES, GENERAL_PLACES, Rival
from proposals_tui.model.delivery.reach import Pool, ReachStatus, holds
from proposals_tui.model.records.line import Line


class Loss(NamedTuple):
    line: Line  # the learning after the change
    message: str


def reach_losses(before: Pool, after: Pool) -> list[Loss]:
    """Returns the learnings that stay in the store and reach fewer agents. Both pools are for one moment."""
    losses = []
    for old, line in _at_risk(before, after):
        if message := _what_is_lost(before, after, old, line):
            losses.append(Loss(line, message))
    return losses


def _at_risk(before: Pool, after: Pool) -> Iterator[tuple[Rival, Line]]:
    """Yields each rival that changed, left the pool or may be passed, with its line after the change."""
    known, staying = ({line.raw: line for line in pool.rivals} for pool in (before, after))
    newcomers = [rival for line, rival in after.rivals.items() if line.raw not in known]
    contested = {scored.rival for scored in before.general[:GENERAL_PLACES]}
    for new in newcomers:
        contested.update(old for old in before.near(new.paths) - contested if _may_pass(new, old))
    for old in before.rivals.values():
        if old.line.raw not in staying:
            if line := _successor(old.line, before, after):
                yield old, line
        elif old in contested:
            yield old, staying[old.line.raw]


def _may_pass(new: Rival, old: Rival) -> bool:
    """Tells whether the new one would come first for an agent whose files are the old one's paths."""
    return new.scored(old.paths.score(new.paths)).minus_score <= old.scored(1.0).minus_score


def _successor(line: Line, before: Pool, after: Pool) -> Line | None:
    """Returns the same line in the later pool, or else a line with its id that the earlier pool lacks."""
    if (position := after.position(line)) is not None:
        return after.learnings[position]
    return next((new for new in after.learnings if new.id == line.id and before.position(new) is None), None)


def _what_is_lost(before: Pool, after: Pool, old: Rival, line: Line) -> str | None:
    """Returns a sentence on the agents that got `old` and do not get `line`, if there are any."""
    new = after.rivals.get(line)
    if new is None:
        reach, rule = after.reach(line), after.rules.replacing(line)
        if reach.status is ReachStatus.NEVER or (rule and differs(rule, line)):
            return f"{line.label} is now left out. {reach.message}"
        return None
    if _holds_for_own_paths(before, old):
        if not _holds_for_own_paths(after, new):
            return f"Agents working on its files no longer get {line.label}."
        has_more_paths = old.paths.segments.keys() < new.paths.segments.keys()
        if has_more_paths and not any(pick.line is line for pick in after.select(list(old.paths.segments))):
            return f"With more paths, agents working on only its old ones no longer get {line.label}."
    if holds(old, before.general[:GENERAL_PLACES]) and not holds(new, after.general[:GENERAL_PLACES]):
        return f"Most agents no longer get {line.label}."
    return None


def _holds_for_own_paths(pool: Pool, rival: Rival) -> bool:
    """Tells whether the host gives it to an agent whose files are exactly its paths."""
    if not rival.paths:
        return False
    # Its own paths give it the best path score there is, so only one of at least its quality can pass it.
    stronger = [other for other in pool.near(rival.paths) if other.general[0] <= rival.general[0]]
    return len(stronger) <= FILES_PLACES or holds(rival, pool.for_files(rival.paths, stronger)[:FILES_PLACES])
