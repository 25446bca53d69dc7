"""The structure measures of the paper's section 6.2."""

from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.data.shape import Shape, hops_from

HUB_SHARE = 0.75


@dataclass(frozen=True, eq=False)
class Structure:
    """Measures of a tree. Arrays are indexed by node number; hubs are listed most central first.

    `betweenness` is the share of pairs of other nodes whose path runs through a node (eq. 10).
    `depth` counts hops from the main hub, which is the node of highest betweenness.
    """

    degree: Array
    betweenness: Floats
    degree_hubs: Array
    navigation_hubs: Array
    main_hub: int
    depth: Array
    diameter: int

    @property
    def degree_centrality(self) -> Floats:
        return self.degree / (len(self.degree) - 1)

    @property
    def leaf_share(self) -> float:
        return float(np.mean(self.degree == 1))

    def degree_distribution(self) -> tuple[Array, Floats]:
        """The degrees that occur, and the share of nodes with at most each (figure 6)."""
        degrees, counts = np.unique(self.degree, return_counts=True)
        return degrees, counts.cumsum() / len(self.degree)


def measure_structure(shape: Shape) -> Structure:
    """Measure a tree in linear time.

    >>> from explorer.data.shape import shape_of
    >>> path = measure_structure(shape_of(np.array([-1, 0, 1, 2, 3])))
    >>> path.diameter, path.main_hub, path.navigation_hubs.tolist()
    (4, 2, [2, 1, 3])
    """
    count = len(shape.parent)
    children = shape.preorder[1:]
    parents = shape.parent[children]
    degree = np.bincount(parents, minlength=count) + (shape.parent >= 0)

    # Ordered pairs through a node: all pairs of the others, less those within one of its branches.
    size = shape.size.astype(np.float64)
    within = np.bincount(parents, size[children] ** 2, count) + (count - size) ** 2
    pairs_through = (count - 1) ** 2 - within

    main_hub = int(pairs_through.argmax())
    depth = hops_from(shape, main_hub)
    return Structure(
        degree=degree,
        betweenness=pairs_through / max((count - 1) * (count - 2), 1),
        degree_hubs=_hubs(degree),
        navigation_hubs=_hubs(pairs_through),
        main_hub=main_hub,
        depth=depth,
        diameter=int(hops_from(shape, int(depth.argmax())).max()),
    )


def _hubs(centrality: Array) -> Array:
    hubs = np.flatnonzero(centrality >= HUB_SHARE * centrality.max())
    return hubs[np.argsort(-centrality[hubs], kind="stable")]
