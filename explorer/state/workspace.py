"""Everything that belongs to one visitor."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from explorer.data.dataset import Dataset
from explorer.io.catalogue import CATALOGUE, MIGRATION_YEARS
from explorer.state.comparison import Comparison
from explorer.state.data_choice import DataChoice, Source
from explorer.state.evolution import Evolution
from explorer.state.jobs import Jobs
from explorer.state.navigation import Navigation
from explorer.state.presets import PRESETS, preset
from explorer.state.regions import Regions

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
_FLOWS = ("us-state-flights", MIGRATION, "us-airports", "karate", "les-miserables")
_OTHER_YEARS = tuple(f"{MIGRATION}-{year}" for year in reversed(MIGRATION_YEARS) if year != 2019)


class Workspace:
    """Pages open on the first of `datasets`, or else on data that needs no download."""

    def __init__(self, datasets: Sequence[Dataset] = ()) -> None:
        self.jobs = jobs = Jobs()
        self.network = DataChoice(jobs, [*datasets, *_NETWORKS])
        flows: list[Source] = [*datasets, *_FLOWS, *_OTHER_YEARS]
        has_migration = not datasets and CATALOGUE[MIGRATION].at_hand
        self.flows = DataChoice(jobs, flows, source=MIGRATION if has_migration else flows[0])
        self.evolution = Evolution(jobs, preset(next(iter(PRESETS))))
        self.comparison = Comparison(jobs)
        self.navigation = Navigation(jobs)
        self.regions = Regions(jobs)

        self.network.param.watch(lambda event: self.evolution.restart(event.new), "dataset")
        self.flows.param.watch(self._fit, "dataset")
        self.evolution.param.watch(lambda event: self.comparison.add(event.new), "kept")

    def _fit(self, event: Any) -> None:
        """Fit new flows with the settings at hand, less those that the data cannot serve."""
        dataset, settings = event.new, self.regions.settings
        spatial = settings.spatial and dataset.has_distances
        loops = settings.loops and bool(dataset.flows.loops.any())
        self.regions.fit(dataset, replace(settings, spatial=spatial, loops=loops))
