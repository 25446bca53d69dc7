"""The best levels of a tree, and its likelihood."""

from typing import NamedTuple

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Floats, Nodes
from explorer.regions.ancestors import node_sums, sums_by_merge
from explorer.regions.isotonic import isotonic_ratios
from explorer.regions.modular.graph import Graph, product

MIN_F = 1e-12  # stands for 0 between parts without flow, so that logarithms stay finite


class Levelled(NamedTuple):
    """A tree with fitted levels. Merge i joins `parts[i]` at `f[i]`, after the merges inside it.

    `scores` are their terms of the Poisson log-likelihood, less what no tree can change.
    """

    parts: Nodes
    f: Floats
    scores: Floats

    @property
    def likelihood(self) -> float:
        return float(self.scores.sum())


@kernel
def merge_sums(graph: Graph, parts: Nodes) -> tuple[Floats, Floats]:
    """The observed and the expected flow between the two parts of each merge."""
    flows, extra, strengths = graph.flows, graph.extra, node_sums(parts, graph.strengths)
    expected = sums_by_merge(parts, extra.indptr, extra.indices, extra.values)
    for merge in range(len(parts)):
        expected[merge] += product(strengths, parts[merge, 0], parts[merge, 1])
    return sums_by_merge(parts, flows.indptr, flows.indices, flows.values), expected


@kernel
def levelled(graph: Graph, parts: Nodes) -> Levelled:
    """Fit the best levels for a tree's topology, and score each merge."""
    observed, expected = merge_sums(graph, parts)
    f, scores = isotonic_ratios(parts, observed, expected), np.empty(len(parts))
    for merge in range(len(parts)):
        f[merge] = max(f[merge], MIN_F)
        scores[merge] = observed[merge] * np.log(f[merge]) - expected[merge] * f[merge]
    return Levelled(parts, f, scores)
