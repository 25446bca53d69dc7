"""The kernel that moves single nodes between regions."""

import numpy as np

from explorer.compiling import inner, kernel
from explorer.data.arrays import Array, Floats
from explorer.regions.partitions.containment import attainment, interaction
from explorer.regions.partitions.rule import Limits
from explorer.regions.rule_search.ties import FLOW, IS_LINK, NEAR_FLOW, Ties

STRICT = 1e9  # a penalty that no gain makes up for
_LEAST_MISS = 1e-4  # however narrowly a region fails, it counts as missing this much of the rule
_LEAST_PULL = 0.5  # a node moves only to a region with this share of its flow with its own
_LEAST_GAIN = 1e-9
_MOST_PASSES = 20


@inner
def worth(starting: float, ending: float, within: float, limits: Limits, penalty: float) -> float:
    """A region's part of the index, less a penalty for the part of the rule that it misses."""
    index, met = interaction(starting, ending, within), attainment(starting, ending, within, limits)
    return float(index if met == 1 else index - penalty * (1 - met + _LEAST_MISS))


@kernel
def move_nodes(ties: Ties, region: Array, sums: Floats, limits: Limits, penalty: float) -> None:
    """Move nodes for as long as that gains `worth`. `region` and its `sums` are updated."""
    first, others, amounts, totals = ties
    count = len(region)
    pulls, nearby = np.zeros((count, 3)), np.empty(count, np.int32)  # the node's sums by region
    seen_in, marks = np.zeros(count, np.int64), np.zeros(count, np.int64)
    queue = np.empty(count, np.int32)
    node, unmoved = 0, 0
    for visit in range(1, _MOST_PASSES * count):
        node, unmoved = (node + 1) % count, unmoved + 1
        if unmoved > count:
            return
        own, found = region[node], 0
        pulls[own, FLOW] = pulls[own, NEAR_FLOW] = pulls[own, IS_LINK] = 0
        seen_in[own] = visit
        for row in range(first[node], first[node + 1]):
            other = region[others[row]]
            if seen_in[other] != visit:
                pulls[other, FLOW] = pulls[other, NEAR_FLOW] = pulls[other, IS_LINK] = 0
                seen_in[other], nearby[found] = visit, other
                found += 1
            for column in range(3):
                pulls[other, column] += amounts[row, column]
        if pulls[own, IS_LINK] == 0:
            continue  # it is the whole region
        best, most = -1, 0.0
        for at in range(found):
            other = nearby[at]
            is_pulled = pulls[other, NEAR_FLOW] >= _LEAST_PULL * pulls[own, NEAR_FLOW]
            if is_pulled and pulls[other, IS_LINK] > 0:
                gain = _change(sums[own], totals[node], pulls[own, FLOW], -1.0, limits, penalty)
                gain += _change(sums[other], totals[node], pulls[other, FLOW], 1.0, limits, penalty)
                if gain > most + _LEAST_GAIN:
                    best, most = other, gain
        if best >= 0 and _holds_without(ties, region, node, marks, queue, visit):
            for side in range(3):
                sums[own, side] -= totals[node, side]
                sums[best, side] += totals[node, side]
            sums[own, 2] -= pulls[own, FLOW]
            sums[best, 2] += pulls[best, FLOW]
            region[node], unmoved = best, 0


@inner
def _change(
    region: Floats, node: Floats, between: float, sign: float, limits: Limits, penalty: float
) -> float:
    """What a region gains if a node comes (`sign` 1) or goes (-1), given the totals of both."""
    starting, ending = region[0] + sign * node[0], region[1] + sign * node[1]
    after = worth(starting, ending, region[2] + sign * (node[2] + between), limits, penalty)
    return after - worth(region[0], region[1], region[2], limits, penalty)


@inner
def _holds_without(
    ties: Ties, region: Array, node: int, marks: Array, queue: Array, mark: int
) -> bool:
    """Whether the nodes that it is linked to in its region reach each other without it.

    `marks` gets -`mark` for those that are sought, and `mark` for those that are reached.
    """
    first, others, amounts, _ = ties
    own, sought = region[node], 0
    for row in range(first[node], first[node + 1]):
        if amounts[row, IS_LINK] > 0 and region[others[row]] == own:
            marks[others[row]], queue[0] = -mark, others[row]
            sought += 1
    marks[node] = marks[queue[0]] = mark
    done, queued, sought = 0, 1, sought - 1
    while sought > 0 and done < queued:
        for row in range(first[queue[done]], first[queue[done] + 1]):
            other = others[row]
            if amounts[row, IS_LINK] > 0 and region[other] == own and marks[other] != mark:
                if marks[other] == -mark:
                    sought -= 1
                marks[other], queue[queued] = mark, other
                queued += 1
        done += 1
    return sought == 0
