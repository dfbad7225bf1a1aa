"""The work that must delay neither the first frame nor a key."""

import asyncio
import gc
import time
from collections.abc import Callable

from proposals_tui.model.advice import secrets
from proposals_tui.tui.state.context import Context

# Slices in the event loop, not a thread: a busy thread would make a commit wait for the
# interpreter lock after each of its many system calls.
_SLICE_SECONDS = 0.003
_PAUSE_SECONDS = 0.001
_AFTER_A_KEY_SECONDS = 0.05
_BETWEEN_PAINTS_SECONDS = 0.1
_BEFORE_EXAMINING_SECONDS = 0.5
_HEALTH_LASTS_SECONDS = 30


class Background:
    def __init__(self, context: Context, redraw: Callable[[], None]) -> None:
        self._context, self._redraw = context, redraw
        self._wanted = asyncio.Event()
        self._last_key = self._painted_at = 0.0
        self._examined: object = None
        self._turn = asyncio.Lock()

    def wake(self) -> None:
        self._wanted.set()

    def give_way(self) -> None:
        self._last_key = time.monotonic()

    def paused(self) -> asyncio.Lock:
        """While this is held, no advice is worked out."""
        return self._turn

    async def run(self) -> None:
        await asyncio.to_thread(secrets.patterns)
        gc.freeze()  # what start-up made lives on, so no collection need walk it
        gc.set_threshold(20_000)  # by default, a collection would fall within every key press
        gc.enable()
        while True:
            self._wanted.clear()
            await self._advise()
            await self._examine()
            await self._wanted.wait()

    async def _advise(self) -> None:
        while (advice := self._context.opened.advice).has_work:
            await asyncio.sleep(_PAUSE_SECONDS)
            if (wait := self._last_key + _AFTER_A_KEY_SECONDS - time.monotonic()) > 0:
                await asyncio.sleep(wait)
                continue
            async with self._turn:
                advice.work_for(_SLICE_SECONDS)
            is_time = not advice.has_work or time.monotonic() - self._painted_at > _BETWEEN_PAINTS_SECONDS
            if advice.has_news and is_time:
                advice.has_news, self._painted_at = False, time.monotonic()
                self._redraw()

    async def _examine(self) -> None:
        """Count the problems, once the keys rest, if the files have changed or the count is old."""
        opened = self._context.opened
        state = opened.snapshot, time.monotonic() // _HEALTH_LASTS_SECONDS
        if state == self._examined:
            return
        if (wait := self._last_key + _BEFORE_EXAMINING_SECONDS - time.monotonic()) > 0:
            asyncio.get_running_loop().call_later(wait, self.wake)
            return
        self._examined = state
        health = await asyncio.to_thread(opened.examine, opened.snapshot)
        if health != opened.health:
            opened.health = health
            self._redraw()
