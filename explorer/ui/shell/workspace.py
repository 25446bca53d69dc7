"""Everything that belongs to one visitor."""

from collections.abc import Callable, Sequence
from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.data.samplers import shrink
from explorer.reading.catalogue.entries import CATALOGUE, MIGRATION_YEARS
from explorer.regions.hierarchy import Hierarchy
from explorer.trees.run import Run
from explorer.ui.common.data_choice import DataChoice, Source, shared_entry
from explorer.ui.common.evolution import Evolution
from explorer.ui.common.jobs import Jobs
from explorer.ui.common.presets import PRESETS, preset
from explorer.ui.compare.model import Comparison
from explorer.ui.data.model import Upload
from explorer.ui.game.model import Game
from explorer.ui.inside.model import Inside
from explorer.ui.navigate.model import Navigation
from explorer.ui.regions.model import Regions
from explorer.ui.studies.model import Studies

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

PAGES = {
    "evolve": "Evolve", "inside": "Inside", "game": "Beat it", "compare": "Good, bad and ugly",
    "navigate": "Navigate", "regions": "Regions", "studies": "Studies", "data": "Your data",
    "runs": "Runs",
}  # fmt: skip


class Workspace(param.Parameterized):
    """Pages open on the first of `datasets`, or else on data that needs no download."""

    page = param.String("", doc="One of `PAGES`; empty until it is known what to show.")
    dark = param.Boolean(False)
    projector = param.Boolean(False)

    def __init__(self, datasets: Sequence[Dataset] = (), **params: Any) -> None:
        super().__init__(**params)
        self.jobs = jobs = Jobs()
        self.network = DataChoice(jobs, [*datasets, *_NETWORKS])
        flows: list[Source] = [*datasets, *_FLOWS, *_OTHER_YEARS]
        has_migration = not datasets and CATALOGUE[MIGRATION].at_hand
        self.flows = DataChoice(jobs, flows, source=MIGRATION if has_migration else flows[0])
        self.studied = DataChoice(jobs, list(dict.fromkeys([*datasets, *_NETWORKS, *_FLOWS])))
        self.evolution = Evolution(jobs, preset(next(iter(PRESETS))))
        self.comparison = Comparison(jobs)
        self.navigation = Navigation(jobs)
        self.regions = Regions(jobs)
        self.inside = Inside(jobs)
        self.game = Game(jobs)
        self.studies = Studies(jobs)
        self.upload = Upload(jobs)
        self._latest_page = "evolve"

        self.network.param.watch(self._evolve, "dataset")
        self.flows.param.watch(lambda event: self.regions.turn_to(event.new), "dataset")
        self.evolution.param.watch(lambda event: self.comparison.add(event.new), "kept")
        self.upload.param.watch(lambda event: self.open(event.new), "reopened")
        self.param.watch(self._turned, "page")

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
        for choice in (self.network, self.flows):
            choice.add(dataset)
        self.studied.choose(dataset)
        (self.flows if page == "regions" else self.network).choose(dataset)
        self.page = page

    def open(self, result: Run | Hierarchy) -> None:
        """Go back to a run, or to one that was saved."""
        if isinstance(result, Run):
            self.comparison.add(result)
            self.evolution.open(result)
        else:
            self.regions.open(result)
        self.use(result.dataset, "evolve" if isinstance(result, Run) else "regions")

    def shrink(self, nodes: int, sampler: str, seed: int) -> None:
        """Go on with a sample of the chosen network."""
        source, self.jobs.error = self.network.source, ""
        self.jobs.start(
            self,
            lambda job: shrink(shared_entry(source, job), nodes, sampler, seed),
            lambda sample: self.use(sample, "evolve"),
            "Sampling",
        )

    @property
    def current(self) -> Run | Hierarchy | None:
        """The result that was last on show."""
        return self.regions.hierarchy if self._latest_page == "regions" else self.evolution.run

    def results(self) -> list[Run | Hierarchy]:
        """The visit's runs of trees and then of regions, each from old to new."""
        current = self.current
        if isinstance(current, Run):
            self.comparison.add(current)
        under_way = [current] if isinstance(current, Hierarchy) else []
        return list(dict.fromkeys([*self.comparison.runs, *self.regions.fits, *under_way]))

    def on_change(self, listener: Callable[..., object]) -> None:
        """Hear of all that an address holds."""
        for owner, names in (
            (self, ["dark", "projector"]),
            (self.evolution, ["dataset", "settings", "rival"]),
            (self.evolution.timeline, ["shown"]),
            (self.inside.timeline, ["shown"]),
            (self.game, ["board"]),
            (self.comparison, ["placed"]),
            (self.navigation, ["ends", "dataset"]),
            (self.regions, ["hierarchy", "k"]),
            (self.network, ["dataset"]),
            (self.studied, ["dataset"]),
        ):
            owner.param.watch(listener, names)

    def _evolve(self, event: Any) -> None:
        if event.new is not self.evolution.dataset:
            self.evolution.restart(event.new)

    def _turned(self, event: Any) -> None:
        if event.new in ("evolve", "regions"):
            self._latest_page = event.new
