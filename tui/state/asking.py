"""A second opinion that is under way. The `opinion` command does the work, so keys never wait for it."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile

from proposals_tui.model.records.line import Line
from proposals_tui.store.user.agents import name_of
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Message


class AskingProcess:
    def __init__(self, opened: OpenProject, agent: str | list[str], lines: Sequence[Line]) -> None:
        self.opened, self.lines, self.name, self.began = opened, lines, name_of(agent), time.monotonic()
        self._said, self._was_stopped = TemporaryFile("w+", errors="replace"), False  # noqa: SIM115
        program = [sys.executable, "-P", "-m", "proposals_tui.cli", "--root", str(opened.project.root)]
        choice = ["--agent", agent] if isinstance(agent, str) else []
        self._process = subprocess.Popen(
            [*program, "opinion", *choice, "--", *(line.id for line in lines)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._said,
        )

    @property
    def is_over(self) -> bool:
        return self._process.poll() is not None

    def stop(self) -> None:
        self._was_stopped = True
        self._process.terminate()

    def end(self) -> None:
        self.stop()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)

    def outcome(self) -> Message:
        """Once it is over, and the advisor has noticed the changes."""
        advisor, snapshot = self.opened.project.advice, self.opened.snapshot
        had = [one for line in self.lines if (one := advisor.opinion(snapshot, line))]
        with self._said as said:
            said.seek(0)
            failure = (
                "Stopped asking."
                if self._was_stopped
                else said.readline().strip()
                if self._process.returncode
                else ""
            )
        doubts = sum(one.doubts for one in had)
        found = f"{self.name} doubts {doubts or 'none'} of {len(had)}." if had else ""
        return Message(f"{found} {failure}".strip(), "warn" if failure else "accent")
