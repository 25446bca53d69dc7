"""How places are tied to each other, and which pairs may hold a region together."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.regions.partitions.containment import Totals, attainment, connected_pieces
from explorer.regions.partitions.rule import Limits, Rule

FLOW, NEAR_FLOW, IS_LINK = range(3)  # the columns of `Ties.amounts`
_USUAL_TRIPS = 0.9  # the share of the flow between places that does not count as far
_STEPS_IN_A_DOUBLING = 8  # of the scale on which the usual trip's length is read off
# A pair is a link if its strength is this share of the greatest that one of its places has.
_STRONG = 0.3
_MAIN = 0.6  # places that do not touch need this share, and of the greatest near flow too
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


def ties_among(dataset: Dataset, places: Array, rule: Rule) -> tuple[Ties, Links]:
    """The links are the strong pairs, or if `contiguous` those that touch, and some bridges."""
    count, weights = len(places), dataset.flows.both_ways()
    flow, touching = weights + weights.T, sparse.csr_array(weights.shape)
    if dataset.places:
        pairs = dataset.places.neighbours
        touching = sparse.csr_array((np.full(len(pairs), _NO_FLOW), pairs.T), weights.shape)
        touching = touching + touching.T
    flow, touching = (
        sparse.csr_array(table[places][:, places]).sorted_indices()
        for table in (flow + touching if rule.contiguous else flow, touching)
    )
    origins, others = np.repeat(np.arange(count), np.diff(flow.indptr)), flow.indices
    near = flow.data * _nearness(dataset, places[origins], places[others], flow.data)
    volume = np.sqrt(dataset.flows.volume[places])
    strength = near / volume[origins] / volume[others]
    is_link = _is_among(origins * count + others, touching)
    if not rule.contiguous:
        lead = _share_of_greatest(strength, flow, origins)
        is_main = np.minimum(lead, _share_of_greatest(near, flow, origins)) >= _MAIN
        is_link = is_main | (lead >= _STRONG) & (is_link | (dataset.places is None))
    totals = np.column_stack(Totals.of(dataset.flows.with_loops))[places]
    amounts = np.column_stack([flow.data, near, is_link])
    ties = Ties(flow.indptr.astype(np.int64), others.astype(np.int32), amounts, totals)
    _add_bridges(ties, origins, strength, rule.limits(len(dataset.periods)))
    once = (amounts[:, IS_LINK] > 0) & (origins < others)
    return ties, Links(np.column_stack([origins[once], others[once]]), strength[once])


def _share_of_greatest(values: Floats, table: sparse.csr_array, origins: Array) -> Floats:
    """Each pair's value over the greatest that one of its places has, whichever is less."""
    greatest = np.maximum.reduceat(values, table.indptr[:-1])
    return np.asarray(values / np.minimum(greatest[origins], greatest[table.indices]))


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


def _add_bridges(ties: Ties, origins: Array, strength: Floats, limits: Limits) -> None:
    """Link each part that fails the rule by itself, such as an island, by its strongest pair."""
    _, others, amounts, totals = ties
    while True:
        is_link = amounts[:, IS_LINK] > 0
        part = connected_pieces(
            np.zeros(len(totals)), np.column_stack([origins[is_link], others[is_link]])
        )
        own, is_across = part[origins], part[origins] != part[others]
        starting, ending, loops = (np.bincount(part, side) for side in totals.T)
        within = loops + np.bincount(own, amounts[:, FLOW] * ~is_across, len(loops)) / 2
        fails = np.ones(len(within)) * attainment(starting, ending, within, limits) < 1
        rows = np.flatnonzero(is_across & fails[own])
        if len(rows) == 0:
            return
        rows = rows[np.argsort(-strength[rows], kind="stable")]
        rows = rows[np.unique(own[rows], return_index=True)[1]]
        keys = origins * len(totals) + others
        back = np.searchsorted(keys, others[rows].astype(np.int64) * len(totals) + origins[rows])
        amounts[np.append(rows, back), IS_LINK] = 1


def _is_among(keys: Array, table: sparse.csr_array) -> Array:
    """For each of the sorted keys of pairs, whether the table has that pair."""
    origins, others = table.nonzero()
    wanted = origins.astype(np.int64) * table.shape[0] + others
    at = np.minimum(np.searchsorted(keys, wanted), len(keys) - 1)
    is_among = np.zeros(len(keys), bool)
    is_among[at[keys[at] == wanted]] = True
    return is_among
