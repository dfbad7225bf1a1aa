"""A program in a real pty, timed by when a word reaches the terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time

from benchmarks.timing import PAUSE_SECONDS, StockWork, queued_milliseconds

COLUMNS, ROWS = 140, 40
_PATIENCE_SECONDS = 60
_AT_REST_SHARE = 0.1
_BEFORE_A_KEY_SECONDS = 0.08  # faster keys could be taken for pasted text


class Stopwatch:
    """Does steps of stock work whenever it waits, as the baseline of its samples."""

    def __init__(self, command):
        self._stock_work = StockWork()
        self._terminal, other_end = pty.openpty()
        fcntl.ioctl(other_end, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self._since = time.perf_counter() * 1000
        self._process = subprocess.Popen(command, stdin=other_end, stdout=other_end, stderr=other_end)
        os.close(other_end)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._terminal)

    def _clock(self):
        """Returns a time in milliseconds, which stands still while the program queues for a core."""
        return time.perf_counter() * 1000 - queued_milliseconds(self._process.pid)

    def _read(self):
        if select.select([self._terminal], [], [], PAUSE_SECONDS)[0]:
            return os.read(self._terminal, 2**16)
        self._stock_work.step()
        return b""

    def until(self, word, measure=""):
        """Returns a sample of the time from the start, or from the last key, until `word` is drawn."""
        output = b""
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while word.encode() not in output:
            if time.perf_counter() > deadline:
                raise TimeoutError(f"{word} was never drawn")
            output += self._read()
        return self._stock_work.sample(measure, self._clock() - self._since)

    def press(self, key, word, measure=""):
        """Returns a sample of the time from this key until `word` is drawn."""
        self._stock_work = StockWork()  # the machine may have had another speed during earlier steps
        self.rest(_BEFORE_A_KEY_SECONDS)
        self._since = self._clock()
        os.write(self._terminal, key.encode())
        return self.until(word, measure)

    def rest(self, seconds):
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            self._read()

    def peak_megabytes(self):
        with open(f"/proc/{self._process.pid}/status") as status:
            kibibytes = next(line.split()[1] for line in status if line.startswith("VmHWM"))
        return int(kibibytes) * 1024 / 1e6

    def _busy_milliseconds(self, seconds):
        """Rests for so long, and returns the CPU time that all the program's threads used meanwhile."""
        cpu_clock = (~self._process.pid << 3) | 2  # as clock_getcpuclockid(3), which Python lacks
        before = time.clock_gettime(cpu_clock)
        self.rest(seconds)
        return (time.clock_gettime(cpu_clock) - before) * 1000

    def idle(self, seconds, measure):
        """Returns a sample of the CPU time that the program uses in so many seconds without a key."""
        self._stock_work = StockWork()
        return self._stock_work.sample(measure, self._busy_milliseconds(seconds))

    def _is_at_rest(self, seconds):
        """Rests for so long, and returns whether the program did next to nothing meanwhile."""
        return self._busy_milliseconds(seconds) < _AT_REST_SHARE * seconds * 1000

    def until_at_rest(self):
        """Waits for the background work to end. Work that never ends shows in the idle measure."""
        deadline = time.perf_counter() + _PATIENCE_SECONDS
        while time.perf_counter() < deadline and not self._is_at_rest(0.7):
            pass
