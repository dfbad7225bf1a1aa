"""Questions. None of them writes."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from proposals_tui import model
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.reports.history import Decision, decisions
from proposals_tui.store.disk.paths import is_project
from proposals_tui.store.facade.base import Base
from proposals_tui.store.host import summaries
from proposals_tui.store.host.run import Run, read_run
from proposals_tui.store.host.worktrees import main_checkout

if TYPE_CHECKING:
    from proposals_tui.store.questions.advisor import Advisor
    from proposals_tui.store.questions.record_details import Inspector, RecordDetails


class Asking(Base):
    def pending(self) -> "list[model.Proposal]":
        """Oldest first."""
        return [model.Proposal.from_record(line.record) for line in self._committer.read_usable().pending]

    def learnings(self) -> "list[model.Learning]":
        lines = self._committer.read_usable().learnings.records
        return [model.Learning.from_record(line.record) for line in lines]

    def exists(self) -> bool:
        """Does the folder hold `.orchestrator/` yet?"""
        return is_project(self.root)

    def run(self) -> Run:
        return read_run(self.root)

    def refused(self) -> dict[str, tuple[int, int]]:
        return summaries.refused(self.root)

    def main_checkout(self) -> Path | None:
        return main_checkout(self.root)

    def history(self, snapshot: Snapshot) -> list[Decision]:
        return decisions(snapshot, self._journal.readable())

    @cached_property
    def advisor(self) -> "Advisor":
        from proposals_tui.store.questions.advisor import Advisor  # most commands need no advice

        return Advisor(self.root)

    def inspector(self, snapshot: Snapshot) -> "Inspector":
        from proposals_tui.store.questions.record_details import Inspector

        return Inspector(self.advisor, self._journal, snapshot)

    def details(self, id_: str) -> "RecordDetails":
        return self.inspector(self._committer.read_usable()).find(id_)
