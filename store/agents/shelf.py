"""All that the hook knows of a project's lessons. Each part is cached until its files change."""

from __future__ import annotations

import os
from zlib import crc32

from proposals_tui.model.lessons.lesson import Circumstances, Lesson

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from proposals_tui.store.agents.agent import Agent
    from proposals_tui.store.agents.cache import Cache
    from proposals_tui.store.agents.place import Place

# As in model.files.table, which takes too long to import.
_LEARNINGS = ".orchestrator/metrics/learnings.jsonl"
_QUEUE = ".orchestrator/metrics/proposals.jsonl"
_ARCHIVE = ".orchestrator/metrics/learnings-archive.jsonl"
_DISCARDS = ".orchestrator/proposals.rejected.log"
_MOST_CHECKOUTS = 32  # beyond so many worktrees, some share a file of the cache


class Shelf:
    """The lessons of one store, as seen from one checkout at one moment."""

    def __init__(self, place: Place, cache: Cache, now: float) -> None:
        self._place = place
        self._cache = cache
        self._now = now
        self._store_file = f"{place.root}/{_LEARNINGS}"
        self._store = cache.answer("lessons", None, lambda: [self._store_file], self._read_store)
        self._queue = cache.answer("queue", self._store["version"], self._queue_files, self._read_queue)
        self._checkout = crc32(os.fsencode(place.here)) % _MOST_CHECKOUTS
        self._store_from_here = [self._store["version"], place.here]
        self.is_readable: bool = self._store["is_readable"]
        self.lessons = [Lesson(*row) for row in self._store["lessons"].values()]  # expired ones too
        self.pending: int = self._queue["pending"]
        self.pending_from_agents: int = self._queue["from_agents"]
        self.disputed: list[str] = self._queue["disputed"]

    def circumstances(self, agent: Agent, *, with_renames: bool = True) -> Circumstances:
        """Returns what decides, beside each lesson's own line, how this agent gets it."""
        loaded = self._cache.answer(
            f"loaded-{agent.name}-{self._checkout}",
            self._store_from_here,
            self._instruction_files,
            lambda _: self._read_loaded(agent),
        )
        in_force = [id_ for id_, expires in loaded.items() if expires is None or self._now <= expires]
        renames = {}
        if with_renames:
            name = f"renames-{self._checkout}"
            renames = self._cache.answer(name, self._store_from_here, self._git_index, self._read_renames)
        # A block or a rule has no note of a dispute, so the hook gives a disputed lesson anyway.
        undisputed = set(in_force).difference(self.disputed)
        return Circumstances(undisputed, self.disputed, renames, self._queue["longer_ids"])

    def exports_behind(self) -> list[str]:
        """Returns the name of each file whose exported block is not what the store would give."""
        if not os.path.exists(self._store_file):  # a team may commit the block and not the store
            return []
        live = [lesson for lesson in self.lessons if not lesson.has_expired(self._now)]

        def watched() -> list[str]:
            from proposals_tui.store.agents.exported import files_to_watch

            return files_to_watch(self._place.root)

        def behind(_: object) -> list[str]:
            from proposals_tui.store.agents.exported import files_behind

            return [file.name for file in files_behind(self._place.root, live)]

        names: list[str] = self._cache.answer("behind", [self._store["version"], len(live)], watched, behind)
        return names

    # The rest runs only when the cache has no answer, so it imports late.

    def _read_store(self, earlier: dict[str, Any] | None) -> dict[str, Any]:
        from proposals_tui.store.agents.digest import read_learnings

        return read_learnings(self._store_file, earlier)

    def _queue_files(self) -> list[str]:
        return [f"{self._place.root}/{name}" for name in (_QUEUE, _ARCHIVE, _DISCARDS)]

    def _read_queue(self, earlier: dict[str, Any] | None) -> dict[str, Any]:
        from proposals_tui.store.agents.digest import read_queue

        ids = {row[0] for row in self._store["lessons"].values()}
        ids.update(filter(None, self._store["others"].values()))
        queue, archive, discards = self._queue_files()
        return read_queue(queue, archive, discards, ids, earlier)

    def _instruction_files(self) -> list[str]:
        from proposals_tui.store.agents.exported import files_to_watch

        return files_to_watch(self._place.here)

    def _read_loaded(self, agent: Agent) -> dict[str, float | None]:
        """Returns the id of each lesson that the agent loads by itself, with when that ends, if ever."""
        from proposals_tui.store.agents.exported import loaded_ids

        here = self._place.here
        loaded: dict[str, float | None] = {}
        if agent.loads_rules and os.path.isdir(f"{here}/.claude/rules"):
            from proposals_tui.store.agents.digest import read_rules

            loaded = read_rules(here, self._store_file)
        return loaded | dict.fromkeys(loaded_ids(here, agent.name, self.lessons))

    def _git_index(self) -> list[str]:
        """Returns git's index, which changes with every rename that git learns of."""
        return [f"{self._place.git_folder or self._place.here + '/.git'}/index"]

    def _read_renames(self, _: object) -> dict[str, list[str]]:
        from proposals_tui.store.agents.renames import gone_places, new_names, read_history

        here = self._place.here
        globs = {glob for lesson in self.lessons for glob in lesson.globs}
        gone = gone_places(here, (path for lesson in self.lessons for path in lesson.paths), globs)
        if not gone or not self._place.git_folder:
            return {}
        history = self._cache.answer(
            f"history-{self._checkout}", here, self._git_index, lambda earlier: read_history(here, earlier)
        )
        return new_names(here, gone, globs, [*history["committed"], *history["staged"]])
