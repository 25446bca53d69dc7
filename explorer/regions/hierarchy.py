"""A fitted hierarchy, and its sections."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from decimal import ROUND_CEILING, Decimal
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.data.arrays import Array, Floats, pair_table
from explorer.data.dataset import Dataset
from explorer.data.labels import as_section
from explorer.display import table_html
from explorer.errors import ExplorerError, require_whole
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.models.decay import DistanceModel
from explorer.regions.models.expectation import Expectation
from explorer.regions.outputs import RegionOutputs
from explorer.regions.partitions.cut import Annotations
from explorer.regions.settings import RegionSettings

MAX_TABLE_PLACES = 12_000  # for `distances` and `fitted`
MAX_PAIRS_PLACES = 6_000


@dataclass(frozen=True, eq=False, repr=False)
class Hierarchy:
    """Nested regions that explain flows, as `infer_regions` returns them.

    h(a, b) is the level at which the places a and b join, from 0 to 1. The fitted flow is m(a, b) =
    w_out(a) w_in(b) (1/h(a, b) − 1) g(d(a, b)), where g is 1 unless the fit is spatial.

    Attributes
    ----------
    dataset : Dataset
        The data that was fitted.
    settings : RegionSettings
        Every keyword of `infer_regions`, with the defaults filled in.
    merges : Merges
        The hierarchy as two-way merges. `linkage` has them in SciPy's format.
    w_out, w_in : numpy.ndarray
        Each place's strength as an origin and as a destination.
    distance_model : DistanceModel or None
        The form of g in a spatial fit.
    g_parameters : numpy.ndarray
        The parameters of g.
    loop_f : float or None
        1/h − 1 for flows from a place to itself, if those were fitted.
    objective_value : float
        The misfit that remains.
    baseline_value : float
        The misfit without a hierarchy: of strengths alone, or with g if the fit is spatial.
    notes : tuple of str
        Warnings about the fit, and the places that were set aside.
    is_final : bool
        False for a stage of a search that has not finished.
    outputs : RegionOutputs
        What was chosen when it was saved: `k`, a tuple of numbers of regions that may be empty, any
        `level` or rule, and whether the command was to write a `check`, `pairs` and a `report`.
    annotations : Annotations
        The names, captions and compared groups that it was saved with. `cut_regions` applies them.
    period_fits : dict
        The fit of each period, once `track_regions` has made it. A saved run keeps these.

    Examples
    --------
    >>> import explorer as ex
    >>> hierarchy = ex.infer_regions(ex.load("florentine"))
    >>> bool(hierarchy.objective_value < hierarchy.baseline_value)
    True
    """

    dataset: Dataset
    settings: RegionSettings
    merges: Merges
    w_out: Floats
    w_in: Floats
    distance_model: DistanceModel | None
    g_parameters: Floats
    loop_f: float | None
    objective_value: float
    baseline_value: float
    notes: tuple[str, ...]
    is_final: bool = True
    outputs: RegionOutputs = field(default_factory=RegionOutputs)
    annotations: Annotations = field(default_factory=Annotations)
    # They follow from the data and the settings alone, so copies of a hierarchy share them.
    period_fits: dict[str, "Hierarchy"] = field(default_factory=dict)

    def with_outputs(self, **choices: Any) -> "Hierarchy":
        """Copy the hierarchy with other `outputs`, which a saved run keeps.

        Parameters
        ----------
        **choices
            New values, such as for `k`, `min_containment` or `check`.

        Returns
        -------
        Hierarchy
            The same fit.

        Examples
        --------
        >>> import explorer as ex
        >>> ex.infer_regions(ex.load("florentine")).with_outputs(k=3).outputs.k
        (3,)
        """
        return replace(self, outputs=replace(self.outputs, **choices))

    @cached
    def ids(self) -> pd.Index:
        """The places' text ids, as files have them."""
        return pd.Index(self.dataset.flows.ids, name="node")

    @property
    def nodes(self) -> pd.Index:
        """The places as you gave them in Python, or else their text ids."""
        return self.dataset.nodes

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
        """The lowest level that gives each number of regions. Tied levels skip some numbers."""
        h = self._split_levels
        is_distinct = np.append(True, h[1:] < h[:-1])
        return pd.Series(h, pd.RangeIndex(1, len(h) + 1, name="k"), name="level")[is_distinct]

    @cached
    def _split_levels(self) -> Floats:
        """For each k, the level at which the next region would split off."""
        return np.append(self.linkage[self.merges.splits, 2], 0.0)

    @property
    def most_regions(self) -> int:
        """The largest possible k: the number of places that are not set aside."""
        return len(self.merges.splits) + 1

    @property
    def loop_level(self) -> float | None:
        """The h at which loops lie, if they were fitted."""
        return None if self.loop_f is None else 1 / (1 + self.loop_f)

    def capped_k(self, k: int) -> int:
        """Limit a number of regions to what the hierarchy can give.

        Parameters
        ----------
        k : int
            The number of regions that is wanted.

        Returns
        -------
        int
            The lesser of `k` and `most_regions`.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.capped_k(100)
        15
        """
        return min(require_whole("k", k, 1), self.most_regions)

    def count_at(self, level: float) -> int:
        """Count the regions that result from joining all places with h up to a level.

        Parameters
        ----------
        level : float
            A level from 0 to 1.

        Returns
        -------
        int
            The number of regions.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.count_at(1)
        1
        """
        if not isinstance(level, Real) or not 0 <= level <= 1:
            raise ExplorerError(f"level must be a number from 0 to 1, not {level!r}.")
        return 1 + int((self._split_levels > level).sum())

    def level_at(self, k: int) -> float:
        """Find a level with few decimals that gives k regions.

        Parameters
        ----------
        k : int
            The number of regions.

        Returns
        -------
        float
            The level. If tied splits skip k, it is the level of that tie, and gives fewer.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.count_at(hierarchy.level_at(2))
        2
        """
        exact = float(self._split_levels[self.capped_k(k) - 1])
        count = self.count_at(exact)
        nearer_end = min(exact, 1 - exact)
        if nearer_end == 0:
            return exact
        # Three decimals, or two significant ones near 0 and 1, and more where cuts lie that close.
        for digits in range(max(3, 1 - Decimal(nearer_end).adjusted()), 18):
            short = float(Decimal(repr(exact)).quantize(Decimal(10) ** -digits, ROUND_CEILING))
            if self.count_at(short) == count:
                return short
        return exact

    def describe_cut(self, k: int) -> str:
        """Describe the level of a section, for a caption.

        Parameters
        ----------
        k : int
            The number of regions.

        Returns
        -------
        str
            Such as "h = 0.412", followed by "within a tie" if no level gives exactly k regions.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.describe_cut(15)
        'h = 0.000'
        """
        k = self.capped_k(k)
        text = f"h = {level_text(self.level_at(k))}"
        return text if k in self.levels.index else f"{text}, within a tie"

    def section(self, k: int | None = None, *, level: float | None = None) -> pd.Series:
        """Partition the places into exactly `k` regions, or join those with h up to `level`.

        Parameters
        ----------
        k : int, optional
            The number of regions. Above `most_regions`, each place is a region.
        level : float, optional
            A level from 0 to 1, in place of `k`.

        Returns
        -------
        pandas.Series
            Each place's region, from 1 up, indexed by node. When a region splits, its larger part
            keeps the number. Places without flow, and small disconnected parts, get 0.

        Examples
        --------
        >>> import explorer as ex
        >>> ex.infer_regions(ex.load("karate")).section(5).nunique()
        5
        """
        if level is not None and k is None:
            k = self.count_at(level)
        elif k is not None and level is None:
            k = self.capped_k(k)
        else:
            raise ExplorerError("A section takes either k or level.")
        return as_section(self.merges.cut(k), self.nodes, f"k{k}")

    def distances(self) -> pd.DataFrame:
        """Tabulate h for all pairs, for up to 12,000 places.

        Returns
        -------
        pandas.DataFrame
            A symmetric table with the nodes as its index and columns, and 0 on the diagonal.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.distances().shape
        (15, 15)
        """
        require_table_fits(self.dataset, "distances", MAX_TABLE_PLACES)
        h = pair_table(len(self.ids), self.distances_between)
        return pd.DataFrame(h, self.nodes, self.nodes, copy=False)

    def distances_between(self, first: Array, second: Array) -> Floats:
        """Compute h for some pairs, without a table of all.

        Parameters
        ----------
        first, second : array of int
            Positions in `nodes`, which are broadcast against each other.

        Returns
        -------
        numpy.ndarray
            The level at which each pair joins.

        Examples
        --------
        >>> import numpy as np
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.distances_between(np.array([0]), np.arange(15)).shape
        (15,)
        """
        return np.where(first == second, 0, 1 / (1 + self.merges.affinity_between(first, second)))

    @property
    def expectation(self) -> Expectation:
        """The model without its hierarchy: w_out(a) w_in(b) g(d(a, b))."""
        return Expectation(
            self.dataset, self.w_out, self.w_in, self.distance_model, self.g_parameters
        )

    def fitted(self) -> Floats:
        """Tabulate the fitted flow m for all pairs, for up to 12,000 places.

        Returns
        -------
        numpy.ndarray
            Origins are rows, in the order of `nodes`. The diagonal is 0 unless loops were fitted.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.fitted().shape
        (15, 15)
        """
        require_table_fits(self.dataset, "fitted", MAX_TABLE_PLACES)
        fitted = pair_table(len(self.ids), self.fitted_between)
        np.fill_diagonal(fitted, (self.loop_f or 0) * self.w_out * self.w_in)
        return fitted

    def fitted_between(self, origins: Array, destinations: Array) -> Floats:
        """Compute the fitted flow m for some pairs of different places.

        Parameters
        ----------
        origins, destinations : array of int
            Positions in `nodes`, which are broadcast against each other.

        Returns
        -------
        numpy.ndarray
            The fitted flow of each pair.

        Examples
        --------
        >>> import numpy as np
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.fitted_between(np.array([0]), np.array([1, 2])).shape
        (2,)
        """
        f = self.merges.affinity_between(origins, destinations)
        return f * self.expectation.between(origins, destinations)

    @property
    def verdict(self) -> str:
        """A phrase that says how much of the baseline's misfit the hierarchy removes."""
        verdict = f"removes {self.explained:.1%} of the misfit of {self.settings.baseline_name}"
        return verdict if self.is_final else f"{verdict}, in an unfinished search"

    def pairs(self) -> pd.DataFrame:
        """List every ordered pair of different places, for up to 6,000 places.

        Returns
        -------
        pandas.DataFrame
            The columns origin, destination, observed, fitted and h. An unknown flow is NaN.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.pairs().shape
        (210, 5)
        """
        require_table_fits(self.dataset, "pairs", MAX_PAIRS_PLACES)
        flows = self.dataset.flows
        origin, destination = pair = np.nonzero(~np.eye(len(self.ids), dtype=bool))
        return pd.DataFrame(
            {
                "origin": pd.Categorical.from_codes(origin, self.nodes),
                "destination": pd.Categorical.from_codes(destination, self.nodes),
                "observed": np.where(flows.known(), flows.observed(), np.nan)[pair],
                "fitted": self.fitted()[pair],
                "h": self.distances().to_numpy()[pair],
            }
        )

    def summary(self) -> dict[str, Any]:
        """Collect the fit's quality and settings, as in `summary.json`.

        Returns
        -------
        dict
            Plain values that JSON can hold. Places are given by text id.

        Examples
        --------
        >>> import explorer as ex
        >>> hierarchy = ex.infer_regions(ex.load("florentine"))
        >>> hierarchy.summary()["places"]
        15
        """
        return {
            "objective": self.settings.objective,
            "objective_value": self.objective_value,
            "baseline_value": self.baseline_value,
            "baseline": self.settings.baseline_name,
            **(
                {"decay": self.distance_model.describe(self.g_parameters)}
                if self.distance_model
                else {}
            ),
            **({} if self.loop_f is None else {"loop_level": self.loop_level}),
            "explained": self.explained,
            "finished": self.is_final,
            "places": len(self.ids),
            "set_aside": self.ids[self.merges.cut(1) == SET_ASIDE].tolist(),
            "data": self.dataset.title,
            "data_checksum": self.dataset.checksum,
            "settings": self.settings.describe(),
            "notes": [*self.dataset.notes, *self.notes],
        }

    def _repr_html_(self) -> str:
        names = np.array(self.dataset.names, object)
        busiest = np.argsort(-self.dataset.flows.traffic, kind="stable")
        rows = []
        for k in range(1, min(self.most_regions, 8) + 1):
            firsts = np.unique(self.merges.cut(k)[busiest], return_index=True)[1][-k:]
            rows.append((k, self.describe_cut(k), ", ".join(names[busiest[firsts]])))
        title = f"{self.dataset.title}: the hierarchy {self.verdict}"
        return table_html(
            pd.DataFrame(rows, columns=["regions", "level", "each one’s busiest place"]), title
        )

    def __repr__(self) -> str:
        return (
            f"Hierarchy({self.settings.method} on {self.dataset.title!r}, "
            f"{len(self.ids):,} places: {self.settings.objective} {self.objective_value:,.6g}, "
            f"{self.settings.baseline_name} {self.baseline_value:,.6g})"
        )


class Stage(NamedTuple):
    """One step of a search. `done` is its progress from 0 to 1; `hierarchy()` builds its result."""

    done: float
    hierarchy: Callable[[], Hierarchy]


def level_text(level: float) -> str:
    """Write a level with all its decimals, at least three, and no exponent.

    >>> level_text(0.5), level_text(2.1e-07)
    ('0.500', '0.00000021')
    """
    return np.format_float_positional(level, min_digits=3)


def require_table_fits(data: Dataset, table: str, most: int) -> None:
    if len(data.names) > most:
        raise ExplorerError(
            f"{data.title} has {len(data.names):,} places; {table} has a value for every pair, "
            f"and is limited to {most:,} places."
        )
