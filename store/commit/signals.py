"""Holding signals back while the lock is held: dying with the guard in place would block every agent."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_DEFERRED = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT, signal.SIGTSTP)


@contextmanager
def deferred_signals() -> Iterator[list[int]]:
    """Yields the signals received so far, and raises them on leaving.

    Handlers, not a mask: a mask would only send the signal to another thread.
    """
    received: list[int] = []
    is_main = threading.current_thread() is threading.main_thread()
    handlers = {
        number: signal.signal(number, lambda number, _frame: received.append(number))
        for number in (_DEFERRED if is_main else ())
        if signal.getsignal(number) is not signal.SIG_IGN  # as under nohup: it must not stop the work either
    }
    try:
        yield received
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler or signal.SIG_DFL)
        for pending in dict.fromkeys(received):
            signal.raise_signal(pending)
