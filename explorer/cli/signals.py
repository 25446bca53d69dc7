"""Ctrl-C and a plain `kill` end a command in the same way."""

import _thread
import signal
import sys
import threading
from collections.abc import Callable
from typing import Any, NoReturn


def on_interrupt(stop: Callable[[], object]) -> None:
    """Call `stop` at the next Ctrl-C or `kill`. A further one is handled as it was before."""
    before: dict[int, Any] = {}

    def handle(_number: int, _frame: object) -> None:
        _restore(before)
        stop()

    before.update(_install(handle))


class Interruptions:
    """Within it, either signal comes out as a KeyboardInterrupt."""

    def __init__(self) -> None:
        self._received: int | None = None
        self._before: dict[int, Any] = {}
        self._report_unraisable = sys.unraisablehook
        self._repeat: threading.Timer | None = None

    @property
    def exit_status(self) -> int:
        """As a shell reports it: 130 for Ctrl-C, and 143 for a kill."""
        return 128 + (self._received or signal.SIGINT)

    def __enter__(self) -> None:
        self._before = _install(self._interrupt)
        sys.unraisablehook = self._raise_again

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        if self._repeat:
            self._repeat.cancel()
        sys.unraisablehook = self._report_unraisable
        _restore(self._before)
        # numba, and modules that are being imported, turn the interrupt into other errors.
        if self._received and isinstance(error, Exception):
            raise KeyboardInterrupt from None

    def _interrupt(self, number: int, _frame: object) -> NoReturn:
        self._received = number
        raise KeyboardInterrupt

    def _raise_again(self, unraisable: Any) -> None:
        """Python drops what is raised in a finalizer or in a weak reference's callback."""
        if self._received and unraisable.exc_type is KeyboardInterrupt:
            self._repeat = threading.Timer(0.05, _thread.interrupt_main, [self._received])
            self._repeat.start()
        else:
            self._report_unraisable(unraisable)


def _install(handler: Callable[[int, Any], object]) -> dict[int, Any]:
    """Handle both signals, unless they are ignored, and return their earlier handlers."""
    if threading.current_thread() is not threading.main_thread():
        return {}
    return {
        number: signal.signal(number, handler)
        for number in (signal.SIGINT, signal.SIGTERM)
        if signal.getsignal(number) not in (signal.SIG_IGN, None)
    }


def _restore(handlers: dict[int, Any]) -> None:
    for number, handler in handlers.items():
        signal.signal(number, handler)
