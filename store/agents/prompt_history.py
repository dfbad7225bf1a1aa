"""Reading an agent's history of prompts, and choosing those of one project."""

import os
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.records.jsonline import Record, object_in

# A prompt that begins with a path, such as "/src/pay.py is wrong", is no slash command.
_COMMAND = re.compile(r"!|/[\w:-]*(?:\s|$)")
_LATEST_TIME = 2**35


class TypedPrompt(NamedTuple):
    """Holds one prompt that a person typed to an agent."""

    text: str
    time: float  # in seconds since 1970, or 0 if the history does not say
    session: str
    folder: str  # where the agent was started


def prompts_within(history: Iterable[TypedPrompt], folders: Iterable[object]) -> list[TypedPrompt]:
    """Returns the prompts that were typed in these folders or within them, oldest first, without commands."""
    projects = {Path(os.path.realpath(str(folder))) for folder in folders}

    @cache
    def is_within(folder: str) -> bool:
        if not os.path.isabs(folder) or "\0" in folder:
            return False
        start = Path(os.path.realpath(folder))
        for each in (start, *start.parents):
            if each in projects:
                return True
            if os.path.lexists(each / ".git"):
                return False
        return False

    chosen = []
    for prompt in history:
        text = prompt.text.strip()
        if text and not _COMMAND.match(text) and is_within(prompt.folder):
            chosen.append(prompt._replace(text=text))
    return sorted(chosen, key=lambda prompt: prompt.time)


def rows_of(path: str | Path) -> Iterator[Record]:
    """Yields the object on each line of a file. A missing file has none, and a damaged line is skipped."""
    if not os.path.isfile(path):
        return
    try:
        with open(path, encoding="utf-8-sig", errors="replace", newline="\n") as file:
            for line in file:
                row = object_in(line)
                if row:
                    yield row
    except OSError:
        return


def seconds_in(value: object, per_second: int = 1) -> float:
    """Returns a history's timestamp in seconds, or 0 if it is not a time."""
    if isinstance(value, int | float) and 0 < value < _LATEST_TIME * per_second:
        return value / per_second
    return 0
