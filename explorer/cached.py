"""A property that is computed on first use."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class cached(Generic[T]):
    """`functools.cached_property` without its lock.

    On Python 3.11 that lock is shared by all instances, so threads would score one tree at a time.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))


class cached_once(cached[T]):
    """Like `cached`, but a second thread waits for the first instead of computing it too."""

    def __get__(self, instance: Any, owner: type | None = None) -> T:
        if instance is None:
            return self  # type: ignore[return-value]
        name, known = self._compute.__name__, instance.__dict__
        with known.setdefault(f"{name} lock", threading.Lock()):
            try:
                return known[name] if name in known else super().__get__(instance, owner)
            finally:
                known.pop(f"{name} lock", None)  # a lock cannot be pickled
