"""Textual's driver with our own reading of the terminal.

Textual's reading dies on a byte that is not UTF-8, turns an unknown sequence into keys even inside a
paste, and does not tell which keys arrived together.
"""

import os
import re
import select
import signal
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TextIO, cast

from textual import events
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.message import Message

from proposals_tui.tui.input.framing import Frame, FrameKind, Framer, ends_a_paste
from proposals_tui.tui.input.keyboard import Arrived, Piece, keys_of_sequence, keys_of_text, text_of_keys

_IDLE_SECONDS = 0.1
# A paste can take several reads. One key, alone or held down, never waits for more.
_PIECE_GAP_SECONDS, _LONGEST_PIECE_SECONDS = 0.04, 1.0
# Mouse, focus, and whether frames can be drawn at once: all that Textual's parser is given.
# The window's size comes by SIGWINCH: after a report of 0 pixels, Textual would divide by zero.
_REPORT = re.compile(r"\x1b\[(<\d{1,3}(;-?\d{1,5}){2}[Mm]|[IO]|\?2026;[0-4]\$y)", re.ASCII)
_ASKS_FOR_KITTY_KEYS = re.compile(r"\x1b\[(>\d+|<)u")


class Ended(events.Event):
    """The program can't go on, and must exit with this code."""

    def __init__(self, code: int) -> None:
        super().__init__()
        self.code = code


class _Output:
    """The terminal's output, which ignores a failed write.

    If a write to a closed terminal raised, Textual's writer would die, and the app would wait for it.
    """

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.fileno = file.fileno

    def write(self, text: str) -> None:
        with suppress(OSError):
            self._file.write(text)

    def flush(self) -> None:
        with suppress(OSError):
            self._file.flush()


class TerminalDriver(LinuxDriver):
    """Reads the terminal, and posts its keys, pastes and clicks to the app as `Arrived` events."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self._file = cast(Any, _Output(cast(TextIO, self._file)))
        self._reports = XTermParser()
        self._keys: list[str] = []
        self._events: list[Message] = []
        self._first_key_at = self._read_at = time.monotonic()
        self._longest_silence = 0.0
        self.pressed_at = 0.0  # known before the event loop has heard of the key or click

    def write(self, data: str) -> None:
        # No key of ours needs the kitty protocol, in which even Shift and Caps Lock are reported as keys.
        if not _ASKS_FOR_KITTY_KEYS.fullmatch(data):
            super().write(data)

    def _run_input_thread(self) -> None:
        """Reads the terminal until the app exits. Textual's version loses the exit code in a crash."""
        framer = Framer()
        self._keys = []
        while not self.exit_event.is_set():
            began = time.monotonic()
            wait = _IDLE_SECONDS
            if self._keys:
                wait = _PIECE_GAP_SECONDS
            is_readable, _, _ = select.select([self.fileno], [], [], wait)
            if is_readable:
                data = self._read()
                if not data:
                    self.process_message(Ended(128 + signal.SIGHUP))
                    return
                self._take(framer.feed(data))
                is_one_key = len(set(self._keys)) == 1
                is_overdue = self._read_at - self._first_key_at > _LONGEST_PIECE_SECONDS
                is_whole = is_one_key or is_overdue
            else:
                self._longest_silence = max(self._longest_silence, began + wait - self._read_at)
                if framer.patience and time.monotonic() - self._read_at >= framer.patience:
                    self._take(framer.give_up())
                is_whole = True
            if is_whole:
                self._end_piece()
            if self._events and not self._keys:
                self.process_message(Arrived(self._events, self._longest_silence))
                self._events = []

    def _read(self) -> bytes:
        """Returns the bytes that are waiting, or none once the terminal has closed."""
        self._read_at = time.monotonic()
        try:
            return os.read(self.fileno, 2**16)
        except OSError:
            return b""

    def _take(self, frames: Iterable[Frame]) -> None:
        """Adds the frames to the keys and events that wait to be posted."""
        for frame in frames:
            if not self._keys:
                self._first_key_at = self._read_at
            if ends_a_paste(frame):
                self._events.append(events.Paste(text_of_keys(self._keys)))
                self._keys = []
            elif frame.kind is FrameKind.PASTE:
                self._end_piece()
                self._events.append(events.Paste(frame.text.replace("\0", "")))
            elif frame.kind is FrameKind.TEXT:
                self._keys += keys_of_text(frame.text)
            elif _REPORT.fullmatch(frame.text):
                self._report(frame.text)
            else:
                self._keys += keys_of_sequence(frame.text)

    def _report(self, sequence: str) -> None:
        """Has Textual's parser read a report of the mouse, the focus or a mode, and posts the result."""
        for message in self._reports.feed(sequence):
            if isinstance(message, events.MouseEvent) and not isinstance(message, events.MouseMove):
                self._end_piece()  # a click keeps its place among the keys
                self._events.append(message)
                self.pressed_at = self._read_at
            self.process_message(message)

    def _end_piece(self) -> None:
        """Turns the keys so far into one event, since they arrived together."""
        if self._keys:
            self.pressed_at = self._read_at
            piece = Piece(self._keys)
            self._keys = []
            piece.time = self._read_at
            self._events.append(piece)
