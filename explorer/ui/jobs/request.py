"""Work that a page can ask for."""

from collections.abc import Hashable, Iterator
from typing import Any, ClassVar, Generic, TypeVar

from explorer.ui.jobs.jobs import Job

T = TypeVar("T")


class Request(Generic[T]):
    """A subclass is a frozen dataclass, and equal requests share one result.

    A field that says how far the work must go, such as a generation, is left out of the comparison.
    The request then has a `stream` that goes on from an earlier result.

    Attributes
    ----------
    most_kept : int
        How many results of this kind are cached, besides those in use.
    outlasts_tab : bool
        Whether they are cached for the browser, and so survive a reload.
    trails : bool
        Whether the work mostly rests while a page plays.
    """

    most_kept: ClassVar[int] = 8
    outlasts_tab: ClassVar[bool] = False
    trails: ClassVar[bool] = False

    @property
    def label(self) -> str:
        """What the visitor is waiting for. Work with a label shows, and can be cancelled."""
        return ""

    @property
    def is_instant(self) -> bool:
        """Whether the work needs no job."""
        return False

    @property
    def is_brief(self) -> bool:
        """Whether it never waits for long jobs."""
        return not self.label

    @property
    def memory(self) -> int:
        """The bytes that it needs."""
        return 0

    @property
    def lane(self) -> Hashable:
        """A page's requests of one lane run one after another."""
        return type(self).__name__

    def work(self, job: Job) -> T:
        raise NotImplementedError

    def stream(self, job: Job, earlier: T | None) -> Iterator[T]:
        """Results, each in place of the one before."""
        yield self.work(job)

    def is_answered_by(self, result: T) -> bool:
        """Whether a result is final for this request."""
        return True


class Cache:
    """Results by request. Of each kind, those that were used longest ago go first."""

    def __init__(self) -> None:
        self._by_kind: dict[type[Request[Any]], dict[Any, Any]] = {}

    def get(self, request: Request[T]) -> T | None:
        return self.of_kind(type(request)).get(request)

    def put(self, request: Request[T], result: T) -> None:
        results = self.of_kind(type(request))
        results.pop(request, None)
        results[request] = result

    def of_kind(self, kind: type[Request[Any]]) -> dict[Any, Any]:
        """From old to new."""
        return self._by_kind.setdefault(kind, {})

    def trim(self, in_use: list[Request[Any]]) -> None:
        for kind, results in self._by_kind.items():
            for request in list(results)[: -kind.most_kept]:
                if request not in in_use:
                    del results[request]
