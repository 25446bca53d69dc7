"""The partition of highest modularity, by the Louvain method (Blondel et al., 2008)."""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array
from explorer.regions.modular.graph import Graph
from explorer.stopping import Flag, checkpoint, stop_flag

_PAIRS_IN_ALL, _MAX_TRIES = 200_000, 10
_MAX_PASSES = 30


def louvain(graph: Graph, rng: np.random.Generator) -> Array:
    """Return each node's community in the best of a few runs. `graph.extra` is ignored."""
    tries = np.clip(_PAIRS_IN_ALL // max(len(graph.flows.values), 1), 1, _MAX_TRIES)
    return max((_one_try(graph, rng) for _ in range(tries)), key=lambda found: found[0])[1]


def _one_try(graph: Graph, rng: np.random.Generator) -> tuple[float, Array]:
    communities, gained = np.arange(len(graph.strengths)), 0.0
    while True:
        labels, gain = _move_nodes(graph, rng.permutation(len(graph.strengths)), stop_flag())
        checkpoint()
        if gain == 0:
            return gained, communities
        labels = np.unique(labels, return_inverse=True)[1]
        graph, communities, gained = graph.contracted(labels), labels[communities], gained + gain


@kernel
def _move_nodes(graph: Graph, order: Array, stopping: Flag) -> tuple[Array, float]:
    """Move each node to its best community until none moves. Return those, and the gain."""
    flows, _, own = graph
    count, last = len(own), own.shape[1] - 1
    labels, totals, flow_to, gained = np.arange(count), own.copy(), np.zeros(count), 0.0
    for _ in range(_MAX_PASSES):
        before = gained
        for node in order:
            neighbours = flows.indices[flows.indptr[node] : flows.indptr[node + 1]]
            home = labels[node]
            for at in range(len(neighbours)):
                flow_to[labels[neighbours[at]]] += flows.values[flows.indptr[node] + at]
            for column in range(last + 1):
                totals[home, column] -= own[node, column]
            best, most, staying = home, -np.inf, 0.0
            for at in range(-1, len(neighbours)):
                community = home if at < 0 else labels[neighbours[at]]
                if at < 0 or flow_to[community] > 0:
                    gain, flow_to[community] = flow_to[community], 0
                    for column in range(last + 1):
                        gain -= own[node, column] * totals[community, last - column]
                    if at < 0:
                        most = staying = gain
                    elif gain > most + 1e-12 * abs(most):
                        best, most = community, gain
            for column in range(last + 1):
                totals[best, column] += own[node, column]
            labels[node] = best
            gained += most - staying
        if gained == before or stopping[0]:
            break
    return labels, gained
