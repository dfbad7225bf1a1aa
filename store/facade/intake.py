"""Queueing a proposal as the host's CLI does, with its statuses."""

from proposals_tui.model.actions.intake import already_held, lines_in_wave
from proposals_tui.model.files.edits import Change, add
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.store.commit.committer import new_id
from proposals_tui.store.errors import StoreError
from proposals_tui.store.host import summaries
from proposals_tui.store.project import Project

_COUNTED_AS = {"queued": "queued", "quota-exceeded": "dropped", "rejected-low-confidence": "below_floor"}


def _verdict(snapshot: Snapshot, proposal: Line, floor: float, quota: int) -> Record:
    if held := already_held(snapshot, proposal):
        return {"status": "duplicate", "id": held.id}
    if (confidence := proposal.record["confidence"]) < floor:
        return {"status": "rejected-low-confidence", "floor": floor, "provided": confidence}
    if (queued := lines_in_wave(snapshot, proposal.wave)) >= quota:
        return {"status": "quota-exceeded", "quota": quota}
    return {"status": "queued", "position": f"{queued + 1}/{quota}", "wave": proposal.wave, "id": proposal.id}


def propose(project: Project, proposal: Line, *, floor: float, quota: int, dry_run: bool = False) -> Record:
    ledger = project.ledger
    verdict = _verdict(ledger.read_usable(), proposal, floor, quota)
    if dry_run and verdict["status"] == "queued":
        shown = {"type": proposal.type, "subject": proposal.subject, "wave": proposal.wave}
        return {"status": "dry-run-ok", "dryRun": True, **shown}
    if dry_run or verdict["status"] == "duplicate":
        return verdict
    try:
        with ledger.lock.held():
            snapshot = ledger.read_locked()
            verdict = _verdict(snapshot, proposal, floor, quota)
            if verdict["status"] == "queued":
                change = Change("propose", proposal.id, [add(Role.QUEUE, proposal)])
                ledger.write_locked(snapshot, [change], new_id())
            if verdict["status"] in _COUNTED_AS:
                counts = summaries.count(project.root, proposal.wave, _COUNTED_AS[verdict["status"]])
                if verdict["status"] == "quota-exceeded":
                    verdict["dropped"] = counts["dropped"]
    except StoreError:
        summaries.count(project.root, proposal.wave, "fs_error")
        raise
    return verdict
