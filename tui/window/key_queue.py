"""Keys, pastes and clicks, in their order. Each is carried out in full before the next is looked at."""

import asyncio
from collections import deque

from textual import events
from textual.message import Message

from proposals_tui.tui.input.keyboard import TypeAhead


class KeyQueue:
    def __init__(self) -> None:
        self.typeahead = TypeAhead()
        self._waiting: deque[Message] = deque()
        self._arrived = asyncio.Event()

    def put(self, event: Message) -> None:
        self._waiting.append(event)
        self._arrived.set()

    async def take(self) -> Message:
        while True:
            while self._waiting:
                if not self.typeahead.drops((event := self._waiting.popleft()).time):
                    return event
            self._arrived.clear()
            await self._arrived.wait()

    def take_escape(self, since: float) -> bool:
        """Has Esc been pressed since then? If so, it and the keys that wait before it are dropped."""
        for at, event in enumerate(self._waiting):
            if isinstance(event, events.Key) and event.key == "escape" and event.time >= since:
                self._waiting = deque(list(self._waiting)[at + 1 :])
                return True
        return False
