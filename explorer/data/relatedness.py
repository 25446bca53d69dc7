"""How unrelated two nodes are, judged by short random walks on the links alone."""

import numpy as np
from numba import njit
from scipy import sparse

from explorer.cores import core_count
from explorer.data.arrays import Array, Floats, Nodes
from explorer.stopping import Flag, StoppableThreads, checkpoint, stop_flag

UNRELATED = 255  # the table's entry for two nodes that no short walk joins
_LONGEST_WALK = 6
_BLOCK = 64  # starting nodes that walk together, so that their chances stay in the cache


def unrelatedness(indptr: Nodes, indices: Nodes) -> Array:
    """Tabulate 1 / (1 + L) for all pairs, in 255ths.

    L is the chance that a walk of 1 to 6 steps from one node ends at the other, over the chance
    that an endless walk is there. Walks prefer links whose ends share neighbours, so that they
    stay within a topic and are not carried off by links to hubs. L is symmetric.
    """
    count = len(indptr) - 1
    weights = _similarities(indptr, indices, stop_flag())
    checkpoint()
    links = sparse.csr_array((weights, indices, indptr), (count, count))
    strength = links.sum(axis=1)
    step = sparse.csr_array(sparse.diags_array(1 / strength) @ links, dtype=np.float32)
    table = np.empty((count, count), np.uint8)

    def fill(first: int) -> None:
        ends = np.arange(first, min(first + _BLOCK, count))
        lift = np.zeros((count, len(ends)), np.float32)
        lift[ends, ends - first] = strength.sum() / strength[ends] / _LONGEST_WALK
        total = np.zeros_like(lift)
        for _ in range(_LONGEST_WALK):
            checkpoint()
            lift = step @ lift
            total += lift
        table[ends] = np.rint(UNRELATED / (1 + total.T))

    with StoppableThreads(core_count()) as pool:
        list(pool.map(fill, range(0, count, _BLOCK)))
    return table


@njit(cache=True, nogil=True)
def _similarities(indptr: Nodes, indices: Nodes, stopping: Flag) -> Floats:
    """For each link: its ends' shared neighbours plus 1, over the geometric mean of the degrees."""
    marked_by, weights = np.full(len(indptr) - 1, -1, np.int32), np.empty(len(indices))
    for node in range(len(marked_by)):
        if stopping[0]:
            break
        for link in range(indptr[node], indptr[node + 1]):
            marked_by[indices[link]] = node
        for link in range(indptr[node], indptr[node + 1]):
            other, shared = indices[link], 1
            for third in indices[indptr[other] : indptr[other + 1]]:
                shared += marked_by[third] == node
            degrees = float(indptr[node + 1] - indptr[node]) * (indptr[other + 1] - indptr[other])
            weights[link] = shared / np.sqrt(degrees)
    return weights
