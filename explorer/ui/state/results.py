"""The results that a tab's state needs: cached by request, and made by jobs."""

import time
from collections import deque
from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any, TypeVar

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.jobs.request import Cache, Request
from explorer.ui.state.belongings import Belongings

T = TypeVar("T")
_SECONDS_BETWEEN_PARTS = 0.3  # of a stream; more pictures would flood the page
_TRAILING_SHARE = 0.12  # of the time, while playing


class _Running:
    """The job's thread puts its newest result into the mailbox."""

    def __init__(self, request: Request[Any], page: str) -> None:
        self.request, self.page = request, page
        self.mailbox: deque[Any] = deque(maxlen=1)
        self.started, self.collected_at = time.monotonic(), 0.0


class Results:
    """A page asks with `get`. `start_work` then starts what is missing, and ends the rest.

    Attributes
    ----------
    given : sequence of Dataset
        The data that the owner of the process loaded.
    stopped : set of Request
        Work that is needed, but was cancelled or has failed. It does not start by itself.
    ahead : int
        How many frames a page that plays should have ready.
    """

    def __init__(self, jobs: Jobs, belongings: Belongings, given: Sequence[Dataset]) -> None:
        self.belongings, self.given, self._jobs = belongings, given, jobs
        self.stopped: set[Request[Any]] = set()
        self.ahead = 0
        self._cache = Cache()
        self._asked: list[Request[Any]] = []
        self._running: dict[Hashable, _Running] = {}
        self._has_news = False
        self._rest_until = 0.0

    def get(self, request: Request[T]) -> T | None:
        """The result so far. Unless that is final, the work is needed."""
        self._asked.append(request)
        result = self.peek(request)
        if result is None and request.is_instant and request not in self.stopped:
            try:
                result = request.work(Job())
            except ExplorerError as error:
                self._jobs.error = str(error)
                self.stopped.add(request)
        if result is not None:
            self.put(request, result)
        return result

    def peek(self, request: Request[T]) -> T | None:
        """The result so far, without asking for any work."""
        return self._cache_for(type(request)).get(request)

    def put(self, request: Request[T], result: T) -> None:
        self._cache_for(type(request)).put(request, result)

    def latest(self, kind: type[Request[T]]) -> list[tuple[Any, T]]:
        """The cached requests of a kind with their results, the last used first."""
        return list(reversed(self._cache_for(kind).of_kind(kind).items()))

    def tell(self, notice: str = "", error: str = "") -> None:
        self._jobs.param.update(notice=notice, error=error)

    def forget_needs(self) -> None:
        self._asked = []

    def start_work(self, page: str, is_playing: bool, interrupts: bool) -> None:
        """Other pages' jobs go on. So does a brief one, unless the visitor `interrupts` it."""
        missing = self._missing()
        self.stopped &= set(missing)
        for lane, running in list(self._running.items()):
            request = running.request
            if request in self._asked:
                self._jobs.ask_for(lane, next((own for own in missing if own == request), request))
            elif running.page == page and (interrupts or not request.is_brief):
                self._end(lane)
        is_resting = is_playing and time.monotonic() < self._rest_until
        for request in missing:
            is_running = any(running.request == request for running in self._running.values())
            must_wait = (page, request.lane) in self._running or (request.trails and is_resting)
            if not (is_running or must_wait or request in self.stopped):
                self._start(request, page)
        for cache in (self._cache, self.belongings.cache):
            cache.trim(self._asked)

    @property
    def has_failed(self) -> bool:
        """Whether any work that has just been asked for will not come."""
        return any(request in self.stopped for request in self._asked)

    @property
    def is_stuck(self) -> bool:
        """Whether work is needed, and none of it will come."""
        is_running = any(running.request in self._asked for running in self._running.values())
        return bool(self.stopped) and not is_running

    def collect(self, at_once: bool) -> bool:
        """Cache what streams have made so far, and say whether anything has changed."""
        now = time.monotonic()
        for running in self._running.values():
            is_due = at_once or now > running.collected_at + _SECONDS_BETWEEN_PARTS
            if running.mailbox and is_due:
                running.collected_at = now
                self._take(running)
        has_news, self._has_news = self._has_news, False
        return has_news

    def cancel(self) -> None:
        """End all work that has a label, and keep what it has made."""
        for lane, running in list(self._running.items()):
            if running.request.label:
                self._end(lane)
        self.stopped |= {request for request in self._missing() if request.label}

    def _missing(self) -> list[Request[Any]]:
        return [
            request
            for request in self._asked
            if (result := self.peek(request)) is None or not request.is_answered_by(result)
        ]

    def _cache_for(self, kind: type[Request[Any]]) -> Cache:
        return self.belongings.cache if kind.outlasts_tab else self._cache

    def _start(self, request: Request[Any], page: str) -> None:
        lane, earlier = (page, request.lane), self.peek(request)
        running = self._running[lane] = _Running(request, page)

        def work(job: Job) -> None:
            running.mailbox.extend(request.stream(job, earlier))

        def failed() -> None:
            self.stopped.add(request)
            self._end(lane)

        done = partial(self._end, lane)
        self._jobs.start(
            lane, work, done, request.label, failed, request.is_brief, request.memory,
            request=request,
        )  # fmt: skip

    def _end(self, lane: Hashable, _: None = None) -> None:
        running = self._running.pop(lane)
        self._jobs.drop(lane)
        self._take(running)
        if running.request.trails:
            took = time.monotonic() - running.started
            self._rest_until = running.started + took / _TRAILING_SHARE

    def _take(self, running: _Running) -> None:
        self._has_news = True
        if running.mailbox:
            self.put(running.request, running.mailbox.pop())
