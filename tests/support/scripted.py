"""A command that stands in for an agent: it notes each prompt, and gives the next of its replies."""

import json
import os
import sys

_SCRIPT = """
import json, os, pathlib, sys, time
here = pathlib.Path(__file__).parent
nth = len(list(here.glob("prompt-*")))
(here / f"prompt-{nth}").write_text(sys.stdin.read())
replies = json.loads((here / "replies").read_text())
reply = replies[min(nth, len(replies) - 1)]
if isinstance(reply, str):
    exec(reply)
elif isinstance(reply, dict):
    print(json.dumps(reply))
else:
    print(json.dumps({"opinions": reply}))
"""
# It ignores SIGTERM, and so does its child.
HANGS = """
import signal, subprocess
signal.signal(signal.SIGTERM, signal.SIG_IGN)
(here / "pids.new").write_text(f"{os.getpid()} {subprocess.Popen(['sleep', '300']).pid}")
(here / "pids.new").rename(here / "pids")
time.sleep(300)
"""


def opinion(id_, verdict="sound", **fields):
    empty = {
        "other": None,
        "reason": f"Reason for {id_}.",
        "quote": None,
        "lead": None,
        "paths": [],
        "cues": [],
        "guards": [],
    }
    return {"id": id_, "verdict": verdict} | empty | fields


def _number_of(prompt):
    return int(prompt.name.removeprefix("prompt-"))


class Scripted:
    def __init__(self, folder):
        self._folder, self.program = folder, folder / "judge"
        folder.mkdir()
        self.program.write_text(f"#!{sys.executable} -S\n{_SCRIPT}")
        self.program.chmod(0o755)
        self.setting = f"second_opinion = {json.dumps([str(self.program)])}\n"

    def replies(self, *replies):
        """Each is a list of opinions, a whole answer, or Python to run. The last one repeats."""
        (self._folder / "replies").write_text(json.dumps(replies))

    @property
    def prompts(self):
        return [path.read_text() for path in sorted(self._folder.glob("prompt-*"), key=_number_of)]

    @property
    def running(self):
        """How many of the processes that HANGS started are alive."""
        pids = self._folder / "pids"
        states = (
            (os.popen(f"ps -o stat= -p {pid}").read().strip() for pid in pids.read_text().split())
            if pids.exists()
            else ()
        )
        return sum(bool(state) and state[0] != "Z" for state in states)
