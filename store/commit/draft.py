"""What has been worked out from the files before taking the lock."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from proposals_tui.model.files.snapshot import Snapshot

T = TypeVar("T")

# A tenth of the second after which agents give up on the lock.
SLOW_SECONDS = 0.1


class Draft(Generic[T]):
    """A value worked out from a snapshot.

    `was_slow` says whether working it out again under the lock could hold agents up.
    """

    def __init__(self, work_out: Callable[[Snapshot], T], snapshot: Snapshot) -> None:
        self._work_out = work_out
        self.redo(snapshot)

    def redo(self, snapshot: Snapshot) -> None:
        """Works the value out again from this snapshot, and notes whether that was slow."""
        began = time.monotonic()
        self.snapshot, self.value = snapshot, self._work_out(snapshot)
        self.was_slow = time.monotonic() - began > SLOW_SECONDS
