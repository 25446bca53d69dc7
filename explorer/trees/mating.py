"""One mating of a run, move by move. It is made again by the run's own code, from its own seed."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.shape import path_between, reroot
from explorer.trees.evolution import Generation, bring_up, mate, select
from explorer.trees.moves import Kind, Move
from explorer.trees.operators import CROSSOVER_ATTEMPTS
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree

Edges = list[tuple[int, int]]
_ONE_BY_ONE = 8  # of a long path or many mutations; the rest make one scene
_MATES = "AB"


class Side(NamedTuple):
    """One mate at one moment. `marked` has edges by their part in the move."""

    parent: Nodes
    marked: dict[str, Edges]
    ringed: tuple[int, ...] = ()


class Scene(NamedTuple):
    title: str
    sentence: str
    sides: tuple[Side, ...]


@dataclass(frozen=True, eq=False)
class Mating:
    """`shares` has each rank's chance, and `drawn` the ranks of all mates, two by two."""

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
    """Follow one pair; by default, the first that has both a rejected cycle and a real exchange."""
    shares, drawn = select(parents, settings)
    mates, index = [parents.population[rank] for rank in drawn], parents.index + 1

    def made(number: int) -> tuple[list[Tree], list[Move]]:
        moves: list[Move] = []
        return mate(mates, index, settings, 2 * number, moves), moves

    def interest(number: int) -> tuple[bool, bool]:
        cycles = sum(move.kind == Kind.CYCLE for move in made(number)[1])
        return len(set(mates[2 * number : 2 * number + 2])) == 2, 0 < cycles < 3

    if pair is None:
        pair = max(range(min(pair_count(settings), 12)), key=interest)
    mutated, moves = made(pair)
    raised = [bring_up(index, settings, tree, 2 * pair + at) for at, tree in enumerate(mutated)]
    story = _Story(mates[2 * pair : 2 * pair + 2])
    ranks = " and ".join(str(rank + 1) for rank in drawn[2 * pair : 2 * pair + 2])
    how = "the roulette wheel" if settings.selection == "roulette" else "tournament"
    alone = " Without a mate, this tree only mutates." * (len(mutated) == 1)
    scenes = [story.scene("Selection", f"Drawn by {how}, from the ranks: {ranks}.{alone}")]
    scenes += story.tell(moves)
    for at, (child, _) in enumerate(raised if settings.local_search else ()):
        sentence = f"Edges of {_MATES[at]} are exchanged for as long as that helps."
        scenes.append(story.change("Local search", sentence, at, child.parent))
    scores = " and ".join(f"{score:.4f}" for _, score in raised)
    sentence = f"They join generation {index}, beside the elite, with {scores}."
    scenes.append(story.scene("The children", sentence))
    return Mating(parents, shares, drawn, pair, tuple(scenes))


