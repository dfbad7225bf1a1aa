"""The facade that the screen, the commands and other programs share."""

import os
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Self, TypeVar

from proposals_tui import model
from proposals_tui.model.actions import decisions
from proposals_tui.model.actions.undo import Recorded, plan_undo, take_back
from proposals_tui.model.files.edits import Action, Plan, plan_each
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.files.table import Role, oldest_first
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.history import host_decision
from proposals_tui.model.result import Refusal, Result, Skipped
from proposals_tui.store.commit.committer import Ledger, Planner, new_id
from proposals_tui.store.disk.paths import find_root
from proposals_tui.store.errors import StoreError
from proposals_tui.store.host.run import read_run

T = TypeVar("T")

# Keeps each hold of the lock far below the second after which agents give up.
_RECORDS_PER_COMMIT = 1000
_BYTES_PER_COMMIT = 2 * 2**20


class Project:
    """A folder that holds `.orchestrator/`. Its public members are those in docs/python.md."""

    def __init__(self, root: str | os.PathLike[str], *, via: str = "api") -> None:
        self.root = Path(root).resolve()
        self.ledger = Ledger(self.root, via)

    @classmethod
    def find(cls, start: str | os.PathLike[str] = ".", *, via: str = "api") -> Self:
        """The nearest project at or above `start`, stopping at the top of a git checkout."""
        return cls(find_root(Path(start).resolve()), via=via)

    def pending(self) -> "list[model.Proposal]":
        """Oldest first."""
        return [model.Proposal.from_record(line.record) for line in self.ledger.read_usable().pending]

    def learnings(self) -> "list[model.Learning]":
        lines = self.ledger.read_usable().learnings.records
        return [model.Learning.from_record(line.record) for line in lines]

    def accept(
        self, *ids: str, session: str | None = None, force: bool = False, dry_run: bool = False
    ) -> Result:
        return self.apply_to_ids(self.accepting(session=session, force=force), ids, dry_run=dry_run)

    def discard(self, *ids: str, reason: str = "", dry_run: bool = False) -> Result:
        return self.apply_to_ids(
            partial(decisions.discard, now=time.time(), note=reason), ids, dry_run=dry_run
        )

    def undo(self, id: str | None = None, *, dry_run: bool = False) -> Result:
        """Take back the latest change that stands, or the latest to one record."""
        snapshot = self.begin(dry_run)
        if id is None:
            return self.undo_changes(self.latest_changes(), dry_run=dry_run)
        standing = [recorded for recorded in self.ledger.journal.recorded() if recorded.stands]
        try:
            line = resolve(id, journalled_lines(standing) | snapshot.index())
        except Refusal as refusal:
            return Result(skipped=[refusal.about(id)], dry_run=dry_run)
        if latest := next((recorded for recorded in standing if recorded.change.touches(line.id)), None):
            return self.undo_changes([latest], dry_run=dry_run)
        if any(map(host_decision, snapshot.outcomes(line))):
            return self.apply(take_back, [line], dry_run=dry_run)
        nothing = Skipped(line.id, "nothing-to-undo", f"Nothing to undo for {line.label}.")
        return Result(skipped=[nothing], dry_run=dry_run)

    # The rest is internal: the screen and the commands use it, and it may change.

    def read(self) -> Snapshot:
        return self.ledger.read()

    def begin(self, dry_run: bool = False) -> Snapshot:
        """What a change should be worked out from: the files with any interrupted commit finished."""
        if not dry_run:
            if is_wave_agent():
                raise StoreError(
                    "SO_WAVE_AGENT=1 is set, and an agent may only propose. Review from a shell without it."
                )
            self.ledger.settle()
        return self.ledger.read_usable()

    def session(self) -> str:
        return read_run(self.root).session

    def accepting(self, *, session: str | None = None, force: bool = False) -> Action:
        return partial(decisions.accept, session=session or self.session(), now=time.time(), force=force)

    def apply_to_ids(
        self,
        action: Action,
        ids: Iterable[str],
        *,
        among: Callable[[Snapshot], Mapping[str, Line]] = Snapshot.index,
        noun: str = "proposal",
        dry_run: bool = False,
    ) -> Result:
        index, lines, unknown = among(self.begin(dry_run)), [], []
        for id_ in ids:
            try:
                lines.append(resolve(id_, index, noun))
            except Refusal as refusal:
                unknown.append(refusal.about(id_))
        result = self.apply(action, oldest_first(dict.fromkeys(lines)), dry_run=dry_run)
        result.skipped += unknown
        return result

    def apply(self, action: Action, lines: Sequence[Line], *, dry_run: bool = False) -> Result:
        """Carry out one action on each line, as one undo."""
        return self.commit_all(
            [partial(plan_each, action, part) for part in in_parts(lines, lambda line: line)], dry_run=dry_run
        )

    def latest_changes(self) -> list[Recorded]:
        """What `undo` would take back: all that stands of the latest request."""
        found: list[Recorded] = []
        for recorded in self.ledger.journal.recorded():
            if recorded.stands and (not found or recorded.batch == found[0].batch):
                found.append(recorded)
            if found and recorded.key == f"{found[0].batch}:0":  # a batch is named after its first commit
                break
        return found

    def undo_changes(self, targets: Sequence[Recorded], *, dry_run: bool = False) -> Result:
        if not targets:
            return Result(skipped=[Skipped("", "nothing-to-undo", "Nothing to undo.")], dry_run=dry_run)
        # Commit by commit, newest first, so that each line's old position still holds.
        commits: dict[str, list[Recorded]] = {}
        for target in targets:
            commits.setdefault(target.key.partition(":")[0], []).append(target)
        restores = self.ledger.journal.summaries_deleted_by(next(iter(commits)))

        def planner(part: list[Recorded], snapshot: Snapshot) -> Plan:
            if part[0].change.action == "repair":
                snapshot = Snapshot({**snapshot.tables, Role.QUARANTINE: self.ledger.quarantine()})
            return plan_undo(reversed(part), snapshot)

        planners = [partial(planner, part) for part in commits.values()]
        return self.commit_all(planners, dry_run=dry_run, restores=restores)

    def commit_all(
        self,
        planners: Sequence[Planner],
        *,
        dry_run: bool = False,
        restores: Mapping[str, str] = {},
    ) -> Result:
        snapshot = self.begin(dry_run)
        result, batch = Result(dry_run=dry_run), new_id()
        for planner in planners:
            try:
                more = planner is not planners[-1]
                if dry_run:
                    plan = planner(snapshot)
                else:
                    plan = self.ledger.commit(planner, batch, more_to_come=more, restores=restores)
            except StoreError as error:
                if not result.done:
                    raise
                result.skipped.append(Skipped("", "stopped", f"Stopped after {len(result.done)}: {error}"))
                break
            result.done += [change.id for change in plan.changes]
            result.messages += [change.message for change in plan.changes]
            result.skipped += plan.skipped
        return result


def is_wave_agent() -> bool:
    return os.environ.get("SO_WAVE_AGENT") == "1"


def journalled_lines(journal: Iterable[Recorded]) -> dict[str, Line]:
    """The last form of each record that the journal names."""
    lines: dict[str, Line] = {}
    for recorded in journal:
        for edit in recorded.change.edits:
            if (line := edit.after or edit.line).id:
                lines.setdefault(line.id, line)
    return lines


def in_parts(items: Iterable[T], line_of: Callable[[T], Line]) -> list[list[T]]:
    """As much as one commit may hold, in each. There is always one part."""
    parts: list[list[T]] = [[]]
    filled = 0
    for item in items:
        if len(parts[-1]) >= _RECORDS_PER_COMMIT or filled >= _BYTES_PER_COMMIT:
            parts.append([])
            filled = 0
        parts[-1].append(item)
        filled += len(line_of(item).raw)
    return parts
