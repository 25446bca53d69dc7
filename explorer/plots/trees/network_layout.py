"""Where to draw the nodes of a small network, whatever tree is on it."""

import numpy as np

from explorer.data.arrays import Array
from explorer.data.network import Network

CLEARANCE = 0.1  # between a node and the links that pass it, on a board from -1 to 1


def network_layout(network: Network) -> Array:
    """Positions from -1 to 1 that do not depend on any tree, lying along the horizontal."""
    import networkx as nx

    places = nx.kamada_kawai_layout(nx.from_scipy_sparse_array(network.adjacency), weight=None)
    plane = np.array([places[node] for node in range(network.node_count)]) @ (1, 1j)
    spread = (plane**2).sum()  # its angle is twice that of the layout's long axis
    if abs(spread) > 0.05 * (np.abs(plane) ** 2).sum():
        plane *= np.exp(-0.5j * np.angle(spread))
    return np.column_stack([plane.real, plane.imag])


def board_layout(network: Network) -> Array:
    """`network_layout`, with nodes pushed off the links that pass them, so that all show apart."""
    points = network_layout(network)
    for _ in range(400):
        gaps, along = link_gaps(points, network.edges)
        lengths = np.abs(gaps)
        if lengths.min() >= CLEARANCE:
            break
        lack = np.maximum(1.3 * CLEARANCE - lengths, 0)
        pushes = 0.3 * lack * np.exp(1j * np.angle(gaps))
        moves = pushes.sum(axis=1)
        np.subtract.at(moves, network.edges[:, 0], (pushes * (1 - along)).sum(axis=0))
        np.subtract.at(moves, network.edges[:, 1], (pushes * along).sum(axis=0))
        points = points + np.column_stack([moves.real, moves.imag])
        points /= np.abs(points).max()
    return points


def link_gaps(points: Array, links: Array) -> tuple[Array, Array]:
    """For each node and link: the way to the node from the link's nearest point, as a complex
    number, and how far along the link that point is. A link's own ends are infinitely far.
    """
    plane = points @ (1, 1j)
    start, way = plane[links[:, 0]], plane[links[:, 1]] - plane[links[:, 0]]
    offset = plane[:, None] - start
    along = np.clip((offset * way.conj()).real / np.maximum(np.abs(way) ** 2, 1e-12), 0, 1)
    gaps = offset - along * way
    gaps[links.T, np.arange(len(links))] = np.inf
    return gaps, along
