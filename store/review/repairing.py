"""Finding damage, and mending it."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from proposals_tui.model.codes import ProblemCode
from proposals_tui.model.files import layout
from proposals_tui.model.files.plan import Plan
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.result import Result
from proposals_tui.store.commit.workspace import Workspace, refuse_agents
from proposals_tui.store.errors import StoreError
from proposals_tui.store.git.checkouts import may_be_merging
from proposals_tui.store.review.advised import Advised
from proposals_tui.store.review.checks import check, conflicts, orphan_summaries

# Few commands mend or merge, so that code loads on first use.
if TYPE_CHECKING:
    from proposals_tui.model.actions.repair import Step

_LEFT_BY_A_MERGE = (
    ProblemCode.CONFLICT_MARKER,
    ProblemCode.UNMERGED,
    ProblemCode.DUPLICATE_ID,
    ProblemCode.TWO_OUTCOMES,
)


class Repairing:
    """Checks the shared files, and mends them."""

    def __init__(self, files: Workspace, advised: Advised) -> None:
        self._files = files
        self._advised = advised

    def check(self, snapshot: Snapshot, *, quick: bool = False) -> list[Problem]:
        """Returns the problems in and around the files.

        A `quick` check, as for a shell's prompt, runs git only where a merge has left its mark.
        """
        ask_git = not quick or may_be_merging(str(self._files.root))
        problems = check(self._files.committer, snapshot, ask_git=ask_git)
        others = [problem for problem in problems if problem.code is not ProblemCode.BOM]
        # Only the host trips over a BOM. Finding the readers takes a while, so that is asked last.
        if others == problems or any(reader.tends_the_store for reader in self._advised.readers()):
            return problems
        return others

    def has_a_merge_to_settle(self) -> bool:
        return any(problem.code in _LEFT_BY_A_MERGE for problem in self.check(self._files.read()))

    def repair_steps(self, *, dry_run: bool = False) -> "list[Step]":
        """Returns the steps that `repair` would take, for a person to agree to."""
        from proposals_tui.model.actions.repair import repair_steps

        return repair_steps(self._files.begin(dry_run), *conflicts(self._files.committer))

    def repair(self, steps: "Sequence[Step] | None" = None, *, dry_run: bool = False) -> Result:
        """Mends the files, as one undo, with a message for each step.

        Given the `steps` that a person has agreed to, it takes no other.
        """
        from proposals_tui.model.actions.repair import in_commits

        around = [
            f"{name}: remove it, as its owner is dead" for name in self._files.committer.lock.stale_files()
        ]
        if self._files.journal.interrupted():
            around.append(f"{layout.JOURNAL}: finish the interrupted commit")
        self._files.begin(dry_run, mends=True)
        if steps is None:
            steps = self.repair_steps(dry_run=dry_run)
        planners = [partial(self._plan_repair, part) for part in in_commits(steps)]
        result = self._files.commit_all(planners, len(steps), dry_run)
        result.messages = around + [step for message in result.messages for step in message.split("\n")]
        return result

    def _plan_repair(self, steps: "list[Step]", snapshot: Snapshot) -> Plan:
        from proposals_tui.model.actions.repair import repair

        change = repair(snapshot, steps)
        orphans = orphan_summaries(self._files.committer, snapshot)
        moves = (f"{orphan.file}: move its counts to the journal" for orphan in orphans)
        message = "\n".join(filter(None, [change.message, *moves]))
        if not message:
            return Plan([])
        return Plan([change._replace(message=message)])

    def keep(self, *codes: str, dry_run: bool = False) -> Result:
        """Keeps, of two wordings or two outcomes, the one with each of these codes from `check`.

        It is one undo.
        """
        from proposals_tui.model.actions.keep import keep

        return self._files.commit_all([partial(keep, codes)], len(codes), dry_run)

    def install_merge_driver(self) -> Iterator[str]:
        """Sets git up to merge the shared files by record, and yields a line on each thing that it writes."""
        from proposals_tui.store.git.driver_setup import install

        refuse_agents()
        if not self._files.folder.is_in_project:
            raise StoreError("Git ignores your own store, so it needs no merge driver. Leave out --mine.")
        return install(self._files.root)
