"""What a browser keeps on the server between its tabs, reloads and dropped connections."""

from collections.abc import Hashable
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from explorer.data.dataset import Dataset
from explorer.reading.catalogue.entries import CATALOGUE, label_of
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import USUAL_CUT, Cut
from explorer.trees.run import Run
from explorer.ui.jobs.request import Cache
from explorer.ui.state.state import History

Result = Run | Hierarchy
MAX_DATASETS, MAX_RUNS, MAX_FITS, MAX_HELD, MAX_TABS = 8, 60, 20, 20, 20


class Listed(NamedTuple):
    """A result with its lasting number. A fit has the cut at which it was last on show."""

    number: int
    result: Result
    cut: Cut = USUAL_CUT


class Belongings:
    """Plain values only, since they outlive the pages. Each collection runs from old to new.

    Attributes
    ----------
    datasets : list of Dataset
        Uploads, and the data of saved runs.
    numbers : mapping
        Each data set's number among those of its title, from 1.
    listed : dict
        The runs and fits, by their data and settings.
    latest : Listed or None
        The one that was last on show. A run that is still at its start is not listed.
    work : dict
        The parts of the state that have an owner.
    cache : Cache
        The results that outlast a tab.
    held : dict
        Long tables, and settings with the user's own code, by the name that an address gives them.
    tabs : dict
        Each tab's history and errands, by its key.
    """

    def __init__(self) -> None:
        self.datasets: list[Dataset] = []
        self.numbers = WeakKeyDictionary[Dataset, int]()
        self.listed: dict[tuple[Dataset, Hashable], Listed] = {}
        self.latest: Listed | None = None
        self.work: dict[tuple[type, Hashable], Any] = {}
        self.cache = Cache()
        self.held: dict[str, Any] = {}
        self.tabs: dict[str, tuple[History, tuple[Any, ...]]] = {}

    def add_dataset(self, dataset: Dataset) -> None:
        if dataset not in self.numbers:
            namesakes = [self.numbers[own] for own in self.datasets if own.title == dataset.title]
            self.numbers[dataset] = max(namesakes, default=0) + 1
        others = [other for other in self.datasets if other is not dataset]
        self.datasets = [*others, dataset][-MAX_DATASETS:]

    def label_of(self, dataset: Dataset) -> str:
        """A name that tells files of one title apart."""
        label, number = label_of(dataset), self.numbers.get(dataset, 1)
        if dataset in self.numbers and dataset.credit and dataset.title in CATALOGUE:
            label += ", as saved"  # the catalogue's own is listed too
        return label if number == 1 else f"{label} ({number})"

    def hold(self, name: str, value: object) -> None:
        _put_last(self.held, name, value, MAX_HELD)

    def keep_tab(self, key: str, history: History, errands: tuple[Any, ...]) -> None:
        _put_last(self.tabs, key, (history, errands), MAX_TABS)

    @property
    def next_number(self) -> int:
        return max((own.number for own in self.listed.values()), default=0) + 1

    def keep(self, result: Result, cut: Cut = USUAL_CUT) -> Listed:
        """List a result. Of two with the same data and settings, the more advanced stays."""
        key = result.dataset, result.settings
        old = self.listed.get(key)
        if old and _progress(old.result) > _progress(result):
            result = old.result
        self.listed[key] = listed = Listed(old.number if old else self.next_number, result, cut)
        if old is None:
            alike = [own for own in self.listed if type(own[1]) is type(result.settings)]
            for surplus in alike[: -(MAX_RUNS if isinstance(result, Run) else MAX_FITS)]:
                del self.listed[surplus]
        return listed

    def result_of(self, dataset: Dataset, settings: Hashable) -> Any:
        listed = self.listed.get((dataset, settings))
        return listed and listed.result

    def number_of(self, result: Result) -> int | None:
        listed = self.listed.get((result.dataset, result.settings))
        return listed.number if listed else None

    def results(self, kind: type[Any]) -> list[Any]:
        return [own.result for own in self.listed.values() if isinstance(own.result, kind)]


def _progress(result: Result) -> int:
    return len(result.records) if isinstance(result, Run) else result.is_final


def _put_last(kept: dict[Any, Any], key: object, value: object, most: int) -> None:
    """Past `most` entries, the oldest go."""
    kept.pop(key, None)
    kept[key] = value
    for old in list(kept)[:-most]:
        del kept[old]
