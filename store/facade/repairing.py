"""Finding damage, and mending it."""

from collections.abc import Sequence
from functools import partial

from proposals_tui.model.actions.repair import Step, repair, repair_steps
from proposals_tui.model.files.plan import Plan, in_parts
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.result import Result
from proposals_tui.store.disk import paths
from proposals_tui.store.facade.base import Base
from proposals_tui.store.questions.checks import check, orphan_summaries


class Repairing(Base):
    def check(self, snapshot: Snapshot) -> list[Problem]:
        return check(self._committer, snapshot)

    def repair_steps(self, *, dry_run: bool = False) -> list[Step]:
        return repair_steps(self.begin(dry_run))

    def repair(self, steps: Sequence[Step] | None = None, *, dry_run: bool = False) -> Result:
        """One undo. Given the `steps` that a person has agreed to, it takes no other. Each gets a message."""
        around = [f"{name}: remove it, as its owner is dead" for name in self._committer.lock.stale_files()]
        if self._journal.interrupted():
            around.append(f"{paths.JOURNAL}: finish the interrupted commit")
        steps = self.repair_steps(dry_run=dry_run) if steps is None else steps
        parts = in_parts(steps, lambda step: step.edits[0].line)
        result = self._commit_all([partial(self._plan_repair, part) for part in parts], len(steps), dry_run)
        result.messages = around + [step for message in result.messages for step in message.split("\n")]
        return result

    def _plan_repair(self, steps: list[Step], snapshot: Snapshot) -> Plan:
        change = repair(snapshot, steps)
        orphans = orphan_summaries(self._committer, snapshot)
        moves = (f"{orphan.file}: move its counts to the journal" for orphan in orphans)
        message = "\n".join(filter(None, [change.message, *moves]))
        return Plan([change._replace(message=message)] if message else [])
