"""A headless run has an agent answer one prompt, without its screen."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class HeadlessRun(NamedTuple):
    """Holds what an agent's file may use to build the command, and to clean up after it."""

    root: Path  # the project, where the agent starts
    schema: str  # the JSON Schema of the answer
    scratch: Path  # a folder for any files that the command needs, which is deleted afterwards
    session: str  # a UUID that no session has yet
    output_of: Callable[[list[str]], str]  # runs a command beforehand, and raises if that fails
