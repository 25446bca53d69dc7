"""The page Inside, as functions of the state. It follows the run of Evolve."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from explorer.trees.settings import MAX_GENERATIONS, MAX_POPULATION
from explorer.ui.inside.work import Parents, Trace, Traced
from explorer.ui.state.address import in_address, read, written
from explorer.ui.state.page import Scene
from explorer.ui.state.player import END, Timeline
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.trees.watched import TreePage, Watched


@dataclass(frozen=True)
class Followed:
    """A mating, by the generation that its children join, while Evolve stays `beside` it."""

    beside: Hashable = None
    children: int = in_address("children", 0, low=1, high=MAX_GENERATIONS)
    pair: int = in_address("pair", 0, low=1, high=MAX_POPULATION)
    move: int = in_address("move", 0, high=END)


@dataclass(frozen=True, eq=False)
class InsideScene(Scene):
    traced: Traced
    move: int

    @property
    def generation(self) -> int:
        """The generation that the children join."""
        return self.traced.mating.parents.index + 1

    @property
    def pair(self) -> int:
        return self.traced.mating.pair + 1

    @property
    def timeline(self) -> Timeline:
        last = len(self.traced.mating.scenes) - 1
        return Timeline(self.move, last, last, min(last - self.move, 1))


def followed(state: State) -> Followed:
    watched, own = state.of(Watched), state.of(Followed)
    beside = watched.data, watched.settings, watched.generation
    return own if own.beside == beside else Followed(beside, max(watched.generation, 1))


def with_children(state: State, generation: int) -> State:
    return state.having(replace(followed(state), children=generation, pair=0, move=0))


def with_pair(state: State, pair: int) -> State:
    return state.having(replace(followed(state), pair=pair, move=0))


class InsidePage(TreePage[InsideScene]):
    name, title, speed = "inside", "Inside", 0.5

    def scene(self, state: State, results: Results) -> InsideScene | None:
        watched, own = state.of(Watched), followed(state)
        dataset = watched.data.loaded(results)
        if dataset is None:
            return None
        run = results.belongings.result_of(dataset, watched.settings)
        parents = results.get(Parents(dataset, watched.settings, own.children, run))
        if parents is None:
            return None
        results.put(Parents(dataset, watched.settings, parents.index + 1), parents)
        traced = results.get(Trace(parents, watched.settings, own.pair))
        return traced and InsideScene(traced, min(own.move, len(traced.mating.scenes) - 1))

    def address(self, state: State, results: Results) -> dict[str, Any]:
        return super().address(state, results) | written(followed(state))

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        state = super().opened(state, values, results).having(Followed())
        return state.having(replace(followed(state), **read(Followed, values)))

    def subject(self, state: State) -> Hashable:
        return state.of(Watched).data, state.of(Watched).settings

    def settled(self, state: State, scene: InsideScene) -> State:
        return state.having(replace(followed(state), children=scene.generation, move=scene.move))

    def frame(self, state: State) -> int:
        return followed(state).move

    def at_frame(self, state: State, frame: int) -> State:
        return state.having(replace(followed(state), move=frame))
