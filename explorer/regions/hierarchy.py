"""A fitted hierarchy, and its sections."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset
from explorer.display import table_html
from explorer.errors import ExplorerError, require_whole
from explorer.regions.decay import DistanceModel
from explorer.regions.merges import Merges
from explorer.regions.settings import RegionSettings

NO_FLOW = 0  # the region number of places without any flow


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """An ultrametric h over the places, with m(a, b) = w_out(a) w_in(b) (1/h(a, b) − 1) g(d).

    `baseline_value` is the objective with no hierarchy: of strengths alone, or with g(d)
    if the fit is spatial. `decay` holds the parameters of g. A stage of a search is not `is_final`.
    """

    dataset: Dataset
    settings: RegionSettings
    merges: Merges
    w_out: Floats
    w_in: Floats
    distance_model: DistanceModel | None
    decay: Floats
    loop_f: float | None
    objective_value: float
    baseline_value: float
    notes: tuple[str, ...]
    is_final: bool = True

    @property
    def ids(self) -> pd.Index:
        return pd.Index(self.dataset.flows.ids, name="node")

    @property
    def explained(self) -> float:
        """The share of the baseline's misfit that the hierarchy removes."""
        return 1 - self.objective_value / self.baseline_value if self.baseline_value else 0.0

    @cached
    def linkage(self) -> Floats:
        """The hierarchy in SciPy's format, with h as height."""
        merges = self.merges
        return np.column_stack([merges.parts, 1 / (1 + merges.f), merges.sizes[len(self.w_out) :]])

    @cached
    def levels(self) -> pd.Series:
        """For every attainable number of regions, the lowest level t that gives it."""
        # Places without flow are merged last.
        h = self.linkage[: len(self.merges.f) - self.idle_count, 2]
        counts = np.arange(len(h), 0, -1)
        distinct = np.append(h[1:] > h[:-1], True)
        index = pd.Index([len(h) + 1, *counts[distinct]], name="k")
        return pd.Series([0.0, *h[distinct]], index, name="level").sort_index()

    @property
    def idle_count(self) -> int:
        return int((self.dataset.flows.traffic == 0).sum())

    @property
    def loop_level(self) -> float | None:
        """The h at which loops lie, if they were fitted."""
        return None if self.loop_f is None else 1 / (1 + self.loop_f)

    def attainable(self, k: int) -> int:
        """The number of regions nearest to k that some level gives; of two, the smaller."""
        counts = self.levels.index.to_numpy()
        return int(counts[np.abs(counts - require_whole("k", k, 1)).argmin()])

    def count_at(self, level: float) -> int:
        """The number of regions when all places with h ≤ `level` are joined."""
        if not isinstance(level, Real) or not 0 <= level <= 1:
            raise ExplorerError(f"level must be a number from 0 to 1, not {level!r}.")
        return int((self.levels <= level).idxmax())

    def section(self, k: int | None = None, *, level: float | None = None) -> pd.Series:
        """Each place's region, for a number of regions or a level.

        Where tied levels make k unattainable, the nearest number is given; the name of the Series
        says which. Regions count from 1, and when one splits, its larger part keeps the number.
        Places without any flow are in no region, and get 0.
        """
        if level is not None and k is None:
            k = self.count_at(level)
        elif k is not None and level is None:
            k = self.attainable(k)
        else:
            raise ExplorerError("A section takes either k or level.")
        regions = self.merges.cut(k, skip=self.idle_count)
        return pd.Series(
            np.where(self.dataset.flows.traffic, regions, NO_FLOW), self.ids, name=f"k{k}"
        )

    def distances(self) -> pd.DataFrame:
        """h for all pairs."""
        h = 1 / (1 + self.merges.affinity())
        np.fill_diagonal(h, 0)
        return pd.DataFrame(h, self.ids, self.ids)

    def gain(self) -> Floats | float:
        """g(d) for all pairs."""
        return self.distance_model.values(self.decay) if self.distance_model else 1.0

    def fitted(self) -> Floats:
        """The matrix m, with origins as rows. The diagonal is 0 unless loops were fitted."""
        fitted = self.merges.affinity() * self.gain()
        np.fill_diagonal(fitted, self.loop_f or 0)
        return fitted * self.w_out[:, None] * self.w_in

    @property
    def baseline_name(self) -> str:
        return "gravity" if self.settings.spatial else "strengths alone"

    @property
    def verdict(self) -> str:
        return f"removes {self.explained:.1%} of the misfit of {self.baseline_name}"

    def pairs(self) -> pd.DataFrame:
        """Origin, destination, observed and fitted flow, and h, for every a ≠ b."""
        flows, affinity = self.dataset.flows, self.merges.affinity()
        origin, destination = pair = np.nonzero(~np.eye(len(affinity), dtype=bool))
        return pd.DataFrame(
            {
                "origin": pd.Categorical.from_codes(origin, self.ids),
                "destination": pd.Categorical.from_codes(destination, self.ids),
                "observed": np.where(flows.known(), flows.observed(), np.nan)[pair],
                "fitted": self.fitted()[pair],
                "h": 1 / (1 + affinity[pair]),
            }
        )

    def summary(self) -> dict[str, Any]:
        """The fit's quality and settings, as in `summary.json`."""
        return {
            "objective": self.settings.objective,
            "objective_value": self.objective_value,
            "baseline_value": self.baseline_value,
            "baseline": self.baseline_name,
            **({"decay": self.distance_model.describe(self.decay)} if self.distance_model else {}),
            **({} if self.loop_f is None else {"loop_level": self.loop_level}),
            "explained": self.explained,
            "places": len(self.ids),
            "data": self.dataset.title,
            "data_checksum": self.dataset.checksum,
            "settings": self.settings.describe(),
            "notes": [*self.dataset.notes, *self.notes],
        }

    def _repr_html_(self) -> str:
        names = np.array(self.dataset.names, object)
        busiest = np.argsort(-self.dataset.flows.traffic, kind="stable")
        rows = [
            (
                k,
                level,
                ", ".join(
                    names[busiest][
                        np.unique(self.section(k).to_numpy()[busiest], return_index=True)[1]
                    ][-k:]
                ),
            )
            for k, level in self.levels.iloc[:8].items()
        ]
        title = f"{self.dataset.title}: the hierarchy {self.verdict}"
        return table_html(
            pd.DataFrame(rows, columns=["regions", "level h", "each one’s busiest place"]), title
        )

    def __repr__(self) -> str:
        return (
            f"Hierarchy({self.settings.method} on {self.dataset.title!r}, "
            f"{len(self.ids):,} places: {self.settings.objective} {self.objective_value:,.6g}, "
            f"{self.baseline_name} {self.baseline_value:,.6g})"
        )
