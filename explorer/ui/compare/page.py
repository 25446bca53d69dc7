"""The page of the good, the bad and the ugly, as functions of the state."""

from collections.abc import Hashable, Mapping
from typing import Any

from explorer.trees.run import Run
from explorer.ui.compare.scene import (
    NO_WISHES,
    CompareScene,
    Comparison,
    Pick,
    Wish,
    compare_scene,
    ended_runs,
)
from explorer.ui.state.address import (
    LARGEST,
    read,
    under_prefix,
    whole_number,
    with_prefix,
    written,
)
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.trees.settings_address import address_values, settings_in
from explorer.ui.trees.watched import TreePage, Watched

_LETTERS = "abc"


def with_runs(state: State, name: str, value: int) -> State:
    """Another number of "runs", or another "first" seed."""
    return state.changed(Comparison, given=(), **{name: value})


def with_next_seeds(state: State) -> State:
    own = state.of(Comparison)
    first = (own.first + own.runs) % LARGEST
    return state.changed(Comparison, first=first, wishes=NO_WISHES, given=())


def with_run_in(state: State, slot: int, run: Run | None) -> State:
    """A run's best tree, or else the baseline."""
    return _wishing(state, slot, Pick(run.settings, run.best_generation, 0) if run else "baseline")


def with_tree_in(state: State, scene: CompareScene, slot: int, name: str, value: int) -> State:
    """Another "generation" or "rank" of the slot's run. Ranks count from 1 here."""
    pick = pick_in(scene, slot)
    if pick is None:
        return state
    if name == "rank":
        return _wishing(state, slot, pick._replace(rank=min(value, pick.settings.population) - 1))
    return _wishing(state, slot, pick._replace(generation=min(value, pick.settings.generations)))


def pick_in(scene: CompareScene, slot: int) -> Pick | None:
    wish, choice, _ = scene.slots[slot]
    if choice:
        return Pick(choice.run.settings, choice.generation, choice.rank)
    return wish if isinstance(wish, Pick) else None


def _wishing(state: State, slot: int, wish: Wish) -> State:
    data = state.of(Watched).data
    wishes = list(state.of(Comparison).wishes_on(data))
    wishes[slot] = wish
    return state.changed(Comparison, wishes=tuple(wishes), wished_on=data)


class ComparePage(TreePage[CompareScene]):
    name, title = "compare", "Good, bad and ugly"

    def scene(self, state: State, results: Results) -> CompareScene | None:
        return compare_scene(state.of(Watched).data, state.of(Comparison), results)

    def address(self, state: State, results: Results) -> dict[str, Any]:
        comparison = state.of(Comparison)
        values = super().address(state, results) | written(comparison)
        for letter, wish in zip(
            _LETTERS, comparison.wishes_on(state.of(Watched).data), strict=True
        ):
            if isinstance(wish, Pick):
                tree = address_values(wish.settings, results.belongings)
                tree |= {"generation": wish.generation, "rank": wish.rank + 1}
                values |= with_prefix(letter, tree)
            elif wish:
                values[letter] = wish
        return values

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        state = super().opened(state, values, results)
        wishes = tuple(_wish_in(values, letter, results.belongings) for letter in _LETTERS)
        data = state.of(Watched).data
        return state.having(Comparison(wishes=wishes, wished_on=data, **read(Comparison, values)))

    def subject(self, state: State) -> Hashable:
        return state.of(Watched).data, state.of(Comparison).runs, state.of(Comparison).first

    def settled(self, state: State, scene: CompareScene) -> State:
        for at, slot in enumerate(scene.slots):
            if slot.wish and slot.choice:  # its run may end before that generation
                state = _wishing(state, at, pick_in(scene, at))
        return state

    def cancelled(self, state: State, results: Results) -> State:
        dataset, comparison = state.of(Watched).data.loaded(results), state.of(Comparison)
        ended = ended_runs(dataset, comparison, results) if dataset and not comparison.given else []
        return state.changed(Comparison, runs=len(ended)) if ended else state


def _wish_in(values: Mapping[str, str], letter: str, belongings: Belongings) -> Wish:
    tree = under_prefix(letter, values)
    if not tree:
        return "baseline" if letter in values else None
    settings = settings_in(tree, belongings)
    generation = whole_number(tree, "generation", 0, 0, settings.generations)
    return Pick(settings, generation, whole_number(tree, "rank", 1, 1, settings.population) - 1)
