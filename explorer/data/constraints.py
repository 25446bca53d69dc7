"""What a menu demands of a network's trees, by node number."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.shape import Shape


class Limits(NamedTuple):
    """The limits on a tree's edges, as kernels take them.

    `parents[indptr[v]:indptr[v + 1]]` are the nodes that v may hang under, in rising order. A kept
    edge leaves its child one choice.
    """

    indptr: Nodes
    parents: Nodes
    max_children: int

    def parents_of(self, node: int) -> Nodes:
        return self.parents[self.indptr[node] : self.indptr[node + 1]]

    @property
    def children(self) -> Nodes:
        """The child that each entry of `parents` belongs to."""
        return np.repeat(np.arange(len(self.indptr) - 1, dtype=np.int32), np.diff(self.indptr))


class PresentMenu(NamedTuple):
    """A site's menu as it is today. `rank` is each page's place in its reading order.

    `links` are those of the site that say something about a page's topic, as they are listed.
    """

    shape: Shape
    rank: Nodes
    links: sparse.csr_array
    max_moves: int | None

    def moved(self, parent: Nodes) -> Array:
        """The pages that have another parent in a tree with the same root."""
        return np.flatnonzero(parent != self.shape.parent)

    def spare_moves(self, parent: Nodes) -> int:
        """How many more pages such a tree may move."""
        most = len(parent) if self.max_moves is None else self.max_moves
        return most - len(self.moved(parent))


@dataclass(frozen=True, eq=False)
class Constraints:
    """A network's constraints. Each part is None where it was not asked for.

    Attributes
    ----------
    root : int or None
        The node at which every tree is rooted. There always is one where there are `limits`.
    limits : Limits or None
        The most children, the direction of links and the edges to keep.
    visits : numpy.ndarray or None
        Each node's visits, scaled to a mean of 1.
    unreached : tuple of (str, str)
        The id and the name of each node of the data that the root does not reach.
    ignores_folders : bool
        Whether `topics` goes by the links alone, also where the ids are paths.
    menu : PresentMenu or None
        The menu to start from. There always are `limits` with it.
    """

    root: int | None = None
    limits: Limits | None = None
    visits: Floats | None = None
    unreached: tuple[tuple[str, str], ...] = ()
    ignores_folders: bool = False
    menu: PresentMenu | None = None
