"""Which data set a page shows."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.data.samplers import parse_sample, shrink
from explorer.errors import ExplorerError
from explorer.reading.catalogue.entries import CATALOGUE, load_entry
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.state.belongings import Belongings

Source = str | Dataset  # a name in the catalogue, or data that the owner of the process loaded


_MAX_SAMPLES = 5
_VERSION_DIGITS = 8
NAMING_DATA = ("data", "shrink", "version", "reading")
_ANY_READING = {"reading": ""}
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


def shared_datasets() -> list[Dataset]:
    return list(_SHARED.values())


class DataChoice(param.Parameterized):
    """Setting `source` loads it in the background. If that fails, the last data set stays."""

    source: param.Parameter[Source] = param.Parameter("")
    dataset = param.ClassSelector(class_=Dataset)
    offered = param.Event()

    def __init__(
        self, jobs: Jobs, sources: Sequence[Source], belongings: Belongings, **params: Any
    ) -> None:
        super().__init__(**{"source": sources[0]} | params)
        self._jobs, self._sources, self._belongings = jobs, list(sources), belongings
        self._shown: Source = self.source
        self.param.watch(self._chosen, "source")

    def label_of(self, dataset: Dataset) -> str:
        """As the list has it, which tells files of one name apart."""
        return self._belongings.label_of(dataset)

    def options(self) -> dict[str, Source]:
        """A label for each source. It says so where choosing means a download."""
        options: dict[str, Source] = {}
        own = reversed(self._belongings.datasets)
        for source in dict.fromkeys([*own, *self._sources, self.source]):
            if isinstance(source, Dataset):
                label = self._belongings.label_of(source)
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
        self.param.trigger("offered")  # another page or tab may have added data
        if isinstance(source, Dataset):
            self._show(source, source)
            return
        if source in _SHARED:
            self._show(source, _SHARED[source])
            return
        self._jobs.start(
            self,
            lambda job: shared_entry(source, job),
            lambda dataset: self._show(source, dataset),
            f"Loading {CATALOGUE[source].label}",
            stopped=self._go_back,
            is_brief=CATALOGUE[source].at_hand,
        )

    def choose(self, dataset: Dataset) -> None:
        """Show a data set. A new one joins the visitor's belongings."""
        if _SHARED.get(dataset.title) is dataset:
            self.source = dataset.title
        else:
            if dataset not in self._sources:
                self._belongings.add_dataset(dataset)
            self.source = dataset
        self.load()

    def address(self) -> dict[str, str]:
        """The data on show, as values of the address."""
        return {} if self.dataset is None else self._address_of(self.dataset)

    def _address_of(self, dataset: Dataset) -> dict[str, str]:
        recipe = dataset.recipe
        if recipe and recipe.samples and recipe.data in CATALOGUE:
            samples = (",".join(map(str, sample)) for sample in recipe.samples)
            return {"data": recipe.data, "shrink": ";".join(samples)}
        if dataset in self._sources or _SHARED.get(dataset.title) is dataset:
            return {"data": dataset.title}
        # Files of one name can differ, as can two readings of one file.
        values = {"data": dataset.title, "version": dataset.checksum[-_VERSION_DIGITS:]}
        number = self._belongings.numbers.get(dataset, 1)
        return values if number == 1 else values | {"reading": str(number)}

    def loader(self, values: Mapping[str, str]) -> tuple[Callable[[Job], Dataset], bool]:
        """The work that gives an address's data, and whether it is brief."""
        asked = {name: values[name] for name in NAMING_DATA if name in values}
        held = {one: self._address_of(one) for one in self._belongings.datasets}
        own = [one for one, address in held.items() if address == asked]
        # A file that is uploaded again, after it had gone, may have another number.
        own = own or [
            one for one, address in held.items() if address | _ANY_READING == asked | _ANY_READING
        ]
        if own:
            return lambda _: own[-1], True
        source = self._named(values["data"]) if "data" in values else self.source
        texts = values.get("shrink", "").split(";")[:_MAX_SAMPLES]
        samples = [parse_sample(text) for text in texts if text]

        def load(job: Job) -> Dataset:
            dataset = shared_entry(source, job)
            for sample in samples:
                dataset = shrink(dataset, *sample)
            if "version" in values and not dataset.checksum.endswith(values["version"]):
                raise _missing(dataset.title)
            return dataset

        return load, isinstance(source, Dataset) or CATALOGUE[source].at_hand

    def _named(self, name: str) -> Source:
        """A name in an address is never taken as a path."""
        for source in (*self._sources, *CATALOGUE):
            if name == (source.title if isinstance(source, Dataset) else source):
                return source
        raise _missing(name)

    def _show(self, source: Source, dataset: Dataset) -> None:
        self._shown = source
        if dataset is not self.dataset:
            self.dataset = dataset

    def _go_back(self) -> None:
        if self.dataset is not None:
            self.source = self._shown


def _missing(name: str) -> ExplorerError:
    return ExplorerError(
        f"There is no data set {name[:60]!r} here. If it is a file, upload it again: "
        "uploads stay with the browser that made them."
    )
