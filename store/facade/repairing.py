"""Finding damage, and mending it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from proposals_tui.model.files.damage import has_conflict
from proposals_tui.model.files.plan import Plan
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, SHARED
from proposals_tui.model.result import Result
from proposals_tui.store.disk import paths
from proposals_tui.store.facade.workspace import Workspace, refuse_agents
from proposals_tui.store.questions.checks import check, orphan_summaries

# Few commands mend or merge, so that code loads on first use.
if TYPE_CHECKING:
    from proposals_tui.model.actions.repair import Step


class Repairing:
    def __init__(self, files: Workspace) -> None:
        self._files = files

    def check(self, snapshot: Snapshot) -> list[Problem]:
        return check(self._files.committer, snapshot)

    def repair_steps(self, *, dry_run: bool = False) -> "list[Step]":
        from proposals_tui.model.actions.repair import repair_steps
        from proposals_tui.store.repository.merging import conflict_in_index

        snapshot = self._files.begin(dry_run)
        conflicted = [role for role in SHARED if has_conflict(snapshot.tables[role])]
        index = {role: conflict_in_index(self._files.root, FILE_NAMES[role]) for role in conflicted}
        return repair_steps(snapshot, index)

    def repair(self, steps: "Sequence[Step] | None" = None, *, dry_run: bool = False) -> Result:
        """One undo. Given the `steps` that a person has agreed to, it takes no other. Each gets a message."""
        from proposals_tui.model.actions.repair import in_commits

        around = [
            f"{name}: remove it, as its owner is dead" for name in self._files.committer.lock.stale_files()
        ]
        if self._files.journal.interrupted():
            around.append(f"{paths.JOURNAL}: finish the interrupted commit")
        steps = self.repair_steps(dry_run=dry_run) if steps is None else steps
        parts = in_commits(steps)
        result = self._files.commit_all(
            [partial(self._plan_repair, part) for part in parts], len(steps), dry_run
        )
        result.messages = around + [step for message in result.messages for step in message.split("\n")]
        return result

    def _plan_repair(self, steps: "list[Step]", snapshot: Snapshot) -> Plan:
        from proposals_tui.model.actions.repair import repair

        change = repair(snapshot, steps)
        orphans = orphan_summaries(self._files.committer, snapshot)
        moves = (f"{orphan.file}: move its counts to the journal" for orphan in orphans)
        message = "\n".join(filter(None, [change.message, *moves]))
        return Plan([change._replace(message=message)] if message else [])

    def keep(self, *codes: str, dry_run: bool = False) -> Result:
        """Of two wordings or two outcomes, keep the one with this code from `check`. One undo."""
        from proposals_tui.model.actions.keep import keep

        return self._files.commit_all([partial(keep, codes)], len(codes), dry_run)

    def install_merge_driver(self) -> Iterator[str]:
        """Yields what it has written."""
        from proposals_tui.store.repository.driver_setup import install

        refuse_agents()
        return install(self._files.root)
