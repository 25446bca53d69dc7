"""Topics: what it costs a visitor to click from the root down to a page."""

import numpy as np
from numba import njit

from explorer.data.arrays import Floats, Nodes
from explorer.data.network import Network
from explorer.data.shape import Shape, edges_of
from explorer.data.topics.relatedness import Relatedness, unrelatedness
from explorer.data.topics.walks import UNRELATED

DETOUR = 50  # in clicks: the cost of passing a heading that has nothing to do with the page
RISE = 5  # a little more than a page pays for a present heading that fits it only by chance


def topics(shape: Shape, network: Network) -> float:
    """The mean over pages of their depth, plus `DETOUR` times the unrelatedness of their headings.

    A page's headings are its ancestors other than the root. Unrelatedness is squared, so that one
    misleading heading costs more than two vague ones. The `tolls` of the edges are added.
    """
    visits = np.ones(len(shape.parent)) if network.visits is None else network.visits
    unrelated = _sum_over_headings(shape.parent, network.relatedness) / UNRELATED**2
    children, parents = edges_of(shape.parent).T
    paid = tolls(network, children, parents, shape.preorder[0], visits).sum() / len(visits)
    return float(np.average(shape.depth + DETOUR * unrelated, weights=network.visits) + paid)


def tolls(
    network: Network, children: Nodes, parents: Nodes, root: int | None, visits: Floats
) -> Floats:
    """What edges pay for skipping a site's own headings, in clicks. Else all would rise to the top.

    A page that hangs right under the root, and not under its folder's index, pays as for one
    unrelated heading. An entry of the present menu pays `RISE` for each level that it rises and
    each page that it takes along, whatever their visits, so that popular ones can afford it.
    """
    paid = np.zeros(len(children))
    if network.folders:
        paid += (
            DETOUR * visits[children] * (network.folders.is_inside[children] & (parents == root))
        )
    if network.menu:
        present = network.menu.shape
        levels = np.maximum(present.depth[children] - 1 - present.depth[parents], 0)
        paid += RISE * levels * present.size[children].astype(float)
        paid[parents == present.parent[children]] = 0
    return paid


@njit(cache=True, nogil=True)
def _sum_over_headings(parent: Nodes, related: Relatedness) -> Floats:
    sums = np.zeros(len(parent))
    for page in range(len(parent)):
        heading = parent[page]
        while heading >= 0 and parent[heading] >= 0:
            sums[page] += float(unrelatedness(related, page, heading)) ** 2
            heading = parent[heading]
    return sums
