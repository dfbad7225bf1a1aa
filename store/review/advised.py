"""The steps of a change that need advice: who reads the store, what a record cites, and its warnings."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.codes import SkipCode, Via
from proposals_tui.model.files.edits import Change, Edit, by_role
from proposals_tui.model.files.plan import Plan, RecordAction
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Refusal, Result
from proposals_tui.store.commit.workspace import Index, Target, Workspace

if TYPE_CHECKING:
    from proposals_tui.model.delivery.readers.readers import Readers
    from proposals_tui.model.delivery.readers.stock import Stock
    from proposals_tui.store.advice.advisor import Advisor


class Advised:
    """Joins the workspace and the advisor. It asks for the advisor late, since most commands need none."""

    def __init__(self, files: Workspace, advisor: "Callable[[], Advisor]") -> None:
        self._files = files
        self._advisor = advisor

    def readers(self) -> "Readers":
        """Returns who reads the store at this moment."""
        return self._advisor().delivery.find_readers()

    def lasting_days(self) -> int | None:
        """Returns the life that a learning gets where no reader would renew it. None means the host's."""
        return self.readers().lifetime_days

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

        self._advisor().notice_changes()
        cites = self._advisor().repository.cites([line])[line]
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

        planned: dict[Line, Change] = {}

        def noted(snapshot: Snapshot, line: Line) -> Change:
            planned[line] = action(snapshot, line)
            return planned[line]

        before = self._files.begin(dry_run)
        result = self._files.apply(noted, targets, dry_run, among, noun)
        done = set(result.done)
        changes = [change for change in planned.values() if change.id in done]
        if edits := by_role(changes).get(Role.LEARNINGS):
            if any(edit.before for edit in edits) or not self._is_watching():
                self._advisor().notice_changes()
            old, new = self._stocks(before, before.after(changes))
            result.notes = consequences(
                edits, self._advisor().delivery.readers, old, new, self._missing_paths(edits)
            )
            result.notes += self._unread_by_agents()
            result.rules = [rule.path for rule in rules_left_behind(edits, old)]
        return result

    def lost_reach(self, before: Snapshot, plans: Sequence[Plan]) -> list[str]:
        """Returns the notes on learnings that stay in the store, and that these commits take from agents."""
        edits = [edit for plan in plans for edit in by_role(plan.changes).get(Role.LEARNINGS, [])]
        if not any(edit.after for edit in edits):
            return []  # a removal only makes room
        from proposals_tui.model.delivery.readers.consequences import first_few, lost_reach

        after = before
        for plan in plans:
            after = after.after(plan.changes)
        self._advisor().notice_changes()
        old, new = self._stocks(before, after)
        edits = [edit for edit in edits if edit.after and new.holds(edit.after)]
        readers = self._advisor().delivery.readers
        return first_few(lost_reach(edits, readers, old, new, self._missing_paths(edits)))

    def _is_watching(self) -> bool:
        """Tells whether a screen notices changes in the background, so that a plain accept need not wait."""
        return self._files.committer.via is Via.TUI and bool(self._advisor().version)

    def _stocks(self, before: Snapshot, after: Snapshot) -> "tuple[Stock, Stock]":
        old = self._advisor().delivery.stock(before)
        return old, old.changed_to(after.learnings.lines)

    def _missing_paths(self, edits: Sequence[Edit]) -> dict[Line, Sequence[str]]:
        """Returns the paths that the project lacks, for each learning whose triggers these edits change."""
        pairs = [(edit.before, edit.after) for edit in edits if edit.before and edit.after]
        lines = [line for old, new in pairs if old.triggers != new.triggers for line in (old, new)]
        if not lines:
            return {}
        repository = self._advisor().repository
        return {line: repository.missing(line) for line in repository.cites(lines)}

    def counting_cuts(
        self, apply: Callable[..., Result], accept: RecordAction, targets: Iterable[Target], dry_run: bool
    ) -> Result:
        """Applies an accept, and notes how many of the new learnings the host cuts before their advice."""
        added: dict[str, Line] = {}

        def noted(snapshot: Snapshot, line: Line) -> Change:
            change = accept(snapshot, line)
            for edit in change.edits:
                if edit.role is Role.LEARNINGS and edit.after:
                    added[change.id] = edit.after
            return change

        result: Result = apply(noted, targets, dry_run)
        readers = self._advisor().delivery.readers
        count = sum(readers.cuts_before_advice(added[id_]) for id_ in result.done if id_ in added)
        if count and len(result.done) == 1:
            result.notes.append("The host will cut it before its advice.")
        elif count:
            their = "its" if count == 1 else "their"
            result.notes.append(
                f"The host will cut {count:,} of the {len(result.done):,} before {their} advice."
            )
        return result

    def _unread_by_agents(self) -> list[str]:
        """Returns a sentence if connected agents read another checkout's store than this one."""
        from proposals_tui.store.agents.connecting import connected
        from proposals_tui.store.host.place import place_of

        place = place_of(self._files.root)
        theirs = place.root if place else None
        if (
            theirs is None
            or Path(theirs) == self._files.root
            or not (connected(self._files.root) or connected(Path(theirs)))
        ):
            return []
        return [
            f"That is this worktree's copy. Connected agents read the main checkout's: use --root {theirs}"
        ]

    def warnings_of(self, snapshot: Snapshot, lines: Sequence[Line]) -> dict[Line, list[Caution]] | None:
        """Returns each record's warnings, or None if the person has stopped the search."""
        found: dict[Line, list[Caution]] = {}
        with self._files.progress_scope(len(lines)) as progress:
            self._advisor().prepare(snapshot, lines)
            for line in lines:
                if not progress(len(found), len(lines)):
                    return None
                found[line] = self._advisor().warnings(snapshot, line)
        return found


def _leading(line: Line, number: int) -> Record:
    from proposals_tui.model.records.sentences import lead_with

    try:
        return {"insight": lead_with(line.insight, number)}
    except ValueError as error:
        raise Refusal(SkipCode.INVALID, f"Nothing was changed. {error}") from None
