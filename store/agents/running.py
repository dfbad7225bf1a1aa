"""Running the user's agent once, for reading only, and leaving no process or session behind."""

import os
import signal
import subprocess
import time
import uuid
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from proposals_tui.store.agents.agent import Agent
from proposals_tui.store.agents.failure_text import plain_cause
from proposals_tui.store.agents.headless import HeadlessRun
from proposals_tui.store.agents.installed import name_of, program_named, trusted_path
from proposals_tui.store.agents.known import agent_named
from proposals_tui.store.errors import explained

PATIENCE_SECONDS = 600
_MOST_BYTES = 2**23
_STEP_SECONDS = 0.05


class NoAnswer(Exception):
    """The agent gave no answer. The message is one sentence with the cause."""


class _Ended(NamedTuple):
    code: int
    out: str
    err: str


def answer_of(agent: str | list[str], prompt: str, root: Path, schema: str) -> str:
    """Returns what a known agent, or the user's own command, answers. Raises NoAnswer if it fails."""
    name = name_of(agent)
    with explained(f"run {name}"), TemporaryDirectory() as folder:
        runner = _Runner(name, root, Path(folder))
        if isinstance(agent, list):
            return runner.output_of(agent, prompt)
        run = HeadlessRun(root, schema, Path(folder), str(uuid.uuid4()), runner.output_of)
        return _answer_of_known(agent_named(agent), prompt, run, runner)


def _answer_of_known(agent: Agent, prompt: str, run: HeadlessRun, runner: "_Runner") -> str:
    if agent.attaches_named_files:
        prompt = prompt.replace("@", r"\u0040")
    runner.environment = dict(agent.headless_environment) | runner.environment
    try:
        ended = runner.run(agent.headless_command(run), prompt)
    except ValueError as reason:
        raise NoAnswer(f"{agent.title} was not started, since {reason}.") from None
    finally:
        agent.clean_up(run)
    answer, error = agent.read_answer(ended.out)
    if ended.code or error:
        raise runner.failure(ended, error)
    return answer


class _Runner:
    """Starts commands in the project, and ends them with all their children."""

    def __init__(self, name: str, root: Path, scratch: Path) -> None:
        self._name, self._root, self._scratch = name, root, scratch
        # With these, our commands refuse to decide and our hook keeps silent.
        ours = {"SO_WAVE_AGENT": "1", "PROPOSALS_TUI_ASKING": "1"}
        self.environment = os.environ | ours | {"PATH": trusted_path()}

    def output_of(self, command: list[str], prompt: str = "") -> str:
        """Returns what the command prints. Raises NoAnswer if it fails."""
        ended = self.run(command, prompt)
        if ended.code:
            raise self.failure(ended)
        return ended.out

    def failure(self, ended: _Ended, error: str = "") -> NoAnswer:
        """Returns the exception for a failed run. `error` is the cause, if the agent's reply has one."""
        causes = filter(None, map(plain_cause, (error, ended.err, ended.out)))
        cause = next(causes, f"it ended with exit code {ended.code}")
        return NoAnswer(f"{self._name} failed: {cause}.")

    def run(self, command: list[str], prompt: str) -> _Ended:
        """Runs the command to its end, through files, since a grandchild could hold a pipe open for ever."""
        program = _found(command[0])
        given, out, err = (self._scratch / stream for stream in ("in", "out", "err"))
        given.write_text(prompt, "utf-8", "backslashreplace")
        with given.open() as stdin, out.open("w") as stdout, err.open("w") as stderr:
            child = subprocess.Popen(
                [program, *command[1:]],
                cwd=self._root,
                env=self.environment,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        try:
            self._wait_for(child, [out, err])
        finally:
            _end_with_its_children(child)
        return _Ended(
            child.returncode, out.read_text("utf-8-sig", "replace"), err.read_text("utf-8", "replace")
        )

    def _wait_for(self, child: "subprocess.Popen[bytes]", outputs: list[Path]) -> None:
        """Returns when the child has ended. Raises NoAnswer if it takes too long or prints too much."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while True:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_STEP_SECONDS)
            if sum(output.stat().st_size for output in outputs) > _MOST_BYTES:
                raise NoAnswer(f"{self._name} was stopped, as its output ran past {_MOST_BYTES >> 20} MiB.")
            if child.returncode is not None:
                return
            if time.monotonic() > deadline:
                raise NoAnswer(
                    f"{self._name} was stopped, as it gave no answer in {PATIENCE_SECONDS} seconds."
                )


def _found(program: str) -> str:
    """Returns the program's full path. Raises NoAnswer if it is not installed."""
    path = program_named(program)
    if path:
        return path
    if "/" in program:
        raise NoAnswer(f"{program} is not installed. Correct its path in second_opinion.")
    raise NoAnswer(f"{program} is not installed. Put it on PATH, or give its full path in second_opinion.")


def _end_with_its_children(child: "subprocess.Popen[bytes]") -> None:
    for ending in (signal.SIGTERM, signal.SIGKILL):
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(child.pid, ending)
            child.wait(0.5)
