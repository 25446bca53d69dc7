"""How kernels are declared, and what shortens the wait when numba first compiles them."""

import atexit
import gc
import logging
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar, cast

from numba import njit
from numba.core import event
from numba.extending import register_jitable

from explorer.cores import core_count

F = TypeVar("F", bound=Callable[..., Any])

NOTICE = "Compiling for the first use. That takes some seconds, and is not needed again."
_UNNOTICED_SECONDS = 1


def kernel(function: F, **options: Any) -> F:
    """Compile a function that Python calls, or that makes arrays.

    All share their options, since numba compiles its own functions anew for each set of them.
    """
    shared = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": True}
    return cast(F, njit(function, cache=True, nogil=True, **shared | options))


def inner(function: F, **options: Any) -> F:
    """Compile a function as a part of the kernels that call it.

    It must neither make nor return an array: it has no reference counting (`_nrt`), which would
    take much of its time both to compile and to run.
    """
    return cast(F, register_jitable(error_model="numpy", _nrt=False, **options)(function))


def inlined(function: F) -> F:
    """An `inner` function whose call would cost more than its work."""
    return inner(function, forceinline=True)


class _Watch(event.Listener):
    """Follows the compilation of our kernels. numba's lock lets one thread in at a time."""

    def __init__(self) -> None:
        self.depth, self.seconds, self.since = 0, 0.0, 0.0
        self.was_collecting = self.has_told = False
        self.rehearsals: list[str] = []

    def on_start(self, happening: Any) -> None:
        if self.depth:
            self.depth += 1
        elif str(happening.data["dispatcher"].py_func.__module__).startswith("explorer."):
            self.depth, self.since, self.was_collecting = 1, time.monotonic(), gc.isenabled()
            gc.disable()  # it would take a sixth of the time
            for module in self.rehearsals[:]:
                _rehearse(module)

    def on_end(self, happening: Any) -> None:
        if not self.depth:
            return
        self.depth -= 1
        self.seconds += time.monotonic() - self.since
        self.since = time.monotonic()
        if self.depth == 0 and self.was_collecting:
            gc.enable()
        if self.seconds > _UNNOTICED_SECONDS and not self.has_told:
            self.has_told = True
            logging.getLogger(__name__).warning(NOTICE)


_WATCH = _Watch()
event.register("numba:compile", _WATCH)


def is_compiling() -> bool:
    return _WATCH.depth > 0


def has_compiled() -> bool:
    return _WATCH.seconds > 0


@contextmanager
def compiling_ahead(module: str) -> Iterator[None]:
    """If anything must be compiled meanwhile, a second process calls that module's `rehearse`.

    It should use the kernels that come later in the job, which are then found in numba's cache.
    Nothing waits for it, so a kernel that it has not reached is compiled here as ever.
    """
    _WATCH.rehearsals.append(module)
    try:
        yield
    finally:
        _WATCH.rehearsals.remove(module)


@cache
def _rehearse(module: str) -> None:
    if core_count() == 1:
        return
    words = [sys.executable, "-P", "-c", f"from {module} import rehearse; rehearse()"]
    nothing = subprocess.DEVNULL
    process = subprocess.Popen(words, stdin=nothing, stdout=nothing, stderr=nothing)
    atexit.register(process.wait)
    atexit.register(process.kill)
