"""Describing and comparing partitions of places."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components, min_weight_full_bipartite_matching

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.data.originals import positions_in
from explorer.errors import ExplorerError
from explorer.regions.baselines import fixed_strengths
from explorer.regions.louvain import louvain
from explorer.regions.mask import Mask
from explorer.regions.merges import SET_ASIDE


def overlaps(first: Array, second: Array) -> sparse.csr_array:
    """How many places each region of one partition shares with each of another."""
    return sparse.csr_array((np.ones(len(first)), (first, second)))


def adjusted_rand_index(first: Array, second: Array) -> float:
    """1 for equal partitions, and about 0 for unrelated ones (Hubert and Arabie, 1985)."""
    table = overlaps(first, second)
    both, rows, columns = (
        (n * (n - 1)).sum() for n in (table.data, table.sum(axis=1), table.sum(axis=0))
    )
    chance = rows * columns / max(len(first) * (len(first) - 1), 1)
    most = (rows + columns) / 2 - chance
    return float((both - chance) / most) if most else 1.0


def agreement(first: pd.Series, second: pd.Series) -> float:
    """The adjusted Rand index of two sections, over the places that they share."""
    ours, theirs = _on_shared_places(first, second)
    return adjusted_rand_index(ours.to_numpy(), theirs.to_numpy())


def _on_shared_places(first: pd.Series, second: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Both sections for the places that they share, in the order of the first."""
    positions = positions_in(second.index, first.index)
    return first[positions >= 0], second.iloc[positions[positions >= 0]]


def renumbered_like(section: pd.Series, other: pd.Series) -> pd.Series:
    """Give regions the other section's numbers, so that the most places keep theirs."""
    ours, theirs = _on_shared_places(section, other)
    if ours.empty:
        raise ExplorerError("The two fits have no place in common.")
    table = overlaps(ours.to_numpy(), theirs.to_numpy())[1:, 1:]
    # Each region may also go unmatched, to a spare column that is worth less than any overlap.
    rows, columns = table.shape
    choices = sparse.hstack([table, sparse.eye_array(rows) / (rows + 1)], format="csr")
    matches = zip(*min_weight_full_bipartite_matching(choices, maximize=True), strict=True)
    number = {0: 0} | {a + 1: b + 1 for a, b in matches if b < columns}
    unmatched = sorted(set(section) - set(number))
    spare = sorted(set(range(1, other.max() + len(unmatched) + 1)) - set(number.values()))
    return section.map(number | dict(zip(unmatched, spare, strict=False)))


def who_moved(before: pd.Series, after: pd.Series) -> pd.DataFrame:
    """List the places that are in another region in a second section.

    Regions are first matched so that as many places as possible stay. Places that are in only one
    of the sections are ignored.

    Parameters
    ----------
    before, after : pandas.Series
        Each place's region, as `Hierarchy.section` gives it.

    Returns
    -------
    pandas.DataFrame
        The columns before and after for each place that moved, in the numbering of `after`.

    Examples
    --------
    >>> import pandas as pd
    >>> import explorer as ex
    >>> before = pd.Series({"a": 1, "b": 1, "c": 1, "d": 2, "e": 2})
    >>> after = pd.Series({"a": 2, "b": 2, "c": 1, "d": 1, "e": 1})
    >>> ex.who_moved(before, after).index.tolist()
    ['c']
    """
    old, new = _on_shared_places(renumbered_like(before, after), after)
    both = pd.DataFrame({"before": old.to_numpy(), "after": new.to_numpy()}, new.index)
    return both[both["before"] != both["after"]]


def region_table(dataset: Dataset, section: pd.Series) -> pd.DataFrame:
    """Describe each region of a section.

    Parameters
    ----------
    dataset : Dataset
        The flows, from `load`.
    section : pandas.Series
        Each place's region, as `Hierarchy.section` gives it.

    Returns
    -------
    pandas.DataFrame
        A row for each region. `members` lists its places from most flow to least.
        `self_containment` is the share of the flow from them that stays inside, without loops.
        Where places have outlines, `pieces` counts its connected pieces on the map.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> hierarchy = ex.infer_regions(data)
    >>> ex.region_table(data, hierarchy.section(1)).at[1, "members"][0]
    'Medici'
    """
    positions = positions_in(section.index, dataset.nodes)
    if (positions < 0).any():
        absent = dataset.flows.nodes[positions.argmin()]
        raise ExplorerError(f"The section gives no region for the place {absent!r}.")
    section = section.iloc[positions].set_axis(dataset.nodes)
    regions, flows = section.to_numpy(), dataset.flows.both_ways().tocoo()
    origin, destination = regions[flows.row], regions[flows.col]
    leaving, staying = (
        np.bincount(origin, flows.data * kept, regions.max() + 1)
        for kept in (1, origin == destination)
    )
    by_flow = section.iloc[np.argsort(-dataset.flows.traffic, kind="stable")]
    table = (
        pd.Series(by_flow.index, name="members").groupby(by_flow.to_numpy()).agg(list).to_frame()
    )
    table["self_containment"] = (staying / np.where(leaving > 0, leaving, np.nan))[table.index]
    if dataset.places and dataset.places.has_outlines:
        pairs = dataset.places.neighbours
        first, second = pairs[regions[pairs[:, 0]] == regions[pairs[:, 1]]].T
        touching = sparse.coo_array((np.ones(len(first)), (first, second)), shape=flows.shape)
        _, piece = connected_components(touching, directed=False)
        table["pieces"] = (
            pd.Series(piece).where(dataset.places.is_placed).groupby(regions).nunique()
        )
    return table.rename_axis("region")


def modularity_section(dataset: Dataset, seed: int = 0) -> pd.Series:
    """Find the partition of highest modularity in several runs of the Louvain method.

    Parameters
    ----------
    dataset : Dataset
        The flows, from `load`.
    seed : int
        The seed of the random choices.

    Returns
    -------
    pandas.Series
        Each place's region, numbered from large to small. Places without flow get 0.

    Examples
    --------
    >>> import explorer as ex
    >>> ex.modularity_section(ex.load("karate")).nunique()
    4
    """
    flows, everything = dataset.flows, Mask.of_all(len(dataset.names))
    graph = fixed_strengths(dataset, everything).graph(everything, flows.both_ways().sum())
    labels = louvain(graph, np.random.default_rng(seed))
    by_size = np.argsort(-np.bincount(labels, flows.traffic > 0), kind="stable")
    regions = np.where(flows.traffic > 0, 1 + np.argsort(by_size)[labels], SET_ASIDE)
    return pd.Series(regions, dataset.nodes, name="modularity")
