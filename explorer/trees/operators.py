"""Selection, crossover and mutation: the paper's (sections 4.4 to 4.6), tournament and graft."""

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from explorer.compiling import inner, kernel
from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.shape import reroot
from explorer.stopping import Flag, checkpoint, stop_flag
from explorer.trees.draws import kernel_seed, random_index
from explorer.trees.genetic.moves import Kind, Move, log_move, new_log, read_log
from explorer.trees.menus.operators import grafted, mutated_parents
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.spanning import kruskal_tree
from explorer.trees.tree import Tree

CROSSOVER_ATTEMPTS = 10


def roulette_shares(scores: Floats, criterion: Criterion) -> Floats:
    """Return each tree's chance, in proportion to its score, or 1/score if lower is better.

    Proportions mean nothing once a score is zero or negative, as a user's criterion may be.
    Shares then go by rank.

    >>> from explorer.trees.scoring.criteria import STRETCH
    >>> roulette_shares(np.array([1.0, 4.0]), STRETCH).tolist()
    [0.8, 0.2]
    """
    if (scores > 0).all():
        weights = scores**-criterion.sign
    else:
        costs = criterion.sign * scores
        weights = len(costs) - np.searchsorted(np.sort(costs), costs).astype(float)
    return weights / weights.sum()


def tournament_shares(scores: Floats, criterion: Criterion) -> Floats:
    """Each tree's chance to be the better of two drawn at random. `scores` are in rank order."""
    return (2 * np.arange(len(scores), 0, -1) - 1) / len(scores) ** 2


def graft(
    first: Tree, second: Tree, rng: np.random.Generator, moves: list[Move] | None = None
) -> tuple[Tree, Tree]:
    """Give each tree the other's edges in one neighbourhood, and keep its own where they fit.

    In this way two trees that are good in different parts of the network can pass on both parts.
    """
    network, count = first.network, len(first.parent)
    nearest, _ = breadth_first_order(network.graph, int(rng.integers(count)))
    inside = np.zeros(count, bool)
    size = int(rng.uniform(0.1, 0.6) * len(nearest))
    inside[nearest[:size]] = True

    def child(host: Tree, donor: Tree) -> Tree:
        if network.is_limited:
            return grafted(host, donor, inside)
        own, other = rng.permutation(count - 1), rng.permutation(count - 1)
        return kruskal_tree(
            network, _candidate_edges(donor.parent, other, inside, host.parent, own)
        )

    children = child(first, second), child(second, first)
    if moves is not None:
        moves.append(
            Move(Kind.NEIGHBOURHOOD, int(nearest[0]), size, tuple(c.parent for c in children))
        )
    return children


def crossover(
    first: Tree, second: Tree, rng: np.random.Generator, moves: list[Move] | None = None
) -> tuple[Tree, Tree]:
    """Root both trees at one random node, and exchange their paths between two random nodes.

    An attempt is cancelled if either injection makes a cycle. After `CROSSOVER_ATTEMPTS`
    the trees pass with only their root changed. What happens is added to `moves`.
    """
    log = None if moves is None else new_log(CROSSOVER_ATTEMPTS * (2 * len(first.parent) + 4))
    children = _crossover(first.parent.copy(), second.parent.copy(), kernel_seed(rng), log)
    if moves is not None and log is not None:
        moves += read_log(log)
    return Tree.unchecked(first.network, children[0]), Tree.unchecked(first.network, children[1])


def mutate(
    tree: Tree, rate: float, rng: np.random.Generator, moves: list[Move] | None = None
) -> Tree:
    """Give each node, with probability `rate` and in random order, another neighbour as parent.

    Neighbours are tried in random order until one makes no cycle. Changes are added to `moves`.
    """
    network, parent = tree.network, tree.parent.copy()
    log = None if moves is None else new_log(len(parent))
    if network.is_limited:
        parent = mutated_parents(tree, rate, rng, log)
    else:
        seed = kernel_seed(rng)
        _mutate(network.indptr, network.indices, parent, float(rate), seed, log, stop_flag())
    checkpoint()
    if moves is not None and log is not None:
        moves += read_log(log)
    return Tree.unchecked(network, parent)


