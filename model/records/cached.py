"""Keeping what was worked out about a line on the line itself."""

from collections.abc import Callable
from functools import wraps
from sys import intern
from typing import TYPE_CHECKING, Any, Generic, TypeVar

T = TypeVar("T")
L = TypeVar("L")


class once(Generic[T]):
    """A cached property. That of functools takes a lock on Python 3.11, which slows the first frame."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self._name = work_out, work_out.__name__

    def __get__(self, instance: object, _owner: type) -> T:
        value = self._work_out(instance)
        setattr(instance, self._name, value)
        return value

    if TYPE_CHECKING:  # it may be set beforehand, as any attribute may

        def __set__(self, instance: object, value: T) -> None: ...


def per_line(work_out: Callable[[L], T]) -> Callable[[L], T]:
    """Decorates a function of a line so that its answer is cached on the line itself.

    The answer must never be None.
    """
    name = intern(f"{work_out.__module__}.{work_out.__qualname__}")

    @wraps(work_out)
    def remembered(line: L) -> T:
        value: T | None = getattr(line, name, None)
        if value is None:
            value = work_out(line)
            setattr(line, name, value)
        return value

    return remembered
