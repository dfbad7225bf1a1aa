"""Runs one of our own commands as a child of the screen, so that keys never wait for an agent."""

import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from tempfile import TemporaryFile

from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.state.replies import Message

_SECONDS_TO_END = 5


class ChildCommand:
    """Starts the command at once. `doing` is shown meanwhile, as in "Claude is reading 3 lessons"."""

    def __init__(self, opened: OpenProject, arguments: Sequence[str], doing: str) -> None:
        self.opened = opened
        self.doing = doing
        self.began = time.monotonic()
        self.was_stopped = False
        self._stdout = TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self._stderr = TemporaryFile("w+", errors="replace")  # noqa: SIM115
        program = [sys.executable, "-P", "-m", "proposals_tui.cli", "--root", str(opened.project.root)]
        self._process = subprocess.Popen(
            [*program, *arguments], stdin=subprocess.DEVNULL, stdout=self._stdout, stderr=self._stderr
        )

    @property
    def is_over(self) -> bool:
        return self._process.poll() is not None

    @property
    def has_failed(self) -> bool:
        return bool(self._process.returncode)

    def stop(self) -> None:
        """Asks the command to end, and returns without waiting for it."""
        self.was_stopped = True
        self._process.terminate()

    def end(self) -> None:
        """Stops the command, and waits a few seconds for it to end."""
        self.stop()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_END)

    def take_output(self) -> tuple[str, str]:
        """Returns what the command printed on stdout and on stderr. Call it once, when it is over."""
        with self._stdout, self._stderr:
            self._stdout.seek(0)
            self._stderr.seek(0)
            return self._stdout.read(), self._stderr.read()

    def outcome(self) -> Message:
        """Returns what to tell the person, once the command is over and the advisor has noticed that."""
        raise NotImplementedError
