"""The threads and the memory that all visitors' jobs share."""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

from explorer.cores import core_count
from explorer.errors import ExplorerError
from explorer.memory import GIGABYTE, memory_limit

_SHARE_FOR_VISITORS = 0.75  # the rest is for the process itself, and the catalogue
_CROWD, _HEAD_START = 4, 0.1  # waiting jobs, and seconds
_NEGLIGIBLE = GIGABYTE // 20  # such jobs never wait for memory
_CHANGED = threading.Condition()  # guards all pools and budgets


@dataclass
class Budget:
    """Bytes for what visitors keep, and for what their running jobs take."""

    total: int
    kept: int = 0
    taken: int = 0

    @property
    def unkept(self) -> int:
        """What is left for jobs, and for more to keep."""
        return max(self.total - self.kept, 0)

    def keep(self, size: int) -> None:
        """Say how much all visitors keep now."""
        with _CHANGED:
            if size < self.kept:
                _CHANGED.notify_all()
            self.kept = size


@dataclass(eq=False)
class Task:
    """`work` is None once it has begun or was withdrawn."""

    work: Callable[[], object] | None
    memory: int
    lacks_memory: bool = False

    def withdraw(self) -> None:
        """Give up its place in the queue."""
        with _CHANGED:
            self.work = None
            _CHANGED.notify_all()


class Pool:
    """At most `size` jobs at once, in the order of their coming, as far as memory allows.

    In a crowd, each job gets a head start: short ones that run side by side spend their time
    handing Python's lock to one another.

    `ThreadPoolExecutor` would keep the process from ending until its jobs have.
    """

    def __init__(self, size: int, budget: Budget) -> None:
        self._budget, self._unstarted = budget, size
        self._waiting: list[Task] = []
        self._begun_at: dict[Task, float] = {}  # of those that are running

    def submit(self, work: Callable[[], object], memory: int = 0) -> Task:
        if memory > max(self._budget.unkept, _NEGLIGIBLE):
            raise ExplorerError(
                f"This needs about {memory / GIGABYTE:.1f} GB of memory, and the app has "
                f"{self._budget.unkept / GIGABYTE:.1f} GB for all its work. "
                "Take a sample of the data, or use a computer with more memory."
            )
        task = Task(work, memory if memory > _NEGLIGIBLE else 0)
        with _CHANGED:
            self._waiting.append(task)
            if self._unstarted:
                self._unstarted -= 1
                threading.Thread(target=self._serve, daemon=True).start()
            _CHANGED.notify_all()
        return task

    def _serve(self) -> None:
        while True:
            self._run_next()

    def _run_next(self) -> None:
        with _CHANGED:
            while (task := self._next()) is None:
                _CHANGED.wait(_HEAD_START if self._is_crowded else None)
            self._begun_at[task] = time.monotonic()
            work, task.work = task.work, None
            self._budget.taken += task.memory
        try:
            assert work
            work()
        finally:
            with _CHANGED:
                del self._begun_at[task]
                self._budget.taken -= task.memory
                if task.memory:
                    _CHANGED.notify_all()

    @property
    def _is_crowded(self) -> bool:
        return len(self._waiting) > _CROWD

    def _next(self) -> Task | None:
        """Only jobs that need no memory pass one that waits for it, or it might wait for ever."""
        self._waiting = [task for task in self._waiting if task.work]
        latest = max(self._begun_at.values(), default=-math.inf)
        if self._is_crowded and time.monotonic() < latest + _HEAD_START:
            return None
        # With nothing running there is nothing to wait for, even if more is kept by now.
        budget = self._budget
        free = max(budget.unkept - budget.taken, 0) if budget.taken else budget.total
        for task in self._waiting:
            task.lacks_memory = task.memory > free
            if not task.lacks_memory:
                return task
            free = 0
        return None


BUDGET = Budget(int(_SHARE_FOR_VISITORS * memory_limit()))
BRIEF = Pool(max(4, core_count()), BUDGET)
LONG = Pool(max(4, core_count()), BUDGET)
