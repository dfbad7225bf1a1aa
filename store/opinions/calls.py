"""Cutting a request for opinions into calls of the agent."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line

_MOST_IN_A_CALL = 60  # records, whose opinions must fit one answer


class Call(NamedTuple):
    lines: list[Line]  # oldest first
    # The rest of their wave, or of the store. Later calls compare those with these, so this one need not.
    judged_later: list[Line]


def calls_for(snapshot: Snapshot, lines: Sequence[Line]) -> list[Call]:
    """Returns a call for the learnings and one for each wave, or several of equal size for a large one."""
    wanted = set(lines)
    groups = [[line for line in snapshot.learnings.records if line in wanted]]
    waves: dict[str, list[Line]] = {}
    for line in snapshot.pending:
        if line in wanted:
            waves.setdefault(line.wave, []).append(line)
    groups += waves.values()
    return [call for group in groups if group for call in _split(group)]


def _split(lines: list[Line]) -> list[Call]:
    count = ceil(len(lines) / _MOST_IN_A_CALL)
    size = ceil(len(lines) / count)
    return [Call(lines[at : at + size], lines[at + size :]) for at in range(0, len(lines), size)]
