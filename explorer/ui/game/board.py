"""A small network, and the swaps that a player makes on it."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.data.samplers import shrink
from explorer.data.shape import path_between
from explorer.errors import ExplorerError
from explorer.plots.trees.network_layout import board_layout
from explorer.studies.solved import solved_network
from explorer.trees.optimum import MAX_OPTIMUM_NODES, known_optimum
from explorer.trees.run import Run, evolve
from explorer.trees.scoring.criteria import STRETCH
from explorer.trees.spanning import kruskal_tree
from explorer.trees.starts import random_tree
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.state.data import shared_entry

Edge = tuple[int, int]
OPTIMUM = "optimum"  # the move that shows it; a swap is the ends of its edges, such as "3-8-3-14"
_GRID = "grid 4 × 4"
BOARDS = {
    "Florentine families": "florentine",
    "Grid, 4 × 4": _GRID,
    "Part of the karate club": "karate",
    "Part of Les Misérables": "les-miserables",
}


class Board(NamedTuple):
    dataset: Dataset
    points: Array
    start: Tree
    optimum: Tree
    rival: Run


@dataclass(frozen=True)
class SetUp(Request[Board]):
    """Start from a random tree. A large network is shrunk."""

    source: str | Dataset
    seed: int

    label = "Setting up the game"

    def work(self, job: Job) -> Board:
        if self.source == _GRID:
            data = solved_network(shared_entry("florentine", job), _GRID)
        else:
            data = shared_entry(self.source, job)
        if data.network.node_count > MAX_OPTIMUM_NODES:
            data = shrink(data, MAX_OPTIMUM_NODES - 2, "induced-walk", 0)
        network = data.network
        optimum = known_optimum(network, STRETCH)
        assert optimum
        starts = [random_tree(network, np.random.default_rng([self.seed, at])) for at in range(3)]
        start = max(starts, key=STRETCH)
        rival = evolve(data, method="paper", start=start, seed=self.seed)
        return Board(data, board_layout(network), start, optimum, rival)


@dataclass(frozen=True)
class Replay(Request[list[Tree]]):
    """The start, and the tree after each move."""

    start: Tree
    optimum: Tree
    moves: tuple[str, ...]

    is_instant = True

    def work(self, job: Job) -> list[Tree]:
        trees = [self.start]
        for move in self.moves:
            trees.append(self.optimum if move == OPTIMUM else _swapped(trees[-1], move))
        return trees


def edge(a: int, b: int) -> Edge:
    return min(a, b), max(a, b)


def edges_of(tree: Tree) -> set[Edge]:
    return {edge(*pair) for pair in tree.pairs().tolist()}


def partners(tree: Tree, picked: Edge) -> set[Edge]:
    """The edges that can be swapped with one."""

    def cycle(link: Edge) -> set[Edge]:
        return {edge(*pair) for pair in pairwise(path_between(tree.parent, *link))}

    if picked not in edges_of(tree):
        return cycle(picked)
    return {link for link in _links(tree) - edges_of(tree) if picked in cycle(link)}


def swap_of(one: Edge, other: Edge) -> str:
    return "-".join(str(end) for own in sorted([one, other]) for end in own)


def _links(tree: Tree) -> set[Edge]:
    return {edge(*pair) for pair in tree.network.edges.tolist()}


def _swapped(tree: Tree, move: str) -> Tree:
    by_name, ends = {f"{a}-{b}": (a, b) for a, b in _links(tree)}, move.split("-")
    one, other = by_name.get("-".join(ends[:2])), by_name.get("-".join(ends[2:]))
    if one is None or other is None or other not in partners(tree, one):
        raise ExplorerError(f"The address has a swap that this board cannot make: {move[:20]}.")
    return kruskal_tree(tree.network, np.array(sorted(edges_of(tree) ^ {one, other}), np.int32))
