"""What the hook takes into account beside the store, for those who must tell what it would give."""

import os
import time
from functools import lru_cache
from pathlib import Path

from proposals_tui.model.lessons.lesson import Circumstances
from proposals_tui.store.agents.cache import CacheInMemory
from proposals_tui.store.agents.known import agent_named
from proposals_tui.store.agents.place import Place, place_of
from proposals_tui.store.agents.shelf import Shelf


def circumstances(root: Path | str, agent: str) -> Circumstances:
    """Returns what the hook takes into account for this agent in this project. It writes nothing."""
    root = os.path.realpath(root)
    place = place_of(root)
    git_folder = None
    if place:
        git_folder = place.git_folder
    shelf = Shelf(Place(root, root, git_folder), _cache_of(root), time.time())
    return shelf.circumstances(agent_named(agent))


@lru_cache(maxsize=1)
def _cache_of(root: str) -> CacheInMemory:
    return CacheInMemory(root)
