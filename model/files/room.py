"""The limits on a line and on a file. What we would refuse to read, we refuse to write."""

from collections import Counter
from collections.abc import Callable

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit
from proposals_tui.model.files.plan import Plan
from proposals_tui.model.files.table import Role
from proposals_tui.model.result import Refusal

MAX_FILE_BYTES = 256 * 2**20


class Room:
    """Tracks how much the files can still take. It counts the plans that it has let through as written."""

    def __init__(self, size_of: Callable[[Role], int]) -> None:
        self._size_of = size_of
        self._sizes: dict[Role, int] = {}

    def fit(self, plan: Plan) -> Plan:
        """Returns the plan, with each change that would cross a size limit turned into a skip."""
        changes = []
        skipped = list(plan.skipped)
        for change in plan.changes:
            try:
                _require_readable(change)
                self._take(change)
            except Refusal as refusal:
                # An edit is named after the line that it writes, and a line that can't be read has no id.
                skipped.append(refusal.about(change.id or change.edits[0].line.id))
            else:
                changes.append(change)
        return plan._replace(changes=changes, skipped=skipped)

    def _take(self, change: Change) -> None:
        """Adds the change's bytes to the files' sizes. Raises Refusal if a file would grow too large."""
        growth: Counter[Role] = Counter()
        for role, before, after, *_ in change.edits:
            if after:
                growth[role] += len(after.raw) + 1
            if before:
                growth[role] -= len(before.raw) + 1
        for role, more in growth.items():
            if role not in self._sizes:
                self._sizes[role] = self._size_of(role) + 1  # its last line may lack a newline
            if more > 0 and self._sizes[role] + more > MAX_FILE_BYTES:
                raise Refusal(
                    SkipCode.TOO_LARGE,
                    f"Left as it was: {role.file_name} would grow past 256 MiB, and could not be read. "
                    "Move some of its lines elsewhere, and try again.",
                )
        for role, more in growth.items():
            self._sizes[role] += more


def _require_readable(change: Change) -> None:
    """Raises Refusal if the change would write a line that could not be read back."""
    for edit in change.edits:
        if edit.after and edit.after.fault and not _moves_damage(change, edit):
            raise Refusal(
                SkipCode.TOO_LARGE,
                f"Left as it was: it could not be read back from {edit.role.file_name}, as "
                f"{edit.after.fault.message}. Make the lesson smaller{_where_it_is(change)}, and try again.",
            )


def _where_it_is(change: Change) -> str:
    """Returns “ in FILE” for the file that holds the record now, and nothing for a new record."""
    for edit in change.edits:
        if edit.before:
            return f" in {edit.role.file_name}"
    return ""


def _moves_damage(change: Change, edit: Edit) -> bool:
    """Returns whether the edit only moves a line that was unreadable already, as repair and its undo do."""
    if change.action is Action.UNDO:
        if edit.before and edit.before.id:
            return not change.touches(edit.before.id)
        return True
    return change.action.mends_lines
