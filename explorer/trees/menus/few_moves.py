"""Local search under `max_moves`: the few moves that help the present menu most."""

import heapq

import numpy as np

from explorer.data.arrays import Nodes
from explorer.data.constraints import Limits
from explorer.trees.menus.growing import depth_outside
from explorer.trees.menus.rehanging import Costs, best_places
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.tree import Tree

_MOST_UNDONE = 5
_MOST_MISJUDGED = 30  # moves that `costs` promise and the criterion refuses, before giving up
_ROUNDING = 1e-9


def with_best_moves(
    tree: Tree, criterion: Criterion, costs: Costs, rng: np.random.Generator
) -> Tree:
    """Take a few moves back, and then add the best one for as long as one is allowed and helps.

    `costs` rank the moves, and the criterion decides. A move mostly gets no better by others, so
    only the one at the head of the queue is priced anew.
    """
    menu, limits = tree.network.menu, tree.network.limits
    assert menu
    home = menu.shape.parent
    undone = rng.permutation(menu.moved(tree.shape.parent))[: rng.integers(_MOST_UNDONE + 1)]
    for page in undone.tolist():
        if _can_move(tree.shape.parent, limits, page, home[page]):
            tree = moved_tree(tree, page, home[page])
    _, savings = best_places(tree.shape, limits, costs, np.arange(len(home)))
    queue = [(-savings[page], page) for page in np.flatnonzero(savings > _ROUNDING).tolist()]
    heapq.heapify(queue)
    cost, misjudged, spare = (
        criterion.sign * criterion(tree),
        0,
        menu.spare_moves(tree.shape.parent),
    )
    while queue and misjudged < _MOST_MISJUDGED:
        page = heapq.heappop(queue)[1]
        if spare <= 0 and tree.shape.parent[page] == home[page]:
            continue
        (place,), (saving,) = best_places(tree.shape, limits, costs, np.array([page]))
        if saving <= _ROUNDING:
            continue
        if queue and saving < -queue[0][0] - _ROUNDING:
            heapq.heappush(queue, (-saving, page))
            continue
        trial = moved_tree(tree, page, place)
        trial_cost = criterion.sign * criterion(trial)
        if trial_cost < cost:
            tree, cost, spare = trial, trial_cost, menu.spare_moves(trial.shape.parent)
        else:
            misjudged += 1
    return tree


def moved_tree(tree: Tree, page: int, place: int) -> Tree:
    """The place must not be below the page."""
    parent = tree.shape.parent.copy()
    parent[page] = place
    return Tree.unchecked(tree.network, parent)


def _can_move(parent: Nodes, limits: Limits, page: int, place: int) -> bool:
    has_room = bool(np.count_nonzero(parent == place) < limits.max_children)
    return has_room and place in limits.parents_of(page) and depth_outside(parent, place, page) >= 0
