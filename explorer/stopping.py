"""Stopping long work from another thread, or by Ctrl-C.

Loops call `checkpoint`. A kernel that can run for long takes `stop_flag()` and returns early once
that is set; its caller then calls `checkpoint`, so that nobody sees the unfinished result.
"""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from contextvars import ContextVar, copy_context
from functools import partial
from typing import Any, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

P = ParamSpec("P")
T = TypeVar("T")
Flag = NDArray[np.bool_]

_WAKE_SECONDS = 0.1  # on Windows, Ctrl-C does not end a wait
_GRACE_SECONDS = 0.7  # work that takes longer to stop, as while numba compiles, is left to do so


class Stopped(Exception):
    """Raised inside work whose `Stop` was requested.

    Examples
    --------
    >>> import explorer as ex
    >>> stop = ex.Stop()
    >>> stop.request()
    >>> try:
    ...     stop.run(ex.evolve, ex.load("karate"))
    ... except ex.Stopped:
    ...     print("stopped")
    stopped
    """


class Stop:
    """Lets another thread end a call of the library within about a second.

    Examples
    --------
    >>> import contextlib, threading
    >>> import explorer as ex
    >>> stop = ex.Stop()
    >>> threading.Timer(0.1, stop.request).start()
    >>> with contextlib.suppress(ex.Stopped):
    ...     stop.run(ex.infer_regions, ex.load("karate"), effort=1000)
    """

    def __init__(self) -> None:
        self._flag: Flag = np.zeros(1, np.bool_)

    @property
    def is_requested(self) -> bool:
        """Whether `request` has been called. That cannot be undone."""
        return bool(self._flag[0])

    def request(self) -> None:
        """Make the work raise `Stopped`. Any thread may call this.

        Examples
        --------
        >>> import explorer as ex
        >>> stop = ex.Stop()
        >>> stop.request()
        >>> stop.is_requested
        True
        """
        self._flag[0] = True

    def run(self, work: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> T:
        """Call a function so that `request` can end it.

        Parameters
        ----------
        work : callable
            A function of the library, or your own that calls some.
        *arguments, **keywords
            What to call it with.

        Returns
        -------
        object
            What it returns.

        Examples
        --------
        >>> import explorer as ex
        >>> ex.Stop().run(ex.evolve, ex.load("karate"), generations=1).last_generation
        1
        """
        token = _CURRENT.set(self)
        try:
            checkpoint()
            return work(*arguments, **keywords)
        finally:
            _CURRENT.reset(token)


_NEVER = Stop()
_CURRENT = ContextVar("stop", default=_NEVER)


def stop_flag() -> Flag:
    """An array whose one element becomes true when the current work is to stop."""
    return _CURRENT.get()._flag


def checkpoint() -> None:
    """Raise `Stopped` if the current work is to stop."""
    if _CURRENT.get()._flag[0]:
        raise Stopped


class StoppableThreads(ThreadPoolExecutor):
    """Each task stops with the work that submitted it."""

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return super().submit(_CURRENT.get().run, fn, *args, **kwargs)


def interruptibly(work: Callable[[], T]) -> T:
    """Call `work` so that Ctrl-C stops it at once, and raises a plain KeyboardInterrupt.

    Python handles Ctrl-C only on the main thread and between kernels, where numba can turn it into
    a SystemError. So the main thread leaves the work to another, and waits.
    """
    if threading.current_thread() is not threading.main_thread():
        return work()
    stop = Stop() if _CURRENT.get() is _NEVER else _CURRENT.get()
    outcome = Future[T]()

    def run() -> None:
        try:
            outcome.set_result(stop.run(work))
        except BaseException as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
        while not outcome.done():
            wait([outcome], _WAKE_SECONDS)
    except BaseException:
        stop.request()
        wait([outcome], _GRACE_SECONDS)
        raise
    return outcome.result()


def interruptible_steps(steps: Iterator[T]) -> Iterator[T]:
    """Take each step `interruptibly`."""
    with suppress(StopIteration):
        while True:
            yield interruptibly(partial(next, steps))
