"""Local search: improve one tree by exchanging edges, in a way that suits its criterion."""

import numpy as np

from explorer.trees.criteria import LOCAL_FITNESS, STRETCH, TREE_STEP_FITNESS, Criterion
from explorer.trees.exchange import anneal
from explorer.trees.mean_field import reattach_subtrees
from explorer.trees.operators import mutate
from explorer.trees.tree import Tree
from explorer.trees.tree_step import best_tree_step_tree

# Effort is counted in steps and not in seconds, so that one seed gives one result on any machine.
_PAIR_VISITS = 30_000_000
_MIN_SWEEPS, _MAX_SWEEPS, _GREEDY_SWEEPS = 4, 150, 4
_COOLEST_START, _HOTTEST_START, _COOLING = 0.03, 50, 30
_NEIGHBOUR_VISITS, _MAX_TRIALS, _CUSTOM_TRIALS = 300_000_000, 300, 30


def improve(tree: Tree, criterion: Criterion, rng: np.random.Generator) -> Tree:
    """Return a similar tree that is usually, but not always, better."""
    network = tree.network
    if criterion == STRETCH:
        return (
            reattach_subtrees(tree, _GREEDY_SWEEPS, rng)
            if network.is_sampled
            else _anneal_stretch(tree, rng)
        )
    if criterion == TREE_STEP_FITNESS:
        candidates = network.edges[rng.random(network.edge_count) < 0.5]
        return best_tree_step_tree(network, np.vstack([tree.pairs(), candidates]))
    trials = _CUSTOM_TRIALS
    if criterion == LOCAL_FITNESS:
        visits = 2 * network.edge_count * len(network.distances.targets)
        trials = min(_MAX_TRIALS, _NEIGHBOUR_VISITS // visits)
    return _hill_climb(tree, criterion, trials, rng)


def _anneal_stretch(tree: Tree, rng: np.random.Generator) -> Tree:
    """Anneal from a random temperature. Low ones move small subtrees, high ones large ones."""
    sweeps = int(np.clip(_PAIR_VISITS // len(tree.parent) ** 2, _MIN_SWEEPS, _MAX_SWEEPS))
    hottest = np.exp(
        rng.uniform(np.log(_COOLEST_START), np.log(min(sweeps**1.5 / 12, _HOTTEST_START)))
    )
    return anneal(tree, np.geomspace(hottest, hottest / _COOLING, sweeps), rng, _GREEDY_SWEEPS)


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
