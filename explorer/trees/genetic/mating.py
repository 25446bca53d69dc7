"""Replay one mating of a run move by move, with the run's own operators and seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.shape import path_between, reroot
from explorer.trees.genetic.evolution import (
    Generation,
    improve_and_score,
    mate,
    select,
    selection_shares,
)
from explorer.trees.genetic.moves import Kind, Move
from explorer.trees.operators import CROSSOVER_ATTEMPTS
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree

Edges = list[tuple[int, int]]
_ONE_BY_ONE = 8  # moves of one kind that get a scene each; any more share one scene
_MATES = "AB"


class Side(NamedTuple):
    """One mate at one moment. `marked` lists the edges to highlight, by their role in the move."""

    parent: Nodes
    marked: dict[str, Edges]
    ringed: tuple[int, ...] = ()


class Scene(NamedTuple):
    title: str
    sentence: str
    sides: tuple[Side, ...]


@dataclass(frozen=True, eq=False)
class Mating:
    """One traced mating.

    `shares` has each rank's chance of selection. `drawn` has the ranks of all selected trees, of
    which consecutive ones form pairs.
    """

    parents: Generation
    shares: Floats
    drawn: Array
    pair: int
    scenes: tuple[Scene, ...]

    @property
    def ranks(self) -> list[int]:
        return self.drawn[2 * self.pair : 2 * self.pair + 2].tolist()


def pair_count(settings: Settings) -> int:
    return (settings.population - settings.elite + 1) // 2


def trace_mating(parents: Generation, settings: Settings, pair: int | None = None) -> Mating:
    """Trace one pair. The default prefers two different trees and a rejected crossover."""
    drawn = select(parents, settings)
    mates, index = [parents.population[rank] for rank in drawn], parents.index + 1

    def mated(number: int) -> tuple[list[Tree], list[Move]]:
        moves: list[Move] = []
        return mate(mates, index, settings, 2 * number, moves), moves

    def teaching_value(number: int) -> tuple[bool, bool, int]:
        mates_differ = len(set(mates[2 * number : 2 * number + 2])) == 2
        cycles = sum(move.kind == Kind.CYCLE for move in mated(number)[1])
        return mates_differ, cycles in (1, 2), -int(drawn[2 * number : 2 * number + 2].sum())

    if pair is None:
        pair = max(range(min(pair_count(settings), 12)), key=teaching_value)
    children, moves = mated(pair)
    scored = [
        improve_and_score(index, settings, child, 2 * pair + at)
        for at, child in enumerate(children)
    ]
    replay = _Replay(mates[2 * pair : 2 * pair + 2], settings.own_operators)
    sentence = _selection_sentence(settings, drawn[2 * pair : 2 * pair + 2])
    scenes = [replay.scene("Selection", sentence), *replay.scenes_for(moves)]
    if settings.local_search:
        for at, (child, _) in enumerate(scored):
            sentence = f"Edges of {_MATES[at]} are exchanged for as long as that helps."
            scenes.append(replay.change("Local search", sentence, at, child.parent))
    scores = " and ".join(f"{score:.4f}" for _, score in scored)
    sentence = f"They score {scores}, and enter generation {index}."
    scenes.append(replay.scene("The children", sentence))
    return Mating(parents, selection_shares(parents, settings), drawn, pair, tuple(scenes))


def _selection_sentence(settings: Settings, ranks: Array) -> str:
    if "selection" in settings.own_operators:
        how = f"your function {settings.own_operators['selection']}"
    else:
        how = "the roulette wheel" if settings.selection == "roulette" else "tournament"
    sentence = f"Drawn by {how}: {' and '.join(f'rank {rank + 1}' for rank in ranks)}."
    if len(ranks) == 1:
        sentence += " Without a mate, this tree only mutates."
    return sentence


class _Replay:
    """Applies the moves that the operators logged, and describes each as a scene.

    The host is the mate that is being changed.
    """

    def __init__(self, mates: list[Tree], own_operators: dict[str, str]) -> None:
        self._network, self._names = mates[0].network, mates[0].network.names
        self._own_operators = own_operators
        self._trees = [tree.parent for tree in mates]
        self._before, self._host, self._attempts = self._trees, 0, 0
        self._paths: list[Edges] = [[], []]
        self._ringed: tuple[int, ...] = ()

    def scene(self, title: str, sentence: str, **marked: Edges) -> Scene:
        """Make a scene that marks edges in the host, and shows the other mate's path."""
        sides = []
        for at, parent in enumerate(self._trees):
            is_marked = bool(marked) and at == self._host
            edges = marked if is_marked else {"path": self._paths[at]}
            sides.append(Side(parent, edges, self._ringed))
        return Scene(title, sentence, tuple(sides))

    def change(
        self, title: str, sentence: str, host: int, parent: Nodes, mark: str = "new"
    ) -> Scene:
        """Replace a mate by another tree, and mark the edges that come and go."""
        old, new = (
            {(min(edge), max(edge)) for edge in _edges(tree)}
            for tree in (self._trees[host], parent)
        )
        self._set(host, parent)
        sentence += f" {len(new - old):,} of {len(new):,} edges change."
        return self.scene(title, sentence, **{mark: sorted(new - old), "old": sorted(old - new)})

    def scenes_for(self, moves: list[Move]) -> Iterator[Scene]:
        for kind, group in groupby(moves, key=lambda move: move.kind):
            alike = list(group)
            match kind:
                case Kind.INJECTION | Kind.MUTATION:
                    steps = [[move] for move in alike[:_ONE_BY_ONE]] + [alike[_ONE_BY_ONE:]]
                    yield from (self._new_parents(step) for step in steps if step)
                case Kind.HOST:
                    self._host = alike[-1].node
                case Kind.ROOT:
                    yield self._root(alike[0])
                case Kind.ATTEMPT:
                    yield self._attempt(alike[0])
                case Kind.CYCLE:
                    yield self._cycle(alike[0])
                case Kind.NEIGHBOURHOOD:
                    yield from self._graft(alike[0])
                case Kind.OWN_CROSSOVER:
                    yield from self._own_crossover(alike[0])
                case Kind.OWN_MUTATION:
                    yield self._own_mutation(alike[0])
        self._paths, self._ringed = [[], []], ()

    def _own_crossover(self, move: Move) -> Iterator[Scene]:
        name = self._own_operators["crossover"]
        for host, parent in enumerate(move.children):
            sentence = f"Your function {name} makes this child, which replaces {_MATES[host]}."
            yield self.change(f"Crossover into {_MATES[host]}", sentence, host, parent)

    def _own_mutation(self, move: Move) -> Scene:
        self._paths, self._ringed = [[], []], ()
        host = _MATES[move.node]
        sentence = f"Your function {self._own_operators['mutation']} mutates {host}."
        return self.change(f"Mutation in {host}", sentence, move.node, move.children[0], "mutation")

    def _set(self, host: int, parent: Nodes) -> None:
        self._host = host
        self._trees = [parent if at == host else tree for at, tree in enumerate(self._trees)]

    def _root(self, move: Move) -> Scene:
        self._before = self._trees = [tree.copy() for tree in self._trees]
        for tree in self._trees:
            reroot(tree, move.node)
        self._ringed = (move.node,)
        sentence = (
            f"Both trees are now rooted at {self._names[move.node]}. Their edges stay the same."
        )
        return self.scene("A new root", sentence)

    def _attempt(self, move: Move) -> Scene:
        self._attempts, self._ringed = self._attempts + 1, move[1:3]
        paths = [path_between(tree, *move[1:3]) for tree in self._trees]
        self._paths = [
            [(a, b) if tree[a] == b else (b, a) for a, b in pairwise(path)]
            for tree, path in zip(self._trees, paths, strict=True)
        ]
        ends = " and ".join(self._names[node] for node in move[1:3])
        sentence = f"Each tree has one path between {ends}, and gives it to the other."
        return self.scene(f"Attempt {self._attempts}: two paths", sentence)

    def _cycle(self, move: Move) -> Scene:
        host = self._trees[self._host]
        loop = path_between(host, move.other, move.node)
        last = ", and it was the last" if self._attempts == CROSSOVER_ATTEMPTS else ""
        sentence = (
            f"In {_MATES[self._host]}, {self._names[move.other]} is a descendant of "
            f"{self._names[move.node]}, "
            f"and cannot be its parent. The attempt is undone{last}."
        )
        scene = self.scene("Rejected: a cycle", sentence, cycle=[move[1:3], *pairwise(loop)])
        self._trees = self._before
        return scene

    def _new_parents(self, moves: list[Move]) -> Scene:
        parent, host = self._trees[self._host].copy(), _MATES[self._host]
        old = [(node, int(parent[node])) for _, node, other, _ in moves if parent[node] != other]
        for _, node, other, _ in moves:
            parent[node] = other
        self._set(self._host, parent)
        child, above = (self._names[node] for node in moves[0][1:3])
        if len(moves) > 1:
            sentence = f"{len(moves):,} more nodes get a new parent in the same way."
        elif old:
            sentence = f"{child} gets the parent {above} in place of {self._names[old[0][1]]}."
        else:
            sentence = f"{child} already has the parent {above}."
        edges = [move[1:3] for move in moves]
        if moves[0].kind == Kind.INJECTION:
            return self.scene(f"Injection into {host}", sentence, new=edges, old=old)
        self._paths = [[], []]
        self._ringed = (moves[0].node,) if len(moves) == 1 else ()
        return self.scene(f"Mutation in {host}", sentence, mutation=edges, old=old)

    def _graft(self, move: Move) -> Iterator[Scene]:
        inside = np.zeros(len(self._names), bool)
        inside[breadth_first_order(self._network.adjacency, move.node)[0][: move.other]] = True
        self._paths = [
            [e for e in _edges(tree) if inside[e[0]] and inside[e[1]]] for tree in self._trees
        ]
        self._ringed = (move.node,)
        sentence = (
            f"Each tree gives the other its edges among the {move.other:,} nodes nearest to "
            f"{self._names[move.node]}."
        )
        yield self.scene("A neighbourhood", sentence)
        for host, parent in enumerate(move.children):
            sentence = (
                "It takes the other’s edges, and drops those of its own that would close a cycle."
            )
            yield self.change(f"Graft into {_MATES[host]}", sentence, host, parent)


def _edges(parent: Nodes) -> Edges:
    return [(node, above) for node, above in enumerate(parent.tolist()) if above >= 0]
