"""The starting tree: in rounds, clusters join the neighbour of highest observed / expected flow."""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.regions.modular.graph import Graph, product

_SHARE = 0.5  # the share of clusters that try to join in a round, highest ratios first
_SLACK = 0.7  # lets a hub take in many neighbours in one round


def agglomerate(graph: Graph) -> Nodes:
    """The parts of each merge. Each connected part of the graph becomes one cluster."""
    count = len(graph.strengths)
    parts, nodes, made = np.empty((count - 1, 2), np.int32), np.arange(count, dtype=np.int32), 0
    while len(graph.flows.values):
        best, ratio, traffic = _best_neighbours(graph)
        order = np.argsort(-ratio, kind="stable")[: max(int(_SHARE * (best >= 0).sum()), 1)]
        heads, made = _join(order, best, ratio, traffic, nodes, parts, made)
        kept, labels = np.unique(heads, return_inverse=True)
        graph, nodes = graph.contracted(labels), nodes[kept]
    waiting = nodes.tolist()
    for at, merge in enumerate(range(made, count - 1)):  # in pairs, so that the tree stays shallow
        parts[merge] = waiting[2 * at : 2 * at + 2]
        waiting.append(count + merge)
    return parts


@kernel
def _best_neighbours(graph: Graph) -> tuple[Array, Floats, Floats]:
    """Each node's neighbour of highest flow over expected flow, that ratio, and its whole flow."""
    flows, extra, strengths = graph
    count = len(strengths)
    best, ratio = np.full(count, -1), np.full(count, -1.0)
    traffic, extra_row = np.zeros(count), np.zeros(count)
    for node in range(count):
        for entry in range(extra.indptr[node], extra.indptr[node + 1]):
            extra_row[extra.indices[entry]] = extra.values[entry]
        for entry in range(flows.indptr[node], flows.indptr[node + 1]):
            other, flow = flows.indices[entry], flows.values[entry]
            own = flow / max(product(strengths, node, other) + extra_row[other], 1e-300)
            traffic[node] += flow
            if own > ratio[node]:
                best[node], ratio[node] = other, own
        for entry in range(extra.indptr[node], extra.indptr[node + 1]):
            extra_row[extra.indices[entry]] = 0
    return best, ratio, traffic


@kernel
def _join(
    order: Array, best: Array, ratio: Floats, traffic: Floats, nodes: Nodes, parts: Nodes, made: int
) -> tuple[Array, int]:
    """Add one round's merges to `parts`. Return the head of each node's group, and their number."""
    heads, is_joined, grown = np.arange(len(best)), np.zeros(len(best), np.bool_), traffic.copy()
    least = _SLACK * ratio[order[-1]]
    for node in order:
        head = heads[best[node]]
        is_diluted = is_joined[head] and ratio[node] * traffic[best[node]] < least * grown[head]
        if is_joined[node] or is_diluted:
            continue
        parts[made, 0], parts[made, 1] = nodes[head], nodes[node]
        nodes[head], heads[node] = len(parts) + 1 + made, head
        is_joined[head] = is_joined[node] = True
        grown[head] += traffic[node]
        made += 1
    return heads, made
