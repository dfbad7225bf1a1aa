"""What all the parts of `Project` share: reading the files, and cutting a request into commits."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from proposals_tui.model.codes import SkipCode, Via
from proposals_tui.model.files.edits import Change
from proposals_tui.model.files.plan import Plan, Planner, RecordAction, in_parts, plan_each
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.files.table import oldest_first
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal, Result, Skipped
from proposals_tui.store.commit.committer import Committer, new_id
from proposals_tui.store.commit.signals import deferred_signals
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import StoreError
from proposals_tui.store.host.worktrees import Worktrees

if TYPE_CHECKING:
    from proposals_tui.store.host.project_settings import ProjectSettings

# A record, by a unique prefix of its id, or as it was shown. One that has changed since is refused.
Target = str | Line
Index = Callable[[Snapshot], Mapping[str, Line]]
# Told how many of how many records are done. It returns False to stop the work there.
Progress = Callable[[int, int], bool]
# Entered around the commits of each request on several records, with their number.
ProgressScope = Callable[[int], AbstractContextManager[Progress]]


class Workspace:
    def __init__(
        self, root: Path, via: Via, folder: StoreFolder | None = None, mine: StoreFolder | None = None
    ) -> None:
        """`folder` is the store, and `mine` the user's own, if they are not in their usual places."""
        self.mine = mine or StoreFolder.mine()
        self.root = root
        self.folder = folder or (self.mine if str(root) == self.mine.root else StoreFolder.of(root))
        self.progress_scope: ProgressScope = _without_progress
        self.committer = Committer(self.root, self.folder, via, self.mine)
        self.journal = self.committer.journal
        self.worktrees = Worktrees(self.root)

    def read(self) -> Snapshot:
        """Returns the shared files, as the same object until one changes. An unusable one reads as empty."""
        return self.committer.read()

    def host_settings(self) -> "ProjectSettings":
        from proposals_tui.store.host.project_settings import read_project_settings  # few commands need them

        return read_project_settings(self.root)

    @contextmanager
    def reporting(self, progress: Progress) -> Iterator[None]:
        """Makes long work tell `progress` between its commits. A signal then stops it between two commits.

        Enter this in the main thread: only there can signals be held back, wherever the work then runs.
        """
        earlier = self.progress_scope
        with deferred_signals() as signals:
            self.progress_scope = lambda _: nullcontext(
                lambda done, total: progress(done, total) and not signals
            )
            try:
                yield
            finally:
                self.progress_scope = earlier

    def tell_finished(self, tell: Callable[[str], None]) -> None:
        """Has `tell` called with a sentence whenever an interrupted commit has been finished."""
        self.committer.tell = tell

    def settle(self) -> None:
        """Finishes an interrupted commit, and clears a dead lock."""
        self.committer.settle()

    def begin(self, dry_run: bool = False, *, mends: bool = False) -> Snapshot:
        """Returns the files to work a change out from, after finishing any interrupted commit.

        A request that `mends`, as undo and repair do, also finishes a commit of unknown origin.
        """
        if not dry_run:
            refuse_agents()
            self.committer.settle(is_asked=mends)
        return self.committer.read_usable()

    def apply(
        self,
        action: RecordAction,
        targets: Iterable[Target],
        dry_run: bool,
        among: Index = Snapshot.index,
        noun: str = "proposal",
    ) -> Result:
        """Carries out one action on each target, as one undo."""
        lines, unknown = self._lines_for(targets, dry_run, among, noun)
        planners = [partial(plan_each, action, part) for part in in_parts(lines, lambda line: line)]
        result = self.commit_all(planners, len(lines), dry_run)
        result.skipped += unknown
        return result

    def _lines_for(
        self, targets: Iterable[Target], dry_run: bool, among: Index = Snapshot.index, noun: str = "proposal"
    ) -> tuple[list[Line], list[Skipped]]:
        """Returns the targets' lines, and the ids that name none. Those found by id come last."""
        targets = list(targets)
        ids = [target for target in targets if isinstance(target, str)]
        index: Mapping[str, Line] = {}
        if ids:
            index = among(self.begin(dry_run))
        named, unknown = [], []
        for id_ in ids:
            try:
                named.append(resolve(id_, index, noun))
            except Refusal as refusal:
                unknown.append(refusal.about(id_))
        shown = [target for target in targets if not isinstance(target, str)]
        return shown + oldest_first(dict.fromkeys(named)), unknown

    def learning(self, target: Target, dry_run: bool, *, or_users: bool = False) -> Line:
        """Returns the stored learning that the target names. Raises Refusal if it names none."""
        if isinstance(target, str):
            snapshot = self.begin(dry_run)
            users = snapshot.users_learnings.by_id if or_users else {}
            return resolve(target, users | snapshot.stored(), "learning")
        return target

    def commit_all(
        self,
        planners: Sequence[Planner],
        total: int,
        dry_run: bool,
        restores: Mapping[str, str] = {},
        on_commit: Callable[[Plan], None] = lambda _: None,
    ) -> Result:
        """Makes one commit for each planner, and all of them one undo. `total` counts the records."""
        snapshot, room = self.begin(dry_run), self.committer.room()
        result, batch, waiting = Result(dry_run=dry_run), new_id(), deque(planners)
        done = 0
        scope = self.progress_scope if total > 1 else _without_progress
        with scope(total) as progress:
            while waiting:
                planner = waiting.popleft()
                try:
                    if dry_run:
                        plan = self.committer.plan(planner, snapshot, room)
                    else:
                        plan = self.committer.commit(
                            planner, batch, more_to_come=bool(waiting), restores=restores
                        )
                except StoreError as error:
                    if not result.done:
                        raise
                    return _stopped(result, done, str(error))
                on_commit(plan)
                done += sum(map(_records_in, plan.changes))
                result.done += [change.id for change in plan.changes]
                result.messages += [change.message for change in plan.changes]
                result.skipped += plan.skipped
                if plan.rest:
                    waiting.appendleft(plan.rest)
                    if dry_run:
                        snapshot = snapshot.after(plan.changes)
                if waiting and not progress(done + len(result.skipped), total):
                    return _stopped(result, done, "the rest is as it was.")
        return result


def refuse_agents() -> None:
    """Raises StoreError inside one of the host's agents, which may only propose."""
    if os.environ.get("SO_WAVE_AGENT") == "1":
        raise StoreError(
            "SO_WAVE_AGENT=1 is set, and an agent may only propose. Review from a shell without it."
        )


def _without_progress(_total: int) -> AbstractContextManager[Progress]:
    return nullcontext(lambda _done, _total: True)


def _records_in(change: Change) -> int:
    """Returns how many records a change counts for. A repair's message has a line for each."""
    if change.action.mends_lines:
        return change.message.count("\n") + 1
    return 1


def _stopped(result: Result, done: int, why: str) -> Result:
    result.skipped.append(Skipped("", SkipCode.STOPPED, f"Stopped after {done:,}: {why}"))
    return result
