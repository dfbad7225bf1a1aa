"""What pages and dialogs share."""

from collections.abc import Callable, Sequence

from proposals_tui.model.records.line import Line
from proposals_tui.store.errors import explain
from proposals_tui.store.user.remembered import Remembered
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.asking import AskingProcess
from proposals_tui.tui.state.child_command import ChildCommand
from proposals_tui.tui.state.drafts import EditorDraft, FormDraft
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Message, refusal


class Context:
    def __init__(self, opened: OpenProject, settings: Settings, keymap: Keymap) -> None:
        self.opened, self.settings, self.keymap = opened, settings, keymap
        self.remembered = Remembered()
        self.message = Message()
        self.is_in_burst = False  # the key in hand came in one piece with the one before, as pasted text does
        self.asking: ChildCommand | None = None  # an agent at work for the person
        self.form_drafts: dict[str, FormDraft] = {}
        self.editor_drafts: dict[str, EditorDraft] = {}
        # Runs another program in the terminal, with the screen out of the way.
        self.suspended: Callable[[Callable[[], str]], str] = lambda work: work()

    @property
    def agent(self) -> str | list[str] | None:
        """Returns the agent or command that gives second opinions, if one has been chosen."""
        return self.settings.second_opinion or self.remembered.agent

    def ask(self, agent: str | list[str], lines: Sequence[Line]) -> Message:
        """Starts asking the agent for its opinions on these records, in the background."""
        # An id that can't stand in a command line is left to `opinion --all`.
        lines = [line for line in lines if line.id.isprintable()]
        if not lines:
            return Message()
        try:
            self.asking = AskingProcess(self.opened, agent, lines)
        except OSError as error:
            return refusal(f"Can't start asking: {explain(error)}.")
        return Message()

    def key(self, command: Command) -> str:
        """Returns the command's key, as it is written on the screen."""
        return self.keymap.label(command)
