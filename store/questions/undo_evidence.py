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
from proposals_tui.store.questions.stranded import find_stranded
from proposals_tui.store.repository.branches import added_elsewhere
from proposals_tui.store.repository.conflicts import conflict_is_over


def evidence_for(root: Path, journal: Journal, snapshot: Snapshot, targets: Sequence[Recorded]) -> Evidence:
    """Each answer is found once for all the targets, so that planning again under the lock reads nothing."""

    @cache
    def forms() -> dict[str, list[Line]]:
        replaced = {
            edit.after.id for one in targets for edit in one.change.edits if edit.before and edit.after
        }
        found = defaultdict(list)
        for recorded in (one for one in journal.recorded() if replaced & {one.id, one.change.other}):
            for edit in recorded.change.edits:
                for line in filter(None, (edit.before, edit.after)):
                    found[line.id].append(line)
        return found

    @cache
    def recoverable() -> set[str]:
        leaving = {target.id for target in targets if target.change.action is Action.RECOVER}
        queue = Table([line for line in snapshot.queue.lines if line.id not in leaving])
        stranded = find_stranded(root, journal, Snapshot({**snapshot.tables, Role.QUEUE: queue}))
        return {line.id for line in stranded.lines + stranded.expired}

    @cache
    def is_over(role: Role, since: float) -> bool:
        return conflict_is_over(root, FILE_NAMES[role], since)

    @cache
    def on_other_branches() -> Table:
        names, since = (FILE_NAMES[role] for role in SHARED), min(target.at for target in targets)
        return Table(list(map(Line, set(added_elsewhere(root, names, since)))))

    return Evidence(
        lambda id_: forms()[id_],
        lambda line: line.id in recoverable(),
        is_over,
        lambda id_: on_other_branches().named(id_),
    )
