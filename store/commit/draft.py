"""What has been worked out from the files before taking the lock."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from proposals_tui.model.files.snapshot import Snapshot

T = TypeVar("T")

# A tenth of the second after which agents give up on the lock.
SLOW_SECONDS = 0.1


class Draft(Generic[T]):
    """`value` holds for `snapshot`. `was_slow` says whether working it out again could hold agents up."""

    def __init__(self, work_out: Callable[[Snapshot], T], snapshot: Snapshot) -> None:
        self._work_out = work_out
        self.redo(snapshot)

    def redo(self, snapshot: Snapshot) -> None:
        began = time.monotonic()
        self.snapshot, self.value = snapshot, self._work_out(snapshot)
        self.was_slow = time.monotonic() - began > SLOW_SECONDS
