"""Local search: improve one tree by exchanging edges, in a way that suits its criterion."""

import numpy as np

from explorer.data.arrays import Floats
from explorer.data.network import Network
from explorer.data.trips import PairWeights
from explorer.trees.local_search.climbing_exchange import climb, climb_routes
from explorer.trees.local_search.exchange import anneal
from explorer.trees.local_search.fitness_search import improve_fitness
from explorer.trees.local_search.mean_field import reattach_subtrees
from explorer.trees.menus.costs import stretch_costs, topics_costs, tree_step_costs
from explorer.trees.menus.few_moves import with_best_moves
from explorer.trees.menus.rehanging import Costs, rehang
from explorer.trees.operators import mutate
from explorer.trees.scoring.criteria import (
    COST,
    LOCAL_FITNESS,
    STRETCH,
    TOPICS,
    TREE_STEP_FITNESS,
    Criterion,
)
from explorer.trees.scoring.tree_step import best_tree_step_tree
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree

# Effort is counted in steps and not in seconds, so that one seed gives one result on any machine.
_PAIR_VISITS = 30_000_000
_MIN_SWEEPS, _MAX_SWEEPS, _GREEDY_SWEEPS = 2, 150, 4
_COOLEST_START, _HOTTEST_START, _COOLING = 0.03, 50, 30
_NEIGHBOUR_VISITS, _MAX_TRIALS, _CUSTOM_TRIALS = 300_000_000, 300, 30
_SHALLOW, _MOST_ROW_CELLS = 5, 600_000_000  # a mean depth, and the work of `anneal` on one child
_MIN_CLIMBING_SWEEPS = 20  # fewer do not cool down in time, and greedy ones gain more
_STEPS_A_PAIR = 12  # in a sweep of `climb`
_CLIMBING_STEPS = 600_000_000
_ROUTE_STEPS_A_NODE, _ROUTE_STEPS, _ROUTE_SWEEPS = 150_000, (400_000_000, 1_200_000_000), (40, 200)
_REHANGING_STEPS, _REHANGING_STEPS_A_LINK = 50_000_000, 2_000
_FITNESS_STEPS, _FITNESS_STEPS_A_PAIR = 2_500_000_000, 2_000


def improve(tree: Tree, criterion: Criterion, rng: np.random.Generator) -> Tree:
    """Return a similar tree that is usually, but not always, better."""
    network = tree.network
    if network.menu and network.menu.max_moves is not None:
        costs = topics_costs(network) if criterion == TOPICS else stretch_costs(network)
        return with_best_moves(tree, criterion, costs, rng)
    if criterion == COST:
        return _improve_travel(tree, network.trips.for_cost, rng)
    if criterion == STRETCH and network.is_weighted:
        return _improve_travel(tree, network.trips.for_stretch, rng)
    if criterion == STRETCH:
        return _improve_stretch(tree, rng)
    if criterion == TOPICS:
        return _rehang(tree, topics_costs(network), rng)
    if criterion == TREE_STEP_FITNESS:
        return _improve_tree_steps(tree, rng)
    if criterion != LOCAL_FITNESS:
        return _hill_climb(tree, criterion, _CUSTOM_TRIALS, rng)
    if scores_fitness_incrementally(network):
        steps = min(_FITNESS_STEPS, _FITNESS_STEPS_A_PAIR * network.node_count**2)
        temperature = network.node_count * _log_uniform(0.002, 0.04, rng)
        return improve_fitness(tree, temperature, steps, rng)
    return _hill_climb(tree, criterion, _affordable_trials(network), rng)


def is_long(network: Network) -> bool:
    """Whether its trees are so deep that `anneal` would take too long."""
    if network.is_sampled:
        return False
    depth, count = baseline_tree(network).shape.depth.mean(), network.node_count
    sweeps = max(_sweeps(count), _GREEDY_SWEEPS)
    return bool(depth > _SHALLOW and sweeps * count**2 * depth > _MOST_ROW_CELLS)


def scores_fitness_incrementally(network: Network) -> bool:
    """That needs all distances. On a small network it is as good to score each trial in full."""
    if network.is_sampled:
        return False
    return _affordable_trials(network) < _MAX_TRIALS


