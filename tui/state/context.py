"""What pages and dialogs share: the sitting, the keymap, and which dialog is open."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from proposals_tui.store.user.settings import Remembered, Settings
from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.state.open_project import Sitting

if TYPE_CHECKING:
    from proposals_tui.tui.dialogs.dialog import Dialog


class Desk:
    def __init__(self, sitting: Sitting, settings: Settings, keymap: Keymap) -> None:
        self.sitting, self.settings, self.keymap = sitting, settings, keymap
        self.remembered = Remembered()
        # Actions only set this. The app then makes the screen match, before it takes the next key.
        self.dialog: Dialog | None = None
        self.form_drafts: dict[str, dict[str, str]] = {}
        self.editor_drafts: dict[str, Path] = {}
        self.suspended: Callable[[Callable[[], str]], str] = lambda work: work()

    def key(self, action: str) -> str:
        return self.keymap.label(action)
