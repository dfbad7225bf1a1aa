"""Standard output and error that may be full, closed, or a pipe whose reader has left."""

import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO


class _Outlet(io.BufferedIOBase):
    """A stream that keeps its failure for later, so that the command can go on and say what it did."""

    def __init__(self, descriptor: int) -> None:
        self.name = self._descriptor = descriptor
        self.failure: OSError | None = None

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def isatty(self) -> bool:
        return os.isatty(self._descriptor)

    def write(self, data: Any) -> int:
        left = memoryview(data)
        while left and not self.failure:
            try:
                left = left[os.write(self._descriptor, left) :]
            except BlockingIOError:  # a pipe that its reader has made non-blocking
                select.select([], [self._descriptor], [])
            except BrokenPipeError as error:
                if len(left) < len(data):
                    break  # the reader has had enough, as `head` does
                self.failure = error
            except OSError as error:
                self.failure = error
        return len(data)


def _guarded(stream: TextIO | None) -> tuple[TextIO, _Outlet]:
    """Returns a stand-in for the stream that never raises, and the outlet that holds its failure."""
    if stream:
        outlet = _Outlet(stream.fileno())
        encoding = stream.encoding
    else:  # Python gives None for a stream that the caller has closed, and so does not want
        outlet = _Outlet(os.open(os.devnull, os.O_WRONLY))
        encoding = "utf-8"
    # No buffer in between: after a Ctrl+C just behind a write, it would send the same bytes again.
    return io.TextIOWrapper(outlet, encoding, "backslashreplace", write_through=True), outlet


def output_was_lost() -> bool:
    """Returns whether a write to standard output has failed."""
    outlet: object = sys.stdout.buffer
    return isinstance(outlet, _Outlet) and outlet.failure is not None


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Guards stdout and stderr, so that a command whose output was lost never exits with 0.

    Unless the output's reader has left, the command also says why.
    """
    sys.stdout, out = _guarded(sys.stdout)
    sys.stderr, err = _guarded(sys.stderr)
    try:
        yield
    except SystemExit as ending:
        if out.failure and not isinstance(out.failure, BrokenPipeError):
            advice = "Send it somewhere that can take it. What the command changed stays changed"
            print(f"Can't write the output: {out.failure.strerror}. {advice}.", file=sys.stderr)
        if (out.failure or err.failure) and not ending.code:
            sys.exit(1)
        raise
