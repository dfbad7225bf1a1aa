"""Caches for objects that exist by the ten thousand."""

from collections.abc import Callable
from functools import wraps
from sys import intern
from typing import TYPE_CHECKING, Any, Generic, TypeVar

T = TypeVar("T")
L = TypeVar("L")


class once(Generic[T]):
    """Unlike functools.cached_property on Python 3.11, it takes no lock and gives no object a dict."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self._name = work_out, work_out.__name__

    def __get__(self, instance: object, _owner: type) -> T:
        value = self._work_out(instance)
        setattr(instance, self._name, value)
        return value

    if TYPE_CHECKING:  # it may be set beforehand, as any attribute may

        def __set__(self, instance: object, value: T) -> None: ...


def per_line(work_out: Callable[[L], T]) -> Callable[[L], T]:
    """Keeps a function's answer, which is never None, on the line itself: it lasts as long as the line."""
    name = intern(f"{work_out.__module__}.{work_out.__qualname__}")

    @wraps(work_out)
    def remembered(line: L) -> T:
        value: T | None = getattr(line, name, None)
        if value is None:
            value = work_out(line)
            setattr(line, name, value)
        return value

    return remembered


def reserve_room(first: object) -> None:
    """CPython sizes objects by the attributes of the first of their class. Any other costs each a dict."""
    for name, member in vars(type(first)).items():
        if isinstance(member, once):
            setattr(first, name, None)
