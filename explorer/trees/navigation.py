"""Decentralized search: walk towards a target, knowing only a guide's estimates of distance."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias, runtime_checkable

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import breadth_first_order

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset, require_dataset
from explorer.data.network import Network
from explorer.data.originals import positions_in
from explorer.data.shape import hops_from, path_between
from explorer.errors import ExplorerError, require_whole
from explorer.stopping import checkpoint
from explorer.trees.tree import Tree


@runtime_checkable
class PairDistances(Protocol):
    """A guide that computes distances on demand, as a hierarchy of regions does."""

    @property
    def ids(self) -> pd.Index: ...

    def distances_between(self, first: Array, second: Array) -> Array: ...


Guide = Callable[[int], Array]  # from a target, to every node's estimated distance from it
AnyGuide: TypeAlias = Tree | PairDistances | Guide | pd.DataFrame | None

# Each strategy's chance of a random first step. It halves with every step.
STRATEGIES = (("greedy", 0.0), ("ε-greedy", 0.8))
_MIN_HOPS_ALLOWED = 20


def tree_guide(tree: Tree) -> Guide:
    return lambda target: hops_from(tree.shape, target)


def no_guide(network: Network) -> Guide:
    return lambda target: np.zeros(network.node_count)


def category_guide(network: Network, categories: Mapping[str, Sequence[tuple[str, ...]]]) -> Guide:
    """Guide by the distance in a category tree between a node's and the target's categories.

    `categories` gives each id's paths from the top category down.
    A node without a category counts as farthest.
    """
    listed = [
        (node, path) for node, id_ in enumerate(network.ids) for path in categories.get(id_, ())
    ]
    paths = sorted({path for _, path in listed})
    ancestors = [{path[:depth] for depth in range(1, len(path) + 1)} for path in paths]
    apart = np.array([[len(one ^ other) for other in ancestors] for one in ancestors], float)
    nodes = np.array([node for node, _ in listed], int)
    category = np.array([paths.index(path) for _, path in listed], int)

    def guide(target: int) -> Array:
        estimates = np.full(network.node_count, np.inf)
        own = category[nodes == target]
        if own.size:
            np.minimum.at(estimates, nodes, apart[own].min(axis=0)[category])
        return estimates

    return guide


def hop_limit(network: Network) -> int:
    """Return the hops after which a search fails: four times the diameter, and at least 20."""
    return max(_MIN_HOPS_ALLOWED, 4 * network.distances.diameter)


def search(
    network: Network,
    estimates: Array,
    source: int,
    target: int,
    rng: np.random.Generator,
    epsilon: float = 0.0,
) -> list[int]:
    """Return the route of one search. It has failed if it does not end at the target.

    The searcher steps to the target if it is a neighbour. Otherwise it takes the unvisited
    neighbour with the lowest estimate, with ties at random, or a random one with chance `epsilon`.
    It revisits a node only from a dead end.
    """
    route, visited = [source], np.zeros(network.node_count, bool)
    for step in range(hop_limit(network)):
        node = route[-1]
        if node == target:
            break
        visited[node] = True
        choices = network.neighbours(node)
        if target in choices:
            choices = np.array([target])
        elif not visited[choices].all():
            choices = choices[~visited[choices]]
        if rng.random() >= epsilon / 2**step:
            choices = choices[estimates[choices] == estimates[choices].min()]
        route.append(int(choices[rng.integers(len(choices))]))
    return route


def shortest_route(network: Network, source: int, target: int) -> list[int]:
    _, towards = breadth_first_order(network.adjacency, target)
    return path_between(np.maximum(towards, -1), source, target)


def compare_guides(
    data: Dataset,
    guides: Mapping[str, AnyGuide],
    pairs: int = 1_000,
    seed: int = 0,
    on_step: Callable[[float], object] | None = None,
) -> pd.DataFrame:
    """Measure how well each guide steers a decentralized search.

    A searcher sees only its neighbours, and moves to the one that the guide puts nearest to the
    target. Every guide is tried on the same random pairs, greedily and ε-greedily.

    Parameters
    ----------
    data : Dataset
        The network, from `load`.
    guides : mapping
        The guides by name. Each is a `Tree`, a `Hierarchy`, a DataFrame of distances between nodes,
        a function from a target's number to all nodes' distances, or None for no guide.
    pairs : int
        The number of searches for each guide and strategy.
    seed : int
        The seed of the pairs and of the random steps.
    on_step : callable, optional
        Is called with the share of the work that is done, from 0 to 1.

    Returns
    -------
    pandas.DataFrame
        A row for each guide and strategy: the share of searches that succeed, their mean hops, the
        standard errors of both, and the mean hops of shortest paths between the same pairs.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> guides = {"tree": ex.baseline(data), "regions": ex.infer_regions(data), "none": None}
    >>> float(ex.compare_guides(data, guides, pairs=50).loc[("tree", "greedy"), "success"])
    1.0
    """
    network = require_dataset(data).network
    distances, rng = network.held_out_distances, np.random.default_rng(seed)
    columns = rng.integers(len(distances.targets), size=require_whole("pairs", pairs, 2, 10**6))
    targets = distances.targets[columns]
    sources = (targets + rng.integers(1, network.node_count, size=pairs)) % network.node_count
    shortest = distances.table[sources, columns]
    rows = {}
    for number, (name, given) in enumerate(guides.items()):
        guide, hops = _as_guide(network, given), np.empty((len(STRATEGIES), pairs))
        for at, (source, target) in enumerate(zip(sources.tolist(), targets.tolist(), strict=True)):
            checkpoint()
            estimates, rng = guide(target), np.random.default_rng([seed, 1, at])
            for strategy, (_, epsilon) in enumerate(STRATEGIES):
                route = search(network, estimates, source, target, rng, epsilon)
                hops[strategy, at] = len(route) - 1 if route[-1] == target else np.nan
            if on_step:
                on_step((number + at / pairs) / len(guides))
        for (strategy_name, _), lengths in zip(STRATEGIES, hops, strict=True):
            rows[name, strategy_name] = _summary(pd.Series(lengths), shortest)
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["guide", "strategy"])


def _as_guide(network: Network, given: AnyGuide) -> Guide:
    if given is None:
        return no_guide(network)
    if isinstance(given, Tree):
        if given.network.ids != network.ids:
            raise ExplorerError("A tree can only guide searches in its own network.")
        return tree_guide(given)
    if isinstance(given, pd.DataFrame):
        rows, columns = (_positions(labels, network.nodes) for labels in given.axes)
        table = given.to_numpy()
        return lambda target: table[rows, columns[target]]
    if isinstance(given, PairDistances):
        places, between = _positions(given.ids, network.ids), given.distances_between
        return lambda target: between(places, places[target])
    if not callable(given):
        raise TypeError(
            "A guide must be a Tree, a Hierarchy, a DataFrame of distances, a function or None, "
            f"not a {type(given).__name__}."
        )
    return given


def _positions(labels: pd.Index, nodes: Sequence[Any]) -> Array:
    positions = positions_in(labels, nodes)
    if (positions < 0).any():
        raise ExplorerError("A guide's distances must cover every node of the network.")
    return positions


def _summary(hops: pd.Series, shortest: Array) -> dict[str, Any]:
    arrived = hops.notna()
    return {
        "success": arrived.mean(),
        "success_error": arrived.astype(float).sem(),
        "hops": hops.mean(),
        "hops_error": hops.sem(),
        "shortest": pd.Series(shortest)[arrived].mean(),
    }
