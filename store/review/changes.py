"""The changes that were made, and taking them back: ours from the journal, the host's from its marks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from proposals_tui.model.actions.undo import Evidence, describe, pass_over, take_back, undo
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.edits import Change, Recorded
from proposals_tui.model.files.plan import Plan, Planner, in_parts, plan_each
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.decision_log import Decision, decisions, host_decision
from proposals_tui.model.result import Refusal, Result, Skipped
from proposals_tui.store.commit.committer import new_id
from proposals_tui.store.commit.journal import last_forms
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.errors import StoreError
from proposals_tui.store.review.advised import Advised


class Changes:
    """Lists the changes that were made to a project, and undoes them."""

    def __init__(self, files: Workspace, advised: Advised) -> None:
        self._advised = advised
        self._files = files
        self._journal = files.journal

    def all(self) -> Sequence[Recorded]:
        """Returns all the changes in the journal, newest first."""
        return self._journal.readable()

    def decisions(self, snapshot: Snapshot) -> list[Decision]:
        """Returns the decisions on proposals: ours from the journal, and the host's from the files."""
        return decisions(snapshot, self.all())

    def kept_warnings(self) -> set[str]:
        """Returns the fingerprints of the warnings that a person chose to keep."""
        return self._journal.dismissed()

    def undo(self, id: str | None = None, *, dry_run: bool = False) -> Result:
        """Takes back the latest request that stands or, given an id, the latest change to that record."""
        snapshot = self._files.begin(dry_run, mends=True)
        if id is None:
            targets = self.latest_changes()
            result = self.undo_changes(*targets, dry_run=dry_run)
            if dry_run:
                return result
            return self._pass_over(targets, result)
        index = snapshot.index()
        standing = [recorded for recorded in self._journal.recorded() if recorded.stands]
        repairs = [one for one in standing if one.id == id and one.change.action.mends_lines]
        if repairs and id not in index:
            latest_repair = [one for one in repairs if one.batch == repairs[0].batch]
            return self.undo_changes(*latest_repair, dry_run=dry_run)
        try:
            line = resolve(id, last_forms(standing) | index)
        except Refusal as refusal:
            return Result(skipped=[refusal.about(id)], dry_run=dry_run)
        of_record = [one for one in standing if one.change.touches(line.id)]
        return self._undo_record(snapshot, line, of_record, dry_run)

    def _undo_record(self, snapshot: Snapshot, line: Line, changes: list[Recorded], dry_run: bool) -> Result:
        """Undoes the newest of a record's changes or, if none is left, the host's decision on it.

        A change that was passed over counts again once the files show it again.
        """
        refused = []
        for recorded in changes:
            if recorded.passed_over:
                trial = self.undo_changes(recorded, dry_run=True)
                if not trial.done:
                    refused += trial.skipped
                    continue
            result = self.undo_changes(recorded, dry_run=dry_run)
            was_decided_since = any(skip.code is SkipCode.DECIDED for skip in result.skipped)
            blocks_earlier_undo = recorded is not changes[-1] or was_decided_since
            if blocks_earlier_undo and not dry_run:
                return self._pass_over([recorded], result)
            return result
        was_reworded = any(skip.code is SkipCode.CHANGED for skip in refused)
        if not was_reworded and any(map(host_decision, snapshot.outcomes(line))):
            return self._files.apply(take_back, [line], dry_run)
        nothing = Skipped(line.id, SkipCode.NOTHING_TO_UNDO, f"Nothing to undo for {line.label}.")
        return Result(skipped=refused[:1] or [nothing], dry_run=dry_run)

    def latest_changes(self) -> list[Recorded]:
        """Returns what `undo` would take back: all that stands of the latest request, newest first."""
        standing = [one for one in self._journal.recorded() if one.stands and not one.passed_over]
        return [one for one in standing if one.batch == standing[0].batch]

    def undo_changes(self, *targets: Recorded, dry_run: bool = False) -> Result:
        """Undoes exactly these changes. Pass them newest first."""
        if not targets:
            return Result(
                skipped=[Skipped("", SkipCode.NOTHING_TO_UNDO, "Nothing to undo.")], dry_run=dry_run
            )
        # Commit by commit, newest first, so that each line's old position still holds.
        commits: dict[str, list[Recorded]] = {}
        for target in targets:
            commits.setdefault(target.commit, []).append(target)
        evidence = self._evidence(targets)
        planners = [partial(self._plan_undo, part, evidence) for part in commits.values()]
        return self._commit(planners, len(targets), dry_run, targets[0].summaries)

    def _commit(
        self, planners: Sequence[Planner], total: int, dry_run: bool, restores: Mapping[str, str]
    ) -> Result:
        """Commits the undos, and notes what agents lose by them."""
        before = self._files.begin(dry_run)
        plans: list[Plan] = []
        result = self._files.commit_all(planners, total, dry_run, restores, plans.append)
        result.notes += self._advised.lost_reach(before, plans)
        return result

    def undoing(self, targets: Sequence[Recorded]) -> Callable[..., Result]:
        """Returns a function that undoes those of the targets that it is given, and can dry-run first.

        What can't be undone is passed over, though not while a question about the dry run may still get a no.
        """
        refused = Result()

        def undo_chosen(*chosen: Recorded, dry_run: bool) -> Result:
            result = self.undo_changes(*chosen, dry_run=dry_run)
            if dry_run and result.done:
                refused.skipped = result.skipped
                return result
            self._pass_over(targets, refused)
            return self._pass_over(chosen, result)

        return undo_chosen

    def _pass_over(self, targets: Sequence[Recorded], result: Result) -> Result:
        """Journals which targets an undo refused, so that the next undo goes on to those before them.

        Returns the result, with that advice added to its last message.
        """
        refused = {skip.id for skip in result.skipped}
        passed = [pass_over(target) for target in targets if target.id in refused]
        if not passed or result.was_stopped:
            return result
        try:
            self._files.committer.commit(lambda _snapshot: Plan(passed), new_id())
        except StoreError:
            return result  # the refusal is the answer, and the next undo gives it again
        last = result.skipped[-1]
        advice = f"The next undo goes on to the change before; `undo {last.id}` tries this one again."
        result.skipped[-1] = replace(last, message=f"{last.message} {advice}")
        return result

    def _evidence(self, targets: Sequence[Recorded]) -> Evidence:
        from proposals_tui.store.review.undo_evidence import evidence_for  # few commands undo

        return evidence_for(self._files.root, self._journal, self._files.read(), targets)

    def _plan_undo(self, part: Sequence[Recorded], evidence: Evidence, snapshot: Snapshot) -> Plan:
        if part[0].change.action.mends_lines:
            snapshot = snapshot.with_table(Role.QUARANTINE, self._files.committer.quarantine())
        return plan_each(partial(self._undo, evidence=evidence), reversed(part), snapshot)

    def _undo(self, snapshot: Snapshot, target: Recorded, *, evidence: Evidence) -> Change:
        """Returns the undo. A journal that came with the project has no say in the user's own store."""
        change = undo(snapshot, target, evidence=evidence)
        if change.reaches_users_store and all(own.key != target.key for own in self._journal.own()):
            why = "That change came with the project, and undoing it would change your own learnings."
            raise Refusal(SkipCode.INVALID, why)
        return change

    def take_back(self, *chosen: Decision, dry_run: bool = False) -> Result:
        """Makes these proposals pending again, whoever decided them, or undoes these other changes."""
        ours = [decision.recorded for decision in chosen if decision.recorded]
        evidence = self._evidence(ours)

        def reverse(snapshot: Snapshot, decision: Decision) -> Change:
            """Returns the undo of our own decision, or else the change that queues the proposal again."""
            try:
                if decision.recorded:
                    return self._undo(snapshot, decision.recorded, evidence=evidence)
            except Refusal as refusal:
                if refusal.code is not SkipCode.DECIDED:
                    raise
            return take_back(snapshot, decision.proposal)

        def journalled_at(decision: Decision) -> float:
            return decision.recorded.at if decision.recorded else 0

        newest_first = sorted(chosen, key=journalled_at, reverse=True)
        parts = in_parts(newest_first, lambda decision: decision.proposal)
        restores = {name: text for one in ours for name, text in one.summaries.items()}
        planners = [partial(plan_each, reverse, part) for part in parts]
        return self._commit(planners, len(chosen), dry_run, restores)

    def describe(self, recorded: Recorded) -> str:
        """Returns a few words that name a change, such as "edit of <the record's label>"."""
        return describe(recorded.change, self._files.read())

    def is_own(self, recorded: Recorded) -> bool:
        """Says whether the change was made through this very object, and not by any other."""
        return recorded.batch in self._files.committer.own_batches

    def own_changes(self) -> list[Recorded]:
        """Returns the changes made through this very object that still stand, newest first."""
        if not self._files.committer.own_batches:
            return []  # without reading the journal
        return [one for one in self.all() if one.stands and self.is_own(one)]
