"""Questions. None of them writes."""

from pathlib import Path
from typing import TYPE_CHECKING

from proposals_tui import model
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.reports.history import Decision, decisions
from proposals_tui.store.commit.journal import readable
from proposals_tui.store.disk.paths import is_project
from proposals_tui.store.errors import StoreError
from proposals_tui.store.facade.advising import Advising
from proposals_tui.store.host import summaries

if TYPE_CHECKING:
    from proposals_tui.store.host.wave_watch import WaveWatch
    from proposals_tui.store.questions.audit import Audit
    from proposals_tui.store.questions.ledger import Ledger
    from proposals_tui.store.questions.record_details import Inspector, RecordDetails


class Queries(Advising):
    def pending(self) -> "list[model.Proposal]":
        """Oldest first."""
        return [model.Proposal.from_record(line.record) for line in self._committer.read_usable().pending]

    def learnings(self) -> "list[model.Learning]":
        lines = self._committer.read_usable().learnings.records
        return [model.Learning.from_record(line.record) for line in lines]

    def exists(self) -> bool:
        """Does the folder hold `.orchestrator/` yet?"""
        return is_project(self.root)

    def watch_waves(self) -> "WaveWatch":
        from proposals_tui.store.host.wave_watch import WaveWatch  # only `wait` and the screen need it

        return WaveWatch(self.root)

    def refused(self) -> dict[str, tuple[int, int]]:
        return summaries.refused(self.root)

    def main_checkout(self) -> Path | None:
        return self.worktrees.main

    def history(self, snapshot: Snapshot) -> list[Decision]:
        return decisions(snapshot, self._journal.readable())

    def ledger(self) -> "Ledger":
        from proposals_tui.store.questions.ledger import Ledger

        return Ledger(self._journal)

    def inspector(self, snapshot: Snapshot) -> "Inspector":
        from proposals_tui.store.questions.record_details import Inspector

        return Inspector(self.advisor, self._journal, snapshot)

    def details(self, id_: str) -> "RecordDetails":
        return self.inspector(self._committer.read_usable()).find(id_)

    def audit(self, snapshot: Snapshot) -> "Audit":
        from proposals_tui.store.questions.audit import Audit

        return Audit(self.advisor, snapshot)

    def kept_warnings(self) -> set[str]:
        """The fingerprints of those that a person chose to keep."""

        def work_out() -> set[str]:
            changes = readable(self._journal.about(self._journal.ids_near(Action.KEEP_WARNING)))
            keeps = (one.change for one in changes if one.stands and one.change.action is Action.KEEP_WARNING)
            return {fingerprint for keep in keeps for fingerprint in keep.note.split()}

        try:
            return self._journal.kept("kept warnings", None, work_out)
        except StoreError:  # an unreadable journal never stops reading
            return set()
