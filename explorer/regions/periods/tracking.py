"""Following regions from one period to the next, so that they keep their numbers and names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.data.dataset import Dataset
from explorer.data.labels import section_mark
from explorer.display import table_html
from explorer.errors import ExplorerError
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import region_stages
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.matching import in_both
from explorer.regions.partitions.naming import Identity, still_fits
from explorer.regions.partitions.partition import Family, Partition, of_hierarchy
from explorer.regions.periods.noise import within_noise
from explorer.regions.periods.numbering import numbered_through
from explorer.stopping import interruptibly

_MOVE_COLUMNS = (
    "name", "from_period", "to_period", "before", "after", "before_name", "after_name",
    "within_noise",
)  # fmt: skip


@dataclass(frozen=True, eq=False, repr=False)
class RegionHistory:
    """The regions of each period, as `track_regions` returns them.

    Attributes
    ----------
    periods : dict
        A `Partition` for each period, in order. A region has one number, name and colour in all.

    Examples
    --------
    >>> import pandas as pd
    >>> import explorer as ex
    >>> flows = pd.DataFrame({"from": [*"abab"], "to": [*"bcbc"], "n": 2, "year": [1, 1, 2, 2]})
    >>> data = ex.load(flows, weight="n", period="year")
    >>> list(ex.track_regions(ex.cut_regions(ex.infer_regions(data), k=2)).periods)
    ['1', '2']
    """

    periods: dict[str, Partition]

    @property
    def sections(self) -> pd.DataFrame:
        """Each place's region number, indexed by node, with a column for each period."""
        table = pd.DataFrame({period: own.section for period, own in self.periods.items()})
        table.attrs = section_mark(table.index[(table == SET_ASIDE).any(axis=1)])
        return table

    @property
    def table(self) -> pd.DataFrame:
        """The `Partition.table` of every period, indexed by period and region."""
        tables = {period: own.table() for period, own in self.periods.items()}
        return pd.concat(tables, names=["period"])

    @property
    def moves(self) -> pd.DataFrame:
        """A row for each place and step in time at which it went from one region to another.

        `within_noise` is true unless its flows changed that way by more than chance gives.
        """
        return self._moves.copy()

    @cached
    def _moves(self) -> pd.DataFrame:
        dataset = next(iter(self.periods.values())).dataset
        places, rows = [], []
        for (earlier, before), (later, after) in pairwise(self.periods.items()):
            old, new = before.numbers, after.numbers
            old_names, new_names = before.names.to_dict(), after.names.to_dict()
            is_noise = within_noise(before.dataset.flows, after.dataset.flows, old, new)
            for at in np.flatnonzero((old != new) & in_both(old, new)):
                ends = old[at], new[at], old_names[old[at]], new_names[new[at]]
                rows.append((dataset.names[at], earlier, later, *ends, is_noise[at]))
                places.append(at)
        table = pd.DataFrame(rows, dataset.nodes[places], list(_MOVE_COLUMNS))
        return table.astype({"before": int, "after": int, "within_noise": bool})

    @property
    def overview(self) -> pd.DataFrame:
        """For each period, its `regions`, the `moves` into it, and how many are `within_noise`."""
        noise = self._moves.groupby("to_period")["within_noise"]
        table = pd.DataFrame({"moves": noise.size(), "within_noise": noise.sum()})
        table = table.reindex(pd.Index(self.periods, name="period"), fill_value=0).astype(int)
        table.insert(0, "regions", [own.count for own in self.periods.values()])
        return table

    def _repr_html_(self) -> str:
        return table_html(self.overview.reset_index())

    def __repr__(self) -> str:
        return (
            f"RegionHistory({len(self.periods)} periods, {len(self._moves):,} moves, "
            f"{self._moves['within_noise'].sum():,} of them within noise)"
        )


