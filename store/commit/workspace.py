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
    from proposals_tui.model.delivery.readers.readers import Readers
    from proposals_tui.store.advice.advisor import Advisor
    from proposals_tui.store.host.project_settings import ProjectSettings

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
        from proposals_tui.store.advice.advisor import Advisor  # most commands need no advice

        return Advisor(self.root, self.committer.via)

    def readers(self) -> "Readers":
        """Returns who reads the store at this moment."""
        return self.advisor.delivery.find_readers()

    def lasting_days(self) -> int | None:
        """Returns the life that a learning gets where no reader would renew it. None means the host's."""
        return self.readers().lifetime_days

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

    def begin(self, dry_run: bool = False) -> Snapshot:
        """Returns the files to work a change out from, after finishing any interrupted commit."""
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

    def learning(self, target: Target, dry_run: bool) -> Line:
        """Returns the stored learning that the target names. Raises Refusal if it names none."""
        if isinstance(target, str):
            return resolve(target, self.begin(dry_run).stored(), "learning")
        return target

    def commit_all(
        self, planners: Sequence[Planner], total: int, dry_run: bool, restores: Mapping[str, str] = {}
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

    def editing(
        self, edit: Callable[..., Change], fields: Record, cited_paths: bool, lead: int | None
    ) -> RecordAction:
        """Returns the action that sets the fields, adds the cited paths, and puts sentence `lead` first."""

        @cache  # so that git never runs under the lock
        def fields_for(line: Line) -> Record:
            if not cited_paths and lead is None:
                return fields
            edited = Line.of(with_fields(line.record, fields))
            changed = dict(fields)
            if cited_paths:
                changed |= self._cited_paths(edited)
            if lead is not None:
                changed |= _leading(edited, lead)
            return changed

        return lambda snapshot, line: edit(snapshot, line, fields=fields_for(line))

    def _cited_paths(self, line: Line) -> Record:
        """Returns the field that adds the files which the record cites, or nothing if it has them."""
        from proposals_tui.model.advice.cited.citations import cited_paths

        self.advisor.notice_changes()
        cites = self.advisor.repository.cites([line])[line]
        paths = cited_paths(line, [cite for cite in cites if not cite.is_by_name])
        if paths == line.paths:
            return {}
        return {"file_paths": paths}

    def apply_to_store(
        self,
        action: RecordAction,
        targets: Iterable[Target],
        dry_run: bool,
        among: Index = Snapshot.stored,
        noun: str = "learning",
    ) -> Result:
        """Does as `apply` does, and adds notes on what agents lose by it, or go on reading despite it."""
        from proposals_tui.model.delivery.readers.consequences import consequences, rules_left_behind
        from proposals_tui.model.delivery.readers.stock import Stock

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
            old = self.advisor.delivery.stock(before)
            new = Stock(before.after(changes).learnings.lines, old.rules, old.now)
            result.notes = consequences(edits, self.advisor.delivery.readers, old, new)
            result.notes += self._unread_by_agents()
            result.rules = [rule.path for rule in rules_left_behind(edits, old)]
        return result

    def _unread_by_agents(self) -> list[str]:
        """Returns a sentence if connected agents read another checkout's store than this one."""
        from proposals_tui.store.agents.connecting import connected
        from proposals_tui.store.git.place import store_that_counts

        theirs = store_that_counts(str(self.root))
        if (
            theirs is None
            or Path(theirs) == self.root
            or not (connected(self.root) or connected(Path(theirs)))
        ):
            return []
        return [
            f"That is this worktree's copy. Connected agents read the main checkout's: use --root {theirs}"
        ]

    def warnings_of(self, snapshot: Snapshot, lines: Sequence[Line]) -> dict[Line, list[Caution]] | None:
        """Returns each record's warnings, or None if the person has stopped the search."""
        found: dict[Line, list[Caution]] = {}
        with self.progress_scope(len(lines)) as progress:
            self.advisor.prepare(snapshot, lines)
            for line in lines:
                if not progress(len(found), len(lines)):
                    return None
                found[line] = self.advisor.warnings(snapshot, line)
        return found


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


def _leading(line: Line, number: int) -> Record:
    from proposals_tui.model.records.sentences import lead_with

    try:
        return {"insight": lead_with(line.insight, number)}
    except ValueError as error:
        raise Refusal(SkipCode.INVALID, f"Nothing was changed. {error}") from None
