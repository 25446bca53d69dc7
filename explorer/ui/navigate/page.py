"""The page Navigate, as functions of the state."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.comparison import is_comparable
from explorer.trees.navigation import STRATEGIES
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.ui.navigate.work import CompareGuides, DrawGuide, FindRoutes, Routes, far_pair
from explorer.ui.state.address import in_address, read, written
from explorer.ui.state.data import Data
from explorer.ui.state.page import Scene
from explorer.ui.state.player import END
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.trees.breeding import Breed
from explorer.ui.trees.watched import TreeLooks, TreePage, Watched

GUIDES = {
    "own": "Your run’s best",
    "evolved": "Evolved tree",
    "paper": "Paper’s tree",
    "baseline": "Baseline",
}
PANELS = {
    "Routes": "routes",
    "Guides compared": "guides",
    "Outline": "outline",
    "Try it yourself": "own_search",
}
EPSILONS = dict(STRATEGIES)
_METHODS = {"evolved": Settings.of("memetic"), "paper": Settings.of("paper")}
_QUICK_REGIONS = 6_000


@dataclass(frozen=True)
class NavigateLooks(TreeLooks):
    search: str = in_address("search", STRATEGIES[0][0], choices=tuple(EPSILONS))
    panel: str = in_address("panel", "routes", choices=tuple(PANELS.values()))
    hints: bool = in_address("show-hints", False)


@dataclass(frozen=True)
class Journey:
    """It holds for as long as the network is `data`. Without ends, they are drawn by `pair`.

    The ends go by their ids, and the visitor's own `walk` by the numbers of its nodes.
    """

    data: Data | None = None
    source: str = in_address("from", "")
    target: str = in_address("to", "")
    pair: int = in_address("pair", 0, high=END)
    guide: str = in_address("guide", "", choices=tuple(GUIDES))
    step: int | None = in_address("step", None, int, high=END)
    walk: str = in_address("walk", "")
    with_regions: bool = in_address("regions", False)


@dataclass(frozen=True, eq=False)
class NavigateScene(Scene):
    """The baseline is the `guide` until the tree that is `wanted` is there."""

    dataset: Dataset
    guides: list[str]
    wanted: str
    guide: str
    drawing: Drawing
    ends: tuple[int, int]
    routes: Routes
    walk: list[int]
    table: pd.DataFrame | None
    has_regions: bool
    leaves_own_out: bool

    @property
    def last_step(self) -> int:
        return max(map(len, self.routes.values())) - 1


def journey(state: State) -> Journey:
    own, data = state.of(Journey), state.of(Watched).data
    return own if own.data == data else Journey(data)


def on_journey(state: State, name: str, value: Any) -> State:
    return state.having(replace(journey(state), **{name: value}))


def with_end(state: State, scene: NavigateScene, end: int, node: int | None) -> State:
    if node is None:
        return state
    ids, ends = scene.dataset.network.ids, list(scene.ends)
    ends[end] = node
    own = replace(journey(state), source=ids[ends[0]], target=ids[ends[1]], step=None, walk="")
    return state.having(own)


def with_random_pair(state: State) -> State:
    own = journey(state)
    return state.having(replace(own, source="", target="", pair=own.pair + 1, step=None, walk=""))


def at_step(state: State, scene: NavigateScene, step: int) -> State:
    return on_journey(state, "step", step if step < scene.last_step else None)


def walked_to(state: State, scene: NavigateScene, node: int) -> State:
    """Take a step of one's own, or go back to a node of the walk."""
    walk = _walk(scene.dataset.network, scene.ends, [*scene.walk[1:], node])
    return on_journey(state, "walk", "-".join(map(str, walk[1:])))


def _walk(network: Network, ends: tuple[int, int], nodes: list[int]) -> list[int]:
    """A walk takes only links, and ends where it arrives."""
    walk = [ends[0]]
    for node in nodes:
        if node in walk:
            walk = walk[: walk.index(node) + 1]
        elif walk[-1] != ends[1] and node in network.neighbours(walk[-1]):
            walk.append(node)
    return walk


class NavigatePage(TreePage[NavigateScene]):
    name, title = "navigate", "Navigate"

    def scene(self, state: State, results: Results) -> NavigateScene | None:
        watched, own = state.of(Watched), journey(state)
        dataset = watched.data.loaded(results)
        baseline = results.get(DrawGuide(dataset)) if dataset else None
        if dataset is None or baseline is None:
            return None
        trees = _trees(dataset, watched, results) | {"baseline": baseline.tree}
        wanted = own.guide if own.guide in trees else next(iter(trees))
        guide = "baseline"
        drawing: Drawing | None = baseline
        if wanted != guide and trees[wanted]:
            guide, drawing = wanted, results.get(DrawGuide(dataset, trees[wanted]))
        if drawing is None:
            return None
        network, epsilon = dataset.network, EPSILONS[state.of(NavigateLooks).search]
        ends = far_pair(dataset, own.pair)
        if own.source in network.ids and own.target in network.ids:
            ends = network.ids.index(own.source), network.ids.index(own.target)
        routes = results.get(FindRoutes(drawing.tree, *ends, epsilon))
        assert routes
        walk = _walk(network, ends, list(map(int, re.findall("[0-9]{1,9}", own.walk))))
        has_regions = own.with_regions or len(dataset.names) <= _QUICK_REGIONS
        named = tuple((GUIDES[name], tree) for name, tree in trees.items() if tree)
        table = None
        if len(named) == len(trees):
            table = results.get(CompareGuides(dataset, named, has_regions))
        leaves_own_out = watched.reached > 0 and "own" not in trees
        return NavigateScene(
            dataset, list(trees), wanted, guide, drawing, ends, routes, walk, table, has_regions,
            leaves_own_out,
        )  # fmt: skip

    def address(self, state: State, results: Results) -> dict[str, Any]:
        values = super().address(state, results)
        return values | written(journey(state)) | written(state.of(NavigateLooks))

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        state = super().opened(state, values, results)
        state = state.having(Journey(state.of(Watched).data, **read(Journey, values)))
        return state.having(NavigateLooks(**read(NavigateLooks, values)))

    def subject(self, state: State) -> Hashable:
        return state.of(Watched).data


def _trees(dataset: Dataset, watched: Watched, results: Results) -> dict[str, Tree | None]:
    """The run of Evolve if it can guide, and a run of each method. None is on its way."""
    trees: dict[str, Tree | None] = {}
    if watched.reached > 0:
        request = Breed(dataset, watched.settings, watched.reached)
        bred = request.bred(results)
        if bred is None or not request.is_answered_by(bred):
            trees["own"] = None
        elif is_comparable(bred.run):
            trees["own"] = bred.up_to(watched.reached).best
    for name, settings in _METHODS.items():
        request = Breed(dataset, settings, purpose=f"Evolving the {settings.method} tree")
        bred = request.bred(results)
        trees[name] = bred.run.best if bred and bred.has_ended else None
    return trees
