"""The lessons of the project's store and of the user's own, as one."""

from __future__ import annotations

import time

from proposals_tui.store.hook.cache import SECONDS_TO_WORK
from proposals_tui.store.hook.shelf import Shelf, doubts_about

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.store.hook.cache import Cache
    from proposals_tui.store.host.place import Place


class Shelves:
    """A lesson is told apart by its store, so one store's ids have no bearing on the other's."""

    def __init__(self, place: Place, caches: Sequence[Cache], began: float) -> None:
        shelves = [Shelf(place, cache, time.time(), began + SECONDS_TO_WORK) for cache in caches]
        self.readable = [shelf for shelf in shelves if shelf.is_readable]
        self.own = next((shelf for shelf in self.readable if shelf.is_own), None)
        self.project = next((shelf for shelf in self.readable if not shelf.is_own), None)

    def renamed_paths(self) -> Collection[str]:
        return self.project.circumstances().renames.keys() if self.project else ()

    def as_given(self, pick: Callable[[Shelf], list[Lesson]], *, with_renames: bool) -> list[Lesson]:
        """Returns the live ones of the lessons that `pick` takes from each shelf, each store's best first."""
        now = time.time()
        lessons = []
        for shelf in self.readable:
            disputed = self.project.disputed_own if self.project and shelf.is_own else []
            circumstances = shelf.circumstances(with_renames=with_renames, also_disputed=disputed)
            lessons += circumstances.applied_to(pick(shelf), now)
        return lessons

    def noting_doubts(self, lessons: list[Lesson]) -> list[Lesson]:
        """Gives each of these lessons its doubt, and returns them."""
        for lesson, reason in doubts_about(lessons, self.readable).items():
            lesson.doubt = reason
        return lessons

    def count_live(self, now: float) -> int:
        return sum(len(set(shelf.live_ids(now))) for shelf in self.readable)
