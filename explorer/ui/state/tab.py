"""What the pages of one visit share."""

from collections.abc import Callable, Sequence
from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.exports.saved.archive import reopen
from explorer.reading.catalogue.entries import CATALOGUE, MIGRATION_YEARS
from explorer.reading.file import File
from explorer.regions.partitions.partition import Partition
from explorer.trees.run import Run
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.state.belongings import Belongings, Result
from explorer.ui.state.data import DataChoice, Source, shared_entry
from explorer.ui.trees.presets import PRESETS, preset
from explorer.ui.trees.watching import Evolution

MIGRATION = "us-migration"
_NETWORKS = (
    "les-miserables",
    "florentine",
    "karate",
    "us-airports",
    "grid",
    "wikipedia-sample",
    "wikipedia",
    "facebook",
    "scale-free",
)
_FLOWS = (
    "us-state-flights", MIGRATION, "us-county-commuting", "us-airports", "karate", "les-miserables",
)  # fmt: skip
_OTHER_YEARS = tuple(f"{MIGRATION}-{year}" for year in reversed(MIGRATION_YEARS) if year != 2019)


class Visit(param.Parameterized):
    """Pages open on the first of `datasets`, or else on data that needs no download.

    Attributes
    ----------
    network, flows, studied : DataChoice
        The data of the pages on trees, of Regions, and of Studies.
    evolution : Evolution
        The run of trees, which several pages show or draw on.
    on_show : callable
        Gives the run or the regions that were last on show.
    """

    page = param.String("", doc="The name of a page; empty until it is known what to show.")
    dark = param.Boolean(False)
    projector = param.Boolean(False)
    opened: param.Parameter[Result | None] = param.Parameter(None, doc="A result to go back to.")

    def __init__(
        self, datasets: Sequence[Dataset] = (), belongings: Belongings | None = None, **params: Any
    ) -> None:
        super().__init__(**params)
        self._given = datasets
        self.jobs = jobs = Jobs()
        self.belongings = own = belongings or Belongings()
        self.network = DataChoice(jobs, [*datasets, *_NETWORKS], own)
        flows: list[Source] = [*datasets, *_FLOWS, *_OTHER_YEARS]
        has_migration = not datasets and CATALOGUE[MIGRATION].at_hand
        self.flows = DataChoice(jobs, flows, own, source=MIGRATION if has_migration else flows[0])
        self.studied = DataChoice(jobs, [*datasets, *_NETWORKS, *_FLOWS], own)
        self.evolution = Evolution(jobs, preset(next(iter(PRESETS))), own)
        self.on_show: Callable[[], Run | Partition | None] = lambda: None
        self.network.param.watch(self._evolve, "dataset")

    def note_on_show(self) -> None:
        """For the page Runs, after a reload on another."""
        self.belongings.last_shown = self.on_show() or self.belongings.last_shown

    def start(self) -> None:
        """Open the first page, unless one is open."""
        self.page = self.page or "evolve"

    def turn_to(self, page: str) -> None:
        """Go to another page, and leave behind what was on its way to this one."""
        if page != self.page:
            self.jobs.drop(self)
            self.jobs.param.update(error="", notice="")
            self.page = page

    def use(self, dataset: Dataset, page: str) -> None:
        """Offer a data set on all pages, and go on with it on one."""
        self.studied.choose(dataset)
        (self.flows if page == "regions" else self.network).choose(dataset)
        self.page = page

    def reopened(self, file: File, job: Job) -> Result:
        """A saved run. One of trees joins the same network here, so that runs can be compared.

        Regions keep their own copy of the data, since their names belong to it.
        """
        result = reopen(file)
        saved, known = result.dataset, [*self._given, *self.belongings.datasets]
        if not isinstance(result, Run):
            return result
        if saved.credit and saved.title in CATALOGUE and CATALOGUE[saved.title].at_hand:
            known.insert(0, shared_entry(saved.title, job))
        same = next((own for own in known if _are_the_same_network(own, saved)), None)
        # Another release may have bred other trees from the same settings, and both must stay.
        twin = same and self.belongings.run_of(same, result.settings)
        if same is None or (twin and not _begin_alike(twin, result)):
            return result
        return reopen(file, same)

    def open(self, result: Result) -> None:
        """Go back to a run, or to one that was saved."""
        if isinstance(result, Run):
            self.belongings.add_runs(result)
            self.evolution.open(result)
        self.opened = result
        self.opened = None  # so that the same result can be opened again
        self.use(result.dataset, "evolve" if isinstance(result, Run) else "regions")

    def _evolve(self, event: Any) -> None:
        if event.new is not self.evolution.dataset:
            self.evolution.restart(event.new)


def _begin_alike(one: Run, other: Run) -> bool:
    shared = min(len(one.records), len(other.records))
    return one.history[:shared].equals(other.history[:shared])


def _are_the_same_network(one: Dataset, other: Dataset) -> bool:
    if (one.title, one.names, one.recipe) != (other.title, other.names, other.recipe):
        return False
    return one.checksum == other.checksum and one.has_direction == other.has_direction
