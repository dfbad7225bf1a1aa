"""What the actions need of the advisor: fields from citations, and the consequences of a change."""

from collections.abc import Callable, Iterable
from functools import cache, cached_property
from typing import TYPE_CHECKING

from proposals_tui.model.codes import SkipCode
from proposals_tui.model.files.edits import Change, by_role
from proposals_tui.model.files.plan import RecordAction
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal, Result
from proposals_tui.store.facade.base import Base, Index, Target

if TYPE_CHECKING:
    from proposals_tui.model.advice.cited.citations import Cite
    from proposals_tui.store.questions.advisor import Advisor


class Advising(Base):
    @cached_property
    def advisor(self) -> "Advisor":
        from proposals_tui.store.questions.advisor import Advisor  # most commands need no advice

        return Advisor(self.root)

    def cites(self, line: Line) -> "list[Cite]":
        """It may run git, so a screen calls it from a thread."""
        return self.advisor.repository.cites([line])[line]

    def _editing(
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

        paths = cited_paths(line, self.cites(line))
        return {} if paths == line.paths else {"file_paths": paths}

    def _apply_to_store(
        self,
        action: RecordAction,
        targets: Iterable[Target],
        dry_run: bool,
        among: Index = Snapshot.stored,
        noun: str = "learning",
    ) -> Result:
        """As `_apply`, with notes on what agents lose by it, or go on reading despite it."""
        from proposals_tui.model.advice.delivery.consequences import consequences, rules_left_behind
        from proposals_tui.model.advice.delivery.reach import Pool

        planned: dict[Line, Change] = {}

        def noted(snapshot: Snapshot, line: Line) -> Change:
            planned[line] = action(snapshot, line)
            return planned[line]

        before = self.begin(dry_run)
        result = self._apply(noted, targets, dry_run, among, noun)
        done = set(result.done)
        changes = [change for change in planned.values() if change.id in done]
        if edits := by_role(changes).get(Role.LEARNINGS):
            self.advisor.read_instructions()
            old = self.advisor.pool(before)
            new = Pool(before.after(changes).learnings.lines, old.rules, old.now)
            result.notes = consequences(edits, old, new)
            result.rules = [rule.path for rule in rules_left_behind(edits, old)]
        return result


def _leading(line: Line, number: int) -> Record:
    from proposals_tui.model.records.sentences import lead_with

    try:
        return {"insight": lead_with(line.insight, number)}
    except ValueError as error:
        raise Refusal(SkipCode.INVALID, f"Nothing was changed. {error}") from None
