"""The criteria as the costs that `rehanging` lowers."""

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.network import Network
from explorer.data.topics.relatedness import Relatedness
from explorer.trees.menus.rehanging import Costs
from explorer.trees.scoring.topics import tolls
from explorer.trees.scoring.tree_step import edge_worth

_USUAL_CLICK = 4.5  # what a page pays for one heading in a good menu


def topics_costs(network: Network) -> Costs:
    """These are the criterion itself, on another scale."""
    limits, per_level = network.limits, network.search_visits / _USUAL_CLICK
    return _no_costs(network)._replace(
        per_edge=tolls(network, limits.children, limits.parents) / _USUAL_CLICK,
        per_level=per_level,
        related=network.relatedness,
        per_misfit=np.full_like(per_level, 1 / _USUAL_CLICK) if network.menu else per_level,
    )


def stretch_costs(network: Network) -> Costs:
    """Take a pair's weight as the product of a mass at each end, as `mean_field` does."""
    closeness = network.visited_closeness
    return _no_costs(network)._replace(mass=closeness / closeness.mean() / np.sqrt(len(closeness)))


def tree_step_costs(network: Network) -> Costs:
    """Without visits these are the criterion itself. With them, only steps upwards are counted."""
    if "tree steps" not in network.derived:
        edges = np.column_stack([network.limits.children, network.limits.parents])
        if network.visits is None:
            worth = edge_worth(network, edges) / 2
        else:
            worth = _good_steps_up(edges, network.distances.table, network.search_visits)
        network.derived["tree steps"] = -worth * (10 / len(network.distances.targets))
    return _no_costs(network)._replace(per_edge=network.derived["tree steps"])


def _no_costs(network: Network) -> Costs:
    nothing, per_edge = np.zeros(network.node_count), np.zeros(len(network.limits.parents))
    return Costs(nothing, per_edge, nothing, Relatedness(), np.zeros(0))


@kernel
def _good_steps_up(edges: Nodes, table: Array, visits: Floats) -> Floats:
    """For each (child, parent), the weight of the child's pairs in which the parent is nearer."""
    worth = np.zeros(len(edges))
    for at in range(len(edges)):
        here, there = table[edges[at, 0]], table[edges[at, 1]]
        for target in range(len(visits)):
            worth[at] += visits[target] * (there[target] < here[target])
        worth[at] *= visits[edges[at, 0]]
    return worth
