"""The ways to edit a lesson, for the pages that offer them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from proposals_tui.model.records.editing import faults_after_edit, learning_faults
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.redaction import Fix
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.deciding import ProposalRequests
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Later, Message, Request

if TYPE_CHECKING:
    from proposals_tui.model.advice.fixes import Mends


class Editing:
    def __init__(self, context: Context) -> None:
        self._context, self._opened = context, context.opened

    def ways(self) -> dict[Command, Callable[[Line], Reply]]:
        """Returns, for each of the two commands, the function that edits a lesson in that way."""
        return {Command.EDIT: self.edit, Command.EDIT_OUTSIDE: self._edit_outside}

    def edit(self, line: Line) -> Reply:
        """Opens the editor for typing, on the lesson as its card shows it."""
        if not self._opened.snapshot.is_pending(line):
            return self._editor(line, None, is_typing=True)
        mends = partial(self._opened.advice.fresh_mends, line)
        return self._once_mendable(line, lambda: self._editor(line, mends(), is_typing=True))

    def fix(self, line: Line) -> Reply:
        """Opens the editor with every mend made, ready to be accepted or saved."""
        mends = partial(self._opened.project.advice.mends, self._opened.snapshot, line)
        return self._once_mendable(line, lambda: self._editor(line, mends(), is_typing=False))

    def _once_mendable(self, line: Line, reply: Callable[[], Reply]) -> Reply:
        if self._opened.project.advice.can_mend(line):
            return reply()
        return Later(partial(self._opened.advice.look_up, line), reply)

    def _editor(self, line: Line, mends: "Mends | None", *, is_typing: bool) -> Reply:
        from proposals_tui.tui.dialogs.editor import Editor  # Textual's TextArea is slow to import

        is_pending = self._opened.snapshot.is_pending(line)
        return Editor(
            self._context,
            line,
            mends,
            check=learning_faults if self._is_learning(line) else partial(faults_after_edit, line),
            save=partial(self._save_as_chosen, line, self._is_learning(line)),
            accept=partial(ProposalRequests(self._context).accept_fixed, line) if is_pending else None,
            is_typing=is_typing,
        )

    def _edit_outside(self, line: Line) -> Reply:
        from proposals_tui.tui.pages.outside_editor import edit_outside

        save = partial(self._save, line, self._is_learning(line))
        return edit_outside(self._context, line, lambda fields: save(Fix(fields)))

    def _is_learning(self, line: Line) -> bool:
        return line in self._opened.snapshot.learnings.named(line.id)

    def _save_as_chosen(self, line: Line, is_stored: bool, fix: Fix) -> Message:
        """Saves, and keeps the card from making again a mend that the person has just taken back."""
        message = self._save(line, is_stored, fix)
        if not message.is_refusal and (saved := self._opened.snapshot.pending_by_id.get(line.id)):
            self._opened.advice.leave_as_saved(saved)
        return message

    def _save(self, line: Line, is_stored: bool, fix: Fix) -> Message:
        edit = partial(self._opened.project.fix, fix=fix, is_stored=is_stored)
        return self._opened.write(Request("Edit", "Edited {}.", edit, [line]))
