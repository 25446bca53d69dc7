"""The threads that all visitors' jobs share."""

import os
import threading
from collections.abc import Callable
from queue import SimpleQueue


class Pool:
    """At most `size` jobs at once, in the order of their coming.

    `ThreadPoolExecutor` would keep the process from ending until its jobs have.
    """

    def __init__(self, size: int) -> None:
        self._waiting = SimpleQueue[Callable[[], object]]()
        self._unstarted = threading.Semaphore(size)

    def submit(self, work: Callable[[], object]) -> None:
        self._waiting.put(work)
        if self._unstarted.acquire(blocking=False):
            threading.Thread(target=self._serve, daemon=True).start()

    def _serve(self) -> None:
        while True:
            self._waiting.get()()


BRIEF = Pool(max(4, os.cpu_count() or 1))
LONG = Pool(max(4, os.cpu_count() or 1))
