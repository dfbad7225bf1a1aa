"""Ruling out, before every command and edit, the guards that can't concern it.

Most calls end here, so this imports next to nothing.
"""

from __future__ import annotations

import os
import time

from proposals_tui.model.files import layout
from proposals_tui.store.hook.cache import PARTIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from proposals_tui.store.agents.agent import Event
    from proposals_tui.store.hook.cache import Answer, Cache
    from proposals_tui.store.host.place import Place

_MOST_CHARACTERS = 1_000_000
_SIGNS_OF_WRITING = (">", "tee", "sed", "patch", "apply")


class GuardIndex:
    """One store's guards, each filed under the texts that a call must have to set it off."""

    def __init__(self, place: Place, cache: Cache, deadline: float = float("inf")) -> None:
        def sources() -> list[str]:
            return [cache.folder.watched(layout.LEARNINGS)]

        self._index = cache.answer("guards", None, sources, lambda _: _indexed(place, cache, deadline))

    def suspects(self, event: Event) -> list[str]:
        """Returns the guards that may stop this call. Only reading the call properly tells which do."""
        if event.writes:
            return self._suspects_of_writes(event)
        text = _unquoted(event.command[:_MOST_CHARACTERS])
        suspects = self._with_clues_in("run", text)
        if any(sign in text for sign in _SIGNS_OF_WRITING):
            has_globs = any(sign in text for sign in "*?[{")
            suspects += self._with_clues_in("write", text, None if has_globs else f"{event.cwd} {text}")
        return suspects

    def _suspects_of_writes(self, event: Event) -> list[str]:
        if not self._index["write"]:
            return []
        paths, texts = [], []
        for write in event.writes[:200]:
            path = os.path.join(event.cwd, write.path)
            paths += [path, os.path.realpath(path)]
            texts.append(write.before_and_after(content_of(path) if write.old else "")[1])
        text = _unquoted("\n".join(texts)[:_MOST_CHARACTERS])
        return self._with_clues_in("write", text, " ".join(paths))

    def _with_clues_in(self, kind: str, text: str, second_text: str | None = "") -> list[str]:
        """Returns the guards whose first clue is in the text, and whose second is in the second text."""
        suspects = []
        for row in self._index[kind].splitlines():
            if row[: row.index("\t")] in text:
                _, second_clue, guard = row.split("\t", 2)
                if second_text is None or second_clue in (second_text or text):
                    suspects.append(guard)
        return suspects


def content_of(path: str) -> str:
    """Returns the start of a file's text, or nothing if it is no file that can be read."""
    if not os.path.isfile(path):
        return ""
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(_MOST_CHARACTERS)
    except OSError:
        return ""


def _unquoted(text: str) -> str:
    """Returns the text without the signs by which a shell can spell one word in many ways."""
    return text.replace("\\\n", "").replace("\\", "").replace("'", "").replace('"', "")


def _indexed(place: Place, cache: Cache, deadline: float) -> Answer:
    """Returns a row for each guard, by its kind: two clues and the guard, with tabs between them."""
    from proposals_tui.model.delivery.guarding import clues_of
    from proposals_tui.model.records.guards import RUN, WRITE, Guard
    from proposals_tui.store.hook.shelf import Shelf

    shelf = Shelf(place, cache, time.time(), deadline)
    rows = {RUN: "", WRITE: ""}
    for guard in map(Guard, dict.fromkeys(one for lesson in shelf.lessons for one in lesson.guards)):
        first, second = (_unquoted(clue).partition("\t")[0] for clue in clues_of(guard))
        rows[guard.kind] += f"{first}\t{second}\t{guard.source}\n"
    return {**rows, PARTIAL: shelf.is_partial}
