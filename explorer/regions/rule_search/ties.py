"""How places are tied to each other, and which pairs may hold a region together."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.regions.partitions.containment import Totals

FLOW, NEAR_FLOW, IS_LINK = range(3)  # the columns of `Ties.amounts`
_USUAL_TRIPS = 0.9  # the share of the flow between places that does not count as far
_STEPS_IN_A_DOUBLING = 8  # of the scale on which the usual trip's length is read off
# A pair is a link if its strength is this share of the greatest that one of its places has.
_STRONG, _STRONG_IF_APART = 0.3, 0.6
_NO_FLOW = 1e-100  # gives a row to places that touch and exchange nothing


class Ties(NamedTuple):
    """A symmetric sparse table: the rows of node a are `first[a]` up to `first[a + 1]`.

    Attributes
    ----------
    amounts : array
        For each pair: its flow both ways; that flow, discounted if it goes further than a usual
        trip; and whether it is a link. Each region must be connected by links.
    totals : array
        For each node, the flow that starts in it, that ends in it, and that does both.
    """

    first: Array
    others: Array
    amounts: Floats
    totals: Floats


class Links(NamedTuple):
    """Each pair once, with its near flow over the geometric mean of its places' volumes."""

    pairs: Array
    strengths: Floats


def ties_among(dataset: Dataset, places: Array, contiguous: bool) -> tuple[Ties, Links]:
    """The links are the strong pairs, or if `contiguous` those that touch, and some bridges."""
    count, weights = len(places), dataset.flows.both_ways()
    flow, touching = weights + weights.T, sparse.csr_array(weights.shape)
    if dataset.places:
        pairs = dataset.places.neighbours
        touching = sparse.csr_array((np.full(len(pairs), _NO_FLOW), pairs.T), weights.shape)
        touching = touching + touching.T
    flow, touching = (
        sparse.csr_array(table[places][:, places]).sorted_indices()
        for table in (flow + touching if contiguous else flow, touching)
    )
    origins, others = np.repeat(np.arange(count), np.diff(flow.indptr)), flow.indices
    near = flow.data * _nearness(dataset, places[origins], places[others], flow.data)
    volume = np.sqrt(dataset.flows.volume[places])
    strength = near / volume[origins] / volume[others]
    keys = origins * count + others
    is_link = _is_among(keys, touching)
    if not contiguous:
        greatest = np.maximum.reduceat(strength, flow.indptr[:-1])
        least = np.where(is_link | (dataset.places is None), _STRONG, _STRONG_IF_APART)
        is_link = strength >= least * np.minimum(greatest[origins], greatest[others])
    is_link |= _is_among(keys, _bridges(origins, others, strength, is_link, count))
    totals = np.column_stack(Totals.of(dataset.flows.with_loops))[places]
    amounts = np.column_stack([flow.data, near, is_link])
    once = is_link & (origins < others)
    return (
        Ties(flow.indptr.astype(np.int64), others.astype(np.int32), amounts, totals),
        Links(np.column_stack([origins[once], others[once]]), strength[once]),
    )


def _nearness(dataset: Dataset, origins: Array, destinations: Array, flow: Floats) -> Floats:
    """From 1 down to 0. A survey's few far trips must not decide where an island belongs."""
    if not dataset.has_distances:
        return np.ones(len(flow))
    apart = dataset.distances_between(origins, destinations)
    if not apart.any():
        return np.ones(len(flow))
    shortest = apart[apart > 0].min()
    steps = (_STEPS_IN_A_DOUBLING * np.log2(np.maximum(apart / shortest, 1))).astype(int)
    usual = np.searchsorted(np.bincount(steps, flow).cumsum(), _USUAL_TRIPS * flow.sum())
    return np.asarray(1 / (1 + (apart / shortest / 2 ** ((usual + 1) / _STEPS_IN_A_DOUBLING)) ** 2))


def _bridges(
    origins: Array, others: Array, strength: Floats, is_link: Array, count: int
) -> sparse.csr_array:
    """The strongest pairs that connect what the links leave apart, such as islands."""
    shape = count, count
    links = sparse.csr_array((np.ones(is_link.sum()), (origins[is_link], others[is_link])), shape)
    part = connected_components(links, directed=False)[1]
    across = part[origins] != part[others]
    costs = sparse.csr_array((2 + 1 / strength[across], (origins[across], others[across])), shape)
    tree = minimum_spanning_tree(costs + links)
    return sparse.csr_array(tree + tree.T)


def _is_among(keys: Array, table: sparse.csr_array) -> Array:
    """For each of the sorted keys of pairs, whether the table has that pair."""
    origins, others = table.nonzero()
    wanted = origins.astype(np.int64) * table.shape[0] + others
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    is_among = np.zeros(len(keys), bool)
    is_among[at[keys[at] == wanted]] = True
    return is_among