@kernel
def _candidate_edges(donor: Nodes, other: Array, inside: Array, host: Nodes, own: Array) -> Nodes:
    """List the donor's edges inside the neighbourhood, and then all of the host's.

    `other` is the order of the donor's edges, and `own` that of the host's.
    """
    edges, listed = np.empty((2 * len(host), 2), np.int32), 0
    for parent, order, takes_all in ((donor, other, False), (host, own, True)):
        root = 0
        while parent[root] >= 0:
            root = parent[root]
        for at in order:
            child = at + (at >= root)
            if takes_all or (inside[child] and inside[parent[child]]):
                edges[listed, 0], edges[listed, 1] = child, parent[child]
                listed += 1
    return edges[:listed]


@kernel
def _crossover(first: Nodes, second: Nodes, seed: int, log: Array | None) -> tuple[Nodes, Nodes]:
    np.random.seed(seed)
    count = len(first)
    root = random_index(count)
    reroot(first, root)
    reroot(second, root)
    log_move(log, Kind.ROOT.value, root, -1)
    for _ in range(CROSSOVER_ATTEMPTS):
        start = random_index(count)
        end = (start + 1 + random_index(count - 1)) % count
        new_first, new_second = first.copy(), second.copy()
        log_move(log, Kind.ATTEMPT.value, start, end)
        log_move(log, Kind.HOST.value, 1, -1)
        if inject_path(first, new_second, start, end, log):
            log_move(log, Kind.HOST.value, 0, -1)
            if inject_path(second, new_first, start, end, log):
                return new_first, new_second
    return first, second


@kernel
def inject_path(donor: Nodes, host: Nodes, start: int, end: int, log: Array | None = None) -> bool:
    """Copy the donor's path between two nodes into the host, nearest the root first.

    Stop and return False at the first relation that would close a cycle.
    """
    path = np.empty(len(donor), np.int32)
    length = 0
    start_depth, end_depth = _depth(donor, start), _depth(donor, end)
    while start != end:  # always climb from the deeper end
        if start_depth < end_depth:
            start, end, start_depth, end_depth = end, start, end_depth, start_depth
        path[length] = start
        length += 1
        start, start_depth = donor[start], start_depth - 1
    for at in range(length - 1, -1, -1):
        child = path[at]
        if host[child] != donor[child] and _is_descendant(host, donor[child], child):
            log_move(log, Kind.CYCLE.value, child, donor[child])
            return False
        log_move(log, Kind.INJECTION.value, child, donor[child])
        host[child] = donor[child]
    return True


@kernel
def _mutate(
    indptr: Nodes,
    indices: Nodes,
    parent: Nodes,
    rate: float,
    seed: int,
    log: Array | None,
    stopping: Flag,
) -> None:
    np.random.seed(seed)
    genes, untried = np.empty(len(parent), np.int32), np.empty(len(parent), np.int32)
    drawn = 0
    for node in range(len(parent)):
        if np.random.random() < rate and parent[node] >= 0:  # an inside-out shuffle
            slot = random_index(drawn + 1)
            genes[drawn] = genes[slot]
            genes[slot], drawn = node, drawn + 1
    for gene in range(drawn):
        if stopping[0]:
            return
        child = genes[gene]
        degree = indptr[child + 1] - indptr[child]
        for at in range(degree):
            untried[at] = indices[indptr[child] + at]
        for left in range(degree, 0, -1):
            pick = random_index(left)
            candidate = untried[pick]
            untried[pick] = untried[left - 1]
            if candidate != parent[child] and not _is_descendant(parent, candidate, child):
                log_move(log, Kind.MUTATION.value, child, candidate)
                parent[child] = candidate
                break


@inner
def _depth(parent: Nodes, node: int) -> int:
    depth = 0
    while parent[node] >= 0:
        node, depth = parent[node], depth + 1
    return depth


@inner
def _is_descendant(parent: Nodes, node: int, ancestor: int) -> bool:
    while node >= 0 and node != ancestor:
        node = parent[node]
    return node >= 0
