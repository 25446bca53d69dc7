"""What a browser keeps on the server between its tabs, reloads and dropped connections."""

from typing import Any
from weakref import WeakKeyDictionary

from explorer.data.dataset import Dataset
from explorer.reading.catalogue.entries import CATALOGUE, label_of
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.outputs import RegionOutputs
from explorer.regions.partitions.cut import Annotations, Cut, Groups
from explorer.regions.partitions.partition import Partition
from explorer.regions.settings import RegionSettings
from explorer.trees.node_tables import Rows
from explorer.trees.run import Run
from explorer.trees.settings import Settings

Result = Run | Hierarchy
MAX_DATASETS, MAX_RUNS, MAX_FITS, MAX_HELD, MAX_GROUPS = 8, 60, 20, 20, 20
MAX_ANALYSES, MAX_MENUS = 20, 8


class Belongings:
    """Plain values only, since they outlive the pages. Each list runs from old to new.

    Attributes
    ----------
    datasets : list of Dataset
        Uploads, samples, and the data of saved runs.
    numbers : mapping
        Each data set's number among those of its title, from 1.
    annotations : mapping
        The names, captions and comparison that the visitor gave to the regions of each data set.
    groups : mapping
        The partitions that the visitor gave for each data set.
    cuts : mapping
        The cut at which each fit was last on show.
    analyses : dict
        Further work on the fits and on their periods, by the fit and the kind of work.
    held : dict
        Long tables, and settings with the user's own code, by the name that an address gives them.
    waiting_pins : dict
        Changes to the pins that have not been searched with, by the menu that they were made for.
    last_shown : Run, Hierarchy, Partition or None
        What Evolve or Regions was last left on, or what was chosen on Runs since.
    of_pages : dict
        Whatever else a page wants back, by the page's name.
    """

    def __init__(self) -> None:
        self.datasets: list[Dataset] = []
        self.numbers = WeakKeyDictionary[Dataset, int]()
        self.runs: list[Run] = []
        self.fits: list[Hierarchy] = []
        self.annotations = WeakKeyDictionary[Dataset, Annotations]()
        self.groups = WeakKeyDictionary[Dataset, list[Groups]]()
        self.cuts = WeakKeyDictionary[Hierarchy, Cut]()
        self.analyses: dict[tuple[Hierarchy, str], Any] = {}
        self.held: dict[str, Rows | Settings] = {}
        self.waiting_pins: dict[tuple[object, ...], dict[str, str | None]] = {}
        self.last_shown: Result | Partition | None = None
        self.of_pages: dict[str, Any] = {}
        self.next_number = 1
        self._result_numbers: dict[tuple[object, ...], int] = {}

    def add_dataset(self, dataset: Dataset) -> None:
        if dataset not in self.numbers:
            namesakes = [self.numbers[own] for own in self.datasets if own.title == dataset.title]
            self.numbers[dataset] = max(namesakes, default=0) + 1
        others = [other for other in self.datasets if other is not dataset]
        self.datasets = [*others, dataset][-MAX_DATASETS:]

    def label_of(self, dataset: Dataset) -> str:
        label, number = label_of(dataset), self.numbers.get(dataset, 1)
        if dataset in self.numbers and dataset.credit and dataset.title in CATALOGUE:
            label += ", as saved"  # the catalogue's own is listed too
        return label if number == 1 else f"{label} ({number})"

    def carry_annotations_to(self, dataset: Dataset) -> None:
        """Names and captions stay with flows that are read again, as when shapes are added."""
        for other in reversed(self.datasets):
            is_same = other.flows.ids == dataset.flows.ids and other.checksum == dataset.checksum
            if is_same and other in self.annotations:
                self.annotations.setdefault(dataset, self.annotations[other])

    def add_groups(self, dataset: Dataset, *groups: Groups) -> None:
        both = dict.fromkeys([*self.groups.get(dataset, []), *groups])
        self.groups[dataset] = list(both)[-MAX_GROUPS:]

    def hold(self, name: str, value: Rows | Settings) -> None:
        _put_last(self.held, name, value, MAX_HELD)

    def hold_pins(self, menu: tuple[object, ...], pins: dict[str, str | None]) -> None:
        if pins:
            _put_last(self.waiting_pins, menu, pins, MAX_MENUS)
        else:
            self.waiting_pins.pop(menu, None)

    def add_runs(self, *runs: Run) -> None:
        """Of two runs with the same data and settings, the longer stays."""
        kept = {(run.dataset, run.settings): run for run in self.runs}
        for run in runs:
            key = run.dataset, run.settings
            if key not in kept or len(run.records) > len(kept[key].records):
                kept[key] = run
        self.runs = list(kept.values())[-MAX_RUNS:]
        self._number_results()

    def add_fit(self, hierarchy: Hierarchy) -> None:
        """It takes the place of the same fit, if that was made before."""
        same = self.fit_of(hierarchy.dataset, hierarchy.settings, hierarchy.is_final)
        if same:
            self.fits = [hierarchy if fit is same else fit for fit in self.fits]
        else:
            self.fits = [*self.fits, hierarchy][-MAX_FITS:]
        self._number_results()

    def _number_results(self) -> None:
        results: list[Result] = [*self.runs, *self.fits]
        numbers = {}
        for result in results:
            numbers[_key(result)] = number = self.number_of(result) or self.next_number
            self.next_number = max(self.next_number, number + 1)
        self._result_numbers = numbers

    def add_analysis(self, fit: Hierarchy, kind: str, result: Any) -> None:
        _put_last(self.analyses, (fit, kind), result, MAX_ANALYSES)

    def analysis_of(self, fit: Hierarchy, kind: str) -> Any:
        return self.analyses.get((fit, kind))

    @property
    def results(self) -> list[Result]:
        return sorted([*self.runs, *self.fits], key=lambda own: self._result_numbers[_key(own)])

    def number_of(self, result: Result) -> int | None:
        """Its number on the page Runs, unless it has dropped off that list."""
        return self._result_numbers.get(_key(result))

    def cut_of(self, fit: Hierarchy) -> Cut | None:
        """The cut at which a fit was last on show, or else any that it was saved with."""
        return self.cuts.get(fit) or (None if fit.outputs == RegionOutputs() else fit.outputs.cut)

    def run_of(self, dataset: Dataset, settings: Settings) -> Run | None:
        for run in self.runs:
            if run.dataset is dataset and run.settings == settings:
                return run
        return None

    def fit_of(
        self, dataset: Dataset, settings: RegionSettings, is_final: bool = True
    ) -> Hierarchy | None:
        for fit in self.fits:
            if fit.dataset is dataset and fit.settings == settings and fit.is_final == is_final:
                return fit
        return None


def _key(result: Result) -> tuple[object, ...]:
    """What a result keeps when it is made again, or a run when it grows longer."""
    return result.dataset, result.settings, isinstance(result, Hierarchy) and result.is_final


def _put_last(kept: dict[Any, Any], key: object, value: object, most: int) -> None:
    """Past `most` entries, the oldest go."""
    kept.pop(key, None)
    kept[key] = value
    for old in list(kept)[:-most]:
        del kept[old]
