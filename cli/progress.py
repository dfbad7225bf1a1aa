"""Long work in a command: a line of progress on a terminal's stderr, and Ctrl+C between commits."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TypeVar

import click

T = TypeVar("T")

_AFTER_SECONDS = 0.5
_EVERY_SECONDS = 0.1
_ERASE = "\r\x1b[K"


class _Meter:
    """The line of progress. A thread draws it, so that it appears on time however long one step takes."""

    def __init__(self, label: str, total: int, began: float) -> None:
        self._label = label
        self._total = total
        self._due = began + _AFTER_SECONDS
        self.done = 0
        self.is_stopping = False
        self._over = threading.Event()
        self._thread = threading.Thread(target=self._draw, daemon=True)

    def __enter__(self) -> "_Meter":
        if sys.stderr.isatty() and os.environ.get("TERM") != "dumb":
            self._thread.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._over.set()
        if self._thread.is_alive():
            self._thread.join()

    def _draw(self) -> None:
        if self._over.wait(max(_EVERY_SECONDS, self._due - time.monotonic())):
            return
        # A line that wrapped could not be erased.
        room = (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1
        while not self._over.is_set():
            hint = "stopping" if self.is_stopping else "Ctrl+C stops"
            text = f"{self._label}: {min(self.done, self._total):,} of {self._total:,} ({hint})"
            click.echo(_ERASE + text[:room], nl=False, err=True)
            self._over.wait(_EVERY_SECONDS)
        click.echo(_ERASE, nl=False, err=True)


def counting(items: Iterable[T], label: str, total: int) -> Iterator[T]:
    """Yields the items of a slow loop that changes nothing, and shows how many are done.

    Print only after the loop, when the line of progress has been erased.
    """
    with _Meter(label, total, time.monotonic()) as meter:
        for item in items:
            yield item
            meter.done += 1


@contextmanager
def attending(ctx: click.Context, began: float, total: int) -> Iterator[Callable[[int, int], bool]]:
    """Shows the progress of one request's commits, and yields the function that they report it to.

    Meanwhile Ctrl+C only asks them to stop, so that the command's report is still printed.
    """
    label = ctx.command_path.partition(" ")[2]
    with _Meter(label, total, began) as meter, ExitStack() as stack:

        def stop(*_signal: object) -> None:
            meter.is_stopping = True

        def progress(done: int, _total: int) -> bool:
            meter.done = done
            return not meter.is_stopping

        # In the background of a shell, Ctrl+C is ignored: it is meant for another program.
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
            earlier_handler = signal.signal(signal.SIGINT, stop)
            stack.callback(signal.signal, signal.SIGINT, earlier_handler)
        yield progress
    if meter.is_stopping:  # even during the last commit, so that a script does not run on
        ctx.find_root().call_on_close(partial(sys.exit, 1))
