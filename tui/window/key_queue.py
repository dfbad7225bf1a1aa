"""Keys, pastes and clicks, in their order. Each is carried out in full before the next is looked at."""

import asyncio
from collections import deque

from textual.message import Message

from proposals_tui.tui.input.keyboard import Piece, TypeAhead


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

    def first_key(self, piece: Piece) -> str:
        """Of a piece that was just taken. Its other keys wait again."""
        key = piece.keys.popleft()
        piece.in_field.popleft()
        if piece.keys:
            self._waiting.appendleft(piece)
        return key

    def take_escape(self, since: float) -> bool:
        """Has Esc been pressed since then? If so, it and the keys that wait before it are dropped."""
        for at, event in enumerate(self._waiting):
            if isinstance(event, Piece) and event.time >= since and "escape" in event.keys:
                while event.keys.popleft() != "escape":
                    pass
                self._waiting = deque(list(self._waiting)[at + (not event.keys) :])
                return True
        return False
