"""Shows how far a long piece of work has come."""

from collections.abc import Iterable, Mapping

from rich.text import Text

from proposals_tui.tui.dialogs.dialog import Dialog, Handler
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.job import Job
from proposals_tui.tui.widgets.drawing import Sheet


class Progress(Dialog):
    """It closes when the job ends. Until then keys wait, and Esc stops the job after its present commit."""

    def __init__(self, context: Context, title: str, job: Job) -> None:
        super().__init__(context, title)
        self._job = job

    @property
    def is_ready(self) -> bool:
        return False

    def sheet(self, width: int) -> Sheet:
        done, total = self._job.progress
        count = f" {done:,} of {total:,}"
        if self._job.is_stopping:
            count = " stopping…"
        room = max(4, width - len(count))
        filled = room * done // max(1, total)
        return Sheet.of([Text.assemble(("━" * filled, "accent"), ("┄" * (room - filled), "frame"), count)])

    def hints(self) -> Iterable[tuple[str, str]]:
        return [("Esc", "stop")]

    def keys(self) -> Mapping[str, Handler]:
        return {"escape": self._job.stop}

    def handlers(self) -> Mapping[Command, Handler]:
        return {}