def track_regions(
    regions: Partition, *, on_step: Callable[[float], object] = lambda done: None
) -> RegionHistory:
    """Fit and cut each period of the data in the same way, and follow the regions through time.

    Each period's regions are matched with those of the period before, as in `who_moved`. A region
    that merged and comes back gets its number back. Numbers, names and colours are those of the
    regions in `regions` that share the most flow with them. Unless you gave it, a name changes
    while the region lacks a place that it is named after.

    The periods are fitted once. The hierarchy keeps their fits, also when it is saved.

    Parameters
    ----------
    regions : Partition
        A cut of all periods together, of data that was loaded with the option `period`.
    on_step : callable
        Is called with the share of the work that is done, from 0 to 1.

    Returns
    -------
    RegionHistory
        Its `periods` are the partitions, and its `moves` list who moved.

    Examples
    --------
    >>> import pandas as pd
    >>> import explorer as ex
    >>> flows = pd.DataFrame({"from": [*"abab"], "to": [*"bcbc"], "n": 2, "year": [1, 1, 2, 2]})
    >>> data = ex.load(flows, weight="n", period="year")
    >>> len(ex.track_regions(ex.cut_regions(ex.infer_regions(data), k=2)).moves)
    0
    """
    if not isinstance(regions, Partition) or regions.hierarchy is None:
        raise TypeError("Expected a cut of a hierarchy: call explorer.cut_regions first.")
    hierarchy = regions.hierarchy
    return interruptibly(lambda: history_of(regions, fit_periods(hierarchy, on_step)))


def period_data(dataset: Dataset, period: str) -> Dataset:
    return replace(
        dataset,
        title=f"{dataset.title}, {period}",
        flows=replace(dataset.periods[period], originals=dataset.flows.originals),
        notes=(f"These are the flows of {period} alone.",),
        periods={},
        recipe=None,
    )


def fit_periods(whole: Hierarchy, on_step: Callable[[float], object]) -> dict[str, Hierarchy]:
    """Fit each period that has no fit yet, with the settings of the whole."""
    dataset, fits = whole.dataset, whole.period_fits
    if not dataset.periods:
        raise ExplorerError(
            f"{dataset.title} has no periods. Load it with the option period, which names the "
            "column of years."
        )
    for at, (period, flows) in enumerate(dataset.periods.items()):
        if period in fits:
            continue
        settings = replace(whole.settings, loops=whole.settings.loops and bool(flows.loops.any()))
        for stage in region_stages(period_data(dataset, period), **settings.describe()):
            on_step((at + stage.done) / len(dataset.periods))
        fits[period] = stage.hierarchy()
    return {period: fits[period] for period in dataset.periods}


def history_of(whole: Partition, fits: Mapping[str, Hierarchy]) -> RegionHistory:
    cuts = {period: of_hierarchy(fit, whole.cut, whole.annotations) for period, fit in fits.items()}
    volumes = [fit.dataset.flows.volume for fit in fits.values()]
    numberings = numbered_through([own.numbers for own in cuts.values()], volumes, whole.numbers)
    family, title = Family(whole, (whole.numbers, *numberings)), whole.annotations.title
    identities, periods = dict(whole.named_after), {}
    for (period, own), numbers in zip(cuts.items(), numberings, strict=True):
        annotations = replace(own.annotations, title=title and f"{title}, {period}")
        own = replace(own, numbers=numbers, family=family, annotations=annotations, earlier=())
        identities |= _of_newcomers(own, whole.dataset, identities)
        current = {region: identities[region] for region in own.members}
        for region, members in own.members.items():
            if not still_fits(current[region].name, own.dataset, members, own.towns):
                current[region] = current[region]._replace(name=own.namesakes[region].name)
        periods[period] = replace(own, identities=current)
    return RegionHistory(periods)


def _of_newcomers(
    now: Partition, whole: Dataset, known: Mapping[int, Identity]
) -> dict[int, Identity]:
    """Give each region that is new a main place that no other has, to which its name belongs."""
    ids, taken = whole.flows.ids, {identity.main_place for identity in known.values()}
    identities = {}
    for region, members in now.members.items():
        if region in known:
            continue
        # By the flow of all periods, so that a finer cut of the sum has the same main place.
        ranked = members[np.argsort(-whole.flows.volume[members], kind="stable")]
        free = (ids[at] for at in ranked.tolist() if ids[at] not in taken)
        main_place = next(free, f"region {region} with {ids[ranked[0]]}")
        identities[region] = Identity(main_place, now.namesakes[region].name)
    return identities