def _affordable_trials(network: Network) -> int:
    visits = 2 * network.edge_count * len(network.distances.targets)
    return min(_MAX_TRIALS, _NEIGHBOUR_VISITS // visits)


def _improve_stretch(tree: Tree, rng: np.random.Generator) -> Tree:
    network = tree.network
    if network.is_sampled and network.is_limited:
        return _rehang(tree, stretch_costs(network), rng)
    if network.is_sampled:
        return reattach_subtrees(tree, _GREEDY_SWEEPS, rng)
    if not (network.is_limited or network.visits is not None or is_long(network)):
        sweeps = _sweeps(network.node_count)
        return anneal(tree, _cooling(sweeps, rng), rng, min(sweeps, _GREEDY_SWEEPS))
    # Where paths are short, stretch is mostly depth, for which rehanging is far quicker.
    is_small_world = network.distances.diameter <= 2 * np.log2(network.node_count)
    if network.is_limited and rng.random() < (0.8 if is_small_world else 0.2):
        tree = _rehang(tree, stretch_costs(network), rng)
        return climb(tree, np.zeros(2), _CLIMBING_STEPS // 2, 1, rng)
    return _climb(tree, rng)


def _climb(tree: Tree, rng: np.random.Generator) -> Tree:
    """Anneal as far as the steps allow. In a large tree they go to the larger subtrees."""
    count = len(tree.parent)
    sweeps = min(_CLIMBING_STEPS // (_STEPS_A_PAIR * count**2), _MAX_SWEEPS)
    if sweeps >= _MIN_CLIMBING_SWEEPS:
        return climb(tree, np.append(_cooling(sweeps, rng), (0, 0)), _CLIMBING_STEPS, 1, rng)
    # The mean field is a quick guess at the small subtrees' places, which is not always right.
    if not tree.network.is_limited and tree.network.visits is None and rng.random() < 0.5:
        tree = reattach_subtrees(tree, _GREEDY_SWEEPS, rng)
    least_size = round(_log_uniform(1, 1 + count / 200, rng))
    return climb(tree, np.zeros(1), _CLIMBING_STEPS, least_size, rng)


def _improve_travel(tree: Tree, pairs: PairWeights, rng: np.random.Generator) -> Tree:
    """Cool starts polish a child, and hot ones lay its trunks anew."""
    count = len(tree.parent)
    steps = int(np.clip(_ROUTE_STEPS_A_NODE * count, *_ROUTE_STEPS))
    sweeps = int(np.clip(count // 2, *_ROUTE_SWEEPS))
    return climb_routes(tree, pairs, _log_uniform(0.3, 20, rng), steps, sweeps, rng)


def _improve_tree_steps(tree: Tree, rng: np.random.Generator) -> Tree:
    network = tree.network
    if network.is_limited or network.visits is not None:
        moved = _rehang(tree, tree_step_costs(network), rng)
        better = max(tree, moved, key=TREE_STEP_FITNESS)
        trials = 0 if network.visits is None else _affordable_trials(network)
        return _hill_climb(better, TREE_STEP_FITNESS, trials, rng)
    candidates = network.edges[rng.random(network.edge_count) < 0.5]
    return best_tree_step_tree(network, np.vstack([tree.pairs(), candidates]))


def _rehang(tree: Tree, costs: Costs, rng: np.random.Generator) -> Tree:
    """Anneal from a random temperature. Only high ones move the branches near the root."""
    limits = tree.network.limits
    steps = min(_REHANGING_STEPS, _REHANGING_STEPS_A_LINK * len(limits.parents))
    temperatures = np.append(np.geomspace(_log_uniform(0.05, 5, rng), 0.02, 24), np.zeros(2))
    return Tree.unchecked(tree.network, rehang(tree.shape, limits, costs, temperatures, steps, rng))


def _sweeps(count: int) -> int:
    return int(np.clip(_PAIR_VISITS // count**2, _MIN_SWEEPS, _MAX_SWEEPS))


def _log_uniform(low: float, high: float, rng: np.random.Generator) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _cooling(sweeps: int, rng: np.random.Generator) -> Floats:
    """Start at a random temperature. Low ones move small subtrees, high ones large ones."""
    hottest = _log_uniform(_COOLEST_START, min(sweeps**1.5 / 12, _HOTTEST_START), rng)
    return np.geomspace(hottest, hottest / _COOLING, sweeps)


def _hill_climb(tree: Tree, criterion: Criterion, trials: int, rng: np.random.Generator) -> Tree:
    """Try small mutations, scoring each in full, and keep those that are no worse."""
    cost = criterion.sign * criterion(tree)
    for _ in range(trials):
        trial = mutate(tree, 1.5 / len(tree.parent), rng)
        if (trial.parent != tree.parent).any():
            trial_cost = criterion.sign * criterion(trial)
            if trial_cost <= cost:
                tree, cost = trial, trial_cost
    return tree
