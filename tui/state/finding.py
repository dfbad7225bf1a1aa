"""Follows a search for lessons. The `import` command does the work, so keys never wait for it."""

from collections.abc import Callable, Sequence

from proposals_tui.model.records.jsonline import object_in
from proposals_tui.model.records.notes import IMPORTED_WAVE
from proposals_tui.model.records.text import counted
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.child_command import ChildCommand
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Message


class FindingProcess(ChildCommand):
    def __init__(
        self,
        opened: OpenProject,
        arguments: Sequence[str],
        name: str,
        amount: str,
        key: Callable[[Command], str],
    ) -> None:
        self._name = name
        self._key = key
        super().__init__(opened, ["import", "--json", *arguments], f"{name} is reading {amount}")

    def outcome(self) -> Message:
        printed, said = self.take_output()
        result = object_in(printed)
        if not result and self.was_stopped:
            return Message("Stopped. Nothing was queued.", "warn")
        if not result:
            last_line = said.strip().rpartition("\n")[2]
            return Message(last_line or f"{self._name}'s search ended early.", "warn")
        # The new proposals are taken in first, or else their own announcement would replace this message.
        self.opened.poll()
        sentences = []
        if result["done"]:
            sentences.append(self._announcement(result["done"]))
        elif not self.has_failed:
            sentences.append(f"{self._name} found no new lesson.")
        sentences += [skip["message"] for skip in result["skipped"]]
        sentences += [line for line in said.splitlines() if line.startswith(("Dropped ", "Can't keep "))]
        tone = "warn" if self.has_failed else "accent"
        return Message(" ".join(sentences), tone)

    def _announcement(self, ids: list[str]) -> str:
        """Returns how many lessons were found, and what to do with them or else where they are."""
        found = f"{self._name} found {counted(len(ids), 'lesson')}"
        current = self.opened.review.current
        if current and current.line.id in ids:
            return f"{found}. {how_to_review(self._key)}"
        # The cursor stays where it is, since the next key is meant for that record.
        return f"{found}, now in the wave “{IMPORTED_WAVE}”."


def how_to_review(key: Callable[[Command], str]) -> str:
    """Returns the sentence that tells a newcomer what to do with the proposals that have just come."""
    accept, discard, preview = key(Command.ACCEPT), key(Command.DISCARD), key(Command.PREVIEW)
    return f"{accept} accepts one, {discard} discards it, {preview} shows when agents get it."
