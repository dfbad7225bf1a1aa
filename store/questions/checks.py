"""`check`: the problems in the files' content, and those around them."""

from collections.abc import Iterator

from proposals_tui.model.codes import ProblemCode, Severity
from proposals_tui.model.files import problems
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.store.commit.committer import Committer
from proposals_tui.store.commit.lock import ABANDONED_SECONDS, holder_of
from proposals_tui.store.commit.permissions import read_only
from proposals_tui.store.disk import paths
from proposals_tui.store.errors import StoreError
from proposals_tui.store.host import summaries
from proposals_tui.store.questions.lost_learnings import lost_learnings


def check(committer: Committer, snapshot: Snapshot) -> list[Problem]:
    in_files = [*problems.unusable(snapshot), *problems.hazards(snapshot)]
    return [
        *sorted(in_files, key=lambda problem: (problem.file != FILE_NAMES[Role.QUEUE], problem[:2])),
        *_locks_and_journal(committer),
        *_read_only(committer),
        *orphan_summaries(committer, snapshot),
        *lost_learnings(committer.root, committer.journal, snapshot),
    ]


def _locks_and_journal(committer: Committer) -> Iterator[Problem]:
    by_hand = "If that process is gone, delete the file"
    guard = holder_of(committer.root / paths.GUARD)
    if guard and (guard.is_stale_guard or guard.age > ABANDONED_SECONDS):
        advice = "Repair removes it" if guard.is_stale_guard else by_hand
        yield Problem(
            paths.GUARD, 0, ProblemCode.ABANDONED_GUARD, f"left by {guard}, it blocks every agent. {advice}"
        )
    elif guard and guard.is_foreign:
        yield Problem(
            paths.GUARD, 0, ProblemCode.FOREIGN_LOCK, f"held by {guard}. {by_hand}", Severity.WARNING
        )
    lock = holder_of(committer.root / paths.LOCK)
    if lock and lock.is_stale_lock:
        yield Problem(
            paths.LOCK,
            0,
            ProblemCode.DEAD_LOCK,
            f"left by {lock}, now gone. Repair removes it",
            Severity.WARNING,
        )
    elif lock and lock.is_foreign:
        yield Problem(paths.LOCK, 0, ProblemCode.FOREIGN_LOCK, f"held by {lock}. {by_hand}", Severity.WARNING)
    try:
        entry = committer.journal.interrupted()
    except StoreError as error:
        yield Problem(paths.JOURNAL, 0, ProblemCode.JOURNAL, str(error).rstrip("."), Severity.WARNING)
        return
    if entry and (not lock or lock.is_stale_lock):
        message = f"a commit ({entry.action}) was interrupted. The next one, or repair, finishes it"
        yield Problem(paths.JOURNAL, 0, ProblemCode.INTERRUPTED, message, Severity.WARNING)


def _read_only(committer: Committer) -> Iterator[Problem]:
    message = "it is read-only, so a change that writes here is refused. Check its permissions"
    for name in read_only(committer.root):
        yield Problem(name, 0, ProblemCode.READ_ONLY, message, Severity.WARNING)


def orphan_summaries(committer: Committer, snapshot: Snapshot) -> list[Problem]:
    if snapshot.queue.fault or not all(line.is_blank for line in snapshot.queue.lines):
        return []
    message = "a wave summary with no queue. Repair moves its counts to the journal"
    names = summaries.read_all(committer.root)
    return [
        Problem(f"{paths.METRICS}/{name}", 0, ProblemCode.ORPHAN_SUMMARY, message, Severity.WARNING)
        for name in names
    ]
