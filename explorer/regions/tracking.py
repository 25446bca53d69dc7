"""Following regions from one period to the next, so that they keep their numbers and names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from explorer.data.arrays import Array
from explorer.display import table_html
from explorer.errors import ExplorerError
from explorer.regions.comparing import overlaps
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import region_stages
from explorer.regions.merges import SET_ASIDE
from explorer.regions.naming import Identity, named_after, still_true
from explorer.regions.partition import Family, Partition, of_hierarchy
from explorer.stopping import interruptibly

_MOVE_COLUMNS = ("from_period", "to_period", "before", "after", "before_name", "after_name")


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
        return pd.DataFrame({period: own.section for period, own in self.periods.items()})

    @property
    def table(self) -> pd.DataFrame:
        """The `Partition.table` of every period, indexed by period and region."""
        tables = {period: own.table() for period, own in self.periods.items()}
        return pd.concat(tables, names=["period"])

    @property
    def moves(self) -> pd.DataFrame:
        """A row for each place and step in time at which it went from one region to another."""
        dataset = next(iter(self.periods.values())).dataset
        places, rows = [], []
        for (earlier, before), (later, after) in pairwise(self.periods.items()):
            old, new = before.numbers, after.numbers
            old_names, new_names = before.names.to_dict(), after.names.to_dict()
            for at in np.flatnonzero((old != new) & (old != SET_ASIDE) & (new != SET_ASIDE)):
                names = old_names[old[at]], new_names[new[at]]
                rows.append((dataset.names[at], earlier, later, old[at], new[at], *names))
                places.append(at)
        return pd.DataFrame(rows, dataset.nodes[places], ["name", *_MOVE_COLUMNS])

    def _repr_html_(self) -> str:
        moves = self.moves["to_period"].value_counts()
        rows = [(period, own.count, moves.get(period, 0)) for period, own in self.periods.items()]
        return table_html(pd.DataFrame(rows, columns=["period", "regions", "places that moved"]))

    def __repr__(self) -> str:
        return f"RegionHistory({len(self.periods)} periods, {len(self.moves):,} moves)"


def track_regions(
    regions: Partition, *, on_step: Callable[[float], object] = lambda done: None
) -> RegionHistory:
    """Fit and cut each period of the data in the same way, and follow the regions through time.

    Each region takes the number, name and colour of the one in `regions` with which it shares the
    most flow. One that has no partner there gets a new number, and keeps it from period to period.
    Unless you gave it, a name changes while the region lacks a place that it is named after.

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
    return history_of(regions, interruptibly(partial(fit_periods, regions.hierarchy, on_step)))


def fit_periods(whole: Hierarchy, on_step: Callable[[float], object]) -> dict[str, Hierarchy]:
    """Fit each period with the settings of the whole."""
    dataset, fits = whole.dataset, dict[str, Hierarchy]()
    if not dataset.periods:
        raise ExplorerError(
            f"{dataset.title} has no periods. Load it with the option period, which names the "
            "column of years."
        )
    for period, flows in dataset.periods.items():
        own = replace(
            dataset,
            title=f"{dataset.title}, {period}",
            flows=replace(flows, originals=dataset.flows.originals),
            notes=(f"These are the flows of {period} alone.",),
            periods={},
            recipe=None,
        )
        for stage in region_stages(own, **whole.settings.describe()):
            on_step((len(fits) + stage.done) / len(dataset.periods))
        fits[period] = stage.hierarchy()
    return fits


def history_of(whole: Partition, fits: Mapping[str, Hierarchy]) -> RegionHistory:
    identities, numberings, cuts = dict(whole.named_after), [whole.numbers], {}
    for period, fit in fits.items():
        cuts[period] = of_hierarchy(fit, whole.cut, whole.annotations)
        numberings.append(_continued(cuts[period], whole, numberings[-1], identities))
    family, title = Family(whole, tuple(numberings)), whole.annotations.title
    periods = {}
    for (period, own), numbers in zip(cuts.items(), numberings[1:], strict=True):
        annotations = replace(own.annotations, title=title and f"{title}, {period}")
        own = replace(own, numbers=numbers, family=family, annotations=annotations)
        current = {
            region: still_true(identities[region], own.dataset, members)
            for region, members in own.members.items()
        }
        periods[period] = replace(own, identities=current)
    return RegionHistory(periods)


def _continued(
    now: Partition, whole: Partition, before: Array, identities: dict[int, Identity]
) -> Array:
    """Renumber regions after the sum's and the last period's newcomers. New ones join `identities`.

    By the period before alone, a merger and a later split would hand a number to a stranger.
    """
    ids, volume = now.dataset.flows.ids, now.dataset.flows.volume
    newcomers = np.where(np.isin(before, whole.numbers), SET_ASIDE, before)
    old = np.append(whole.numbers, newcomers)
    number = _heirs(np.tile(now.numbers, 2), old, np.tile(volume, 2))
    known = {identity.main_place: region for region, identity in identities.items()}
    taken = set(number.values())
    for region, members in now.members.items():
        if region in number:
            continue
        # By the flow of all periods, so that a finer cut of the sum has the same main place.
        ranked = members[np.argsort(-whole.dataset.flows.volume[members], kind="stable")]
        earlier = known.get(ids[ranked[0]])
        if earlier is None or earlier in taken:  # else a region has come back
            free = [ids[at] for at in ranked.tolist() if ids[at] not in known]
            earlier, usual = max(identities) + 1, named_after(now.dataset, members)
            identities[earlier] = usual._replace(main_place=free[0]) if free else usual
        number[region] = earlier
        taken.add(earlier)
    return np.array([number.get(region, SET_ASIDE) for region in now.numbers.tolist()])


def _heirs(new: Array, old: Array, volume: Array) -> dict[int, int]:
    """Each new region's old number. The largest overlaps pair first, and a mere brush never."""
    table = overlaps(new, old, volume)[1:, 1:].tocoo()
    pairs = pd.DataFrame({"new": table.row + 1, "old": table.col + 1, "flow": table.data})
    shared = overlaps(new, old)[1:, 1:].tocsr()[table.row, table.col]
    pairs["has_most_places"] = 2 * shared > np.bincount(old)[table.col + 1]
    pairs = pairs[pairs["flow"] > 0].sort_values("flow", ascending=False, kind="stable")
    is_largest_of_one = ~(pairs["new"].duplicated() & pairs["old"].duplicated())
    pairs = pairs[is_largest_of_one | pairs["has_most_places"]]
    number, taken = dict[int, int](), set[int]()
    for region, earlier in pairs[["new", "old"]].to_numpy().tolist():
        if region not in number and earlier not in taken:
            number[region] = earlier
            taken.add(earlier)
    return number
