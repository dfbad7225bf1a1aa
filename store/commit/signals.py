"""Holding signals back while the lock is held: dying with the guard in place would block every agent."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_DEFERRED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP)


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Holds signals back inside the block, and raises them on leaving. Yields the list of those received.

    It sets handlers, since a mask would only send the signal to another thread.
    """
    received: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in _DEFERRED:
            # One that is ignored, as under nohup, must not stop the work either.
            if signal.getsignal(number) is not signal.SIG_IGN:
                handlers[number] = signal.signal(number, lambda number, _frame: received.append(number))
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)
        for pending in dict.fromkeys(received):
            signal.raise_signal(pending)
