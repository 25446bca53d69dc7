"""The page Evolve, as functions of the state."""

from collections.abc import Hashable, Mapping
from typing import Any

from explorer.ui.evolve.scene import EvolveLooks, EvolveScene, evolve_scene
from explorer.ui.state.address import read, written
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.trees.breeding import Breed
from explorer.ui.trees.watched import TreePage, Watched


class EvolvePage(TreePage[EvolveScene]):
    name, title = "evolve", "Evolve"

    def scene(self, state: State, results: Results) -> EvolveScene | None:
        return evolve_scene(state.of(Watched), state.of(EvolveLooks).side, results)

    def address(self, state: State, results: Results) -> dict[str, Any]:
        return super().address(state, results) | written(state.of(EvolveLooks))

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        looks = EvolveLooks(**read(EvolveLooks, values))
        return super().opened(state, values, results).having(looks)

    def subject(self, state: State) -> Hashable:
        return state.of(Watched).data, state.of(Watched).settings

    def settled(self, state: State, scene: EvolveScene) -> State:
        watched = state.of(Watched)
        generation, reached = watched.generation, watched.reached
        if scene.generation in (generation, scene.last):
            generation, reached = scene.generation, max(reached, scene.generation)
        if scene.last is not None:
            reached = min(reached, scene.last)
        return state.changed(Watched, generation=generation, reached=reached)

    def cancelled(self, state: State, results: Results) -> State:
        watched = state.of(Watched)
        dataset = watched.data.loaded(results)
        bred = results.peek(Breed(dataset, watched.settings)) if dataset else None
        if not bred:
            return state
        generation, reached = (min(at, bred.newest) for at in (watched.generation, watched.reached))
        return state.changed(Watched, generation=generation, reached=reached)

    def frame(self, state: State) -> int:
        return state.of(Watched).generation

    def at_frame(self, state: State, frame: int) -> State:
        return state.changed(Watched, generation=min(frame, state.of(Watched).settings.generations))
