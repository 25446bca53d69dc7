"""How well a page fits under each heading of a present menu, by where its links lead."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import PresentMenu
from explorer.data.shape import Shape
from explorer.data.topics.folders import Folders

DETOUR = 50  # in clicks: the cost of passing a heading that has nothing to do with the page
_ALL_LINKS, _OWN_FOLDER = 10, 7  # in clicks: what a heading is worth that holds them
_DOUBT = 2  # links to nowhere that each page is given, so that a single link proves little
_MOST_LEVELS = 12


class Sections(NamedTuple):
    """Under h, page t pays `price[h]` clicks, less the `worth` beside h in its row of `headings`.

    That row is `indptr[t] : indptr[t + 1]`, in rising order.
    """

    price: Floats = np.zeros(0)
    indptr: Nodes = np.zeros(0, np.int32)
    headings: Nodes = np.zeros(0, np.int32)
    worth: Floats = np.zeros(0)

    def as_matrix(self) -> sparse.csr_array:
        return sparse.csr_array((self.worth, self.headings, self.indptr), (len(self.price),) * 2)


def sections_of(menu: PresentMenu, folders: Folders | None) -> Sections:
    """A section must hold both a page's own links and those to it, and more than its size explains.

    A change log links to everything, but nothing links back, and so it stays where it is.
    """
    shape, links = menu.shape, menu.links.astype(float)
    is_heading = (shape.size > 1) & (shape.parent >= 0)
    holds = _holding(shape, is_heading & (shape.depth <= _MOST_LEVELS))
    # A link with a page that has many says less.
    weight = np.maximum(((links + links.T) > 0).sum(axis=1), 1) ** -0.5
    outward, inward = (_shares(own, weight, holds) for own in (links, links.T.tocsr()))
    worth = _ALL_LINKS * outward.multiply(inward).sqrt()
    if folders:
        worth += _OWN_FOLDER * _indexing(folders, is_heading)
    worth = (worth - sparse.diags_array(worth.diagonal())).tocsr().sorted_indices()
    ends = (links + links.T) @ weight
    price = np.where(is_heading, _ALL_LINKS * (ends @ holds) / max(ends.sum(), 1e-9), DETOUR)
    indptr, headings = worth.indptr.astype(np.int32), worth.indices.astype(np.int32)
    return Sections(price, indptr, headings, worth.data)


def _shares(links: sparse.csr_array, weight: Floats, holds: sparse.csr_array) -> sparse.csr_array:
    """For each page and heading, the share of the page's links that end in that section."""
    count, total = links.sum(axis=1), links @ weight
    doubted = np.where(count > 0, total * (1 + _DOUBT / np.maximum(count, 1)), 1)
    return (sparse.diags_array(1 / doubted) @ links @ sparse.diags_array(weight) @ holds).tocsr()


def _holding(shape: Shape, is_heading: Array) -> sparse.csr_array:
    """A row for each page, with the headings whose section it is in."""
    return _spans(shape.position, shape.size * is_heading, len(is_heading))[shape.position]


def _indexing(folders: Folders, is_heading: Array) -> sparse.csr_array:
    """A row for each page, with the headings that are an index of one of its folders."""
    first = folders.headed
    lengths = np.where(is_heading & (first >= 0), folders.stop[first] - first, 0)
    return _spans(first, lengths, len(folders.stop))[folders.of_page]


def _spans(first: Array, lengths: Array, row_count: int) -> sparse.csr_array:
    """Each column has so many ones, from its first row on."""
    indptr = np.append(0, lengths.cumsum())
    rows = np.arange(indptr[-1]) + np.repeat(first - indptr[:-1], lengths)
    return sparse.csc_array((np.ones(len(rows)), rows, indptr), (row_count, len(first))).tocsr()
