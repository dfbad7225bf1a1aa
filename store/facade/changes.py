"""The changes that were made, and taking them back: ours from the journal, the host's from its marks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from proposals_tui.model.actions.undo import Evidence, describe, pass_over, take_back, undo
from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Recorded
from proposals_tui.model.files.plan import Plan, in_parts, plan_each
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.line import Line
from proposals_tui.model.reports.decision_log import Decision, decisions, host_decision
from proposals_tui.model.result import Refusal, Result, Skipped
from proposals_tui.store.commit.committer import new_id
from proposals_tui.store.commit.journal import last_forms
from proposals_tui.store.errors import StoreError
from proposals_tui.store.facade.workspace import Workspace


class Changes:
    def __init__(self, files: Workspace) -> None:
        self._files, self._journal = files, files.journal

    def all(self) -> Sequence[Recorded]:
        """Newest first."""
        return self._journal.readable()

    def decisions(self, snapshot: Snapshot) -> list[Decision]:
        return decisions(snapshot, self.all())

    def kept_warnings(self) -> set[str]:
        """The fingerprints of those that a person chose to keep."""
        keeps = (one.change for one in self.all() if one.change.action is Action.KEEP_WARNING and one.stands)
        return {fingerprint for keep in keeps for fingerprint in keep.note.split()}

    def undo(self, id: str | None = None, *, dry_run: bool = False) -> Result:
        """Take back the latest change that stands, or the latest to one record."""
        snapshot = self._files.begin(dry_run)
        if id is None:
            targets = self.latest_changes()
            result = self.undo_changes(*targets, dry_run=dry_run)
            return result if dry_run else self._pass_over(targets, result)
        index = snapshot.index()
        standing = [recorded for recorded in self._journal.recorded() if recorded.stands]
        if id not in index and (
            repairs := [r for r in standing if r.id == id and r.change.action.mends_lines]
        ):
            return self.undo_changes(*(r for r in repairs if r.batch == repairs[0].batch), dry_run=dry_run)
        try:
            line = resolve(id, last_forms(standing) | index)
        except Refusal as refusal:
            return Result(skipped=[refusal.about(id)], dry_run=dry_run)
        return self._undo_record(snapshot, line, [r for r in standing if r.change.touches(line.id)], dry_run)

    def _undo_record(self, snapshot: Snapshot, line: Line, changes: list[Recorded], dry_run: bool) -> Result:
        """A change that was passed over counts again once the files show it again."""
        refused = []
        for recorded in changes:
            if recorded.passed_over and not (trial := self.undo_changes(recorded, dry_run=True)).done:
                refused += trial.skipped
                continue
            result = self.undo_changes(recorded, dry_run=dry_run)
            blocks_earlier_undo = recorded is not changes[-1] or any(
                s.code is SkipCode.DECIDED for s in result.skipped
            )
            return self._pass_over([recorded], result) if blocks_earlier_undo and not dry_run else result
        was_reworded = any(skip.code is SkipCode.CHANGED for skip in refused)
        if not was_reworded and any(map(host_decision, snapshot.outcomes(line))):
            return self._files.apply(take_back, [line], dry_run)
        nothing = Skipped(line.id, SkipCode.NOTHING_TO_UNDO, f"Nothing to undo for {line.label}.")
        return Result(skipped=refused[:1] or [nothing], dry_run=dry_run)

    def latest_changes(self) -> list[Recorded]:
        """What `undo` would take back: all that stands of the latest request, newest first."""
        standing = [one for one in self._journal.recorded() if one.stands and not one.passed_over]
        return [one for one in standing if one.batch == standing[0].batch]

    def undo_changes(self, *targets: Recorded, dry_run: bool = False) -> Result:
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
        return self._files.commit_all(planners, len(targets), dry_run, targets[0].summaries)

    def undoing(self, targets: Sequence[Recorded]) -> Callable[..., Result]:
        """An undo of these, which may first be tried as a dry run, to ask about it.

        What can't be undone is passed over, though not while the question may still get a no.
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
        """Note the changes that an undo has refused, so that the next one goes on to those before them."""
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
        from proposals_tui.store.questions.undo_evidence import evidence_for  # few commands undo

        return evidence_for(self._files.root, self._journal, self._files.read(), targets)

    def _plan_undo(self, part: Sequence[Recorded], evidence: Evidence, snapshot: Snapshot) -> Plan:
        if part[0].change.action.mends_lines:
            snapshot = Snapshot({**snapshot.tables, Role.QUARANTINE: self._files.committer.quarantine()})
        return plan_each(partial(undo, evidence=evidence), reversed(part), snapshot)

    def take_back(self, *chosen: Decision, dry_run: bool = False) -> Result:
        """Make these proposals pending again, whoever decided them, or undo these other changes."""
        ours = [decision.recorded for decision in chosen if decision.recorded]
        evidence = self._evidence(ours)

        def reverse(snapshot: Snapshot, decision: Decision) -> Change:
            try:
                if decision.recorded:
                    return undo(snapshot, decision.recorded, evidence=evidence)
            except Refusal as refusal:
                if refusal.code is not SkipCode.DECIDED:
                    raise
            return take_back(snapshot, decision.proposal)

        newest_first = sorted(chosen, key=lambda one: -one.recorded.at if one.recorded else 0)
        parts = in_parts(newest_first, lambda decision: decision.proposal)
        restores = {name: text for one in ours for name, text in one.summaries.items()}
        planners = [partial(plan_each, reverse, part) for part in parts]
        return self._files.commit_all(planners, len(chosen), dry_run, restores)

    def describe(self, recorded: Recorded) -> str:
        return describe(recorded.change, self._files.read())

    def is_own(self, recorded: Recorded) -> bool:
        """Was it made through this very object?"""
        return recorded.batch in self._files.committer.own_batches

    def own_changes(self) -> list[Recorded]:
        """Those that still stand."""
        made = self.all() if self._files.committer.own_batches else ()
        return [one for one in made if one.stands and self.is_own(one)]
