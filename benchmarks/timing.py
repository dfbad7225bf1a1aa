"""Timing a process so that the figure depends little on what else the machine is doing."""

import json
import marshal
import os
import re
import select
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import contextmanager
from typing import NamedTuple

from benchmarks.results import Sample

ALL_CORES = os.sched_getaffinity(0)
ONE_CORE = {max(ALL_CORES)}  # for a program and its baseline alike, since shared cores differ in speed
PAUSE_SECONDS = 0.006  # between two steps of stock work
_STEPS_OF_STOCK_WORK = 100
_LEAST_STEPS = 5
_RECORDS = json.dumps(
    [{"id": n, "text": " ".join(f"Word{n * k % 997}s" for k in range(40))} for n in range(20)]
)
_CODE = marshal.dumps(compile("\n".join(f"def f{n}(a): return a.b{n} + {n}" for n in range(200)), "", "exec"))


class Finished(NamedTuple):
    milliseconds: float
    output: bytes


def queued_milliseconds(pid):
    """Returns how long a process's main thread has waited for a core since it started."""
    with open(f"/proc/{pid}/schedstat") as file:
        return int(file.read().split()[1]) / 1e6


@contextmanager
def on_cores(cores):
    """Keeps this process, and those that it starts, on these cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def run(command, *, stdin=b"", meanwhile=None):
    """Runs a command to its end, and calls `meanwhile` every few milliseconds.

    Its time includes what it spends asleep or waiting for the disk, but not queueing for a core.
    """
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(stdin)
        given.seek(0)
        started = time.perf_counter()
        with subprocess.Popen(command, stdin=given, stdout=output, stderr=output) as process:
            _wait_without_reaping(process, meanwhile)
            elapsed = (time.perf_counter() - started) * 1000
            queued = queued_milliseconds(process.pid)
        output.seek(0)
        printed = output.read()
    if process.returncode:
        raise RuntimeError(f"{command} ended with {process.returncode}: {printed[-2000:]}")
    return Finished(elapsed - queued, printed)


def _wait_without_reaping(process, meanwhile):
    """Returns once the process has ended. Its entry in /proc can then still be read."""
    ended = os.pidfd_open(process.pid)
    try:
        while meanwhile and not select.select([ended], [], [], PAUSE_SECONDS)[0]:
            meanwhile()
        select.select([ended], [], [])
    finally:
        os.close(ended)


class StockWork:
    """Does a fixed piece of ordinary Python in small steps beside the work that is timed, as its baseline.

    A shared machine changes its speed within a second, so a baseline before or after would not do.
    """

    def __init__(self):
        self._step_seconds = []

    def step(self):
        """Loads code, parses JSON and counts pieces of words, as the program does."""
        started = time.thread_time()
        exec(marshal.loads(_CODE), {})
        pieces = Counter()
        for record in json.loads(_RECORDS):
            for word in re.findall(r"\w+", record["text"].casefold()):
                pieces[word[:4]] += 1
                pieces[word[-4:]] += 1
        sorted(pieces, key=pieces.get)
        self._step_seconds.append(time.thread_time() - started)

    def sample(self, measure, milliseconds):
        """Returns a sample whose baseline is from the steps since the last sample."""
        while len(self._step_seconds) < _LEAST_STEPS:
            time.sleep(PAUSE_SECONDS)
            self.step()
        baseline = statistics.mean(self._step_seconds) * 1000 * _STEPS_OF_STOCK_WORK
        self._step_seconds = []
        return Sample(measure, milliseconds, baseline)


def against_stock_work(measure, command):
    """Runs the command, and returns a sample of its time."""
    stock_work = StockWork()
    return stock_work.sample(measure, run(command, meanwhile=stock_work.step).milliseconds)
