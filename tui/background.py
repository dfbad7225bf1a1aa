"""The work that must delay neither the first frame nor a key."""

import asyncio
import gc
import time
from collections.abc import Callable

from proposals_tui.model.advice import secrets
from proposals_tui.tui.state.context import Desk

# Slices in the event loop, not a thread: a busy thread would make a commit wait for the
# interpreter lock after each of its many system calls.
_SLICE_SECONDS = 0.003
_PAUSE_SECONDS = 0.001
_AFTER_A_KEY_SECONDS = 0.05
_BETWEEN_PAINTS_SECONDS = 0.1


class Background:
    def __init__(self, desk: Desk, redraw: Callable[[], None]) -> None:
        self._desk, self._redraw = desk, redraw
        self._wanted = asyncio.Event()
        self._quiet_from = self._painted_at = 0.0

    def wake(self) -> None:
        self._wanted.set()

    def give_way(self) -> None:
        self._quiet_from = time.monotonic() + _AFTER_A_KEY_SECONDS

    async def run(self) -> None:
        await asyncio.to_thread(secrets.patterns)
        gc.freeze()  # what start-up made lives on, so no collection need walk it
        gc.set_threshold(20_000)  # by default, a collection would fall within every key press
        gc.enable()
        while True:
            self._wanted.clear()
            await self._advise()
            await self._audit()
            await self._wanted.wait()

    async def _advise(self) -> None:
        while (advice := self._desk.sitting.advice).has_work:
            await asyncio.sleep(_PAUSE_SECONDS)
            if (wait := self._quiet_from - time.monotonic()) > 0:
                await asyncio.sleep(wait)
                continue
            advice.work_for(_SLICE_SECONDS)
            is_time = not advice.has_work or time.monotonic() - self._painted_at > _BETWEEN_PAINTS_SECONDS
            if advice.has_news and is_time:
                advice.has_news, self._painted_at = False, time.monotonic()
                self._redraw()

    async def _audit(self) -> None:
        sitting = self._desk.sitting
        if sitting.audit_is_due:
            sitting.audit_is_due = False
            audit = await asyncio.to_thread(sitting.run_audit, sitting.snapshot)
            if audit != sitting.audit:
                sitting.audit = audit
                self._redraw()
