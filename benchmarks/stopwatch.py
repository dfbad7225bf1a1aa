"""A program in a real pty, timed by when a word reaches the terminal."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time

COLUMNS, ROWS = 140, 40
_PATIENCE_SECONDS = 60
_AT_REST_SHARE = 0.1


class Stopwatch:
    def __init__(self, command):
        self._terminal, other_end = pty.openpty()
        fcntl.ioctl(other_end, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self._started = self._since = time.perf_counter()
        self._process = subprocess.Popen(command, stdin=other_end, stdout=other_end, stderr=other_end)
        os.close(other_end)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._terminal)

    def until(self, word):
        """Milliseconds from the start, or from the last key, until `word` is drawn."""
        output, deadline = b"", time.perf_counter() + _PATIENCE_SECONDS
        while word.encode() not in output:
            if not select.select([self._terminal], [], [], max(0, deadline - time.perf_counter()))[0]:
                raise TimeoutError(f"{word} was never drawn")
            output += os.read(self._terminal, 2**16)
        return (time.perf_counter() - self._since) * 1000

    def press(self, key, word):
        self._since = time.perf_counter()
        os.write(self._terminal, key.encode())
        return self.until(word)

    def rest(self, seconds):
        deadline = time.perf_counter() + seconds
        while (left := deadline - time.perf_counter()) > 0:
            if select.select([self._terminal], [], [], left)[0]:
                os.read(self._terminal, 2**16)

    def cpu_seconds(self):
        with open(f"/proc/{self._process.pid}/stat") as stat:
            user, system = stat.read().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def peak_megabytes(self):
        with open(f"/proc/{self._process.pid}/status") as status:
            return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) * 1024 / 1e6

    def busy_share(self, seconds):
        before = self.cpu_seconds()
        self.rest(seconds)
        return (self.cpu_seconds() - before) / seconds

    def until_at_rest(self):
        """Seconds from the start until background work ends. One that never ends shows as a busy idle."""
        while (elapsed := time.perf_counter() - self._started) < _PATIENCE_SECONDS:
            if self.busy_share(1) < _AT_REST_SHARE:
                break
        return elapsed
