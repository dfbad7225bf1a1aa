"""A cached property for objects that exist by the ten thousand."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class once(Generic[T]):
    """Unlike functools.cached_property on Python 3.11, it takes no lock and gives no object a dict."""

    def __init__(self, work_out: Callable[[Any], T]) -> None:
        self._work_out, self._name = work_out, work_out.__name__

    def __get__(self, instance: object, _owner: type) -> T:
        value = self._work_out(instance)
        setattr(instance, self._name, value)
        return value
