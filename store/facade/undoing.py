"""Taking changes back."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile

from proposals_tui.model.actions.undo import describe, take_back, undo
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.edits import Change, Recorded
from proposals_tui.model.files.plan import Plan, in_parts, plan_each
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.files.table import Role
from proposals_tui.model.reports.history import Decision, host_decision
from proposals_tui.model.result import Refusal, Result, Skipped
from proposals_tui.store.commit.journal import last_forms
from proposals_tui.store.facade.base import Base


class Undoing(Base):
    def undo(self, id: str | None = None, *, dry_run: bool = False) -> Result:
        """Take back the latest change that stands, or the latest to one record."""
        snapshot = self.begin(dry_run)
        if id is None:
            return self.undo_changes(*self.latest_changes(), dry_run=dry_run)
        standing = [recorded for recorded in self._journal.recorded() if recorded.stands]
        try:
            line = resolve(id, last_forms(standing) | snapshot.index())
        except Refusal as refusal:
            return Result(skipped=[refusal.about(id)], dry_run=dry_run)
        if latest := next((recorded for recorded in standing if recorded.change.touches(line.id)), None):
            return self.undo_changes(latest, dry_run=dry_run)
        if any(map(host_decision, snapshot.outcomes(line))):
            return self._apply(take_back, [line], dry_run)
        nothing = Skipped(line.id, SkipCode.NOTHING_TO_UNDO, f"Nothing to undo for {line.label}.")
        return Result(skipped=[nothing], dry_run=dry_run)

    def latest_changes(self) -> list[Recorded]:
        """What `undo` would take back: all that stands of the latest request, newest first."""
        found: list[Recorded] = []
        for recorded in self._journal.recorded():
            if recorded.stands and (not found or recorded.batch == found[0].batch):
                found.append(recorded)
            if found and recorded.key == f"{found[0].batch}:0":  # a batch is named after its first commit
                break
        return found

    def undo_changes(self, *targets: Recorded, dry_run: bool = False) -> Result:
        if not targets:
            return Result(
                skipped=[Skipped("", SkipCode.NOTHING_TO_UNDO, "Nothing to undo.")], dry_run=dry_run
            )
        # Commit by commit, newest first, so that each line's old position still holds.
        commits: dict[str, list[Recorded]] = {}
        for target in targets:
            commits.setdefault(target.key.partition(":")[0], []).append(target)
        restores = self._journal.summaries_deleted_by(next(iter(commits)))
        planners = [partial(self._plan_undo, part) for part in commits.values()]
        return self._commit_all(planners, len(targets), dry_run, restores)

    def _plan_undo(self, part: Sequence[Recorded], snapshot: Snapshot) -> Plan:
        if part[0].change.action.mends_lines:
            snapshot = Snapshot({**snapshot.tables, Role.QUARANTINE: self._committer.quarantine()})
        return plan_each(undo, reversed(part), snapshot)

    def take_back(self, *decisions: Decision, dry_run: bool = False) -> Result:
        """Make these proposals pending again, whoever decided them."""

        def reverse(snapshot: Snapshot, decision: Decision) -> Change:
            if decision.recorded:
                return undo(snapshot, decision.recorded)
            return take_back(snapshot, decision.proposal)

        parts = in_parts(decisions, lambda decision: decision.proposal)
        return self._commit_all(
            [partial(plan_each, reverse, part) for part in parts], len(decisions), dry_run
        )

    def describe(self, recorded: Recorded) -> str:
        return describe(recorded.change)

    def is_own(self, recorded: Recorded) -> bool:
        """Was it made through this very object?"""
        return recorded.batch in self._committer.own_batches

    def own_changes(self, since: float) -> list[Recorded]:
        """Those that still stand."""
        recent = takewhile(lambda recorded: recorded.at >= since, self._journal.readable())
        return [recorded for recorded in recent if recorded.stands and self.is_own(recorded)]
