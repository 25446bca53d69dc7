"""Beat the algorithm: improving a small tree by hand."""

from collections.abc import Sequence
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

import numpy as np
import param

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
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.state.data import Source, shared_entry
from explorer.ui.state.readiness import Model, Readiness

Edge = tuple[int, int]
_OPTIMUM = "optimum"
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
    optimum: Tree
    rival: Run


class Game(Model):
    """A swap takes two clicks, in either order: one edge comes in, and one goes out."""

    source: param.Parameter[Source] = param.Parameter("florentine")
    seed = param.Integer(0)
    board = param.ClassSelector(class_=Board)
    trees = param.List([], item_type=Tree, doc="The start, and the tree after each swap.")
    picked: param.Parameter[Edge | None] = param.Parameter(None, doc="The first edge of a swap.")

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs

    def begin(
        self, source: Source | None = None, seed: int | None = None, moves: Sequence[str] = ()
    ) -> None:
        """Start from a random tree, and repeat any `moves`. A large network is shrunk."""
        source, seed = source or self.source, self.seed if seed is None else seed

        def work(job: Job) -> tuple[Board, Tree]:
            if source == _GRID:
                data = solved_network(shared_entry("florentine", job), _GRID)
            else:
                data = shared_entry(source, job)
            if data.network.node_count > MAX_OPTIMUM_NODES:
                data = shrink(data, MAX_OPTIMUM_NODES - 2, "induced-walk", 0)
            network = data.network
            optimum = known_optimum(network, STRETCH)
            assert optimum
            starts = [random_tree(network, np.random.default_rng([seed, at])) for at in range(3)]
            start = max(starts, key=STRETCH)
            rival = evolve(data, method="paper", start=start, seed=seed)
            return Board(data, board_layout(network), optimum, rival), start

        def show(made: tuple[Board, Tree]) -> None:
            self.param.update(source=source, seed=seed, board=made[0], trees=[made[1]], picked=None)
            self.readiness = Readiness.READY
            for move in moves:
                self._repeat(move)

        def stopped() -> None:
            self.readiness = Readiness.READY if self.board else Readiness.STOPPED
            self.param.trigger("trees")  # the list goes back to the board on show

        self._jobs.start(self, work, show, "Setting up the game", stopped)

    def try_again(self) -> None:
        self.begin()

    @property
    def moves(self) -> list[str]:
        """Each swap as the ends of its two edges, such as "3-8-3-14"."""
        moves = []
        for before, after in pairwise(self.trees):
            if self.board and after is self.board.optimum:
                moves.append(_OPTIMUM)
            else:
                swapped = sorted(_edges_of(before) ^ _edges_of(after))
                moves.append("-".join(str(end) for edge in swapped for end in edge))
        return moves

    def _repeat(self, move: str) -> None:
        if move == _OPTIMUM:
            self.reveal()
            return
        links = {f"{a}-{b}": (a, b) for a, b in map(sorted, self.tree.network.edges.tolist())}
        ends, count = move.split("-"), len(self.trees)
        for name in ("-".join(ends[:2]), "-".join(ends[2:])):
            if name in links:
                self.click(*links[name])
        if len(self.trees) == count:
            self.picked = None
            raise ExplorerError(f"The address has a swap that this board cannot make: {move[:20]}.")

    @property
    def tree(self) -> Tree:
        return self.trees[-1]

    @property
    def own_trees(self) -> list[Tree]:
        """The player's trees before the optimum was shown, if it was."""
        return list(
            takewhile(lambda tree: not self.board or tree is not self.board.optimum, self.trees)
        )

    @property
    def edges(self) -> set[Edge]:
        return _edges_of(self.tree)

    def partners(self) -> set[Edge]:
        """The edges that can be swapped with the picked one."""
        if self.picked is None:
            return set()
        if self.picked not in self.edges:
            return self._cycle(self.picked)
        links = {_edge(*pair) for pair in self.tree.network.edges.tolist()} - self.edges
        return {link for link in links if self.picked in self._cycle(link)}

    def click(self, a: int, b: int) -> None:
        edge = _edge(a, b)
        if self.picked and edge in self.partners():
            edges = np.array(sorted(self.edges ^ {edge, self.picked}), np.int32)
            self._go(kruskal_tree(self.tree.network, edges))
        else:
            self.picked = None if edge == self.picked else edge

    def undo(self) -> None:
        self.param.update(
            trees=self.trees if self.picked else self.trees[:-1] or self.trees, picked=None
        )

    def reveal(self) -> None:
        """Take the optimum, as a move that can be undone."""
        if self.board and self.tree is not self.board.optimum:
            self._go(self.board.optimum)

    def _go(self, tree: Tree) -> None:
        self.param.update(trees=[*self.trees, tree], picked=None)

    def _cycle(self, link: Edge) -> set[Edge]:
        return {_edge(*pair) for pair in pairwise(path_between(self.tree.parent, *link))}


def _edges_of(tree: Tree) -> set[Edge]:
    return {_edge(*pair) for pair in tree.pairs().tolist()}


def _edge(a: int, b: int) -> Edge:
    return min(a, b), max(a, b)
