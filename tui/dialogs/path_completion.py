"""Completing the last of a field's paths from the project's files."""

import asyncio
import os

from rich.text import Text

from proposals_tui.tui.dialogs.dialog import Dialog
from proposals_tui.tui.widgets.drawing import EMPTY, padded, safe
from proposals_tui.tui.widgets.fields import Field, replace_last_path, text_in

_MOST_OFFERED = 20


class PathCompletion:
    def __init__(self, dialog: Dialog, field: Field) -> None:
        self._dialog, self._field = dialog, field
        self._project = dialog.context.opened.project
        self._offered: tuple[str, list[str]] = "", []

    async def prepare(self) -> None:
        """Listing the files may take git a moment."""
        await asyncio.to_thread(self._project.advice.list_paths)
        self._dialog.redraw()

    def _offers(self) -> list[str]:
        typed = text_in(self._field).rpartition(",")[2].strip()
        if typed != self._offered[0]:
            found = self._project.advice.complete_path(typed, _MOST_OFFERED) if typed else []
            self._offered = typed, [] if typed in found and not typed.endswith("/") else found
        return [path for path in self._offered[1] if path != typed]

    def complete(self) -> bool:
        """As far as the offers agree, or else with the first. False if there is none."""
        if offers := self._offers():
            common, typed = os.path.commonprefix(offers), self._offered[0]  # noqa: RUF071
            is_longer = common.startswith(typed) and common != typed and len(offers) < _MOST_OFFERED
            replace_last_path(self._field, common if is_longer else offers[0])
            self._dialog.typed()
        return bool(offers)

    def line(self, width: int) -> Text:
        if (
            self._dialog.field is not self._field
            or not self._project.advice.has_listed_paths
            or not self._offers()
        ):
            return EMPTY
        return padded(Text.assemble(("Tab ", "key"), safe("  ".join(self._offers()), "muted")), width)
