"""Which of a site's links say something about the topics of their pages."""

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array
from explorer.data.shape import Shape, edges_of, is_below

_FEWEST_FOR_SITEWIDE = 10  # pages; half of fewer is no sign of anything
_IN_A_CHAIN = 4  # links both ways: next, previous, up, and one more


def topical_links(links: sparse.csr_array) -> sparse.csr_array:
    """The links without direction, and without those that only serve to get around."""
    links = _not_sitewide(links)
    mutual, either_way = links.multiply(links.T).tocsr(), (links + links.T).tocsr()
    # A page with no other links keeps its next and previous.
    is_plain = (mutual.sum(axis=1) <= _IN_A_CHAIN) & (either_way.sum(axis=1) > 2)
    sources, targets = mutual.tocoo().coords
    return either_way > _some(mutual, is_plain[sources] & is_plain[targets])


def topical_links_in(menu: Shape, links: sparse.csr_array) -> sparse.csr_array:
    """The links as listed. Next and previous go where they lead from one section to another."""
    links = _not_sitewide(links)
    mutual = links.multiply(links.T).tocsr()
    last, first = mutual.tocoo().coords
    is_step = (menu.size[last] == 1) & (menu.depth[last] > menu.depth[first])
    is_step &= is_below(menu, last, menu.parent[first]) & ~is_below(menu, last, first)
    steps, (children, parents) = _some(mutual, is_step), edges_of(menu.parent).T
    down = sparse.csr_array((np.ones(len(children), bool), (parents, children)), links.shape)
    return ((links > steps + steps.T) + down).tocsr()


def _not_sitewide(links: sparse.csr_array) -> sparse.csr_array:
    """Without the links to a page that most link to, and those of a page that links to most."""
    sources, targets = links.tocoo().coords
    half = max(links.shape[0], _FEWEST_FOR_SITEWIDE) / 2
    return _some(
        links, np.maximum(np.bincount(sources)[sources], np.bincount(targets)[targets]) <= half
    )


def _some(links: sparse.csr_array, is_kept: Array) -> sparse.csr_array:
    kept = sparse.csr_array((is_kept, links.indices, links.indptr), links.shape, copy=True)
    kept.eliminate_zeros()
    return kept
