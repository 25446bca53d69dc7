"""Pinning and moving the pages of the tree on show, and the other actions on a menu."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.data.dataset import Dataset
from explorer.data.shape import path_between
from explorer.reading.file import File
from explorer.reading.loading import reading_options
from explorer.reading.node_rows import read_rows
from explorer.trees.menus.constraining import node_numbers, possible_parents
from explorer.trees.node_tables import Rows
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.ui.evolve.scene import EvolveScene
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.trees.presets import BEST, preset
from explorer.ui.trees.watched import UNLIMITED, Watched, restarted, with_setting

Changes = dict[str, str | None]
_USUAL_MOVES = 10


@dataclass(frozen=True)
class WaitingPins:
    """Changes to the pins wait, so that one search can take several. Their owner is the data.

    Each has a child's id and its new parent's, or None to take its pin out. `closing` has the
    headings that are to take no further entries.
    """

    changes: tuple[tuple[str, str | None], ...] = ()
    closing: tuple[str, ...] = ()


def waiting_pins(state: State, dataset: Dataset) -> Changes:
    return dict(state.of(WaitingPins, dataset).changes)


def waiting_count(state: State, dataset: Dataset) -> int:
    waiting = state.of(WaitingPins, dataset)
    return len(waiting.changes) or len(waiting.closing)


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
    state = _waiting(state, scene, _way_to(scene, node) | entries | _moves(state, scene))
    waiting = state.of(WaitingPins, scene.run.dataset)
    if ids[node] in (*waiting.closing, *scene.settings.closed):
        return state
    return state.having(replace(waiting, closing=(*waiting.closing, ids[node])), scene.run.dataset)


def accepted(state: State, scene: EvolveScene, node: int) -> State:
    """A suggested move is accepted by a pin at its new place, and refused by one at its old."""
    ids = scene.tree.network.ids
    return _waiting(state, scene, {ids[node]: ids[scene.tree.shape.parent[node]]})


def refused(state: State, scene: EvolveScene, node: int) -> State:
    ids, menu = scene.tree.network.ids, scene.tree.network.menu
    return _waiting(state, scene, {ids[node]: ids[menu.shape.parent[node]]}) if menu else state


def finished(state: State, scene: EvolveScene) -> State:
    """Search again, and allow no other moves than those that are pinned."""
    return searched_again(state, scene, max_moves=accepted_count(state, scene))


def accepted_count(state: State, scene: EvolveScene) -> int:
    ids, menu = scene.tree.network.ids, scene.tree.network.menu
    if menu is None:
        return 0
    wanted, homes = wanted_pins(state, scene.run), zip(ids, menu.shape.parent, strict=True)
    return sum(wanted.get(page, ids[home]) != ids[home] for page, home in homes)


def unpinned(state: State, scene: EvolveScene, node: int) -> State:
    return _waiting(state, scene, {scene.tree.network.ids[node]: None})


def moved(state: State, scene: EvolveScene, node: int, place: int) -> State:
    """Put a node under another, which stays where it is."""
    ids = scene.tree.network.ids
    changes = _way_to(scene, place) | _moves(state, scene) | {ids[node]: ids[place]}
    return _waiting(state, scene, changes)


def discarded(state: State, scene: EvolveScene) -> State:
    return state.having(WaitingPins(), scene.run.dataset)


def searched_again(state: State, scene: EvolveScene, **changes: Any) -> State:
    """Run the search to its end with the pins, from the same root.

    A closed heading opens when one of its entries is unpinned.
    """
    tree, waiting = scene.tree, state.of(WaitingPins, scene.run.dataset)
    ids, pins = tree.network.ids, wanted_pins(state, scene.run)
    opened = {above for child, above in tree.id_edges() if child not in pins}
    closed = [own for own in (*scene.settings.closed, *waiting.closing) if own not in opened]
    changes |= {"keep": pins, "closed": closed, "root": ids[tree.shape.preorder[0]]}
    return run_to_its_end(discarded(state, scene), replace(scene.settings, **changes))


def run_to_its_end(state: State, settings: Settings) -> State:
    return state.changed(Watched, settings=settings, generation=settings.generations, reached=0)


def unconstrained(state: State) -> State:
    watched = state.of(Watched)
    rival = "" if watched.rival == UNLIMITED else watched.rival  # it would be this very run
    return restarted(state, settings=watched.settings.unconstrained(), rival=rival)


@dataclass(frozen=True)
class ReadTable(Request[Rows]):
    """A file for one of the settings that are tables."""

    setting: str
    file: File
    dataset: Dataset

    label = "Reading the file"

    def work(self, job: Job) -> Rows:
        options = reading_options(self.dataset)
        file, nodes = self.file.beside(options.encoding), node_numbers(self.dataset)
        return Rows.of(read_rows(self.setting, file, nodes, options), file.name)


def with_table(setting: str, file: File, state: State, results: Results) -> State | None:
    dataset = state.of(Watched).data.loaded(results)
    rows = results.get(ReadTable(setting, file, dataset)) if dataset else None
    if rows is None:
        return None
    if setting != "menu":
        return with_setting(state, setting, rows)
    # Whoever gives a menu asks for suggestions, and only the best method has good ones.
    best = preset(BEST, state.of(Watched).settings)
    most = best.max_moves or _USUAL_MOVES
    settings = replace(best.changed("criterion", "topics"), menu=rows, root=None, max_moves=most)
    return run_to_its_end(state.changed(Watched, outline=True), settings)


def _held(run: Run) -> Changes:
    """The run's own pins, by id, although its settings may give names."""
    if not run.settings.keep:
        return {}
    ids, numbers = run.dataset.flows.ids, node_numbers(run.dataset)

    def id_of(text: str) -> str:
        return ids[numbers[text]] if text in numbers else text  # a menu has pages of its own

    return {id_of(child): id_of(above) for child, above in run.settings.keep}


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
    waiting = replace(state.of(WaitingPins, scene.run.dataset), changes=kept)
    return state.having(waiting, scene.run.dataset)
