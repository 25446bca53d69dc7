"""Lengths of links, as sparse matrices in which an entry of 0 is a link too.

SciPy's arithmetic drops such entries, so these matrices are only built and indexed.
"""

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Floats


def shortest_of_each(source: Array, target: Array, values: Floats, count: int) -> sparse.csr_array:
    """Keep the shortest of parallel links, and no loop.

    >>> shortest_of_each(np.array([0, 0]), np.array([1, 1]), np.array([3.0, 0.0]), 2).data.tolist()
    [0.0]
    """
    is_link = source != target
    pair, values = source[is_link].astype(np.int64) * count + target[is_link], values[is_link]
    order = np.lexsort((values, pair))
    firsts = order[np.diff(pair[order], prepend=-1) > 0]
    return sparse.csr_array((values[firsts] + 0.0, np.divmod(pair[firsts], count)), (count, count))


def both_ways(lengths: sparse.csr_array) -> sparse.csr_array:
    """The symmetric matrix with the shorter of each link's two directions."""
    source, target = lengths.tocoo().coords
    ends = np.append(source, target), np.append(target, source)
    return shortest_of_each(*ends, np.tile(lengths.data, 2), lengths.shape[0])


def links_of(lengths: sparse.csr_array) -> sparse.csr_array:
    """The matrix that is True for each link."""
    ones = np.ones(len(lengths.data), bool)
    return sparse.csr_array((ones, lengths.indices, lengths.indptr), lengths.shape)


def lengths_along(links: sparse.csr_array, lengths: sparse.csr_array) -> sparse.csr_array:
    """The lengths of some of the links."""
    source, target = links.nonzero()
    return shortest_of_each(source, target, lengths[source, target], links.shape[0])
