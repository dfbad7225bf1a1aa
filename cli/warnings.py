"""Telling, after a decision, what the screen would have warned of before it."""

from proposals_tui.cli.progress import counting
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.result import Result
from proposals_tui.store import Project

# Likeness is the reason for a merge and no news, and an accept's own message tells of a renewed lifetime.
_UNTOLD = (WarningCode.DUPLICATE, WarningCode.SIMILAR, WarningCode.SAME_SUBJECT, WarningCode.EXPIRED)


def note_warnings(project: Project, before: Snapshot, result: Result, replaced: str | None = None) -> None:
    """They hold nothing back, since scripts rely on what these commands do."""
    lines = list(filter(None, map((before.learnings.by_id | before.pending_by_id).get, result.done)))
    found = filter(None, project.advisor.warnings_on(before, lines)) if lines else ()
    for line, warnings in counting(found, "looking for warnings", len(lines)):
        result.notes += [
            f"{line.id}: {warning.code}: {warning.message}"
            for warning in warnings
            if warning.code not in _UNTOLD
            and not (replaced and warning.other and warning.other.id.startswith(replaced))
        ]
