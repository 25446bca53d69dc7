"""Which moves between two periods are within what noise alone gives.

A place on a border changes region when a few trips fall differently. So a move counts as real only
if the place's own flow has turned from its old region to its new one by more than chance allows.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln, log_ndtr, xlogy

from explorer.data.arrays import Array, Floats
from explorer.data.flows import Flows
from explorer.regions.partitions.matching import in_both
from explorer.stopping import checkpoint

_FALSE_ALARMS = 0.05  # the chance that noise alone gives any real move between two periods
_FEWEST_PAIRS = 30  # from which the noise can be measured
_OUTLYING = 12  # a pair whose squared residual is so many times the usual has really changed
_ROUNDS = 5


class _Pairs(NamedTuple):
    """The pairs that have flow in either period, and are known in both. `flows` has two columns."""

    origins: Array
    destinations: Array
    flows: Floats


def within_noise(earlier: Flows, later: Flows, before: Array, after: Array) -> Array:
    """For each place, whether its flows leave open that it moved by chance.

    Each place that moved is tested alone. Those that fail are then tested together with the others
    that made the same move, since many small places can show what none of them does.
    """
    is_counted = in_both(before, after)
    movers = np.flatnonzero(is_counted & (before != after))
    is_noise = np.ones(len(before), bool)
    if len(movers) == 0:
        return is_noise
    pairs = _comparable_pairs(earlier, later, is_counted)
    dispersion = _dispersion(pairs.flows)
    move = np.unique(before[movers] * (after.max() + 1) + after[movers], return_inverse=True)[1]
    checkpoint()
    tables = _flows_with_regions(pairs, before, after, is_counted, movers, move)
    sizes = np.bincount(before[is_counted])[before[movers]]
    directions = len(np.unique(before[is_counted])) * len(np.unique(after[is_counted]))

    def is_real(tables: Floats, chosen: Array) -> Array:
        # Places move because their noise points one way, so allow for every choice of as many.
        choices = gammaln(sizes + 1) - gammaln(chosen + 1) - gammaln(sizes - chosen + 1)
        least = np.log(_FALSE_ALARMS / directions) - choices
        return np.asarray(log_ndtr(-_turn(tables) / np.sqrt(dispersion)) < least)

    is_open = ~is_real(tables, np.ones(len(movers)))
    together = np.zeros((move.max() + 1, 2, 2))
    np.add.at(together, move[is_open], tables[is_open])
    is_noise[movers] = is_open & ~is_real(together[move], np.bincount(move, is_open)[move])
    return is_noise


def _comparable_pairs(earlier: Flows, later: Flows, is_counted: Array) -> _Pairs:
    first, second = _once_each(earlier), _once_each(later)
    origins, destinations = ((first + second > 0) > (earlier.gaps + later.gaps)).nonzero()
    kept = is_counted[origins] & is_counted[destinations]
    ends = origins[kept], destinations[kept]
    if not kept.any():
        return _Pairs(*ends, np.empty((0, 2)))
    return _Pairs(*ends, np.column_stack([first[ends], second[ends]]))


def _once_each(flows: Flows) -> sparse.csr_array:
    """The flows with loops. An undirected link is one count, whichever end is listed first."""
    return flows.with_loops if flows.directed else sparse.triu(flows.with_loops, format="csr")


def _dispersion(flows: Floats) -> float:
    """The variance of a flow over its mean: 1 for counts, and more for a weighted survey.

    It is measured on how the pairs vary between the periods, without those that clearly changed.
    """
    if len(flows) < _FEWEST_PAIRS:
        return 1.0
    totals = flows.sum(axis=1)
    shares, is_usual, variance = flows[:, 0] / totals, np.ones(len(flows), bool), 0.0
    for round_ in range(_ROUNDS):
        checkpoint()
        share = shares[is_usual].mean()
        if not 0 < share < 1:
            break
        squares = totals * (shares - share) ** 2 / (share * (1 - share))
        variance = squares[is_usual].mean() if round_ else 2 * np.median(squares)
        is_usual = squares <= _OUTLYING * variance
    are_counts = (flows == np.floor(flows)).all()
    return max(variance, 1.0 if are_counts else 1e-9 * totals.mean())


def _flows_with_regions(
    pairs: _Pairs, before: Array, after: Array, is_counted: Array, movers: Array, move: Array
) -> Floats:
    """For each mover, its flow with those that it left and those that it joined, in each period.

    If a whole region moves, or a new one forms, the movers' flow among themselves is that side.
    """
    row = np.full(len(before), -1)
    row[movers] = np.arange(len(movers))
    sums = np.zeros((len(movers), 4, 2))  # with strangers, those left, those joined, and its own
    for own, other in (pairs[:2], pairs[1::-1]):
        rows = row[own] >= 0
        own, other = own[rows], other[rows]
        side = (before[own] == before[other]) + 2 * (after[own] == after[other])
        np.add.at(sums, (row[own], side), pairs.flows[rows])
    among_themselves, tables = sums[:, 3] / 2, sums[:, 1:3]
    for side, regions in enumerate((before, after)):
        are_alone = np.bincount(regions[is_counted])[regions[movers]] == np.bincount(move)[move]
        tables[are_alone, side] = among_themselves[are_alone]
    return tables


def _turn(tables: Floats) -> Floats:
    """The signed root of the G statistic of each 2 × 2 table; positive towards the new region."""
    total = np.maximum(tables.sum(axis=(1, 2), keepdims=True), np.finfo(float).tiny)
    expected = tables.sum(axis=2, keepdims=True) * (tables.sum(axis=1, keepdims=True) / total)
    g = 2 * (xlogy(tables, tables) - xlogy(tables, expected)).sum(axis=(1, 2))
    return np.asarray(np.sign(tables[:, 1, 1] - expected[:, 1, 1]) * np.sqrt(np.maximum(g, 0)))
