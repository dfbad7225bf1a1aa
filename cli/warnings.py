"""Telling, after a decision, what the screen would have warned of before it."""

from collections.abc import Callable

from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import resolve
from proposals_tui.model.result import Result
from proposals_tui.store import Project

# Likeness is the reason for a merge and no news, and an accept's own message tells of a renewed lifetime.
_UNTOLD = (WarningCode.DUPLICATE, WarningCode.SIMILAR, WarningCode.SAME_SUBJECT, WarningCode.EXPIRED)


def with_warnings(project: Project, decide: Callable[[], Result], replaced: str | None = None) -> Result:
    """They hold nothing back, since scripts rely on what these commands do."""
    before, result = project.read(), decide()
    lines = list(filter(None, map((before.learnings.by_id | before.pending_by_id).get, result.done)))
    if not lines:
        return result
    from proposals_tui.model.advice.repeats.narrowing import narrowed

    replaced_id = replaced and resolve(replaced, before.stored()).id
    found, is_whole = project.warnings_of(narrowed(before, lines), lines)
    result.notes += [
        f"{line.id}: {warning.code}: {warning.message}"
        for line, warnings in found.items()
        for warning in warnings
        if warning.code not in _UNTOLD and not (warning.other and warning.other.id == replaced_id)
    ]
    if not is_whole:
        result.notes.append("Stopped looking for warnings. `audit` lists them.")
    return result
