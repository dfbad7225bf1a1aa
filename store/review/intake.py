"""Getting into the queue: proposing as the host's CLI does, and recovering what was stranded."""

import errno
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.actions.for_user import queue_typed, typed_proposal
from proposals_tui.model.actions.intake import (
    already_held,
    intake_faults,
    learning_to_replace,
    lines_in_wave,
    recover,
)
from proposals_tui.model.codes import Verdict
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, add
from proposals_tui.model.files.plan import Plan
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role, Table
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import new_record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import FOR_USER
from proposals_tui.model.records.triggers import TRIGGER_FIELDS
from proposals_tui.model.result import Refusal, Result
from proposals_tui.store.commit.committer import new_id
from proposals_tui.store.commit.draft import Draft
from proposals_tui.store.commit.permissions import require_writable
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.errors import StoreError
from proposals_tui.store.host import summaries
from proposals_tui.store.host.place import place_to_work_in
from proposals_tui.store.host.run import read_run
from proposals_tui.store.review.stranded import Stranded, find_stranded

if TYPE_CHECKING:
    from proposals_tui.store.user.settings import Settings

_COUNTED_AS = {
    Verdict.QUEUED: "queued",
    Verdict.QUOTA_EXCEEDED: "dropped",
    Verdict.REJECTED_LOW_CONFIDENCE: "below_floor",
}
# Sandboxes differ in how they refuse a write.
_FORBIDDEN = (errno.EACCES, errno.EPERM, errno.EROFS)


class _Limits(NamedTuple):
    floor: float  # the least confidence
    quota: int  # the most proposals in a wave


class Intake:
    """Adds proposals to the queue."""

    def __init__(
        self, files: Workspace, here: Callable[[], Workspace], mine: Callable[[], Workspace]
    ) -> None:
        """`here` gives the copy in the caller's own checkout, and `mine` the user's own store."""
        self._files = files
        self._here = here
        self._mine = mine

    def destination(self) -> Workspace:
        """Returns the project whose queue gets proposals, even if a worktree's copy was asked for.

        A worktree's queue is deleted with it, so only a session of its own proposes there.
        """
        here = self._files
        if here.worktrees.main is None:
            return here
        root = Path(place_to_work_in(here.root).root)
        if root != here.worktrees.main:
            return here
        main = Workspace(root, here.committer.via, mine=here.mine)
        main.tell_finished(here.committer.tell)
        return main

    def propose(
        self,
        fields: Record,
        settings: "Settings",
        *,
        wave: str | None,
        agent: str | None,
        replaces: str | None = None,
        for_user: bool = False,
        dry_run: bool = False,
    ) -> Record:
        """Queues a proposal if it may be, and returns the verdict, with the statuses of the host's CLI.

        `replaces` is the start of the id of a learning that the proposal corrects.
        """
        project = self.destination()
        if (for_user or replaces) and not project.folder.exists():
            project = self._mine()
        if wave is None:
            wave = self._running_wave(project)
        record = _new_proposal(fields, wave, agent)
        if for_user or not project.folder.is_in_project:
            record[FOR_USER] = True
        faults = intake_faults(record)
        if replaces is not None:
            try:
                snapshot = project.committer.read_usable()
                disputed = learning_to_replace(snapshot, replaces)
                record["replaces"] = disputed.id
                if snapshot.is_users(disputed):
                    record[FOR_USER] = True
            except Refusal as refusal:
                faults.append(f"replaces: {refusal}")
        if faults:
            return {"status": Verdict.ERROR, "validation": faults}
        proposal = Line.of(record)
        hosts = project.host_settings()
        limits = _Limits(*settings.limits(hosts.floor, hosts.quota))
        try:
            return _queue(project, proposal, limits, dry_run)
        except StoreError as error:
            is_main_checkout = project.folder.is_in_project and project.root != self._here().root
            if not is_main_checkout or not _is_forbidden(error):
                raise
        return self._queue_in_worktree(project, proposal, limits, dry_run)

    def _running_wave(self, project: Workspace) -> str:
        for place in (project, self._here()):
            number = read_run(place.root, as_agent=True).wave
            if number is not None:
                return f"W{number}"
        return "W1"

    def _queue_in_worktree(self, main: Workspace, proposal: Line, limits: _Limits, dry_run: bool) -> Record:
        """Queues the proposal in this worktree, for an agent that may not write to the main checkout."""
        verdict = _queue(self._here(), proposal, limits, dry_run, main.committer.read_usable())
        if verdict["status"] in (Verdict.QUEUED, Verdict.DRY_RUN_OK):
            verdict["note"] = (
                f"The main checkout can't be written from here, so the proposal goes to the queue of this "
                f"worktree, {self._here().root}. The review in {main.root} offers to recover it, "
                "for as long as the worktree exists."
            )
        return verdict

    drafted_from = staticmethod(typed_proposal)

    def add_typed(self, proposal: Line, *, dry_run: bool = False) -> Result:
        """Queues a proposal that the person has typed. No quota applies."""
        files = self._files if self._files.folder.exists() else self._mine()
        return files.apply(queue_typed, [proposal], dry_run)

    def stranded(self, snapshot: Snapshot) -> Stranded:
        """Finds the undecided proposals in queues that the host has emptied, and in other worktrees."""
        return find_stranded(self._files.root, self._files.journal, snapshot, self._files.worktrees)

    def recover(self, *stranded: Line, dry_run: bool = False) -> Result:
        """Puts these stranded proposals into the queue."""
        return self._files.apply(recover, stranded, dry_run)


