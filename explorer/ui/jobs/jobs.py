"""Background work, whose results are handed over on the thread that draws."""

import logging
import math
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar
from weakref import WeakSet

import param

from explorer.compiling import is_compiling
from explorer.errors import ExplorerError
from explorer.stopping import Stop, Stopped
from explorer.ui.jobs.pool import BRIEF, LONG, Task

T = TypeVar("T")
_STOPS = WeakSet[Stop]()


class Job:
    """What a piece of work sees of itself. A job with a label is shown, and can be cancelled.

    `request` is the latest form of the request that it answers, if any: the goal may have moved.
    """

    def __init__(
        self,
        label: str = "",
        done: Callable[[Any], object] = bool,
        stopped: Callable[[], object] | None = None,
        request: Any = None,
    ) -> None:
        self.label, self.request = label, request
        self.fraction: float | None = None
        self.done, self.stopped = done, stopped
        self.started = time.monotonic()
        self.stop = Stop()
        _STOPS.add(self.stop)
        self.task: Task | None = None
        self.begun = self.finished = False
        self.result: Any = None
        self.error: Exception | None = None

    def report(self, fraction: float | None = None, label: str | None = None) -> None:
        """Say how far the work is. A cancelled job ends here, or at any `checkpoint`."""
        if self.stop.is_requested:
            raise Stopped
        self.fraction, self.label = fraction, label or self.label

    @property
    def activity(self) -> str:
        if self.begun and is_compiling():
            return f"{self.label} (compiling for the first use)"
        if self.begun:
            return self.label
        if self.task and self.task.lacks_memory:
            return "Waiting for other work to free memory"
        return "Waiting for other visitors’ work"


class Jobs(param.Parameterized):
    """One visitor's jobs. While `busy`, somebody must call `poll`."""

    busy = param.Boolean(False)
    activity = param.String("", doc="What the visitor is waiting for, if anything.")
    fraction = param.Number(None, allow_None=True)
    error = param.String("")
    notice = param.String("")

    _QUIET_SECONDS = 0.3  # shorter jobs would flicker, and more reports would flood the page

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._running: dict[object, Job] = {}
        self._reported_at = 0.0
        self._tickers: list[Callable[[], bool]] = []
        self.admit: Callable[[int], object] = lambda memory: None  # a server's may refuse

    def start(
        self,
        slot: object,
        work: Callable[[Job], T],
        done: Callable[[T], object],
        label: str = "",
        stopped: Callable[[], object] | None = None,
        is_brief: bool = False,
        memory: int = 0,
        is_kept: bool = True,
        request: Any = None,
    ) -> None:
        """Run `work` on the shared pool, in place of the slot's last job.

        Jobs without a label are brief, and never wait for long ones. `memory` is the bytes that the
        work needs: it waits until they are free, and is refused if they never can be. A visitor
        who keeps too much is refused long work, unless its result is not kept, as an export's.

        `poll` later calls `done` with the result, or `stopped` after a failure or a cancel.
        """
        self.drop(slot)
        job = self._running[slot] = Job(label, done, stopped, request)
        pool = BRIEF if is_brief or not label else LONG
        try:
            if pool is LONG and is_kept:
                self.admit(memory)
            job.task = pool.submit(partial(_run, job, work), memory)
        except ExplorerError as refusal:
            job.error, job.finished = refusal, True
        self.busy = True

    def ask_for(self, slot: object, request: Any) -> None:
        """Tell a slot's job how far it is to go now."""
        if job := self._running.get(slot):
            job.request = request

    def is_running(self, slot: object) -> bool:
        return slot in self._running

    def drop(self, *slots: object) -> None:
        """End jobs whose results are no longer wanted."""
        for slot in slots:
            if job := self._running.pop(slot, None):
                job.stop.request()
                if job.task:
                    job.task.withdraw()

    def cancel(self) -> None:
        """End what the visitor is waiting for."""
        for slot, job in list(self._running.items()):
            if job.label:
                self.drop(slot)
                if job.stopped:
                    job.stopped()

    def close(self) -> None:
        """End everything: the visitor has left."""
        self.drop(*self._running)
        self._tickers.clear()

    def on_poll(self, ticker: Callable[[], bool]) -> None:
        """Call `ticker` at every poll. It returns whether it needs further polls."""
        self._tickers.append(ticker)

    def poll(self) -> None:
        """Hand over what has finished."""
        for slot, job in list(self._running.items()):
            if job.finished and self._running.get(slot) is job:
                del self._running[slot]
                self._hand_over(job)
        wanted = [ticker() for ticker in self._tickers]
        now = time.monotonic()
        since = now - self._QUIET_SECONDS
        slow = next((j for j in self._running.values() if j.label and j.started < since), None)
        if slow is None:
            self.param.update(activity="", fraction=None)
        elif self._reported_at < since:
            self._reported_at = now
            self.param.update(activity=slow.activity, fraction=slow.fraction)
        self.busy = any(wanted) or bool(self._running)

    def _hand_over(self, job: Job) -> None:
        try:
            if job.error:
                raise job.error
            job.done(job.result)
        except Exception as error:  # whatever it is, the page must say so and live on
            expected = isinstance(error, ExplorerError | OSError)
            if not expected:
                logging.getLogger(__name__).exception("A background job failed")
            self.error = str(error) if expected else f"{type(error).__name__}: {error}"
            if job.stopped:
                job.stopped()

    def wait(self, at_most: float = math.inf, until: Callable[[], object] = bool) -> None:
        """Poll until nothing is left to do, so many seconds have passed, or `until` holds."""
        deadline = time.monotonic() + at_most
        while self.busy and time.monotonic() < deadline and not until():
            time.sleep(0.002)
            self.poll()


def stop_all_jobs() -> None:
    """For the end of the process, which would otherwise wait for the jobs' own threads."""
    for stop in list(_STOPS):
        stop.request()


def _run(job: Job, work: Callable[[Job], Any]) -> None:
    job.begun = True
    try:
        job.result = job.stop.run(work, job)
    except Stopped:  # not kept, since its traceback holds all the work's memory
        pass
    except Exception as error:
        job.error = error
    job.finished = True
