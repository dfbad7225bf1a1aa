"""What the journal, the other worktrees and git know that bears on an undo."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from proposals_tui.model.actions.undo import Evidence
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, SHARED, Role, Table
from proposals_tui.model.records.line import Line
from proposals_tui.store.commit.journal import Journal
from proposals_tui.store.git.branches import added_elsewhere
from proposals_tui.store.git.conflicts import conflict_is_over
from proposals_tui.store.review.stranded import find_stranded


def evidence_for(root: Path, journal: Journal, snapshot: Snapshot, targets: Sequence[Recorded]) -> Evidence:
    """Returns the look-ups that undoing these changes may need in the journal, other worktrees and git.

    Each answer is found once for all the targets, so that planning again under the lock reads nothing.
    """

    @cache
    def forms() -> dict[str, list[Line]]:
        """Returns, by id, every form in the journal of the records that the targets replaced."""
        replaced: set[str] = set()
        for target in targets:
            replaced.update(edit.after.id for edit in target.change.edits if edit.before and edit.after)
        found = defaultdict(list)
        for recorded in journal.recorded():
            if replaced.isdisjoint((recorded.id, recorded.change.other)):
                continue
            for edit in recorded.change.edits:
                for line in filter(None, (edit.before, edit.after)):
                    found[line.id].append(line)
        return found

    @cache
    def recoverable() -> set[str]:
        """Returns the ids that `recover` would find again, once the targets have left the queue."""
        leaving = {target.id for target in targets if target.change.action is Action.RECOVER}
        queue = Table([line for line in snapshot.queue.lines if line.id not in leaving])
        stranded = find_stranded(root, journal, snapshot.with_table(Role.QUEUE, queue))
        return {line.id for line in stranded.lines + stranded.expired}

    @cache
    def is_over(role: Role, since: float) -> bool:
        return conflict_is_over(root, FILE_NAMES[role], since)

    @cache
    def on_other_branches() -> Table:
        """Returns the lines that other branches have added to the shared files since the first target."""
        names = [FILE_NAMES[role] for role in SHARED]
        since = min(target.at for target in targets)
        return Table([Line(raw) for raw in set(added_elsewhere(root, names, since))])

    return Evidence(
        lambda id_: forms()[id_],
        lambda line: line.id in recoverable(),
        is_over,
        lambda id_: on_other_branches().named(id_),
    )
