"""The program in a real pty, seen through a terminal emulator."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from contextlib import contextmanager, suppress
from functools import cache

import pyte

from tests.support.warm_start import WarmProcess

ENTER, ESC, TAB, DOWN, BACKSPACE, CTRL_C, CTRL_U = "\r", "\x1b", "\t", "\x1b[B", "\x7f", "\x03", "\x15"
APART = "\x1b[200~\x1b[201~"  # an empty paste: the keys on its two sides are not judged as one piece
_KEY = re.compile(r"\x1b\[200~.*?\x1b\[201~|\x1b\[[ -?]*[@-~]|.", re.DOTALL)
_ONE_CELL_EACH = re.compile(r"[ -~─-▟]+")
_COLOUR = re.compile(rb"\x1b\[[0-9;]*m")
_PATIENCE_SECONDS = int(os.environ.get("TEST_PATIENCE", 30))


def _attach_to_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


@cache
def _cell(style, character):
    return style._replace(data=character)


class _QuickScreen(pyte.Screen):
    """Draws a run of plain characters at once. pyte's own way takes a tenth of the whole suite's time."""

    def draw(self, data):
        cursor = self.cursor
        if cursor.x + len(data) > self.columns or not _ONE_CELL_EACH.fullmatch(data):
            super().draw(data)
            return
        self.buffer[cursor.y].update(enumerate((_cell(cursor.attrs, one) for one in data), cursor.x))
        cursor.x += len(data)
        self.dirty.add(cursor.y)


class Terminal:
    def __init__(self, arguments, *, cwd, size=(120, 36), env=None, program=None, colours=False):
        """Starts `program`, or else ours with its code already loaded."""
        self._keeps_colours = colours  # reading them is slow
        self.screen = _QuickScreen(*size)
        self.output = b""
        self._rows = {}
        self._stream = pyte.ByteStream(self.screen)
        self._pty, other_end = pty.openpty()
        fcntl.ioctl(other_end, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        inherited = {name: value for name, value in os.environ.items() if name not in ("COLUMNS", "LINES")}
        environment = inherited | {"TERM": "xterm-256color", "COLORTERM": "truecolor"} | (env or {})
        if program:
            self.process = subprocess.Popen(
                [*program, *arguments],
                cwd=cwd,
                env=environment,
                **dict.fromkeys(("stdin", "stdout", "stderr"), other_end),
                start_new_session=True,
                preexec_fn=_attach_to_terminal,
            )
        else:
            self.process = WarmProcess(list(arguments), cwd, environment, os.ttyname(other_end))
        self._other_end = other_end  # a warm process opens it by its name, a moment later

    @property
    def rows(self):
        screen = self.screen
        while screen.dirty:
            y = screen.dirty.pop()
            self._rows[y] = "".join(screen.buffer[y][x].data for x in range(screen.columns))
        return [self._rows[y] for y in range(screen.lines)]

    @property
    def text(self):
        return "\n".join(self.rows)

    def _read(self, seconds):
        if not select.select([self._pty], [], [], seconds)[0]:
            return False
        data = b""
        with suppress(OSError):  # the program has ended
            data = os.read(self._pty, 2**16)
        self.output += data
        self._stream.feed(data if self._keeps_colours else _COLOUR.sub(b"", data))
        return bool(data)

    def until(self, holds, what="a condition", *, settle=True):
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not holds():
            assert time.monotonic() < deadline, f"Waited in vain for {what}:\n{self.text}"
            self._read(0.02)
        # The rest of the frame, and the pause after which a key no longer counts as typed ahead.
        while settle and self._read(0.1):
            pass
        return self

    def see(self, *texts):
        """After keys, name a text that they bring: one that was there already waits for nothing."""
        return self.until(lambda: all(text in self.text for text in texts), repr(texts))

    def lose(self, text):
        return self.until(lambda: text not in self.text, f"{text!r} to go")

    def press(self, keys):
        """One at a time, though without waiting for any."""
        return self.burst(APART.join(_KEY.findall(keys)) + APART * (keys[-1:] != ESC))

    def burst(self, keys):
        """In one piece."""
        os.write(self._pty, keys.encode(errors="surrogateescape"))
        return self

    @contextmanager
    def typing(self, key):
        """Ten times a second, from a process so idle that a busy machine won't hold it up."""
        script = 'while printf %s "$0"; do sleep 0.1; done'
        with subprocess.Popen(["sh", "-c", script, key], stdout=self._pty) as typist:
            try:
                yield self
            finally:
                typist.kill()

    def insist(self, key, text):
        """For a harmless key that may be ignored: presses it again after each pause, until the text shows."""

        def has_counted():
            if text in self.text:
                return True
            if not self._read(1.5):
                self.burst(key)
            return False

        return self.burst(key).until(has_counted, f"{key!r} to count")

    def click_on(self, text):
        y, row = next((y, row) for y, row in enumerate(self.rows, 1) if text in row)
        return "".join(f"\x1b[<0;{row.index(text) + 1};{y}{edge}" for edge in "Mm")

    def click(self, text):
        return self.burst(self.click_on(text))

    def exit_code(self):
        self.until(lambda: self.process.poll() is not None, "the program to end")
        assert b"Traceback" not in self.output, self.text
        return self.process.returncode

    def quit(self):
        """Keys are carried out in order, so afterwards the files show all that was pressed."""
        assert self.press("q").exit_code() == 0
        return self

    def hang_up(self):
        os.close(self._pty)
        self._pty = os.open(os.devnull, os.O_RDONLY)

    def close(self):
        self.process.kill()
        os.close(self._pty)
        os.close(self._other_end)
        self.process.wait()
