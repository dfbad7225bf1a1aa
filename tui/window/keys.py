"""Hands keys, pastes and clicks to whatever is in front, and ignores text that was meant for elsewhere."""

import asyncio
import os
import signal
import time
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

from textual import events
from textual._styles_cache import StylesCache
from textual.app import App
from textual.errors import NoWidget
from textual.message import Message as Event

from proposals_tui.tui.dialogs.dialog import Dialog, Reply
from proposals_tui.tui.input.bursts import is_text
from proposals_tui.tui.input.keyboard import Piece, TypeAhead, text_of_keys, without_alt
from proposals_tui.tui.input.layouts import by_place, is_of_unknown_script
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, refusal
from proposals_tui.tui.widgets.canvas import Canvas, Clicked
from proposals_tui.tui.widgets.fields import insert
from proposals_tui.tui.window.main_screen import MainScreen

# What follows text this soon is more of it. A slow line takes longer between the parts of a long paste.
_MORE_TEXT_SECONDS = 0.12
_MORE_OF_A_LONG_TEXT_SECONDS = 0.5
_LONG_TEXT = 500
_WAITING_STEP_SECONDS = 0.02
_SWITCH_LAYOUT = "To use the keys, switch to a Latin keyboard layout."


class KeyTaker:
    """Carries out the queued events one at a time, on the dialog or the page that is in front."""

    def __init__(
        self,
        context: Context,
        front: Callable[[], Dialog | MainScreen],
        respond: Callable[[Reply], Awaitable[None]],
    ) -> None:
        self.queue = KeyQueue()
        self._context = context
        self._front = front
        self._respond = respond
        self._text_until = 0.0
        self._latest: Event | None = None

    @property
    def _view(self) -> object:
        """Identifies what is in view: the dialog, or else the page and its tab."""
        front = self._front()
        if isinstance(front, Dialog):
            return front
        return front.page, front.page.listing.tab

    def receive(self, event: Event) -> None:
        """Queues the event. A click is tied to what is under it now, before any waiting key changes that."""
        if not isinstance(event, events.MouseEvent):
            self.queue.put(event)
            return
        front = self._front()
        with suppress(NoWidget):
            widget, _ = front.get_widget_at(event.screen_x, event.screen_y)
            if not front.is_ready or not isinstance(widget, Canvas):
                return
            click = widget.pointed_at(event)
            if click:
                click.seen_on = self._view
                self.queue.put(click)

    async def take_one(self) -> None:
        """Waits for the next key, paste or click, and carries it out in full."""
        event = await self.queue.take()
        self._context.is_in_burst, self._latest = event is self._latest, event
        if isinstance(event, Clicked) and event.seen_on != self._view:
            await self._respond(refusal("The click was ignored: a key had changed the screen before it."))
        elif isinstance(event, Clicked):
            await self._respond(self._front().perform(event.command, *event.arguments))
        elif isinstance(event, events.Paste):
            await self._paste(event.text)
        elif isinstance(event, Piece) and self._is_burst(event):
            await self._press(self.queue.first_key(event))
        elif isinstance(event, Piece):
            wait = _MORE_TEXT_SECONDS
            if len(event.keys) > _LONG_TEXT:
                wait = _MORE_OF_A_LONG_TEXT_SECONDS
            self._text_until = event.time + wait
            await self._paste(text_of_keys(event.keys))

    def _is_burst(self, piece: Piece) -> bool:
        """Returns whether the piece is keys that were typed quickly, and not pasted text."""
        if not piece.is_judged and (len(piece.keys) == 1 or piece.time >= self._text_until):
            front, keymap = self._front(), self._context.keymap
            on_page = not isinstance(front, Dialog)
            piece.is_judged = not is_text(list(piece.keys), keymap, typing=bool(front.field), on_page=on_page)
        return piece.is_judged

    async def _press(self, name: str) -> None:
        front, keymap = self._front(), self._context.keymap
        for key in without_alt(name, keymap, typing=bool(front.field), in_dialog=isinstance(front, Dialog)):
            front = self._front()
            if front.field:
                await self._respond(await front.press(key))
            elif key == "ctrl+z" and not any(key in binding.keys for binding in keymap.bindings):
                os.killpg(0, signal.SIGTSTP)  # as the terminal would
            elif is_of_unknown_script(key, keymap):
                await self._ignore(f"“{key}” was ignored. {_SWITCH_LAYOUT}")
            else:
                await self._respond(await front.press(by_place(key, keymap)))

    async def _paste(self, text: str) -> None:
        front = self._front()
        if front.field:
            insert(front.field, text)
            front.typed()
            await self._respond(None)
        elif text:
            # The text is not shown: what lands in the wrong window may be a password.
            is_foreign = any(is_of_unknown_script(one, self._context.keymap) for one in set(text))
            advice = "If you typed it, type more slowly."
            if is_foreign:
                advice = _SWITCH_LAYOUT
            await self._ignore(f"Pasted text was ignored. {advice}")

    async def _ignore(self, why: str) -> None:
        """Says why input was ignored. Closes any dialog, which would hide the message."""
        front = self._front()
        if isinstance(front, Dialog):
            front.close()
        await self._respond(Message(why, "warn"))


class KeyQueue:
    """Holds keys, pastes and clicks in their order. Each is carried out before the next is looked at."""

    def __init__(self) -> None:
        self.typeahead = TypeAhead()
        self._waiting: deque[Event] = deque()
        self._arrived = asyncio.Event()

    def put(self, event: Event) -> None:
        self._waiting.append(event)
        self._arrived.set()

    async def take(self) -> Event:
        """Waits for the next event that is not dropped as typed ahead, and returns it."""
        while True:
            while self._waiting:
                event = self._waiting.popleft()
                if not self.typeahead.drops(event.time):
                    return event
            self._arrived.clear()
            await self._arrived.wait()

    def first_key(self, piece: Piece) -> str:
        """Returns the first key of a piece that was just taken, and puts its other keys back to wait."""
        key = piece.keys.popleft()
        if piece.keys:
            self._waiting.appendleft(piece)
        return key

    def take_escape(self, since: float) -> bool:
        """Returns whether Esc was pressed since that time. If so, drops it and the keys before it."""
        for at, event in enumerate(self._waiting):
            if isinstance(event, Piece) and event.time >= since and "escape" in event.keys:
                while event.keys.popleft() != "escape":
                    pass
                for _ in range(at):
                    self._waiting.popleft()
                if not event.keys:
                    self._waiting.popleft()
                return True
        return False


class DialogSlot:
    """Holds the dialog in front of the main screen, if any. There is never more than one."""

    def __init__(self, app: App[None], keys: KeyQueue) -> None:
        self._app = app
        self._keys = keys
        self.current: Dialog | None = None

    async def show(self, dialog: Dialog | None) -> None:
        """Takes away the dialog that has closed, and opens this one."""
        if self.current and (dialog or not self.current.is_open):
            self.current = None
            await self._app.pop_screen()
            # Textual's cache would keep the drawn lines of the last 1,024 widgets, some 170 MB.
            StylesCache.get_inner_outer.cache_clear()
        if dialog:
            await self._app.push_screen(dialog)
            self.current = dialog
            dialog.set_focus(dialog.field)

    async def wait_for(self, dialog: Dialog, is_over: Callable[[], bool]) -> None:
        """Waits until the work is over or the dialog closes. Of the keys, only Esc is taken meanwhile."""
        shown_at = time.monotonic()
        while dialog.is_open and not is_over():
            if self._keys.take_escape(shown_at):
                await dialog.press("escape")
            await asyncio.sleep(_WAITING_STEP_SECONDS)
            dialog.redraw()
