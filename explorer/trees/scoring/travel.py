"""Travel along a tree whose links have lengths, or whose pairs have a demand."""

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.data.network import Network
from explorer.data.shape import Shape, meeting_nodes, subtree_sums, sums_from_root
from explorer.data.trips import AllTrips
from explorer.trees.scoring.by_target import sum_ratios


def cost(shape: Shape, network: Network) -> float:
    """All travel in the tree, over that in the network."""
    trips = network.trips
    if isinstance(trips, AllTrips):
        travel = (network.lengths_up(shape.parent) * loads(shape, network)).sum()
    else:
        travel = (trips.flow * tree_distances(shape, network, trips.first, trips.second)).sum()
    return max(1.0, float(travel / trips.travel))  # rounding must not beat a perfect tree


def weighted_stretch(shape: Shape, network: Network) -> float:
    """The mean of d_T / d over the trips. Those between nodes at a distance of 0 are left out."""
    trips = network.trips
    if isinstance(trips, AllTrips):
        up, everyone = network.lengths_up(shape.parent), np.arange(len(trips.mass), dtype=np.int32)
        row = sums_from_root(shape, up)
        total = (
            trips.mass * sum_ratios(shape, row, everyone, trips.closeness, trips.mass, up)
        ).sum()
        total /= 2
    else:
        total = (trips.per_length * tree_distances(shape, network, trips.first, trips.second)).sum()
    return max(1.0, float(total / trips.apart))


def loads(shape: Shape, network: Network) -> Floats:
    """The trips, both ways together, on each node's edge to its parent. The root has 0."""
    if network.demand is None:
        mass = np.ones(network.node_count) if network.visits is None else network.visits
        below = subtree_sums(shape, mass)
        return np.maximum(below * (below[shape.preorder[0]] - below), 0)
    (first, second), flow = network.demand.tocoo().coords, network.demand.data
    stops = np.concatenate([first, second, meeting_nodes(shape, first, second)])

    def on_edges(amounts: Floats) -> Floats:
        changes = np.concatenate([amounts, amounts, -2 * amounts])
        return subtree_sums(shape, np.bincount(stops, changes, network.node_count))

    # Counting the pairs is exact, so an unused edge gets 0 and no rounding error.
    return np.where(on_edges(np.ones(len(flow))) > 0, np.maximum(on_edges(flow), 0), 0)


def tree_distances(shape: Shape, network: Network, first: Array, second: Array) -> Floats:
    """The length of the tree's path for each pair of different nodes."""
    heights = sums_from_root(shape, network.lengths_up(shape.parent))
    meeting = heights.take(meeting_nodes(shape, first, second))
    return np.maximum((heights.take(first) - meeting) + (heights.take(second) - meeting), 0)
