"""Kernels that take a few regions apart, build them anew, and keep what is better."""

import numpy as np

from explorer.compiling import inner, kernel
from explorer.data.arrays import Array, Floats
from explorer.regions.partitions.containment import attainment
from explorer.regions.partitions.rule import Limits
from explorer.regions.rule_search.grouping import contracted, region_totals
from explorer.regions.rule_search.moves import STRICT, move_nodes, worth
from explorer.regions.rule_search.ties import FLOW, IS_LINK, NEAR_FLOW, Ties
from explorer.stopping import Flag

_MOST_REGIONS, _ENOUGH_NODES = 5, 150  # that are taken apart at once
_ATTEMPTS = 3
_ONE_MORE = 0.8  # the share of attempts that aim at one region more
_TIE_NOISE, _ORDER_NOISE = 0.95, 0.3
_LENIENT, _FIRM = 10.0, 300.0  # penalties
_STRAY = 0.25  # see `_strays`
_WORK_PER_PAIR, _WORK_PER_ATTEMPT = 6, 300  # in rows that are read


@kernel
def rebuilt(ties: Ties, start: Array, limits: Limits, work: float, seed: int, stop: Flag) -> Array:
    """Each node's region after so much `work`. None that was valid becomes invalid."""
    np.random.seed(seed)
    count = len(start)
    # The nodes of a region form a ring, and it is labelled by one of them.
    region, following = np.empty(count, np.int32), np.empty(count, np.int32)
    nodes, before = np.empty(count, np.int32), np.empty(count, np.int32)
    position = np.empty(count, np.int32)  # in `nodes`, or -1
    for node in range(count):
        nodes[node], position[node] = node, -1
    _adopt(nodes, start, region, following)
    while work > 0 and not stop[0]:
        size = _take_regions(ties, following, nodes, position, before)
        part, taken = contracted(ties, nodes[:size], position, size), before[size - 1] + 1
        for node in nodes[:size]:
            position[node] = -1
            work -= ties.first[node + 1] - ties.first[node]
        best = _total_worth(region_totals(part, before[:size]), limits, STRICT)
        for _ in range(_ATTEMPTS):
            work -= _WORK_PER_PAIR * size * size + _WORK_PER_ATTEMPT
            piece = _joined(part, limits, taken + int(np.random.random() < _ONE_MORE))
            sums = region_totals(part, piece)
            move_nodes(part, piece, sums, limits, _LENIENT)
            if _total_worth(sums, limits, STRICT) < best < _total_worth(sums, limits, _LENIENT):
                move_nodes(part, piece, sums, limits, _FIRM)
            reached = _total_worth(sums, limits, STRICT)
            if reached > best and _strays(part, piece, limits) <= _strays(
                part, before[:size], limits
            ):
                best = reached
                _adopt(nodes[:size], piece, region, following)
    return region


@inner
def _take_regions(
    ties: Ties, following: Array, nodes: Array, position: Array, before: Array
) -> int:
    """List the nodes of a few linked regions, with their regions from 0. Returns how many."""
    first, others, amounts, _ = ties
    node, size = int(np.random.random() * len(nodes)), 0
    for region in range(2 + int(np.random.random() * (_MOST_REGIONS - 1))):
        while position[node] < 0:
            position[node], nodes[size], before[size] = size, node, region
            node, size = following[node], size + 1
        leaving = 0
        for member in nodes[:size]:
            for row in range(first[member], first[member + 1]):
                if amounts[row, IS_LINK] > 0 and position[others[row]] < 0:
                    leaving += 1
                    if np.random.random() * leaving < 1:
                        node = others[row]
        if leaving == 0 or size >= _ENOUGH_NODES:
            break
    return size


@kernel
def _joined(ties: Ties, limits: Limits, fewest: int) -> Array:
    """From single nodes, the least valid piece joins its strongest tie, both with noise.

    It ends when all are valid, or the `fewest` are left. Returns each node's piece.
    """
    first, others, amounts, totals = ties
    count = len(totals)
    piece, sums, between = np.empty(count, np.int32), totals.copy(), np.zeros((count, count, 3))
    turn = np.empty(count)
    for node in range(count):
        piece[node], turn[node] = node, _turn(sums[node], limits)
        for row in range(first[node], first[node + 1]):
            for column in range(3):
                between[node, others[row], column] = amounts[row, column]
    for _ in range(count - fewest):
        weakest = 0
        for node in range(count):
            if turn[node] < turn[weakest]:
                weakest = node
        if turn[weakest] == 1:
            break
        turn[weakest], partner, strongest = 1, weakest, -1.0
        for other in range(count):
            if between[weakest, other, IS_LINK] > 0 and piece[other] == other != weakest:
                tie = between[weakest, other, NEAR_FLOW] ** 2 / (sums[other, 0] + sums[other, 1])
                tie *= 1 - _TIE_NOISE * np.random.random()
                if tie > strongest:
                    partner, strongest = other, tie
        for side in range(3):
            sums[partner, side] += sums[weakest, side]
        sums[partner, 2] += between[weakest, partner, FLOW]
        turn[partner] = _turn(sums[partner], limits)
        for other in range(count):
            if piece[other] == weakest:
                piece[other] = partner
            elif piece[other] == other:
                for column in range(3):
                    between[partner, other, column] += between[weakest, other, column]
                    between[other, partner, column] = between[partner, other, column]
    return piece


@inner
def _turn(totals: Floats, limits: Limits) -> float:
    """The lowest joins first, and a valid piece has 1."""
    met = attainment(totals[0], totals[1], totals[2], limits)
    return float(met if met == 1 else met * (1 - _ORDER_NOISE * np.random.random()))


@inner
def _total_worth(sums: Floats, limits: Limits, penalty: float) -> float:
    total = 0.0
    for region in range(len(sums)):
        if sums[region, 0] + sums[region, 1] > 0:
            total += worth(sums[region, 0], sums[region, 1], sums[region, 2], limits, penalty)
    return total


@kernel
def _strays(ties: Ties, region: Array, limits: Limits) -> int:
    """Count the nodes that have far more flow with another region than with the rest of their own.

    The index would gain by using them as ballast. A core, which is most of its region and
    self-contained by itself, is no stray.
    """
    first, others, amounts, totals = ties
    sums, strays = region_totals(ties, region), 0
    for node in range(len(region)):
        own, pulls, most = region[node], np.zeros(len(region)), 0.0
        for row in range(first[node], first[node + 1]):
            pulls[region[others[row]]] += amounts[row, NEAR_FLOW]
            most = max(most, pulls[region[others[row]]])
        starting, ending, within = totals[node, 0], totals[node, 1], totals[node, 2]
        is_contained = within >= limits.min_containment * max(starting, ending)
        if pulls[own] < _STRAY * most and not (is_contained and 2 * starting > sums[own, 0]):
            strays += 1
    return strays


@kernel
def _adopt(nodes: Array, piece: Array, region: Array, following: Array) -> None:
    """Make a region of each piece of these nodes."""
    label = np.zeros(len(nodes), np.int64)  # plus 1
    for at in range(len(nodes)):
        node, head = nodes[at], label[piece[at]] - 1
        if head < 0:
            label[piece[at]], following[node], region[node] = node + 1, node, node
        else:
            following[node], following[head], region[node] = following[head], node, head
