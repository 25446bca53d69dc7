"""Topics: what it costs a visitor to click from the root down to a page."""

import numpy as np
from numba import njit

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.network import Network
from explorer.data.relatedness import UNRELATED
from explorer.data.shape import Shape

DETOUR = 50  # in clicks: the cost of passing a heading that has nothing to do with the page


def topics(shape: Shape, network: Network) -> float:
    """The mean over pages of their depth, plus `DETOUR` times the unrelatedness of their headings.

    A page's headings are its ancestors other than the root. Unrelatedness is squared, so that one
    misleading heading costs more than two vague ones. A page of a folder that hangs right under
    the root, and not under the folder's index, pays as for one unrelated heading.
    """
    unrelated = _sum_over_headings(shape.parent, network.unrelatedness) / UNRELATED**2
    if network.folders:
        unrelated += network.folders.is_inside & (shape.depth == 1)
    return float(np.average(shape.depth + DETOUR * unrelated, weights=network.visits))


@njit(cache=True, nogil=True)
def _sum_over_headings(parent: Nodes, unrelated: Array) -> Floats:
    sums = np.zeros(len(parent))
    for page in range(len(parent)):
        heading = parent[page]
        while heading >= 0 and parent[heading] >= 0:
            sums[page] += float(unrelated[page, heading]) ** 2
            heading = parent[heading]
    return sums
