"""Running the user's agent once, for reading only, and leaving no process behind."""

import os
import re
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.jsonline import Record, object_in
from proposals_tui.model.records.text import shortened
from proposals_tui.store.agents.known import agent_named
from proposals_tui.store.errors import explained
from proposals_tui.store.user.agents import name_of, program_named, trusted_path

PATIENCE_SECONDS = 600
_MOST_BYTES = 2**23
_STEP_SECONDS = 0.05


class NoAnswer(Exception):
    """The message is one sentence with the cause."""


def answer_of(agent: str | list[str], prompt: str, root: Path, schema: str) -> str:
    name = name_of(agent)
    known = agent_named(agent) if isinstance(agent, str) else None
    if known and known.attaches_named_files:
        prompt = prompt.replace("@", r"\u0040")  # both would attach the file that @name names
    with explained(f"run {name}"), TemporaryDirectory() as folder:
        program, *arguments = known.headless_command(schema, folder) if known else agent
        if not (found := program_named(program)):
            step = "Correct its path" if "/" in program else "Put it on PATH, or give its full path"
            raise NoAnswer(f"{program} is not installed. {step} in second_opinion.")
        code, out, err = _run([found, *arguments], prompt, root, Path(folder), name)
    reply = object_in(out) if known and known.prints_json else {}
    if code or reply.get("is_error") or reply.get("error"):
        cause = shortened(" ".join(mask(_cause(reply, err or out)).split()), 200).rstrip(".")
        raise NoAnswer(f"{name} failed: {cause or f'it ended with exit code {code}'}.")
    return as_text(reply.get("structured_output") or reply.get("result") or reply.get("response") or out)


def _cause(reply: Record, said: str) -> str:
    """In the agent's own words, which tell a missing login from a rate limit."""
    messages = re.findall(r'"message": ?"((?:[^"\\]|\\.)+)"', as_text(reply.get("error")) or said[-4000:])
    lines = said.strip().split("\n")[-20:]
    errors = [line for line in lines if re.match(r"(?i)\W*\w*error\b", line)]
    return as_text(reply.get("result")) or (messages or errors or lines)[-1]


def _run(command: list[str], prompt: str, root: Path, scratch: Path, name: str) -> tuple[int, str, str]:
    """Through files, since a grandchild could hold a pipe open for ever."""
    given, out, err = (scratch / stream for stream in ("in", "out", "err"))
    given.write_text(prompt, "utf-8", "backslashreplace")
    # Our commands then refuse to decide, and our hook keeps silent.
    environment = os.environ | {"PATH": trusted_path(), "SO_WAVE_AGENT": "1", "PROPOSALS_TUI_ASKING": "1"}
    with given.open() as stdin, out.open("w") as stdout, err.open("w") as stderr:
        child = subprocess.Popen(
            command,
            cwd=root,
            env=environment,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            start_new_session=True,
        )
    deadline = time.monotonic() + PATIENCE_SECONDS
    try:
        while True:
            with suppress(subprocess.TimeoutExpired):
                child.wait(_STEP_SECONDS)
            if out.stat().st_size + err.stat().st_size > _MOST_BYTES:
                raise NoAnswer(f"{name} was stopped, as its output ran past {_MOST_BYTES >> 20} MiB.")
            if child.returncode is not None:
                return (
                    child.returncode,
                    out.read_text("utf-8-sig", "replace"),
                    err.read_text("utf-8", "replace"),
                )
            if time.monotonic() > deadline:
                raise NoAnswer(f"{name} was stopped, as it gave no answer in {PATIENCE_SECONDS} seconds.")
    finally:
        for ending in (signal.SIGTERM, signal.SIGKILL):
            with suppress(OSError, subprocess.TimeoutExpired):
                os.killpg(child.pid, ending)
                child.wait(0.5)
