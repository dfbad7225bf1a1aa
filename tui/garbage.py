"""Collecting garbage when no key has to wait for it."""

import gc

_YOUNG_OBJECTS = 20_000  # by default, a collection would fall within every key press
_NEVER = 2**30


def begin() -> None:
    gc.freeze()  # what start-up made lives on, so no collection need walk it
    gc.set_threshold(_YOUNG_OBJECTS, 10, _NEVER)
    gc.enable()


def collect_young() -> None:
    """After each slice of work, while they are few."""
    gc.collect(1)


def collect_all() -> None:
    """It walks the whole index, so it is for when the person has left."""
    gc.collect()
