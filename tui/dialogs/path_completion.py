"""Completing the last of a field's paths from the project's files."""

import asyncio
import os

from rich.text import Text

from proposals_tui.tui.dialogs.dialog import Dialog
from proposals_tui.tui.widgets.drawing import EMPTY, padded, safe
from proposals_tui.tui.widgets.fields import Field, replace_last_path, text_in

_MOST_OFFERED = 20


class PathCompletion:
    """Offers the paths that go on from what is being typed in one field of a dialog."""

    def __init__(self, dialog: Dialog, field: Field) -> None:
        self._dialog = dialog
        self._field = field
        self._repository = dialog.context.opened.project.advice.repository
        self._typed = ""  # the unfinished path for which the offers were looked up
        self._offered: list[str] = []

    async def prepare(self) -> None:
        """Lists the project's files in a thread, since that may take git a moment."""
        await asyncio.to_thread(self._repository.prepare)
        self._dialog.redraw()

    def _offers(self) -> list[str]:
        typed = text_in(self._field).rpartition(",")[2].strip()
        if typed != self._typed:
            self._typed = typed
            self._offered = self._look_up(typed)
        return self._offered

    def _look_up(self, typed: str) -> list[str]:
        """Returns the paths that go on from what was typed. A file's whole name needs none."""
        if not typed:
            return []
        found = self._repository.complete(typed, _MOST_OFFERED)
        if typed in found and not typed.endswith("/"):
            return []
        return [path for path in found if path != typed]

    def complete(self) -> bool:
        """Completes the path as far as the offers agree, or with the first. Returns False without any."""
        offers = self._offers()
        if not offers:
            return False
        common = os.path.commonprefix(offers)  # noqa: RUF071
        goes_further = common.startswith(self._typed) and common != self._typed
        if goes_further and len(offers) < _MOST_OFFERED:
            replace_last_path(self._field, common)
        else:
            replace_last_path(self._field, offers[0])
        self._dialog.typed()
        return True

    def line(self, width: int) -> Text:
        """Returns the line that shows the offers. It is empty unless the field has the focus."""
        if self._dialog.field is not self._field or not self._repository.is_prepared:
            return EMPTY
        offers = self._offers()
        if not offers:
            return EMPTY
        return padded(Text.assemble(("Tab ", "key"), safe("  ".join(offers), "muted")), width)
