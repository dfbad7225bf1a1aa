"""Noticing that a wave or a run has ended. The host announces neither."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from proposals_tui.store.host.run import Run, leading, read_run, read_runs
from proposals_tui.store.host.state_files import state_files

# A STATE.md that is missing for less than this is taken to be in the middle of a rewrite.
GONE_AFTER_SECONDS = 5.0


class Ending(NamedTuple):
    """The end of a wave or of the whole run, or a pause."""

    wave: int | None = None  # None for the run as a whole
    paused: bool = False

    def sentence(self, pending: int) -> str:
        """Returns the notice for this ending, such as "W2 has ended: 5 to review"."""
        if self.paused:
            what = "The run is paused"
        elif self.wave is None:
            what = "The run has ended"
        else:
            what = f"W{self.wave} has ended"
        if not pending:
            return f"{what}: nothing to review"
        return f"{what}: {pending:,} to review"


class _Seen(NamedTuple):
    run: Run
    finished: int  # the highest wave known to be over
    at: float


class WaveWatch:
    """Remembers each STATE.md as it could last be read, so that one being rewritten changes nothing."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._seen: dict[str, _Seen] = {}
        self.run = Run()
        self.poll()

    def poll(self) -> Ending | None:
        """Returns what has ended since the last call, or None. Two signs of the same end count once."""
        before = self._seen
        followed = self._followed()
        now = time.monotonic()
        runs = read_runs(self._root)
        self._seen = {}
        for file in state_files(self._root):
            earlier = before.get(file)
            run = runs.get(file)
            if run:
                self._seen[file] = _Seen(run, _finished(run, earlier), now)
            elif earlier and os.path.exists(file):
                self._seen[file] = earlier._replace(at=now)
            elif earlier and now - earlier.at < GONE_AFTER_SECONDS:
                self._seen[file] = earlier
        current = self._followed()
        if current:
            self.run = self._seen[current].run
        else:
            self.run = read_run(self._root)
        if not followed:
            return None
        return _ending(before[followed], self._seen.get(followed))

    def _followed(self) -> str | None:
        """Returns the path of the STATE.md to follow, preferring one whose run is active or paused."""
        runs = {file: seen.run for file, seen in self._seen.items()}
        going = {file: run for file, run in runs.items() if run.active or run.paused}
        return leading(going or runs)


def _is_another(earlier: Run, run: Run) -> bool:
    """Says whether the two are known to be different runs."""
    return bool(earlier.identity and run.identity) and earlier.identity != run.identity


def _finished(run: Run, earlier: _Seen | None) -> int:
    """Returns the highest wave of the run that is known to be over.

    wave-scope.json comes and goes within a wave, so what it once showed is kept.
    """
    finished = max(run.completed or 0, (run.wave or 0) - 1)
    if not earlier or _is_another(earlier.run, run):
        return finished
    started_over = run.completed is not None and run.completed < (earlier.run.completed or 0)
    if started_over:
        return finished
    return max(finished, earlier.finished)


def _ending(before: _Seen, after: _Seen | None) -> Ending | None:
    """Returns what ended between two readings of one STATE.md, or None. `after` is None if it is gone."""
    if not (before.run.active or before.run.paused):
        return None
    if not after or _is_another(before.run, after.run) or not (after.run.active or after.run.paused):
        return Ending()
    if after.finished > before.finished:
        return Ending(after.finished)
    if before.run.active and after.run.paused:
        return Ending(paused=True)
    return None
