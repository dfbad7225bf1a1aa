"""`check` and its repair: the problems in the files' content, and those around them."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import takewhile

from proposals_tui.model.actions.repair import Step, repair_steps
from proposals_tui.model.actions.repair import repair as repair_change
from proposals_tui.model.advice.secrets import masked
from proposals_tui.model.files import problems
from proposals_tui.model.files.edits import Plan
from proposals_tui.model.files.problems import WARNING, Problem
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.reports.history import LOST, our_decisions
from proposals_tui.model.result import Result
from proposals_tui.store.commit.lock import ABANDONED_SECONDS, holder_of
from proposals_tui.store.disk import paths
from proposals_tui.store.errors import StoreError
from proposals_tui.store.host import summaries
from proposals_tui.store.host.run import read_run
from proposals_tui.store.project import Project, in_parts


def check(project: Project, snapshot: Snapshot) -> list[Problem]:
    in_files = [*problems.unusable(snapshot), *problems.hazards(snapshot)]
    return [
        *sorted(in_files, key=lambda problem: (problem.file != FILE_NAMES[Role.QUEUE], problem[:2])),
        *_locks_and_journal(project),
        *_orphans(project, snapshot),
        *_lost_learnings(project, snapshot),
    ]


def _locks_and_journal(project: Project) -> Iterator[Problem]:
    by_hand = "If that process is gone, delete the file"
    guard = holder_of(project.root / paths.GUARD)
    if guard and (guard.is_stale_guard or guard.age > ABANDONED_SECONDS):
        advice = "Repair removes it" if guard.is_stale_guard else by_hand
        yield Problem(paths.GUARD, 0, "abandoned-guard", f"left by {guard}, it blocks every agent. {advice}")
    elif guard and guard.is_foreign:
        yield Problem(paths.GUARD, 0, "foreign-lock", f"held by {guard}. {by_hand}", WARNING)
    lock = holder_of(project.root / paths.LOCK)
    if lock and lock.is_stale_lock:
        yield Problem(paths.LOCK, 0, "dead-lock", f"left by {lock}, now gone. Repair removes it", WARNING)
    elif lock and lock.is_foreign:
        yield Problem(paths.LOCK, 0, "foreign-lock", f"held by {lock}. {by_hand}", WARNING)
    try:
        entry = project.ledger.journal.interrupted()
    except StoreError as error:
        yield Problem(paths.JOURNAL, 0, "journal", str(error).rstrip("."), WARNING)
        return
    if entry and (not lock or lock.is_stale_lock):
        message = f"a commit ({entry.action}) was interrupted. The next one, or repair, finishes it"
        yield Problem(paths.JOURNAL, 0, "interrupted", message, WARNING)


def _orphans(project: Project, snapshot: Snapshot) -> list[Problem]:
    if snapshot.queue.fault or not all(line.is_blank for line in snapshot.queue.lines):
        return []
    message = "a wave summary with no queue. Repair moves its counts to the journal"
    names = summaries.read_all(project.root)
    return [Problem(f"{paths.METRICS}/{name}", 0, "orphan-summary", message, WARNING) for name in names]


def _lost_learnings(project: Project, snapshot: Snapshot) -> Iterator[Problem]:
    """Only those of the current run: the close of a run drops learnings on purpose."""
    run = read_run(project.root)
    if not run.active or snapshot.learnings.fault:
        return
    since = run.started_at or 0.0
    journal = takewhile(lambda recorded: recorded.at >= since, project.ledger.journal.readable())
    for decision in our_decisions(snapshot, journal).values():
        learning = decision.written
        in_this_run = run.started_at or learning.record.get("source_session") == run.session
        if decision.state == LOST and in_this_run and not learning.has_expired(time.time()):
            message = (
                f"{masked(learning).label} was accepted in this run, and is now in neither the store nor its "
                f"archive. Put it back from History, or with `learnings restore {learning.id}`"
            )
            yield Problem(FILE_NAMES[Role.LEARNINGS], 0, "lost-learning", message, WARNING)


def repair(project: Project, *, dry_run: bool = False) -> Result:
    """One undo. The result has one message for each step."""
    steps = [f"{name}: remove it, as its owner is dead" for name in project.ledger.lock.stale_files()]
    if project.ledger.journal.interrupted():
        steps.append(f"{paths.JOURNAL}: finish the interrupted commit")

    def planner(part: list[Step], snapshot: Snapshot) -> Plan:
        change = repair_change(snapshot, part)
        orphans = [f"{orphan.file}: move its counts to the journal" for orphan in _orphans(project, snapshot)]
        message = "\n".join(filter(None, [change.message, *orphans]))
        return Plan([change._replace(message=message)] if message else [])

    parts = in_parts(repair_steps(project.begin(dry_run)), lambda step: step.edits[0].line)
    result = project.commit_all([partial(planner, part) for part in parts], dry_run=dry_run)
    result.messages = steps + [step for message in result.messages for step in message.split("\n")]
    return result