def _new_proposal(fields: Record, wave: str, agent: str | None) -> Record:
    """Returns the record with its keys in the host's order, and without those that are empty."""
    required = {key: value for key, value in fields.items() if key not in TRIGGER_FIELDS}
    record = new_record({"wave_id": wave, **required})
    if agent:
        record["proposed_by_agent"] = agent
    for name in TRIGGER_FIELDS:
        if fields.get(name):
            record[name] = fields[name]
    return record


def _is_forbidden(error: BaseException) -> bool:
    """Tells whether the system refused a write, as opposed to a busy lock or a full disk."""
    cause = error.__cause__ or error.__context__
    if isinstance(cause, OSError):
        return cause.errno in _FORBIDDEN
    return cause is not None and _is_forbidden(cause)


def _queue(
    files: Workspace, proposal: Line, limits: _Limits, dry_run: bool, main: Snapshot | None = None
) -> Record:
    """Writes the proposal to this project's queue if it passes, and returns the verdict.

    Where the project is a worktree that stands in for the `main` checkout, that one's records count.
    """
    change = Change(Action.PROPOSE, proposal.id, [add(Role.QUEUE, proposal)])

    def judge(snapshot: Snapshot) -> Record:
        for skip in files.committer.room().fit(Plan([change])).skipped:
            return {"status": Verdict.ERROR, "validation": [f"{skip.code}: {skip.message}"]}
        if main:
            snapshot = _as_if_recovered(main, snapshot)
        return _verdict(snapshot, proposal, limits) | {"root": str(files.root)}

    draft = Draft(judge, files.committer.read_usable())
    status = draft.value["status"]
    if status in (Verdict.DUPLICATE, Verdict.ERROR):
        return draft.value
    changes = [change] if status is Verdict.QUEUED else []
    if dry_run:
        require_writable(files.folder, changes)
        if not changes:
            return draft.value
        shown = {"type": proposal.type, "subject": proposal.subject, "wave": proposal.wave}
        return {"status": Verdict.DRY_RUN_OK, "dryRun": True, **shown, "root": str(files.root)}
    require_writable(files.folder, [])  # else not even the failure can be counted
    try:
        require_writable(files.folder, changes)
        files.committer.hide_exposed()
        files.committer.queue.ask_git(changes)
        with files.committer.locked_for(draft):
            return _write_locked(files, draft.snapshot, change, draft.value)
    except StoreError:
        summaries.count(files.folder, proposal.wave, "fs_error")
        raise


def _as_if_recovered(main: Snapshot, worktree: Snapshot) -> Snapshot:
    """Returns the main checkout's files, with the worktree's proposals added to the queue."""
    waiting = [line for line in worktree.queue.records if line.id not in main.queue.by_id]
    return main.with_table(Role.QUEUE, Table([*main.queue.records, *waiting]))


def _verdict(snapshot: Snapshot, proposal: Line, limits: _Limits) -> Record:
    if held := already_held(snapshot, proposal, time.time()):
        return {"status": Verdict.DUPLICATE, "id": held.id}
    confidence = proposal.record["confidence"]
    if confidence < limits.floor:
        return {"status": Verdict.REJECTED_LOW_CONFIDENCE, "floor": limits.floor, "provided": confidence}
    queued = lines_in_wave(snapshot, proposal.wave)
    if queued >= limits.quota:
        return {"status": Verdict.QUOTA_EXCEEDED, "quota": limits.quota}
    position = f"{queued + 1}/{limits.quota}"
    return {"status": Verdict.QUEUED, "position": position, "wave": proposal.wave, "id": proposal.id}


def _write_locked(files: Workspace, snapshot: Snapshot, change: Change, verdict: Record) -> Record:
    """Carries out the verdict, and counts it in the wave's summary as the host does."""
    status = verdict["status"]
    if status is Verdict.QUEUED:
        files.committer.write_locked(snapshot, [change], new_id())
    if status in _COUNTED_AS:
        counts = summaries.count(files.folder, change.edits[0].line.wave, _COUNTED_AS[status])
        if status is Verdict.QUOTA_EXCEEDED:
            verdict["dropped"] = counts["dropped"]
    return verdict
