"""The hook's view of the lessons, for the commands and the screen."""

import os
import time
from collections.abc import Collection, Iterable
from functools import lru_cache
from pathlib import Path

from proposals_tui.model.delivery.lesson import Circumstances, Lesson
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.hook.cache import Cache
from proposals_tui.store.hook.guard_index import GuardIndex
from proposals_tui.store.hook.shelf import STORE_ANSWER, Shelf, doubts_about
from proposals_tui.store.host.place import Place


def circumstances(root: Path | str, folder: StoreFolder) -> Circumstances:
    """Returns what the hook takes into account in this project. It writes nothing."""
    return _shelf(os.path.realpath(root), folder, may_write=False).circumstances()


def circumstances_at(place: Place, folder: StoreFolder) -> Circumstances:
    """Returns the same for an agent in a linked worktree, whose branch has renames of its own."""
    return Shelf(place, _cache_of(folder, False), time.time()).circumstances()


def own_circumstances(own: StoreFolder, folder: StoreFolder) -> Circumstances:
    """Returns the same for the user's own lessons, in the project with this store."""
    disputed = _shelf(folder.root, folder, may_write=False).disputed_own
    return _shelf(own.root, own, may_write=False).circumstances(also_disputed=disputed)


def doubts(checkout: Path, folders: Iterable[StoreFolder], lessons: Collection[Lesson]) -> dict[Lesson, str]:
    """Returns the doubts that the hook would pass on in this checkout, about lessons of these stores."""
    places = {folder: Place(folder.root, os.path.realpath(checkout)) for folder in folders if lessons}
    return doubts_about(lessons, [Shelf(places[one], _cache_of(one, False), time.time()) for one in places])


def prepare_hook(root: Path | str, folder: StoreFolder) -> None:
    """Brings the hook's cache up to date, so that no agent waits for that. Without a cache it does nothing.

    Most of that work is loading the secret scanner, which a process that decides has done already.
    """
    root = os.path.realpath(root)
    if not Cache(folder).has(STORE_ANSWER):
        return
    shelf = _shelf(root, folder, may_write=True)
    shelf.exports_behind()
    GuardIndex(Place(root, root), _cache_of(folder, True))
    shelf.circumstances()
    shelf.all_doubts()


def _shelf(root: str, folder: StoreFolder, *, may_write: bool) -> Shelf:
    """Returns the shelf of this very store, even where the hook would read another checkout's."""
    return Shelf(Place(root, root), _cache_of(folder, may_write), time.time())


@lru_cache(maxsize=4)
def _cache_of(folder: StoreFolder, may_write: bool) -> Cache:
    return Cache(folder, may_write=may_write)
