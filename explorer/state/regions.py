"""A hierarchy of places, and where it is cut."""

from typing import Any

import pandas as pd
import param

from explorer.data.dataset import Dataset
from explorer.plots.ground import Ground, ground_for
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import infer_regions
from explorer.regions.settings import RegionSettings
from explorer.state.jobs import Job, Jobs


class Regions(param.Parameterized):
    """`k` and `level` describe the same cut; `cut` sets one and brings the other along."""

    settings = param.Parameter(RegionSettings())
    hierarchy = param.Parameter(None)
    ground = param.Parameter(None)
    k = param.Integer(5, doc="The number of regions asked for.")
    level = param.Number(0.5)

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs
        self._asked: Dataset | None = None

    @property
    def section(self) -> pd.Series:
        """Each place's region at the current cut."""
        return self.hierarchy.section(self.k)

    def fit(self, dataset: Dataset | None = None, settings: RegionSettings | None = None) -> None:
        """Infer a hierarchy in the background. Until it is there, the last one stays."""
        self.settings = settings = settings or self.settings
        self._asked = dataset = dataset or self._asked
        if dataset is None:
            return

        def work(job: Job) -> tuple[Hierarchy, Ground]:
            hierarchy = infer_regions(dataset, on_step=job.report, **settings.describe())
            return hierarchy, ground_for(hierarchy)

        self._jobs.error = ""
        self._jobs.start(self, work, lambda result: self.open(*result), "Inferring the hierarchy")

    def open(self, hierarchy: Hierarchy, ground: Ground | None = None) -> None:
        """Show a fitted hierarchy."""
        self._asked = hierarchy.dataset
        same_map = self.hierarchy and self.hierarchy.dataset is hierarchy.dataset
        if same_map and hierarchy.dataset.places:
            ground = self.ground  # so that the figures, and their zoom, stay
        self.param.update(
            hierarchy=hierarchy,
            ground=ground or ground_for(hierarchy),
            settings=hierarchy.settings,
            level=float(hierarchy.levels[hierarchy.attainable(self.k)]),
        )

    def cut(self, k: int | None = None, level: float | None = None) -> None:
        """Cut by a number of regions, or by a level."""
        if k is None:
            k = self.hierarchy.count_at(level)
        else:
            level = float(self.hierarchy.levels[self.hierarchy.attainable(k)])
        self.param.update(k=k, level=level)
