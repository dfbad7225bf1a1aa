"""A script at the same place in every user's home folder, which starts their copy of this program.

A config that a team shares names the script. So it holds nobody's path, and is the same for everyone.
"""

import os
from pathlib import Path

from proposals_tui.store.agents.program import program
from proposals_tui.store.disk.durable import write_temporary
from proposals_tui.store.disk.paths import read_small

# Not from platformdirs, whose answer differs between teammates' systems.
_PLACE = ".local/state/proposals-tui/launcher"
LAUNCHER = f'"$HOME/{_PLACE}"'  # as a word for a shell


def write_launcher() -> None:
    """Points the launcher at the program that is running. Raises OSError if it can't."""
    path = Path.home() / _PLACE
    script = f'#!/bin/sh\nexec {program()} "$@"\n'
    if read_small(path) != script or not os.access(path, os.X_OK):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_temporary(path, script.encode(errors="surrogateescape"), 0o700).replace(path)


def launched_program() -> str:
    """Returns the command that the launcher runs, or nothing if there is no launcher to run."""
    path = Path.home() / _PLACE
    return read_small(path).partition("\nexec ")[2] if os.access(path, os.X_OK) else ""
