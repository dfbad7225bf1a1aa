"""Saying what an interrupted commit was, once it has been finished."""

from collections.abc import Sequence

from proposals_tui.model.actions.undo import describe
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change
from proposals_tui.model.records.clock import minute


def _named(changes: Sequence[Change]) -> str:
    return describe(changes[0]) + (f" and {len(changes) - 1:,} more" if len(changes) > 1 else "")


def finished_notice(changes: Sequence[Change], abandoned: Sequence[int], at: float) -> str:
    """The journal is not in git, so the commit may have begun on another branch."""
    overtaken = set(abandoned)
    asked = [(nth, one) for nth, one in enumerate(changes) if one.action is not Action.TIDY or not nth]
    done = [change for nth, change in asked if nth not in overtaken]
    dropped = [change for nth, change in asked if nth in overtaken]
    commit = f"an interrupted commit of {minute(at)}"
    if not done:
        return (
            f"Dropped {commit}{f', as its record has changed since: {_named(dropped)}' if dropped else ''}."
        )
    notice = f"Finished {commit}, in the files that are checked out now: {_named(done)}."
    return f"{notice} Left out, as changed since: {_named(dropped)}." if dropped else notice
