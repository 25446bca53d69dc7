"""Partition crossover: combine the best parts of two trees on the same places.

Between the clusters that both trees have lie patches where they differ. The likelihood is a sum
over merges, so each patch can be taken from whichever tree does better in it.
"""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.regions.ancestors import lowest_common_merges, spans
from explorer.regions.modular.graph import Graph
from explorer.regions.modular.levels import Levelled, levelled
from explorer.stopping import checkpoint


def best_of(graph: Graph, first: Levelled, second: Levelled) -> Levelled:
    """Return the most likely of two trees and their crossover."""
    checkpoint()
    child = levelled(graph, _crossed(first, second))
    return max(first, second, child, key=lambda tree: tree.likelihood)


@kernel
def _crossed(first: Levelled, second: Levelled) -> Nodes:
    count = len(first.parts) + 1
    in_first = _matching_clusters(first.parts, second.parts)
    in_second = np.full(len(in_first), -1)
    for node in range(len(in_first)):
        if in_first[node] >= 0:
            in_second[in_first[node]] = node
    own, rival = _patch_scores(first, in_second), _patch_scores(second, in_first)

    parts, unmade = np.empty((count - 1, 2), np.int32), count - 2
    stack = [(2 * count - 2, False, unmade)]  # a node, its tree, and its new merge
    while stack:
        node, is_second, merge = stack.pop()
        if is_second and in_first[node] >= 0:
            node, is_second = in_first[node], False
        if not is_second and in_second[node] >= 0 and rival[in_second[node]] > own[node]:
            node, is_second = in_second[node], True
        for side in range(2):
            part = (second.parts if is_second else first.parts)[node - count, side]
            if part >= count:
                unmade -= 1
                stack.append((int(np.int64(part)), is_second, unmade))
            parts[merge, side] = part if part < count else count + unmade
    return parts


@kernel
def _matching_clusters(first: Nodes, second: Nodes) -> Array:
    """For each node of the second tree, the node of the first with the same places, or -1."""
    count, (starts, sizes), own_sizes = len(first) + 1, spans(first), spans(second)[1]
    # A cluster's two outermost places, in the first tree's order, join where all of them do.
    left, right = np.arange(2 * count - 1), np.arange(2 * count - 1)
    for merge in range(count - 1):
        a, b = second[merge, 0], second[merge, 1]
        left[count + merge] = left[a] if starts[left[a]] < starts[left[b]] else left[b]
        right[count + merge] = right[a] if starts[right[a]] > starts[right[b]] else right[b]
    matches, joining = (
        np.arange(2 * count - 1),
        lowest_common_merges(first, left[count:], right[count:]),
    )
    for merge in range(count - 1):
        around = count + joining[merge]
        matches[count + merge] = around if sizes[around] == own_sizes[count + merge] else -1
    return matches


@kernel
def _patch_scores(tree: Levelled, matches: Array) -> Floats:
    """For each node, the score of the merges from it down to the next shared clusters."""
    count, scores = len(tree.parts) + 1, np.zeros(len(matches))
    for merge in range(count - 1):
        scores[count + merge] = tree.scores[merge]
        for part in tree.parts[merge]:
            if matches[part] < 0:
                scores[count + merge] += scores[part]
    return scores
