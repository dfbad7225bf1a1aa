"""The two ways to edit a record, for the pages that offer them."""

from collections.abc import Callable
from functools import partial

from proposals_tui.model.records.editing import faults_after_edit, learning_faults
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.redaction import Fix
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request


class Editing:
    def __init__(self, context: Context) -> None:
        self._context = context

    def ways(self) -> dict[Command, Callable[[Line], Reply]]:
        """Returns, for each of the two commands, the function that edits a record in that way."""
        return {Command.EDIT: self._in_form, Command.EDIT_OUTSIDE: self._in_editor}

    def _is_learning(self, line: Line) -> bool:
        return line in self._context.opened.snapshot.learnings.named(line.id)

    def _saving(self, line: Line) -> Callable[[Record], Message]:
        """Returns a function that saves the edited fields of this record."""
        opened = self._context.opened
        edit = partial(opened.project.fix, is_stored=self._is_learning(line))

        def save(fields: Record) -> Message:
            return opened.write(Request("Edit", "Edited {}.", partial(edit, fix=Fix(fields)), [line]))

        return save

    def _in_form(self, line: Line) -> Reply:
        from proposals_tui.tui.dialogs.form import Form  # Textual's TextArea is slow to import

        if self._is_learning(line):
            return Form(self._context, line, learning_faults, self._saving(line))
        return Form(self._context, line, partial(faults_after_edit, line), self._saving(line))

    def _in_editor(self, line: Line) -> Reply:
        from proposals_tui.tui.pages.outside_editor import edit_outside

        return edit_outside(self._context, line, self._saving(line))
