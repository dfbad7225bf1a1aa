"""A second opinion that is under way. The `opinion` command does the work, so keys never wait for it."""

from collections.abc import Sequence

from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.store.agents.installed import name_of
from proposals_tui.tui.state.child_command import ChildCommand
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Message


class AskingProcess(ChildCommand):
    """Runs `opinion` on some records, and then says what the agent found."""

    def __init__(self, opened: OpenProject, agent: str | list[str], lines: Sequence[Line]) -> None:
        self.lines = lines
        self.name = name_of(agent)
        self.next_step = ""  # told once the agent has suggested any triggers
        arguments = ["opinion", "--for-screen"]
        if opened.project.opinions.on_each(opened.snapshot, lines):
            arguments.append("--again")  # they are asked for the cues that their opinions lack
        if isinstance(agent, str):
            arguments += ["--agent", agent]
        arguments += ["--", *(line.id for line in lines)]
        super().__init__(opened, arguments, f"{self.name} is reading {counted(len(lines), 'lesson')}")

    def outcome(self) -> Message:
        found, failure = self._found(), self._failure()
        if failure:
            return Message(f"{found} {failure}".strip(), "warn")
        return Message(found, "accent")

    def _found(self) -> str:
        """Returns a sentence on how many of the records the agent doubts, if it has judged any."""
        opinions = self.opened.project.opinions.on_each(self.opened.snapshot, self.lines)
        doubts = [opinion.doubts for opinion in opinions.values()]
        if not doubts:
            return ""
        found = f"{self.name} doubts {sum(doubts) or 'none'} of {len(doubts)}."
        if self.next_step and self.opened.project.tying().additions(self.opened.snapshot, self.lines):
            return f"{found} {self.next_step}"
        return found

    def _failure(self) -> str:
        """Returns a sentence on why the command did not finish its work, if it did not."""
        _, said = self.take_output()
        if self.was_stopped:
            return "Stopped asking."
        if self.has_failed:
            return said.partition("\n")[0].strip()
        return ""
