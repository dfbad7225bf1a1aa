"""Editing and comparing, for the pages that offer them."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TypeVar

from proposals_tui.model.actions import corrections
from proposals_tui.model.advice.related import Related, shortlist
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Result
from proposals_tui.tui.pages.page import Page

T = TypeVar("T")


class EditingPage(Page[T]):
    def editable(self) -> Line | None:
        raise NotImplementedError

    def is_learning(self, line: Line) -> bool:
        return False

    def _save(self, line: Line, fields: Record) -> Result:
        edit = corrections.edit_learning if self.is_learning(line) else corrections.edit_proposal
        return self.sitting.write(lambda: self.sitting.project.apply(partial(edit, fields=fields), [line]))

    def do_edit(self) -> None:
        from proposals_tui.tui.dialogs.form import Form

        if line := self.editable():
            faults = corrections.learning_faults if self.is_learning(line) else corrections.proposal_faults
            self.desk.dialog = Form(self.desk, line, partial(faults, line), partial(self._save, line))

    def do_edit_outside(self) -> None:
        from proposals_tui.tui.dialogs.editor import edit_outside

        if line := self.editable():
            edit_outside(self.desk, line, partial(self._save, line))

    def compare(self, line: Line, choices: Mapping[str, Callable[[Line], None]]) -> None:
        from proposals_tui.tui.dialogs.compare import Compare

        snapshot = self.sitting.snapshot
        related = shortlist(self.sitting.advisor.related(snapshot, line))
        # The ranking leaves out expired learnings, but a warning may name one.
        advice = self.sitting.advisor.advise(snapshot, line, related) if choices else None
        named = {warning.id for warning in advice.warnings} if advice else set()
        for id_ in sorted(filter(None, named - {one.line.id for one in related})):
            if learning := snapshot.learnings.by_id.get(id_):
                related.insert(
                    0, Related(learning, "learnings", self.sitting.advisor.index.score(line, learning))
                )
        if related:
            self.desk.dialog = Compare(self.desk, line, related, choices)
        else:
            self.sitting.say("Nothing is related to it.")
