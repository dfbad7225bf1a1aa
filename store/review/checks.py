"""`check`: the problems in the files' content, and those around them."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from proposals_tui.model.codes import ProblemCode, Severity
from proposals_tui.model.files import layout, problems
from proposals_tui.model.files.problems import Problem
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, SHARED, Role
from proposals_tui.model.records.text import counted
from proposals_tui.store.commit.committer import Committer
from proposals_tui.store.commit.lock import ABANDONED_SECONDS
from proposals_tui.store.commit.permissions import read_only
from proposals_tui.store.errors import StoreError
from proposals_tui.store.git.checkouts import top_of_checkout
from proposals_tui.store.host import summaries
from proposals_tui.store.review.lost_learnings import lost_learnings

if TYPE_CHECKING:  # few projects are in the middle of a merge
    from proposals_tui.model.actions.three_way import Versions


def check(committer: Committer, snapshot: Snapshot, *, ask_git: bool) -> list[Problem]:
    """Returns all problems: first those in the files, then those with locks, the journal and permissions."""
    in_files = [*problems.unusable(snapshot), *problems.hazards(snapshot)]
    if ask_git:
        in_files += _unmerged(committer, snapshot)
    return [
        *sorted(in_files, key=lambda problem: (problem.file != FILE_NAMES[Role.QUEUE], problem[:2])),
        *_locks_and_journal(committer),
        *_read_only(committer),
        *(_refusal_of_git(committer) if ask_git else ()),
        *(_untrusted(committer) if ask_git else ()),
        *orphan_summaries(committer, snapshot),
        *lost_learnings(committer.root, committer.journal, snapshot),
    ]


def conflicts(committer: Committer) -> "tuple[dict[Role, Versions], set[bytes]]":
    """Returns git's versions of each unmerged shared file, and the lines that our changes have removed."""
    from proposals_tui.store.git.conflicts import in_conflict  # `status` rarely needs git

    found = in_conflict(committer.root, [FILE_NAMES[role] for role in SHARED])
    if not found:
        return {}, set()
    from proposals_tui.model.actions.three_way import Versions, content

    removed: set[bytes] = set()
    for recorded in committer.journal.own():
        if recorded.stands:
            removed.update(content(edit.before) for edit in recorded.change.edits if edit.before)
    index = {role: Versions(*found[name]) for role, name in FILE_NAMES.items() if name in found}
    return index, removed


def _unmerged(committer: Committer, snapshot: Snapshot) -> Iterator[Problem]:
    """Yields a problem for each unmerged file that lacks changes which the other branch made."""
    index, removed = conflicts(committer)
    for role, versions in index.items():
        from proposals_tui.model.actions.repair import unmerged_steps

        if snapshot.tables[role].fault:
            continue
        steps = unmerged_steps(snapshot, role, versions, removed)
        if steps:
            message = (
                f"git has not merged it, and it lacks {counted(len(steps), 'change')} of their side. "
                "Repair it before `git add`, which would lose them"
            )
            yield Problem(FILE_NAMES[role], 0, ProblemCode.UNMERGED, message)


def _locks_and_journal(committer: Committer) -> Iterator[Problem]:
    """Yields problems for a dead or foreign lock or guard, an unreadable journal and an unfinished commit."""
    by_hand = "If that process is gone, delete the file"
    guard = committer.lock.holder(layout.GUARD)
    if guard and (guard.is_stale_guard or guard.age > ABANDONED_SECONDS):
        advice = "Repair removes it" if guard.is_stale_guard else by_hand
        yield Problem(
            layout.GUARD, 0, ProblemCode.ABANDONED_GUARD, f"left by {guard}, it blocks every agent. {advice}"
        )
    elif guard and guard.is_foreign:
        yield Problem(
            layout.GUARD, 0, ProblemCode.FOREIGN_LOCK, f"held by {guard}. {by_hand}", Severity.WARNING
        )
    lock = committer.lock.holder(layout.LOCK)
    if lock and lock.is_stale_lock:
        yield Problem(
            layout.LOCK,
            0,
            ProblemCode.DEAD_LOCK,
            f"left by {lock}, now gone. Repair removes it",
            Severity.WARNING,
        )
    elif lock and lock.is_foreign:
        yield Problem(
            layout.LOCK, 0, ProblemCode.FOREIGN_LOCK, f"held by {lock}. {by_hand}", Severity.WARNING
        )
    try:
        entry = committer.journal.interrupted()
    except StoreError as error:
        yield Problem(layout.JOURNAL, 0, ProblemCode.JOURNAL, str(error).rstrip("."), Severity.WARNING)
        return
    if entry and (not lock or lock.is_stale_lock):
        advice = "The next one, or repair, finishes it"
        if not committer.journal.origin.has_begun(entry.id):
            advice = "It may not be yours, so the next one drops it. If it is, repair finishes it"
        message = f"a commit ({entry.action}) was interrupted. {advice}"
        yield Problem(layout.JOURNAL, 0, ProblemCode.INTERRUPTED, message, Severity.WARNING)


def _untrusted(committer: Committer) -> list[Problem]:
    from proposals_tui.store.review.untrusted import untrusted  # `status` has no time for it

    return untrusted(committer.root, committer.folder)


def _read_only(committer: Committer) -> Iterator[Problem]:
    message = "it is read-only, so a change that writes here is refused. Check its permissions"
    for name in read_only(committer.folder):
        yield Problem(name, 0, ProblemCode.READ_ONLY, message, Severity.WARNING)


def _refusal_of_git(committer: Committer) -> Iterator[Problem]:
    import shlex

    from proposals_tui.store.git.git import complaint

    if "safe.directory" in complaint(committer.root):
        top = shlex.quote(top_of_checkout(str(committer.root)))
        message = (
            "git refuses this repository, since another user owns it, so no renamed file is followed. "
            f"If you trust it, run: git config --global --add safe.directory {top}"
        )
        yield Problem(".git", 0, ProblemCode.GIT_REFUSES, message, Severity.WARNING)


def orphan_summaries(committer: Committer, snapshot: Snapshot) -> list[Problem]:
    """Returns a problem for each wave summary that is still there although the queue is empty."""
    if snapshot.queue.fault or not all(line.is_blank for line in snapshot.queue.lines):
        return []
    message = "a wave summary with no queue. Repair moves its counts to the journal"
    names = summaries.read_all(committer.folder)
    return [
        Problem(f"{layout.METRICS}/{name}", 0, ProblemCode.ORPHAN_SUMMARY, message, Severity.WARNING)
        for name in names
    ]
