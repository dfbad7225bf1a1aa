"""A fault of ours that one record sets off costs that record's advice, and stops nothing else."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

from proposals_tui.model.records.line import Line

T = TypeVar("T")
_failures: WeakKeyDictionary[Line, str] = WeakKeyDictionary()


def contained(line: Line, work: Callable[[], T], otherwise: T) -> T:
    """Returns the result of `work`, or `otherwise` if it raises.

    The failure is noted against the record, which then has a warning.
    """
    try:
        return work()
    except Exception as error:
        _failures[line] = type(error).__name__  # its text could quote a secret
        return otherwise


def failure_on(line: Line) -> str | None:
    """Returns the name of the exception that advising on this line raised, or None if none did."""
    return _failures.get(line)
