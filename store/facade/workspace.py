"""What all the parts of `Project` share: reading the files, and cutting a request into commits."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.codes import SkipCode, Via
from proposals_tui.model.files.edits import Change, by_role
from proposals_tui.model.files.plan import Planner, RecordAction, in_parts, plan_each
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.files.table import Role, oldest_first
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal, Result, Skipped
from proposals_tui.store.commit.committer import Committer, new_id
from proposals_tui.store.commit.signals import deferred_signals
from proposals_tui.store.errors import StoreError
from proposals_tui.store.host.worktrees import Worktrees

if TYPE_CHECKING:
    from proposals_tui.store.host.project_settings import ProjectSettings
    from proposals_tui.store.questions.advisor import Advisor

# A record, by a unique prefix of its id, or as it was shown. One that has changed since is refused.
Target = str | Line
Index = Callable[[Snapshot], Mapping[str, Line]]
# Told how many of how many records are done. It returns False to stop the work there.
Progress = Callable[[int, int], bool]
# Entered around the commits of each request on several records, with their number.
ProgressScope = Callable[[int], AbstractContextManager[Progress]]


class Workspace:
    def __init__(self, root: Path, via: Via) -> None:
        self.root = root
        self.progress_scope: ProgressScope = _without_progress
        self.committer = Committer(self.root, via)
        self.journal = self.committer.journal
        self.worktrees = Worktrees(self.root)

    @cached_property
    def advisor(self) -> "Advisor":
        from proposals_tui.store.questions.advisor import Advisor  # most commands need no advice

        return Advisor(self.root)

    def read(self) -> Snapshot:
        """The same object until a file changes. A file that can't be used reads as empty, with its fault."""
        return self.committer.read()

    def host_settings(self) -> "ProjectSettings":
        from proposals_tui.store.host.project_settings import read_project_settings  # few commands need them

        return read_project_settings(self.root)

    @contextmanager
    def reporting(self, progress: Progress) -> Iterator[None]:
        """Long work tells `progress` between its commits. Signals wait for the end, and stop the work early.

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
        """`tell` gets a sentence whenever an interrupted commit has been finished."""
        self.committer.tell = tell

    def settle(self) -> None:
        """Finish an interrupted commit, and clear a dead lock."""
        self.committer.settle()

    def begin(self, dry_run: bool = False) -> Snapshot:
        """What a change should be worked out from: the files with any interrupted commit finished."""
        if not dry_run:
            refuse_agents()
            self.settle()
        return self.committer.read_usable()

    def apply(
        self,
        action: RecordAction,
        targets: Iterable[Target],
        dry_run: bool,
        among: Index = Snapshot.index,
        noun: str = "proposal",
    ) -> Result:
        """Carry out one action on each target, as one undo."""
        lines, unknown = self._lines_for(targets, dry_run, among, noun)
        planners = [partial(plan_each, action, part) for part in in_parts(lines, lambda line: line)]
        result = self.commit_all(planners, len(lines), dry_run)
        result.skipped += unknown
        return result

    def _lines_for(
        self, targets: Iterable[Target], dry_run: bool, among: Index = Snapshot.index, noun: str = "proposal"
    ) -> tuple[list[Line], list[Skipped]]:
        """Lines keep their order. Those that are named by id follow, oldest first."""
        targets = list(targets)
        ids = [target for target in targets if isinstance(target, str)]
        index = among(self.begin(dry_run)) if ids else {}
        named, unknown = [], []
        for id_ in ids:
            try:
                named.append(resolve(id_, index, noun))
            except Refusal as refusal:
                unknown.append(refusal.about(id_))
        shown = [target for target in targets if not isinstance(target, str)]
        return shown + oldest_first(dict.fromkeys(named)), unknown

    def learning(self, target: Target, dry_run: bool) -> Line:
        """The other record of a merge or a supersede. Without it nothing can go ahead, so this raises."""
        return (
            resolve(target, self.begin(dry_run).stored(), "learning") if isinstance(target, str) else target
        )

    def commit_all(
        self, planners: Sequence[Planner], total: int, dry_run: bool, restores: Mapping[str, str] = {}
    ) -> Result:
        """One commit for each planner, and all of them one undo. `total` counts the records."""
        snapshot, room = self.begin(dry_run), self.committer.room()
        result, batch, waiting = Result(dry_run=dry_run), new_id(), deque(planners)
        done = 0
        with (self.progress_scope if total > 1 else _without_progress)(total) as progress:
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
                done += sum(map(_records_in, plan.changes))
                result.done += [change.id for change in plan.changes]
                result.messages += [change.message for change in plan.changes]
                result.skipped += plan.skipped
                if plan.rest:
                    waiting.appendleft(plan.rest)
                    snapshot = snapshot.after(plan.changes) if dry_run else snapshot
                if waiting and not progress(done + len(result.skipped), total):
                    return _stopped(result, done, "the rest is as it was.")
        return result

    def editing(
        self, edit: Callable[..., Change], fields: Record, cited_paths: bool, lead: int | None
    ) -> RecordAction:
        @cache  # so that git never runs under the lock
        def fields_for(line: Line) -> Record:
            if not cited_paths and lead is None:
                return fields
            edited = Line.of(with_fields(line.record, fields))
            paths = self._cited_paths(edited) if cited_paths else {}
            return fields | paths | ({} if lead is None else _leading(edited, lead))

        return lambda snapshot, line: edit(snapshot, line, fields=fields_for(line))

    def _cited_paths(self, line: Line) -> Record:
        from proposals_tui.model.advice.cited.citations import cited_paths

        self.advisor.notice_changes()
        paths = cited_paths(line, [cite for cite in self.advisor.cites(line) if not cite.is_by_name])
        return {} if paths == line.paths else {"file_paths": paths}

    def apply_to_store(
        self,
        action: RecordAction,
        targets: Iterable[Target],
        dry_run: bool,
        among: Index = Snapshot.stored,
        noun: str = "learning",
    ) -> Result:
        """As `apply`, with notes on what agents lose by it, or go on reading despite it."""
        from proposals_tui.model.advice.delivery.consequences import consequences, rules_left_behind
        from proposals_tui.model.advice.delivery.reach import Pool

        planned: dict[Line, Change] = {}

        def noted(snapshot: Snapshot, line: Line) -> Change:
            planned[line] = action(snapshot, line)
            return planned[line]

        before = self.begin(dry_run)
        result = self.apply(noted, targets, dry_run, among, noun)
        done = set(result.done)
        changes = [change for change in planned.values() if change.id in done]
        if edits := by_role(changes).get(Role.LEARNINGS):
            self.advisor.notice_changes()
            old = self.advisor.pool(before)
            new = Pool(before.after(changes).learnings.lines, old.rules, old.now)
            result.notes = consequences(edits, old, new, has_host=self.advisor.has_host)
            result.rules = [rule.path for rule in rules_left_behind(edits, old)]
        return result

    def warnings_of(self, snapshot: Snapshot, lines: Sequence[Line]) -> dict[Line, list[Caution]] | None:
        """Each record's warnings. None if the person has stopped the search."""
        found: dict[Line, list[Caution]] = {}
        with self.progress_scope(len(lines)) as progress:
            self.advisor.prepare(snapshot, lines)
            for line in lines:
                if not progress(len(found), len(lines)):
                    return None
                found[line] = self.advisor.warnings(snapshot, line)
        return found


def refuse_agents() -> None:
    if os.environ.get("SO_WAVE_AGENT") == "1":
        raise StoreError(
            "SO_WAVE_AGENT=1 is set, and an agent may only propose. Review from a shell without it."
        )


def _without_progress(_total: int) -> AbstractContextManager[Progress]:
    return nullcontext(lambda _done, _total: True)


def _records_in(change: Change) -> int:
    """A repair is one change, whose message has a line for each step."""
    return change.message.count("\n") + 1 if change.action.mends_lines else 1


def _stopped(result: Result, done: int, why: str) -> Result:
    result.skipped.append(Skipped("", SkipCode.STOPPED, f"Stopped after {done:,}: {why}"))
    return result


def _leading(line: Line, number: int) -> Record:
    from proposals_tui.model.records.sentences import lead_with

    try:
        return {"insight": lead_with(line.insight, number)}
    except ValueError as error:
        raise Refusal(SkipCode.INVALID, f"Nothing was changed. {error}") from None
