"""Getting into the queue: proposing as the host's CLI does, and recovering what was stranded."""

import time
from typing import Self

from proposals_tui.model.actions.intake import already_held, intake_faults, lines_in_wave, recover
from proposals_tui.model.codes import Verdict
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, add
from proposals_tui.model.files.plan import Plan
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.validation import faults_of
from proposals_tui.model.result import Result
from proposals_tui.store.commit.committer import new_id
from proposals_tui.store.commit.draft import Draft
from proposals_tui.store.commit.permissions import require_writable
from proposals_tui.store.errors import StoreError
from proposals_tui.store.facade.base import Base
from proposals_tui.store.host import summaries
from proposals_tui.store.questions.stranded import Stranded, find_stranded

_COUNTED_AS = {
    Verdict.QUEUED: "queued",
    Verdict.QUOTA_EXCEEDED: "dropped",
    Verdict.REJECTED_LOW_CONFIDENCE: "below_floor",
}


def _verdict(snapshot: Snapshot, proposal: Line, floor: float, quota: int) -> Record:
    if held := already_held(snapshot, proposal, time.time()):
        return {"status": Verdict.DUPLICATE, "id": held.id}
    if (confidence := proposal.record["confidence"]) < floor:
        return {"status": Verdict.REJECTED_LOW_CONFIDENCE, "floor": floor, "provided": confidence}
    if (queued := lines_in_wave(snapshot, proposal.wave)) >= quota:
        return {"status": Verdict.QUOTA_EXCEEDED, "quota": quota}
    return {
        "status": Verdict.QUEUED,
        "position": f"{queued + 1}/{quota}",
        "wave": proposal.wave,
        "id": proposal.id,
    }


class Intake(Base):
    def proposing_to(self) -> Self:
        """A linked worktree's queue is deleted with it, so only a session of its own proposes there."""
        main = self.worktrees.main
        if main is None or self.worktrees.keeps_its_queue(self.root):
            return self
        return type(self)(main, via=self._committer.via)

    def propose(self, record: Record, *, floor: float, quota: int, dry_run: bool = False) -> Record:
        """The verdict, with the statuses of the host's CLI."""
        paths = record.get("file_paths", [])
        if faults := faults_of(record) + intake_faults(record["wave_id"], paths):
            return {"status": Verdict.ERROR, "validation": faults}
        proposal = Line.of(record)
        change = Change(Action.PROPOSE, record["id"], [add(Role.QUEUE, proposal)])

        def judge(snapshot: Snapshot) -> Record:
            for skip in self._committer.room().fit(Plan([change])).skipped:
                return {"status": Verdict.ERROR, "validation": [f"{skip.code}: {skip.message}"]}
            return _verdict(snapshot, proposal, floor, quota)

        draft = Draft(judge, self._committer.read_usable())
        if draft.value["status"] in (Verdict.DUPLICATE, Verdict.ERROR):
            return draft.value
        is_due = draft.value["status"] is Verdict.QUEUED
        if dry_run:
            require_writable(self.root, [change] if is_due else [])
            shown = {"type": proposal.type, "subject": proposal.subject, "wave": proposal.wave}
            return {"status": Verdict.DRY_RUN_OK, "dryRun": True, **shown} if is_due else draft.value
        require_writable(self.root, [])  # else not even the failure can be counted
        try:
            require_writable(self.root, [change] if is_due else [])
            with self._committer.locked_for(draft):
                return self._propose_locked(draft.snapshot, change, draft.value)
        except StoreError:
            summaries.count(self.root, proposal.wave, "fs_error")
            raise

    def _propose_locked(self, snapshot: Snapshot, change: Change, verdict: Record) -> Record:
        proposal = change.edits[0].line
        if verdict["status"] is Verdict.QUEUED:
            self._committer.write_locked(snapshot, [change], new_id())
        if verdict["status"] in _COUNTED_AS:
            counts = summaries.count(self.root, proposal.wave, _COUNTED_AS[verdict["status"]])
            if verdict["status"] is Verdict.QUOTA_EXCEEDED:
                verdict["dropped"] = counts["dropped"]
        return verdict

    def stranded(self, snapshot: Snapshot) -> Stranded:
        return find_stranded(self.root, self._journal, snapshot, self.worktrees)

    def recover(self, *stranded: Line, dry_run: bool = False) -> Result:
        return self._apply(recover, stranded, dry_run)
