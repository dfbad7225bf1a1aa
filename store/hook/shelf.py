"""All that the hook knows of a project's lessons. Each part is cached until its files change."""

from __future__ import annotations

import json
import os
from functools import cached_property
from zlib import crc32

from proposals_tui.model.delivery.headwords import GUARDED
from proposals_tui.model.delivery.lesson import Circumstances, Lesson
from proposals_tui.model.files import layout
from proposals_tui.store.disk.private_file import APPENDIX
from proposals_tui.store.git.checkouts import history_files
from proposals_tui.store.hook.cache import PARTIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence
    from typing import Any

    from proposals_tui.store.hook.cache import Answer, Cache
    from proposals_tui.store.host.place import Place

STORE_ANSWER = "lessons"  # the name in the cache of the answer that every event needs
_SECONDS_FOR_HISTORY = 1.5  # after which the next hook goes on reading it
_MOST_CHECKOUTS = 32  # beyond so many worktrees, some share a file of the cache


class Shelf:
    """The lessons of one store, as seen from one checkout at one moment."""

    def __init__(self, place: Place, cache: Cache, now: float, deadline: float = float("inf")) -> None:
        """Reads the store and the queue. At the `deadline`, it makes do with what has been read so far."""
        self._place = place
        # A submodule's worktree lacks the rest of the project, which would all seem to be gone.
        self._checkout = place.root if place.prefix else place.here
        self._doubts: dict[str, str] = {}  # also an empty reason for each lesson that is in none
        self._cache = cache
        self._now = now
        self._deadline = deadline
        self._folder = cache.folder
        self._store_file = self._folder.watched(layout.LEARNINGS)
        self._store = cache.answer(STORE_ANSWER, None, lambda: [self._store_file], self._read_store)
        self._queue = cache.answer("queue", self._store["hash"], self._queue_files, self._read_queue)
        self.is_own = not self._folder.is_in_project
        self.root = self._folder.root
        self.size = len(self._store["ids"])  # the expired lessons too
        self.is_readable: bool = self._store["is_readable"]
        self.is_partial: bool = self._store[PARTIAL]
        self.pending: int = self._queue["pending"]
        self.pending_from_agents: int = self._queue["from_agents"]
        self.last_proposed_at: float = self._queue["last_proposed_at"]  # of those that are pending
        self.disputed: list[str] = self._queue["disputed"]
        self.disputed_own: list[str] = self._queue["disputed_own"]  # ids in the user's own store

    @cached_property
    def lessons(self) -> list[Lesson]:
        """Returns every lesson, expired ones too. An event needs only those of `filed_under`."""
        return self._lessons_at(range(self.size))

    def filed_under(self, headwords: set[str]) -> list[Lesson]:
        """Returns the lessons that have any of these headwords, expired ones too."""
        filed = enumerate(self._store["headwords"])
        return self._lessons_at(at for at, its_own in filed if not headwords.isdisjoint(its_own.split()))

    def _lessons_at(self, positions: Iterable[int]) -> list[Lesson]:
        starts = self._store["starts"]
        rows = [self._store[APPENDIX][starts[at] : starts[at + 1]] for at in positions]
        return [Lesson(*row) for row in json.loads(b"[" + b",".join(rows) + b"]")]

    def _columns(self, first: str, second: str) -> Iterable[tuple[Any, Any]]:
        return zip(self._store[first], self._store[second], strict=True)

    def live_ids(self, at: float) -> list[str]:
        """Returns the id of each lesson that has not expired by this time."""
        return [id_ for id_, expires in self._columns("ids", "expiries") if expires is None or at < expires]

    def has_live_guards(self, now: float) -> bool:
        guarded = (expires for words, expires in self._columns("headwords", "expiries") if GUARDED in words)
        return any(expires is None or now < expires for expires in guarded)

    def count_never_given(self, now: float) -> int:
        """Returns how many unexpired learnings are unfit to give, or have only triggers that never fire."""
        never = [expires for headwords, expires in self._columns("headwords", "expiries") if not headwords]
        never += [expires for id_, expires in self._store["others"].values() if id_]
        return self._all_found[1] + sum(expires is None or now < expires for expires in never)

    def circumstances(self, *, with_renames: bool = True, also_disputed: Sequence[str] = ()) -> Circumstances:
        """Returns what decides, beside each lesson's own line, how an agent gets it."""
        renames = self._renames_in(self._checkout)["names"] if with_renames and not self.is_own else {}
        disputed = [*self.disputed, *also_disputed]
        return Circumstances(disputed, renames, self._queue["longer_ids"], is_own=self.is_own)

    def doubts(self, ids: Collection[str]) -> dict[str, str]:
        """Returns why each of these lessons is in doubt, for those that are."""
        if new := set(ids).difference(self._doubts):
            self._find_doubts(new, is_all=False)
        return {id_: self._doubts[id_] for id_ in ids if self._doubts[id_]}

    def all_doubts(self) -> dict[str, str]:
        """Does so for every live lesson."""
        return self._all_found[0]

    @cached_property
    def _all_found(self) -> tuple[dict[str, str], int]:
        ids = set(self.live_ids(self._now))
        return self._find_doubts(ids, is_all=True) if ids else ({}, 0)

    def _find_doubts(self, ids: set[str], *, is_all: bool) -> tuple[dict[str, str], int]:
        """Returns the doubts and, for a whole store, how many lessons are tied only to missing files."""
        from proposals_tui.store.hook.doubts import Doubts  # most events bring no lesson

        doubts = Doubts(self._cache, self._deadline)
        reasons, untied = {}, 0
        if not self.is_own:  # the user's own lessons cite no project
            by_key = {key: id_ for key, id_ in self._columns("keys", "ids") if id_ in ids}
            name = f"cited-{_number_of(self._checkout)}"
            if is_all:
                cited, untied = doubts.in_all_citations(name, self._checkout, by_key, self._store["hash"])
            else:
                cited = doubts.in_citations(name, self._checkout, by_key)
            reasons = {by_key[key]: reason for key, reason in cited.items() if key in by_key}
        reasons |= doubts.in_opinions(ids, lambda: [self._store["hash"], len(self.live_ids(self._now))])
        self._doubts |= dict.fromkeys(ids, "") | reasons
        return reasons, untied

    def _renames_in(self, checkout: str) -> Answer:
        """Returns the new `names` of the lessons' paths and globs, in this checkout's history."""
        return self._cache.answer(
            f"renames-{_number_of(checkout)}",
            [self._store["hash"], checkout],
            lambda: history_files(checkout),
            lambda earlier: self._read_renames(checkout, earlier),
        )

    def exports_behind(self) -> list[str]:
        """Returns the name of each file whose exported block is not what the store would give."""
        # A team may commit the block and not the store.
        if self.is_own or not os.path.exists(self._store_file):
            return []
        question = [self._store["hash"], len(self.live_ids(self._now))]
        behind = self._cache.answer("behind", question, self._export_files, self._read_behind)
        return list(behind["names"])

    # The rest runs only when the cache has no answer, so it imports late.

    def _read_store(self, earlier: Answer) -> Answer:
        from proposals_tui.store.hook.digest import read_learnings

        # A cache that is never written serves only `circumstances`, so it needs no more than an outline.
        return read_learnings(self._folder, earlier, self._deadline, in_outline=not self._cache.may_write)

    def _queue_files(self) -> list[str]:
        from proposals_tui.store.hook.digest import QUEUES

        return [self._folder.watched(name) for name in (*QUEUES, layout.ARCHIVE, layout.REJECTED)]

    def _read_queue(self, earlier: Answer) -> Answer:
        from proposals_tui.store.hook.digest import read_queue

        ids = set(self._store["ids"])
        ids.update(id_ for id_, _ in self._store["others"].values() if id_)
        return read_queue(self._folder, ids, earlier)

    def _export_files(self) -> list[str]:
        from proposals_tui.store.export.exported import exported_files, files_to_watch

        root = self._place.root
        # A block names files, so a rename puts it behind too.
        return files_to_watch(root) + (history_files(root) if exported_files(root) else [])

    def _read_behind(self, _: Answer) -> Answer:
        from proposals_tui.model.delivery.moved import at_new_names
        from proposals_tui.store.export.exported import exported_files

        files = exported_files(self._place.root)
        if not files:
            return {"names": []}
        renames = self._renames_in(self._place.root)
        if renames[PARTIAL]:  # the block may well have the right names
            return {"names": [], PARTIAL: True}
        live = [at_new_names(one, renames["names"]) for one in self.lessons if not one.has_expired(self._now)]
        return {"names": [file.name for file in files if file.is_behind(live)]}

    def _read_renames(self, checkout: str, earlier: Answer) -> Answer:
        from proposals_tui.store.git.renames import Renames

        renames = Renames(checkout, self.lessons, earlier.get(APPENDIX, b""), _SECONDS_FOR_HISTORY)
        return {"names": renames.names, PARTIAL: not renames.is_complete, APPENDIX: renames.read}


def doubts_about(lessons: Collection[Lesson], shelves: Iterable[Shelf]) -> dict[Lesson, str]:
    """Returns why each lesson is in doubt, for those that are. Each is looked up on its own store's shelf."""
    found: dict[Lesson, str] = {}
    for shelf in shelves:
        its_own = [lesson for lesson in lessons if lesson.is_own == shelf.is_own]
        reasons = shelf.doubts([lesson.id for lesson in its_own])
        found |= {lesson: reasons[lesson.id] for lesson in its_own if lesson.id in reasons}
    return found


def _number_of(checkout: str) -> int:
    """Returns what sets this checkout's files in the cache apart."""
    return crc32(os.fsencode(checkout)) % _MOST_CHECKOUTS
