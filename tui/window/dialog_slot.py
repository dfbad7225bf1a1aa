"""The dialog in front of the main screen, if any. There is never more than one."""

import asyncio
import time
from collections.abc import Callable

from textual.app import App

from proposals_tui.tui.dialogs.dialog import Dialog
from proposals_tui.tui.window.key_queue import KeyQueue

_WAITING_STEP_SECONDS = 0.02


class DialogSlot:
    def __init__(self, app: App[None], keys: KeyQueue) -> None:
        self._app, self._keys = app, keys
        self.current: Dialog | None = None

    async def show(self, dialog: Dialog | None) -> None:
        """Take away the dialog that has closed, and open this one."""
        if self.current and (dialog or not self.current.is_open):
            self.current = None
            await self._app.pop_screen()
        if dialog:
            await self._app.push_screen(dialog)
            self.current = dialog
            dialog.set_focus(dialog.field)

    async def wait_for(self, dialog: Dialog, is_over: Callable[[], bool]) -> None:
        """Keys wait meanwhile, except for an Esc that was pressed with this dialog in view."""
        shown_at = time.monotonic()
        while dialog.is_open and not is_over():
            if self._keys.take_escape(shown_at):
                await dialog.press("escape")
            await asyncio.sleep(_WAITING_STEP_SECONDS)
            dialog.redraw()
