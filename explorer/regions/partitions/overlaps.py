"""Comparing partitions of places."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.data.labels import as_section
from explorer.regions.checking.mask import Mask
from explorer.regions.merges import SET_ASIDE
from explorer.regions.models.baselines import fixed_strengths
from explorer.regions.partitions.louvain import louvain
from explorer.stopping import checkpoint


def overlaps(first: Array, second: Array, weights: Floats | None = None) -> sparse.csr_array:
    """How many places, or how much weight, each region shares with each of another partition."""
    return sparse.csr_array((np.ones(len(first)) if weights is None else weights, (first, second)))


def jaccards(first: Array, second: Array) -> sparse.csr_array:
    """For each pair of regions, the places in both over the places in either."""
    table = overlaps(first, second).tocoo()
    table.data /= np.bincount(first)[table.row] + np.bincount(second)[table.col] - table.data
    return table.tocsr()


def mean_best_overlap(regions: Array, others: Iterable[Array]) -> Floats:
    """For each region number, its Jaccard overlap with its best match, averaged over `others`."""
    best = [jaccards(regions, other).max(axis=1).toarray() for other in others]
    return np.asarray(np.mean(best, axis=0))


def mean_own_overlap(regions: Array, others: Iterable[Array]) -> Floats:
    """For each place, the Jaccard overlap of its region with its region in `others`, averaged."""
    shares = [jaccards(regions, other)[regions, other] for other in others]
    return np.asarray(np.mean(shares, axis=0))


def mean_agreement(regions: Array, others: Iterable[Array]) -> float:
    """The mean adjusted Rand index with `others`, over the places that have a region in both."""
    indices = []
    for other in others:
        checkpoint()
        counted = (regions != SET_ASIDE) & (other != SET_ASIDE)
        indices.append(
            adjusted_rand_index(regions[counted], other[counted]) if counted.any() else 0.0
        )
    return float(np.mean(indices))


def in_minority(first: Array, second: Array, weights: Floats) -> Array:
    """Mark the places whose two regions are neither one's main counterpart."""
    in_both = (first != SET_ASIDE) & (second != SET_ASIDE)
    table = overlaps(first, second, np.maximum(weights, np.finfo(float).tiny) * in_both)
    is_main = (table.argmax(axis=1)[first] == second) | (table.argmax(axis=0)[second] == first)
    return np.asarray(in_both & ~is_main)


def adjusted_rand_index(first: Array, second: Array) -> float:
    """1 for equal partitions, and about 0 for unrelated ones (Hubert and Arabie, 1985)."""
    table = overlaps(first, second)
    both, rows, columns = (
        (n * (n - 1)).sum() for n in (table.data, table.sum(axis=1), table.sum(axis=0))
    )
    chance = rows * columns / max(len(first) * (len(first) - 1), 1)
    most = (rows + columns) / 2 - chance
    return float((both - chance) / most) if most else 1.0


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
    return as_section(regions, dataset.nodes, "modularity")


def are_same_places(one: pd.Index, other: pd.Index) -> bool:
    """Whether most of the smaller set is in the other. Codes of two countries can share a few."""
    return 2 * len(one.intersection(other)) > min(len(one), len(other))
