"""How unrelated two nodes are, judged by short random walks on the links alone."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from explorer.compiling import kernel
from explorer.cores import core_count
from explorer.data.arrays import Array, Floats, Nodes
from explorer.stopping import Flag, StoppableThreads, checkpoint, stop_flag

UNRELATED = 255  # the table's entry for two nodes that no short walk joins
MOST_SINGLE_NODES = 12_000
_GROUPS = 4_000  # in place of more nodes than that
_LONGEST_WALK = 6
_BLOCK = 64  # starting nodes that walk together, so that their chances stay in the cache


def walked(adjacency: sparse.csr_array) -> tuple[Array, Nodes]:
    """Return a table of 1 / (1 + L) in 255ths, and each node's row and column in it.

    L is the chance that a walk of 1 to 6 steps from one node ends at the other, over the chance
    that an endless walk is there. Walks prefer links whose ends share neighbours, so that they
    stay within a topic and are not carried off by links to hubs. L is symmetric.
    """
    indptr, indices = adjacency.indptr.astype(np.int32), adjacency.indices.astype(np.int32)
    half = sparse.csr_array(
        (_similarities(indptr, indices, stop_flag()), indices, indptr), adjacency.shape
    )
    checkpoint()
    links, group = half + half.T, np.arange(len(indptr) - 1, dtype=np.int32)
    if len(group) > MOST_SINGLE_NODES:
        group = _groups(links)
        members = sparse.csr_array((np.ones(len(group)), (np.arange(len(group)), group)))
        links = members.T @ links @ members
    return _table(links), group


def _groups(links: sparse.csr_array) -> Nodes:
    """Draw centres by their weight, and give each node the nearest. Nodes without one are last."""
    strength = links.sum(axis=1)
    # The same draw for every run, so that the scores of different runs compare.
    luck = np.random.default_rng(0).exponential(size=len(strength))
    centres = np.argsort(-strength / luck, kind="stable")[:_GROUPS]
    lengths = sparse.csr_array((1 / links.data, links.indices, links.indptr), links.shape)
    nearest = dijkstra(lengths, indices=centres, min_only=True, return_predecessors=True)[2]
    return np.asarray(np.unique(-nearest, return_inverse=True)[1], np.int32)


def _table(links: sparse.csr_array) -> Array:
    strength = links.sum(axis=1)
    count, total = len(strength), strength.sum()
    strength[strength == 0] = 1
    step = sparse.csr_array(sparse.diags_array(1 / strength) @ links, dtype=np.float32)
    step.sort_indices()
    table = np.empty((count, count), np.uint8)

    def fill(first: int) -> None:
        ends = np.arange(first, min(first + _BLOCK, count))
        lift = np.zeros((count, len(ends)), np.float32)
        lift[ends, ends - first] = total / strength[ends] / _LONGEST_WALK
        lifts = np.zeros_like(lift)
        for _ in range(_LONGEST_WALK):
            checkpoint()
            lift = step @ lift
            lifts += lift
        table[ends] = np.rint(UNRELATED / (1 + lifts.T))

    with StoppableThreads(core_count()) as pool:
        list(pool.map(fill, range(0, count, _BLOCK)))
    return table


@kernel
def _similarities(indptr: Nodes, indices: Nodes, stopping: Flag) -> Floats:
    """For each link: its ends' shared neighbours plus 1, over the geometric mean of the degrees.

    Only the entry of the end with more links is filled, so that a hub's links are walked once.
    """
    marked_by, weights = np.full(len(indptr) - 1, -1, np.int32), np.zeros(len(indices))
    for node in range(len(marked_by)):
        if stopping[0]:
            break
        degree = indptr[node + 1] - indptr[node]
        for link in range(indptr[node], indptr[node + 1]):
            marked_by[indices[link]] = node
        for link in range(indptr[node], indptr[node + 1]):
            other, shared = indices[link], 1
            other_degree = indptr[other + 1] - indptr[other]
            if other_degree > degree or (other_degree == degree and other > node):
                continue
            for third in indices[indptr[other] : indptr[other + 1]]:
                shared += marked_by[third] == node
            weights[link] = shared / np.sqrt(float(degree) * other_degree)
    return weights