class _Story:
    """Applies the moves that the operators noted, and describes each."""

    def __init__(self, mates: list[Tree]) -> None:
        self._network, self._names = mates[0].network, mates[0].network.names
        self._trees = [tree.parent for tree in mates]
        self._before, self._host, self._attempts = self._trees, 0, 0
        self._paths: list[Edges] = [[], []]
        self._ringed: tuple[int, ...] = ()

    def scene(self, title: str, sentence: str, **marked: Edges) -> Scene:
        """The host gets the marks, and the other mate shows the path that it gives."""
        sides = (
            Side(
                parent,
                marked if marked and at == self._host else {"path": self._paths[at]},
                self._ringed,
            )
            for at, parent in enumerate(self._trees)
        )
        return Scene(title, sentence, tuple(sides))

    def change(self, title: str, sentence: str, host: int, parent: Nodes) -> Scene:
        old, new = (
            {tuple(sorted(e)) for e in _edges(tree)} for tree in (self._trees[host], parent)
        )
        self._set(host, parent)
        sentence += f" {len(new - old):,} of {len(new):,} edges change."
        return self.scene(title, sentence, new=sorted(new - old), old=sorted(old - new))  # type: ignore[arg-type]

    def tell(self, moves: list[Move]) -> Iterator[Scene]:
        for kind, run in groupby(moves, key=lambda move: move.kind):
            alike = list(run)
            if kind in (Kind.INJECTION, Kind.MUTATION):
                steps = [[move] for move in alike[:_ONE_BY_ONE]] + [alike[_ONE_BY_ONE:]]
                yield from (self._rehang(step) for step in steps if step)
            elif kind == Kind.HOST:
                self._host = alike[-1].node
            elif kind == Kind.NEIGHBOURHOOD:
                yield from self._graft(alike[0])
            else:
                yield {Kind.ROOT: self._root, Kind.ATTEMPT: self._attempt, Kind.CYCLE: self._cycle}[
                    kind
                ](alike[0])
        self._paths, self._ringed = [[], []], ()

    def _set(self, host: int, parent: Nodes) -> None:
        self._host = host
        self._trees = [parent if at == host else tree for at, tree in enumerate(self._trees)]

    def _root(self, move: Move) -> Scene:
        self._before = self._trees = [tree.copy() for tree in self._trees]
        for tree in self._trees:
            reroot(tree, move.node)
        self._ringed = (move.node,)
        sentence = f"Both trees now hang from {self._names[move.node]}. Their edges stay the same."
        return self.scene("A new root", sentence)

    def _attempt(self, move: Move) -> Scene:
        self._attempts, self._ringed = self._attempts + 1, move[1:3]
        paths = [path_between(tree, *move[1:3]) for tree in self._trees]
        self._paths = [
            [(a, b) if tree[a] == b else (b, a) for a, b in pairwise(path)]
            for tree, path in zip(self._trees, paths, strict=True)
        ]
        ends = " and ".join(self._names[node] for node in move[1:3])
        sentence = f"Each tree has one path between {ends}, and offers it to the other."
        return self.scene(f"Attempt {self._attempts}: two paths", sentence)

    def _cycle(self, move: Move) -> Scene:
        host = self._trees[self._host]
        loop = path_between(host, move.other, move.node)
        last = self._attempts == CROSSOVER_ATTEMPTS
        sentence = (
            f"In {_MATES[self._host]}, {self._names[move.other]} hangs below "
            f"{self._names[move.node]}, "
            f"and cannot be its parent. The attempt is undone{', and it was the last' * last}."
        )
        scene = self.scene("Rejected: a cycle", sentence, cycle=[move[1:3], *pairwise(loop)])
        self._trees = self._before
        return scene

    def _rehang(self, moves: list[Move]) -> Scene:
        parent, host = self._trees[self._host].copy(), _MATES[self._host]
        old = [(node, int(parent[node])) for _, node, other, _ in moves if parent[node] != other]
        for _, node, other, _ in moves:
            parent[node] = other
        self._set(self._host, parent)
        child, above = (self._names[node] for node in moves[0][1:3])
        if len(moves) > 1:
            sentence = f"{len(moves):,} more nodes get a new parent in the same way."
        elif old:
            sentence = f"{child} leaves {self._names[old[0][1]]}, and hangs on {above}."
        else:
            sentence = f"{child} hangs on {above} already."
        edges = [move[1:3] for move in moves]
        if moves[0].kind == Kind.INJECTION:
            return self.scene(f"Injection into {host}", sentence, new=edges, old=old)
        self._paths, self._ringed = [[], []], (moves[0].node,) * (len(moves) == 1)
        return self.scene(f"Mutation in {host}", sentence, mutation=edges, old=old)

    def _graft(self, move: Move) -> Iterator[Scene]:
        inside = np.zeros(len(self._names), bool)
        inside[breadth_first_order(self._network.adjacency, move.node)[0][: move.other]] = True
        self._paths = [
            [e for e in _edges(tree) if inside[e[0]] and inside[e[1]]] for tree in self._trees
        ]
        self._ringed = (move.node,)
        sentence = (
            f"Each tree offers its edges among the {move.other:,} nodes nearest to "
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
