"""Describing and comparing partitions of places."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError


def overlaps(first: Array, second: Array) -> Array:
    """How many places each region of one partition shares with each of another."""
    return sparse.coo_array((np.ones(len(first)), (first, second))).toarray()


def adjusted_rand_index(first: Array, second: Array) -> float:
    """1 for equal partitions, and about 0 for unrelated ones (Hubert and Arabie, 1985)."""
    table = overlaps(first, second)
    both, rows, columns = (
        (n * (n - 1)).sum() for n in (table, table.sum(axis=1), table.sum(axis=0))
    )
    chance = rows * columns / max(len(first) * (len(first) - 1), 1)
    most = (rows + columns) / 2 - chance
    return float((both - chance) / most) if most else 1.0


def agreement(first: pd.Series, second: pd.Series) -> float:
    """The adjusted Rand index of two sections, over the places that they share."""
    shared = first.index.intersection(second.index)
    return adjusted_rand_index(first[shared].to_numpy(), second[shared].to_numpy())


def renumbered_like(section: pd.Series, other: pd.Series) -> pd.Series:
    """Give regions the other section's numbers, so that the most places keep theirs."""
    shared = section.index.intersection(other.index)
    if shared.empty:
        raise ExplorerError("The two fits have no place in common.")
    table = overlaps(section[shared].to_numpy(), other[shared].to_numpy())[1:, 1:]
    from scipy.optimize import linear_sum_assignment  # slow to load

    number = {0: 0} | {a + 1: b + 1 for a, b in zip(*linear_sum_assignment(-table), strict=True)}
    unmatched = sorted(set(section) - set(number))
    return section.map(
        number | {region: other.max() + 1 + at for at, region in enumerate(unmatched)}
    )


def who_moved(before: pd.Series, after: pd.Series) -> pd.DataFrame:
    """The places that are in another region in the second section, by the numbers of that one."""
    both = pd.concat(
        {"before": renumbered_like(before, after), "after": after}, axis=1, join="inner"
    )
    return both[both["before"] != both["after"]]


def region_table(dataset: Dataset, section: pd.Series) -> pd.DataFrame:
    """Each region's members from busy to quiet, its self-containment, and its pieces on the map.

    Self-containment is the share of the flow from its places that stays inside it, without loops.
    """
    section = section.loc[list(dataset.flows.ids)]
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
    """The partition of highest modularity in several runs of networkx's Louvain method."""
    import networkx as nx

    flows = dataset.flows
    graph = nx.from_scipy_sparse_array(
        flows.both_ways(), create_using=nx.DiGraph if flows.directed else nx.Graph
    )
    tries = range(seed, seed + int(np.clip(30_000 // flows.weights.nnz, 1, 10)))
    found = (nx.community.louvain_communities(graph, seed=one) for one in tries)
    best = max(found, key=lambda communities: nx.community.modularity(graph, communities))
    regions = np.zeros(len(flows.ids), int)
    for region, members in enumerate(sorted(best, key=len, reverse=True), 1):
        regions[list(members)] = region * (len(members) > 1 or flows.traffic[min(members)] > 0)
    return pd.Series(regions, pd.Index(flows.ids, name="node"), name="modularity")
