"""Getting into the queue: proposing as the host's CLI does, and recovering what was stranded."""

import time
from typing import TYPE_CHECKING

from proposals_tui.model.actions.intake import already_held, intake_faults, lines_in_wave, recover
from proposals_tui.model.codes import Verdict
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, add
from proposals_tui.model.files.plan import Plan
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import new_record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.validation import faults_of
from proposals_tui.model.result import Result
from proposals_tui.store.commit.committer import new_id
from proposals_tui.store.commit.draft import Draft
from proposals_tui.store.commit.permissions import require_writable
from proposals_tui.store.errors import StoreError
from proposals_tui.store.facade.workspace import Workspace
from proposals_tui.store.host import summaries
from proposals_tui.store.host.run import read_run
from proposals_tui.store.questions.stranded import Stranded, find_stranded

if TYPE_CHECKING:
    from proposals_tui.store.user.settings import Settings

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


class Intake:
    def __init__(self, files: Workspace) -> None:
        self._files = files

    def destination(self) -> Workspace:
        """A linked worktree's queue is deleted with it, so only a session of its own proposes there."""
        here = self._files
        if here.worktrees.main is None or here.worktrees.keeps_its_queue(here.root):
            return here
        main = Workspace(here.worktrees.main, here.committer.via)
        main.tell_finished(here.committer.tell)
        return main

    def propose(
        self,
        fields: Record,
        settings: "Settings",
        *,
        wave: str | None,
        agent: str | None,
        dry_run: bool = False,
    ) -> Record:
        """The verdict, with the statuses of the host's CLI."""
        project = self.destination()
        if wave is None:
            running = (read_run(place.root, as_agent=True).wave for place in (project, self._files))
            wave = f"W{next((number for number in running if number is not None), 1)}"
        required = {key: value for key, value in fields.items() if key != "file_paths"}
        optional = {"proposed_by_agent": agent, "file_paths": fields.get("file_paths")}
        record = new_record({"wave_id": wave, **required}) | {k: v for k, v in optional.items() if v}
        theirs = project.host_settings()
        verdict = Intake(project)._queue(record, *settings.limits(theirs.floor, theirs.quota), dry_run)
        return verdict if verdict["status"] is Verdict.ERROR else verdict | {"root": str(project.root)}

    def _queue(self, record: Record, floor: float, quota: int, dry_run: bool) -> Record:
        paths = record.get("file_paths", [])
        if faults := faults_of(record) + intake_faults(record["wave_id"], paths):
            return {"status": Verdict.ERROR, "validation": faults}
        proposal = Line.of(record)
        change = Change(Action.PROPOSE, record["id"], [add(Role.QUEUE, proposal)])

        def judge(snapshot: Snapshot) -> Record:
            for skip in self._files.committer.room().fit(Plan([change])).skipped:
                return {"status": Verdict.ERROR, "validation": [f"{skip.code}: {skip.message}"]}
            return _verdict(snapshot, proposal, floor, quota)

        draft = Draft(judge, self._files.committer.read_usable())
        if draft.value["status"] in (Verdict.DUPLICATE, Verdict.ERROR):
            return draft.value
        is_due = draft.value["status"] is Verdict.QUEUED
        if dry_run:
            require_writable(self._files.root, [change] if is_due else [])
            shown = {"type": proposal.type, "subject": proposal.subject, "wave": proposal.wave}
            return {"status": Verdict.DRY_RUN_OK, "dryRun": True, **shown} if is_due else draft.value
        require_writable(self._files.root, [])  # else not even the failure can be counted
        try:
            require_writable(self._files.root, [change] if is_due else [])
            with self._files.committer.locked_for(draft):
                return self._propose_locked(draft.snapshot, change, draft.value)
        except StoreError:
            summaries.count(self._files.root, proposal.wave, "fs_error")
            raise

    def _propose_locked(self, snapshot: Snapshot, change: Change, verdict: Record) -> Record:
        proposal = change.edits[0].line
        if verdict["status"] is Verdict.QUEUED:
            self._files.committer.write_locked(snapshot, [change], new_id())
        if verdict["status"] in _COUNTED_AS:
            counts = summaries.count(self._files.root, proposal.wave, _COUNTED_AS[verdict["status"]])
            if verdict["status"] is Verdict.QUOTA_EXCEEDED:
                verdict["dropped"] = counts["dropped"]
        return verdict

    def stranded(self, snapshot: Snapshot) -> Stranded:
        return find_stranded(self._files.root, self._files.journal, snapshot, self._files.worktrees)

    def recover(self, *stranded: Line, dry_run: bool = False) -> Result:
        return self._files.apply(recover, stranded, dry_run)
