"""Which data set a page shows."""

from collections.abc import Sequence
from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.reading.catalogue.entries import CATALOGUE, label_of, load_entry
from explorer.ui.common.jobs import Job, Jobs

Source = str | Dataset  # a name in the catalogue, or data that the owner of the process loaded


_MOST_OWN = 8
# Data sets never change, so all visitors share those of the catalogue, with their distances.
_SHARED: dict[str, Dataset] = {}


def shared_entry(source: Source, job: Job) -> Dataset:
    if isinstance(source, Dataset):
        return source
    if source not in _SHARED:
        label = f"Downloading {CATALOGUE[source].label}"
        loaded = load_entry(
            source, lambda done, total: job.report(done / total if total else None, label)
        )
        _SHARED.setdefault(source, loaded)
    return _SHARED[source]


class DataChoice(param.Parameterized):
    """Setting `source` loads it in the background. If that fails, the last data set stays."""

    source: param.Parameter[Source] = param.Parameter("")
    dataset = param.ClassSelector(class_=Dataset)
    offered = param.Event()

    def __init__(self, jobs: Jobs, sources: Sequence[Source], **params: Any) -> None:
        super().__init__(**{"source": sources[0]} | params)
        self._jobs, self._sources = jobs, list(sources)
        self._loaded: dict[Source, Dataset] = {s: s for s in sources if isinstance(s, Dataset)}
        self._own: list[Any] = []
        self._shown: Source = self.source
        self.param.watch(self._chosen, "source")

    def options(self) -> dict[str, Source]:
        """A label for each source. It says so where choosing means a download."""
        options: dict[str, Source] = {}
        for source in self._sources:
            if isinstance(source, Dataset):
                label = label_of(source)
            else:
                entry = CATALOGUE[source]
                label = entry.label if entry.at_hand else f"{entry.label} (download)"
            while label in options:
                label += " "
            options[label] = source
        return options

    def _chosen(self, _: Any) -> None:
        if self.source is not self._shown:  # going back after a failure must keep its message
            self._jobs.error = ""
        self.load()

    def load(self) -> None:
        """Show `source`, at once if it was loaded before."""
        source = self.source
        self._jobs.drop(self)
        if source in self._loaded:
            self._show(source, self._loaded[source])
            return
        assert isinstance(source, str)
        self._jobs.start(
            self,
            lambda job: shared_entry(source, job),
            lambda dataset: self._show(source, dataset),
            f"Loading {CATALOGUE[source].label}",
            stopped=self._go_back,
            is_brief=CATALOGUE[source].at_hand,
        )

    def add(self, dataset: Dataset) -> Source:
        """Put a data set on offer, unless it is. Of a visitor's own, the latest few stay."""
        if _SHARED.get(dataset.title) is dataset and dataset.title in self._sources:
            self._loaded[dataset.title] = dataset
            return dataset.title
        if dataset not in self._sources:
            self._sources.insert(0, dataset)
            self._loaded[dataset] = dataset
            for old in self._own[: -_MOST_OWN + 1]:
                if old is not self.source:
                    for collection in (self._own, self._sources):
                        collection.remove(old)
                    del self._loaded[old]
            self._own.append(dataset)
            self.param.trigger("offered")
        return dataset

    def choose(self, dataset: Dataset) -> None:
        self.source = self.add(dataset)
        self.load()

    def address(self) -> dict[str, str]:
        """The data on show, as values of the address."""
        if self.dataset is None:
            return {}
        recipe = self.dataset.recipe
        if recipe and recipe.samples and recipe.data in CATALOGUE:
            samples = (",".join(map(str, sample)) for sample in recipe.samples)
            return {"data": recipe.data, "shrink": ";".join(samples)}
        return {"data": self.dataset.title}

    def named(self, name: str) -> Source:
        """The source that an address means. It is never a path."""
        for source in (*self._sources, *CATALOGUE):
            if name == (source.title if isinstance(source, Dataset) else source):
                return source
        raise ExplorerError(
            f"There is no data set {name[:60]!r} here. If it is a file, upload it again."
        )

    def _show(self, source: Source, dataset: Dataset) -> None:
        self._loaded[source], self._shown = dataset, source
        if dataset is not self.dataset:
            self.dataset = dataset

    def _go_back(self) -> None:
        if self.dataset is not None:
            self.source = self._shown
