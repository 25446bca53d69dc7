"""How the state names a data set, and how it is loaded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from explorer.data.dataset import Dataset
from explorer.data.samplers import parse_sample, shrink
from explorer.errors import ExplorerError, require_choice
from explorer.reading.catalogue.entries import CATALOGUE, MIGRATION_YEARS, load_entry
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.state.results import Results

MIGRATION = "us-migration"
NETWORKS = (
    "les-miserables", "florentine", "karate", "us-airports", "grid", "wikipedia-sample",
    "wikipedia", "facebook", "scale-free",
)  # fmt: skip
FLOWS = (
    "us-state-flights", MIGRATION, "us-county-commuting", "us-airports", "karate", "les-miserables",
)  # fmt: skip
OTHER_YEARS = tuple(f"{MIGRATION}-{year}" for year in reversed(MIGRATION_YEARS) if year != 2019)
_TRAVEL = {"length": "distance", "demand": "flows"}
_MAX_SAMPLES = 5
_VERSION_DIGITS = 8
# Data sets never change, so all visitors share those of the catalogue, with their distances.
_SHARED: dict[str, Dataset] = {}


@dataclass(frozen=True)
class Data(Request[Dataset]):
    """A name in the catalogue or a loaded data set, and the arguments of any calls of `shrink`.

    `length` and `demand` are those of `with_travel`, or empty.
    """

    source: str | Dataset
    samples: tuple[tuple[int, str, int], ...] = ()
    length: str = ""
    demand: str = ""

    outlasts_tab: ClassVar[bool] = True
    most_kept: ClassVar[int] = 16

    @property
    def label(self) -> str:
        if isinstance(self.source, str) and not self.samples:
            return f"Loading {CATALOGUE[self.source].label}"
        return "Sampling" if self.samples else "Measuring the links"

    @property
    def is_weighted(self) -> bool:
        """Whether its trees have lengths or a demand."""
        own = (self.source.lengths, self.source.demand) if isinstance(self.source, Dataset) else ()
        return bool(self.length or self.demand) or any(part is not None for part in own)

    @property
    def is_derived(self) -> bool:
        return bool(self.samples or self.length or self.demand)

    @property
    def is_brief(self) -> bool:
        return isinstance(self.source, Dataset) or CATALOGUE[self.source].at_hand

    def work(self, job: Job) -> Dataset:
        dataset = shared_entry(self.source, job).with_travel(
            self.length or None, self.demand or None
        )
        for sample in self.samples:
            dataset = shrink(dataset, *sample)
        return dataset

    def loaded(self, results: Results) -> Dataset | None:
        """Ask for the data set. One of the visitor's own joins the belongings."""
        if isinstance(self.source, str):
            whole = _SHARED.get(self.source)
        else:
            whole = self.source
            if whole not in results.given:
                results.belongings.add_dataset(whole)
        return whole if whole and not self.is_derived else results.get(self)

    def address(self, results: Results) -> dict[str, str]:
        source = self.source
        values = {"data": source} if isinstance(source, str) else _address_of(source, results)
        if self.samples:
            values["shrink"] = ";".join(",".join(map(str, sample)) for sample in self.samples)
        return values | {name: value for name in _TRAVEL if (value := getattr(self, name))}

    def title(self, results: Results) -> str:
        """For a list. It says so where choosing means a download."""
        if self == AIR_TRAVEL:
            return "US air travel"
        if isinstance(self.source, Dataset):
            title = results.belongings.label_of(self.source)
        else:
            entry = CATALOGUE[self.source]
            title = entry.label if entry.at_hand else f"{entry.label} (download)"
        if self.length or self.demand:
            title += f", by {' and '.join(filter(None, (self.length, self.demand)))}"
        return title + "".join(f", {nodes:,} nodes" for nodes, _, _ in self.samples)


AIR_TRAVEL = Data("us-airports", length="distance", demand="flows")


def shared_entry(source: str | Dataset, job: Job) -> Dataset:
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


def data_naming(dataset: Dataset, results: Results) -> Data:
    if _SHARED.get(dataset.title) is dataset:
        return Data(dataset.title)
    return next((data for data, own in results.latest(Data) if own is dataset), Data(dataset))


def data_on_offer(names: Sequence[str], chosen: Data, results: Results) -> dict[str, Data]:
    """The visitor's own data, the server's and that of the catalogue, by title."""
    own = [Data(dataset) for dataset in reversed(results.belongings.datasets)]
    samples = [data for data, _ in results.latest(Data) if data.is_derived and data != AIR_TRAVEL]
    shared: list[str | Dataset] = [*results.given, *names]
    travel = [AIR_TRAVEL] if NETWORKS[0] == names[0] else []
    options: dict[str, Data] = {}
    for data in dict.fromkeys([*own, *samples, *map(Data, shared), *travel, chosen]):
        title = data.title(results)
        while title in options:
            title += "\N{NO-BREAK SPACE}"
        options[title] = data
    return options


def data_in(values: Mapping[str, str], results: Results, otherwise: Data) -> Data:
    """The data that an address names. A name is never taken as a path."""
    if values.keys().isdisjoint(("data", "shrink", *_TRAVEL)):
        return otherwise
    texts = values.get("shrink", "").split(";")[:_MAX_SAMPLES]
    samples = tuple(parse_sample(text) for text in texts if text)
    source = _source_in(values, results) if "data" in values else otherwise.source
    given = (name for name in _TRAVEL if name in values)
    travel = {name: require_choice(name, values[name], [_TRAVEL[name]]) for name in given}
    return Data(source, samples, **travel)


def _source_in(values: Mapping[str, str], results: Results) -> str | Dataset:
    name, version, belongings = values["data"], values.get("version", ""), results.belongings
    if version:
        own = [one for one in belongings.datasets if one.title == name]
        own = [one for one in own if one.checksum.endswith(version)]
        # A file that is uploaded again, after it had gone, may have another number.
        same = [one for one in own if str(belongings.numbers[one]) == values.get("reading", "1")]
        if own:
            return (same or own)[-1]
    for dataset in results.given:
        if dataset.title == name and dataset.checksum.endswith(version):
            return dataset
    if name in CATALOGUE and not version:
        return name
    raise ExplorerError(
        f"There is no data set {name[:60]!r} here. If it is a file, upload it again: "
        "uploads stay with the browser that made them."
    )


def _address_of(dataset: Dataset, results: Results) -> dict[str, str]:
    if dataset in results.given:
        return {"data": dataset.title}
    # Files of one name can differ, as can two readings of one file.
    values = {"data": dataset.title, "version": dataset.checksum[-_VERSION_DIGITS:]}
    number = results.belongings.numbers.get(dataset, 1)
    return values if number == 1 else values | {"reading": str(number)}
