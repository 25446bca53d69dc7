"""Where a tree serves its trips worst, and which links would help most."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from explorer.data.arrays import Array, Floats, row_blocks
from explorer.data.network import Network
from explorer.data.shape import Shape, meeting_nodes, sums_from_root
from explorer.data.trips import AllTrips, ListedTrips, reciprocal
from explorer.errors import require_choice, require_whole
from explorer.stopping import checkpoint
from explorer.trees.scoring.travel import loads, tree_distances
from explorer.trees.tree import Tree

_ROUNDING = 1e-6  # a smaller share of a distance is no detour, and no saving
_NOISE = 1e-10  # the same for a share of all travel, since a distance may be 0
_PAIR = ["origin", "dest", "flow", "shortest", "in_tree", "ratio", "extra_travel"]
_LINK = ["source", "target", "length", "in_tree", "flow", "saving", "cost"]


def detours(tree: Tree, count: int = 10, by: str = "extra_travel") -> pd.DataFrame:
    """List the pairs of nodes to which a tree gives the worst detours.

    Parameters
    ----------
    tree : Tree
        The tree, such as `run.best`.
    count : int
        The most pairs to list. Those without a detour are never listed.
    by : {"extra_travel", "ratio"}
        The column that says which are worst.

    Returns
    -------
    pandas.DataFrame
        A row for each pair, worst first: its nodes `origin` and `dest`, its `flow` both ways, its
        distances `shortest` and `in_tree`, their `ratio`, and the `extra_travel` of all its trips.
        A pair at a distance of 0 has no ratio.

    Examples
    --------
    >>> import networkx as nx
    >>> import explorer as ex
    >>> square = ex.load(nx.cycle_graph(4))
    >>> path = ex.Tree(square.network, [-1, 0, 1, 2])
    >>> ex.detours(path)[["origin", "dest", "ratio"]].values.tolist()
    [[0.0, 3.0, 3.0]]
    """
    return _with_nodes(tree.network, worst_pairs(tree, count, by))


def shortcuts(tree: Tree, count: int = 5) -> pd.DataFrame:
    """List the unused links that would save most travel, each if it alone were added back.

    Parameters
    ----------
    tree : Tree
        The tree, such as `run.best`.
    count : int
        The most links to list. Those that save nothing are never listed.

    Returns
    -------
    pandas.DataFrame
        A row for each link, best first: its nodes `source` and `target`, its `length`, the distance
        between its ends `in_tree`, the `flow` that would take it, the `saving` in travel, and the
        `cost` of the tree with it.

    Examples
    --------
    >>> import networkx as nx
    >>> import explorer as ex
    >>> square = ex.load(nx.cycle_graph(4))
    >>> path = ex.Tree(square.network, [-1, 0, 1, 2])
    >>> ex.shortcuts(path)[["source", "target", "saving", "cost"]].values.tolist()
    [[0.0, 3.0, 2.0, 1.0]]
    """
    return _with_nodes(tree.network, best_links(tree, count))


def worst_pairs(tree: Tree, count: int, by: str = "extra_travel") -> pd.DataFrame:
    """`detours`, by node number."""
    count = require_whole("count", count, 1)
    by, worst = require_choice("by", by, ("extra_travel", "ratio")), np.empty((len(_PAIR), 0))
    trips = tree.network.trips
    noise = _NOISE * trips.travel / trips.apart
    for first, second, flow, shortest in _pairs(trips):
        in_tree = tree_distances(tree.shape, tree.network, first, second)
        is_longer = (in_tree > (1 + _ROUNDING) * shortest + noise) & (flow > 0)
        ratio = np.where(shortest > 0, in_tree * reciprocal(shortest), np.nan)
        columns = first, second, flow, shortest, in_tree, ratio, flow * (in_tree - shortest)
        least = worst[_PAIR.index(by), -1] if worst.shape[1] == count else 0
        is_longer &= columns[_PAIR.index(by)] > least
        worst = np.hstack([worst, [column[is_longer] for column in columns]])
        worst = worst[:, np.argsort(-worst[_PAIR.index(by)], kind="stable")[:count]]
    return pd.DataFrame(worst.T, columns=_PAIR).astype(dict.fromkeys(_PAIR[:2], int))


def _pairs(trips: ListedTrips | AllTrips) -> Iterator[tuple[Array, Array, Floats, Floats]]:
    """Blocks of pairs, with their flows and distances."""
    if isinstance(trips, ListedTrips):
        for rows in row_blocks(trips.flow):
            yield trips.first[rows], trips.second[rows], trips.flow[rows], trips.shortest[rows]
        return
    everyone = np.arange(len(trips.mass))
    for rows in row_blocks(trips.closeness):
        first, second = np.nonzero(everyone[rows, None] < everyone)
        first += rows.start
        shortest = reciprocal(trips.closeness[first, second].astype(float))
        yield first, second, trips.mass[first] * trips.mass[second], shortest


def best_links(tree: Tree, count: int) -> pd.DataFrame:
    """`shortcuts`, by node number.

    A link of length l closes a cycle with a path of length P. A trip that covers x of that path
    gains 2x − P − l, which is at most x (P − l) / P. Links are tried in the order of that bound.
    """
    count, network, shape = require_whole("count", count, 1), tree.network, tree.shape
    source, target = network.edges.T
    up, length = network.lengths_up(shape.parent), network.length_matrix[source, target]
    around, load = tree_distances(shape, network, source, target), loads(shape, network)
    travel = sums_from_root(shape, up * load)
    on_path = travel[source] + travel[target] - 2 * travel[meeting_nodes(shape, source, target)]
    bounds = on_path * (around * (1 - _ROUNDING) > length) * (1 - length * reciprocal(around))
    rows: list[tuple[float, ...]] = []
    for link in np.argsort(-bounds, kind="stable"):
        checkpoint()
        least = rows[-1][5] if len(rows) == count else _NOISE * network.trips.travel
        if bounds[link] <= least:
            break
        along, on_middle = _along_path(shape, up, load, source[link], target[link])
        if on_middle * (around[link] - length[link]) <= least:  # all that gain pass the middle
            continue
        flow, saving = _gains(network.trips, along, (around[link] + length[link]) / 2)
        if saving > least:
            cost = max(1.0, tree.cost - saving / network.trips.travel)
            rows.append(
                (source[link], target[link], length[link], around[link], flow, saving, cost)
            )
            rows = sorted(rows, key=lambda row: -row[5])[:count]
    return pd.DataFrame(rows, columns=_LINK, dtype=float).astype(dict.fromkeys(_LINK[:2], int))


def _along_path(shape: Shape, up: Floats, load: Floats, a: int, b: int) -> tuple[Floats, float]:
    """How far from a each node joins the path to b, and the load at the path's middle."""
    first, stop = shape.position, shape.position + shape.size
    above_a, above_b = ((first <= first[end]) & (first[end] < stop) for end in (a, b))
    along = sums_from_root(shape, up * above_b - up * above_a)
    along -= along[a]
    edges = np.flatnonzero(above_a != above_b)
    sides = along[edges] - along[b] / 2, along[shape.parent[edges]] - along[b] / 2
    return along, float(load[edges[np.argmin(sides[0] * sides[1])]])


def _gains(trips: ListedTrips | AllTrips, along: Floats, half_cycle: float) -> tuple[float, float]:
    """The flow that covers more than half of a cycle, and the travel that it would save."""
    enough = half_cycle * (1 + _ROUNDING**2)
    if isinstance(trips, ListedTrips):
        covered = np.abs(along.take(trips.first) - along.take(trips.second))
        gaining = np.flatnonzero(covered > enough)
        flow = trips.flow[gaining]
        return float(flow.sum()), 2 * float((flow * (covered[gaining] - half_cycle)).sum())
    order = np.argsort(along, kind="stable")
    along, mass = along[order], trips.mass[order]
    behind = np.searchsorted(along, along - enough)  # the partners that are far enough back
    partners, places = (np.append(0, own.cumsum())[behind] for own in (mass, mass * along))
    saving = 2 * (mass * (partners * (along - half_cycle) - places)).sum()
    return float((mass * partners).sum()), float(saving)


def _with_nodes(network: Network, table: pd.DataFrame) -> pd.DataFrame:
    ends = {end: [network.nodes[node] for node in table[end]] for end in table.columns[:2]}
    return table.assign(**ends)
