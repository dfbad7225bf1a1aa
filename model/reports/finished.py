"""Saying what an interrupted commit was, once it has been finished."""

from collections.abc import Sequence

from proposals_tui.model.actions.undo import describe
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change
from proposals_tui.model.records.clock import minute


def _named(changes: Sequence[Change]) -> str:
    """Returns the first change in words, and a count of the others."""
    first = describe(changes[0])
    if len(changes) == 1:
        return first
    return f"{first} and {len(changes) - 1:,} more"


def finished_notice(changes: Sequence[Change], abandoned: Sequence[int], at: float) -> str:
    """Returns the sentences that tell what became of an interrupted commit.

    `abandoned` holds the positions of the changes that were left out, as their records have changed since.
    """
    overtaken = set(abandoned)
    done, dropped = [], []
    for position, change in enumerate(changes):
        if change.action is Action.TIDY and position > 0:
            continue  # nobody asked for it
        if position in overtaken:
            dropped.append(change)
        else:
            done.append(change)
    commit = f"an interrupted commit of {minute(at)}"
    if not done and not dropped:
        return f"Dropped {commit}."
    if not done:
        return f"Dropped {commit}, as its lesson has changed since: {_named(dropped)}."
    # The journal is not in git, so the commit may have begun on another branch.
    notice = f"Finished {commit}, in the files that are checked out now: {_named(done)}."
    if dropped:
        notice += f" Left out, as changed since: {_named(dropped)}."
    return notice
