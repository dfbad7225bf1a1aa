"""What each recent session has been given, and how often each learning was delivered."""

from __future__ import annotations

import os
import time

from proposals_tui.store.agents.briefing import Lesson, checksum, fitting
from proposals_tui.store.disk.private_file import PrivateFile

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_MOST_SESSIONS, _MOST_LEARNINGS = 200, 5000
_BRIEFED = "briefed"


class Deliveries:
    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.file = PrivateFile(root, "deliveries.json")

    def counts(self) -> dict[str, tuple[int, float]]:
        """For each learning's id, how often and when last."""
        return _counts(self.file.read())

    def claim(
        self, session: str, lessons: list[Lesson], room: int, start: str = ""
    ) -> tuple[list[Lesson], int] | None:
        """Those that fit and that the session lacks, which now count as given, and how many did not fit.

        None if there is nothing to tell it. `start` is why the session starts, if it does.
        """
        claimed: tuple[list[Lesson], int] | None = None

        def change(content: dict[str, Any]) -> dict[str, Any] | None:
            nonlocal claimed
            sessions, counts, key = _table(content, "sessions"), _counts(content), checksum(session)
            earlier = sessions.pop(key, "")
            has_kept_text = start in ("", "resume", "fork")
            given = set(earlier.split() if has_kept_text and isinstance(earlier, str) else ())
            due = [one for one in lessons if checksum(one.id + one.text) not in given]
            chosen = fitting(due, room)
            if _BRIEFED in given if start else not chosen:
                return None
            claimed = chosen, len(due) - len(chosen)
            given.update((checksum(one.id + one.text) for one in chosen), [_BRIEFED] if start else [])
            sessions[key] = " ".join(sorted(given))
            for one in chosen:
                counts[one.id] = counts.pop(one.id, (0, 0))[0] + 1, int(time.time())
            return {
                "sessions": dict([*sessions.items()][-_MOST_SESSIONS:]),
                "learnings": dict([*counts.items()][-_MOST_LEARNINGS:]),
            }

        try:
            self.file.update(change)
        except OSError:  # a lesson given twice is better than one never given
            change(self.file.read())
        return claimed


def _table(content: dict[str, Any], name: str) -> dict[str, Any]:
    return table if isinstance(table := content.get(name), dict) else {}


def _counts(content: dict[str, Any]) -> dict[str, tuple[int, float]]:
    return {
        id_: (entry[0], entry[1])
        for id_, entry in _table(content, "learnings").items()
        if isinstance(entry, list) and [*map(type, entry)] == [int, int] and 0 <= entry[1] < 2**35
    }
