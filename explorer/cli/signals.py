"""Ctrl-C and a plain `kill` end a command in the same way."""

import signal
import threading
from typing import Any, NoReturn


class Interruptions:
    """Within it, either signal comes out as a KeyboardInterrupt."""

    def __init__(self) -> None:
        self._received: int | None = None
        self._before: dict[int, Any] = {}

    @property
    def exit_status(self) -> int:
        """As a shell reports it: 130 for Ctrl-C, and 143 for a kill."""
        return 128 + (self._received or signal.SIGINT)

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():
            for number in (signal.SIGINT, signal.SIGTERM):
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    self._before[number] = signal.signal(number, self._interrupt)

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        for number, handler in self._before.items():
            signal.signal(number, handler)
        # numba, and modules that are being imported, turn the interrupt into other errors.
        if self._received and isinstance(error, Exception):
            raise KeyboardInterrupt from None

    def _interrupt(self, number: int, _frame: object) -> NoReturn:
        self._received = number
        raise KeyboardInterrupt
