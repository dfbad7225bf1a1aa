"""Ruling out, before every command and edit, the guards that can't concern it.

Most calls end here, so this imports next to nothing.
"""

from __future__ import annotations

import json
import os
import time

from proposals_tui.model.files import layout
from proposals_tui.store.disk.private_file import APPENDIX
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
        if not any(self._index["write"]):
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
        firsts, seconds = (column.split("\t")[:-1] for column in self._index[kind])
        found = [at for at, clue in enumerate(firsts) if clue in text]
        if second_text is not None:
            found = [at for at in found if seconds[at] in (second_text or text)]
        if not found:
            return []
        guards = json.loads(self._index[APPENDIX])[kind]
        return [guards[at] for at in found]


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
    """Returns for each kind of guard all first clues and all second clues, each followed by a tab.

    The appendix has the guards themselves, in the same order.
    """
    from proposals_tui.model.delivery.guarding import clues_of
    from proposals_tui.model.records.guards import RUN, WRITE, Guard
    from proposals_tui.store.hook.shelf import Shelf

    shelf = Shelf(place, cache, time.time(), deadline)
    clues = {RUN: ["", ""], WRITE: ["", ""]}
    guards: dict[str, list[str]] = {RUN: [], WRITE: []}
    for guard in map(Guard, dict.fromkeys(one for lesson in shelf.lessons for one in lesson.guards)):
        guards[guard.kind].append(guard.source)
        for column, clue in enumerate(clues_of(guard)):
            clues[guard.kind][column] += _unquoted(clue).partition("\t")[0] + "\t"
    return {**clues, PARTIAL: shelf.is_partial, APPENDIX: json.dumps(guards, separators=(",", ":")).encode()}
