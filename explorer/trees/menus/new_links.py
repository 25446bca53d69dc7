"""The links that a site would get by good moves. An editor can move a page to any section."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array
from explorer.data.constraints import Limits
from explorer.data.network import Network
from explorer.trees.menus.costs import topics_costs
from explorer.trees.menus.rehanging import best_places

_MOST_RISEN = 12


def best_moves(network: Network) -> Array:
    """Rows of a page and its best place by `topics`, linked or not, where that is not its own."""
    assert network.menu
    shape, count = network.menu.shape, network.node_count
    offered = network.relatedness.sections.as_matrix().astype(bool)
    pages, above = np.arange(count), shape.parent
    for _ in range(_MOST_RISEN):
        pages, above = pages[above >= 0], above[above >= 0]
        offered += sparse.csr_array((np.ones(len(pages), bool), (pages, above)), offered.shape)
        above = shape.parent[above]
    limits = Limits(offered.indptr.astype(np.int32), offered.indices.astype(np.int32), count)
    free = replace(network, constraints=replace(network.constraints, limits=limits))
    places, savings = best_places(shape, limits, topics_costs(free), np.arange(count))
    return np.column_stack([np.arange(count), places])[savings > 0]


def with_links(network: Network, pairs: Array, notes: list[str]) -> Network:
    """They count as links in all but `topics`."""
    added = sparse.csr_array((np.ones(len(pairs), bool), tuple(pairs.T)), network.adjacency.shape)
    both = (network.adjacency + added + added.T).tocsr().sorted_indices()
    if both.nnz == len(network.indices):
        return network
    count = both.nnz // 2 - network.edge_count
    notes.append(f"Links that a move may add, taken as links: {count:,} (option: follow_links).")
    return replace(
        network, indptr=both.indptr.astype(np.int32), indices=both.indices.astype(np.int32)
    )
