"""Pinning and moving the pages of the tree on show, and the other actions on a menu."""

from dataclasses import dataclass

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.shape import path_between
from explorer.reading.file import File
from explorer.reading.loading import reading_options
from explorer.reading.node_rows import read_kept, read_visits
from explorer.trees.menus.constraining import node_numbers, possible_parents
from explorer.trees.node_tables import Rows
from explorer.trees.run import Run
from explorer.ui.evolve.scene import EvolveScene
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.trees.watched import UNLIMITED, Watched, restarted, with_setting

Changes = dict[str, str | None]


@dataclass(frozen=True)
class WaitingPins:
    """Changes to the pins wait, so that one search can take several. Their owner is the data.

    Each has a child's id and its new parent's, or None to take its pin out.
    """

    changes: tuple[tuple[str, str | None], ...] = ()


def waiting_pins(state: State, dataset: Dataset) -> Changes:
    return dict(state.of(WaitingPins, dataset).changes)


def wanted_pins(state: State, run: Run) -> dict[str, str]:
    """The pins that the next search will have."""
    both = _held(run) | waiting_pins(state, run.dataset)
    return {child: above for child, above in both.items() if above is not None}


def places_for(scene: EvolveScene, node: int) -> list[int]:
    """The other nodes that link to a node, and do not hang below it."""
    shape = scene.tree.shape
    linking = possible_parents(scene.run.dataset, scene.settings, scene.tree.network, node)
    offset = shape.position[linking] - shape.position[node]
    is_below = (offset >= 0) & (offset < shape.size[node])
    return list(linking[~is_below & (linking != shape.parent[node])].tolist())


def pinned(state: State, scene: EvolveScene, node: int) -> State:
    """Keep a node where it is, with the way to it from the root."""
    return _waiting(state, scene, _way_to(scene, node) | _moves(state, scene))


def with_entries_pinned(state: State, scene: EvolveScene, node: int) -> State:
    ids, children = scene.tree.network.ids, np.flatnonzero(scene.tree.shape.parent == node)
    entries: Changes = {ids[child]: ids[node] for child in children}
    return _waiting(state, scene, _way_to(scene, node) | entries | _moves(state, scene))


def unpinned(state: State, scene: EvolveScene, node: int) -> State:
    return _waiting(state, scene, {scene.tree.network.ids[node]: None})


def moved(state: State, scene: EvolveScene, node: int, place: int) -> State:
    """Put a node under another, which stays where it is."""
    ids = scene.tree.network.ids
    changes = _way_to(scene, place) | _moves(state, scene) | {ids[node]: ids[place]}
    return _waiting(state, scene, changes)


def discarded(state: State, scene: EvolveScene) -> State:
    return state.having(WaitingPins(), scene.run.dataset)


def searched_again(state: State, scene: EvolveScene) -> State:
    """Run the search to its end with the pins, from the same root."""
    tree, settings = scene.tree, scene.settings.changed("keep", wanted_pins(state, scene.run))
    settings = settings.changed("root", tree.network.ids[tree.shape.preorder[0]])
    return discarded(state, scene).changed(
        Watched, settings=settings, generation=settings.generations, reached=0
    )


def unconstrained(state: State) -> State:
    watched = state.of(Watched)
    rival = "" if watched.rival == UNLIMITED else watched.rival  # it would be this very run
    return restarted(state, settings=watched.settings.unconstrained(), rival=rival)


@dataclass(frozen=True)
class ReadTable(Request[Rows]):
    """A file for the setting "keep" or "visits"."""

    setting: str
    file: File
    dataset: Dataset

    label = "Reading the file"

    def work(self, job: Job) -> Rows:
        options = reading_options(self.dataset)
        file, nodes = self.file.beside(options.encoding), node_numbers(self.dataset)
        read = read_kept if self.setting == "keep" else read_visits
        return Rows.of(read(file, nodes, options), file.name)


def with_table(setting: str, file: File, state: State, results: Results) -> State | None:
    dataset = state.of(Watched).data.loaded(results)
    rows = results.get(ReadTable(setting, file, dataset)) if dataset else None
    return None if rows is None else with_setting(state, setting, rows)


def _held(run: Run) -> Changes:
    """The run's own pins, by id, although its settings may give names."""
    if not run.settings.keep:
        return {}
    ids, numbers = run.dataset.flows.ids, node_numbers(run.dataset)
    return {ids[numbers[child]]: ids[numbers[above]] for child, above in run.settings.keep}


def _way_to(scene: EvolveScene, node: int) -> Changes:
    ids, shape = scene.tree.network.ids, scene.tree.shape
    way = path_between(shape.parent, int(shape.preorder[0]), node)[1:]
    return {ids[step]: ids[shape.parent[step]] for step in way}


def _moves(state: State, scene: EvolveScene) -> Changes:
    """A node that waits to be moved is not pinned where it is."""
    waiting = waiting_pins(state, scene.run.dataset)
    return {child: above for child, above in waiting.items() if above is not None}


def _waiting(state: State, scene: EvolveScene, changes: Changes) -> State:
    held, both = _held(scene.run), waiting_pins(state, scene.run.dataset) | changes
    kept = tuple((child, above) for child, above in both.items() if above != held.get(child))
    return state.having(WaitingPins(kept), scene.run.dataset)
