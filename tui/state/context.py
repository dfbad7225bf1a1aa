"""What pages and dialogs share."""

from collections.abc import Callable

from proposals_tui.store.user.remembered import Remembered
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.drafts import EditorDraft, FormDraft
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Message


class Context:
    def __init__(self, opened: OpenProject, settings: Settings, keymap: Keymap) -> None:
        self.opened, self.settings, self.keymap = opened, settings, keymap
        self.remembered = Remembered()
        self.message = Message()
        self.is_zoomed = False
        self.form_drafts: dict[str, FormDraft] = {}
        self.editor_drafts: dict[str, EditorDraft] = {}
        # Runs another program in the terminal, with the screen out of the way.
        self.suspended: Callable[[Callable[[], str]], str] = lambda work: work()

    def key(self, command: Command) -> str:
        return self.keymap.label(command)
