"""Shortest paths along links that have lengths (Dijkstra, 1959)."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from scipy import sparse

from explorer.compiling import kernel
from explorer.cores import core_count
from explorer.data.arrays import Array, Floats, Nodes
from explorer.stopping import StoppableThreads, checkpoint

T = TypeVar("T")
_CELLS_AT_ONCE = 2**19


def shortest_paths(lengths: sparse.csr_array, sources: Array) -> tuple[Floats, Nodes]:
    """For each source, a row of distances and a row of parents. An entry of 0 is a link too.

    >>> path = sparse.csr_array(([2.0, 2.0, 0.0, 0.0], ([0, 1, 1, 2], [1, 0, 2, 1])))
    >>> [rows.tolist() for rows in shortest_paths(path, np.array([2]))]
    [[[2.0, 0.0, 0.0]], [[1, 2, -1]]]
    """
    checkpoint()
    distances = np.full((len(sources), lengths.shape[0]), np.inf)
    parents = np.full(distances.shape, -1, np.int32)
    indptr, indices = (np.asarray(part, np.int32) for part in (lengths.indptr, lengths.indices))
    _search(indptr, indices, lengths.data, sources.astype(np.int32), distances, parents)
    return distances, parents


def map_distances(
    use: Callable[[Array, Floats], T], lengths: sparse.csr_array, sources: Array
) -> Iterator[T]:
    """Yield `use(some sources, their rows of distances)` in order, from all cores."""
    step = max(_CELLS_AT_ONCE // lengths.shape[0], 1)
    batches = [sources[first : first + step] for first in range(0, len(sources), step)]
    with StoppableThreads(core_count()) as pool:
        yield from pool.map(lambda batch: use(batch, shortest_paths(lengths, batch)[0]), batches)


@kernel
def _search(
    indptr: Nodes, indices: Nodes, lengths: Floats, sources: Nodes, rows: Floats, parents: Nodes
) -> None:
    """A node enters the heap again whenever it comes nearer, and its stale entries are skipped."""
    keys, nodes = np.empty(len(indices) + 1), np.empty(len(indices) + 1, np.int32)
    for row in range(len(sources)):
        distance, parent = rows[row], parents[row]
        keys[0], nodes[0], distance[sources[row]], size = 0.0, sources[row], 0.0, 1
        while size:
            reached, node = keys[0], nodes[0]
            size, at = size - 1, 0
            while 2 * at + 1 < size:
                child = 2 * at + 1 + (keys[2 * at + 2] < keys[2 * at + 1])
                if keys[child] >= keys[size]:
                    break
                keys[at], nodes[at], at = keys[child], nodes[child], child
            keys[at], nodes[at] = keys[size], nodes[size]
            if reached > distance[node]:
                continue
            for link in range(indptr[node], indptr[node + 1]):
                other, key = indices[link], reached + lengths[link]
                if key < distance[other]:
                    distance[other], parent[other], at, size = key, node, size, size + 1
                    while at and keys[(at - 1) >> 1] > key:
                        above = (at - 1) >> 1
                        keys[at], nodes[at], at = keys[above], nodes[above], above
                    keys[at], nodes[at] = key, other
