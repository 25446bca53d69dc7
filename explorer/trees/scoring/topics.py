"""Topics: what it costs a visitor to click from the root down to a page."""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Floats, Nodes
from explorer.data.network import Network
from explorer.data.shape import Shape, edges_of
from explorer.data.topics.relatedness import Relatedness, misfit

_RISING, _SINKING = 5, 4  # in clicks, for each level and page


def topics(shape: Shape, network: Network) -> float:
    """The mean over pages of their depth, plus the `misfit` of their headings and any `tolls`.

    A page's headings are its ancestors other than the root. What one that fits would have taken
    off is paid for skipping it, so no sum is below 0.
    """
    related, (children, parents) = network.relatedness, edges_of(shape.parent).T
    misfits = _sum_over_headings(shape.parent, related) + related.on_offer(shape.preorder[0])
    clicks = np.average(shape.depth, weights=network.visits)
    # Popular pages are to rise in a present menu, however well they fit where they are.
    detours = np.average(misfits, weights=None if network.menu else network.visits)
    return float(clicks + detours + tolls(network, children, parents).sum() / len(misfits))


def tolls(network: Network, children: Nodes, parents: Nodes) -> Floats:
    """What edges pay for changing an entry's level in the present menu, which its editors chose."""
    if network.menu is None:
        return np.zeros(len(children))
    present = network.menu.shape
    risen = present.depth[children] - 1.0 - present.depth[parents]
    return np.asarray(np.maximum(_RISING * risen, -_SINKING * risen) * present.size[children])


@kernel
def _sum_over_headings(parent: Nodes, related: Relatedness) -> Floats:
    sums = np.zeros(len(parent))
    for page in range(len(parent)):
        heading = parent[page]
        while heading >= 0 and parent[heading] >= 0:
            sums[page] += misfit(related, page, heading)
            heading = parent[heading]
    return sums
