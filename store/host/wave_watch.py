"""Noticing that a wave or a run has ended. The host announces neither."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from proposals_tui.store.host.run import Run, leading, read_run, read_runs, state_files

# A STATE.md that is missing for less than this is taken to be in the middle of a rewrite.
GONE_AFTER_SECONDS = 5.0


class Ending(NamedTuple):
    wave: int | None = None  # None for the run as a whole
    paused: bool = False

    def sentence(self, pending: int) -> str:
        what = "The run has ended" if self.wave is None else f"W{self.wave} has ended"
        count = f"{pending:,}" if pending else "nothing"
        return f"{'The run is paused' if self.paused else what}: {count} to review"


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
        """What has ended since the last call. Two signs of the same end count once."""
        before, followed, now = self._seen, self._followed(), time.monotonic()
        runs, self._seen = read_runs(self._root), {}
        for file in state_files(self._root):
            earlier = before.get(file)
            if run := runs.get(file):
                self._seen[file] = _Seen(run, _finished(run, earlier), now)
            elif earlier and os.path.exists(file):
                self._seen[file] = earlier._replace(at=now)
            elif earlier and now - earlier.at < GONE_AFTER_SECONDS:
                self._seen[file] = earlier
        self.run = self._seen[current].run if (current := self._followed()) else read_run(self._root)
        return _ending(before[followed], self._seen.get(followed)) if followed else None

    def _followed(self) -> str | None:
        runs = {file: seen.run for file, seen in self._seen.items()}
        going = {file: run for file, run in runs.items() if run.active or run.paused}
        return leading(going or runs)


def _is_another(earlier: Run, run: Run) -> bool:
    return bool(earlier.identity and run.identity) and earlier.identity != run.identity


def _finished(run: Run, earlier: _Seen | None) -> int:
    """wave-scope.json comes and goes within a wave, so what it once showed is kept."""
    finished = max(run.completed or 0, (run.wave or 0) - 1)
    if not earlier or _is_another(earlier.run, run):
        return finished
    started_over = run.completed is not None and run.completed < (earlier.run.completed or 0)
    return finished if started_over else max(finished, earlier.finished)


def _ending(before: _Seen, after: _Seen | None) -> Ending | None:
    if not (before.run.active or before.run.paused):
        return None
    if not after or _is_another(before.run, after.run) or not (after.run.active or after.run.paused):
        return Ending()
    if after.finished > before.finished:
        return Ending(after.finished)
    return Ending(paused=True) if before.run.active and after.run.paused else None
