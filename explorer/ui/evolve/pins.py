"""Pinning and moving the pages of the tree on show."""

from typing import Any

import numpy as np
import param

from explorer.data.shape import path_between
from explorer.trees.menus.constraining import node_numbers, possible_parents
from explorer.trees.settings import Settings
from explorer.ui.trees.watching import Evolution


class Pins(param.Parameterized):
    """Changes to the edges to keep wait here until `search_again`, so that several can be made.

    Until then they change nothing else: the picture, the address and the exports stay the run's.
    """

    waiting: param.Parameter[dict[str, str | None]] = param.Parameter(
        {}, doc="Each child's new parent, by id. None takes its pin out."
    )

    def __init__(self, evolution: Evolution) -> None:
        super().__init__()
        self._evolution, self._kept = evolution, evolution.belongings.waiting_pins
        self._held: dict[str, str] | None = None
        self._made_for = self._basis()
        self._searched_for: tuple[object, ...] | None = None
        self.waiting = self._kept.get(self._made_for, {})
        self.param.watch(self._keep, "waiting")
        evolution.param.watch(self._follow, ["settings", "dataset"])

    @property
    def held(self) -> dict[str, str]:
        """The run's own pins, by id, although its settings may give names."""
        dataset, keep = self._evolution.dataset, self._evolution.settings.keep
        if self._held is None:
            ids, numbers = (
                (dataset.flows.ids, node_numbers(dataset)) if dataset and keep else ((), {})
            )
            self._held = {ids[numbers[child]]: ids[numbers[above]] for child, above in keep or ()}
        return self._held

    @property
    def wanted(self) -> dict[str, str]:
        """The pins that the next search will have."""
        both = self.held | self.waiting
        return {child: above for child, above in both.items() if above is not None}

    def places_for(self, node: int) -> list[int]:
        """The other nodes that link to a node, and do not hang below it."""
        evolution, shape = self._evolution, self._evolution.tree.shape
        assert evolution.dataset
        linking = possible_parents(
            evolution.dataset, evolution.settings, evolution.tree.network, node
        )
        offset = shape.position[linking] - shape.position[node]
        is_below = (offset >= 0) & (offset < shape.size[node])
        return linking[~is_below & (linking != shape.parent[node])].tolist()

    def pin(self, node: int) -> None:
        """Keep a node where it is, with the way to it from the root."""
        self._want(self._way_to(node))

    def pin_entries(self, node: int) -> None:
        """Keep a node where it is, and its children under it."""
        tree = self._evolution.tree
        ids, children = tree.network.ids, np.flatnonzero(tree.shape.parent == node)
        entries = {ids[child]: ids[node] for child in children}
        self._want(self._way_to(node) | entries | self._moves())

    def unpin(self, node: int) -> None:
        self._want({self._evolution.tree.network.ids[node]: None})

    def move(self, node: int, place: int) -> None:
        """Put a node under another, which stays where it is."""
        ids = self._evolution.tree.network.ids
        self._want(self._way_to(place) | {ids[node]: ids[place]})

    def discard(self) -> None:
        self.waiting = {}

    def search_again(self) -> None:
        """Run the search to its end with the pins, from the same root."""
        evolution, tree = self._evolution, self._evolution.tree
        settings = evolution.settings.changed("keep", self.wanted)
        settings = settings.changed("root", tree.network.ids[tree.shape.preorder[0]])
        self._searched_for = self._basis(settings)
        evolution.restart_if_feasible(settings, to_end=True)

    def _way_to(self, node: int) -> dict[str, str | None]:
        """The edges from the root to a node, but for those of nodes that wait to be moved."""
        tree = self._evolution.tree
        ids, parent = tree.network.ids, tree.shape.parent
        way = path_between(parent, int(tree.shape.preorder[0]), node)[1:]
        return {ids[step]: ids[parent[step]] for step in way} | self._moves()

    def _moves(self) -> dict[str, str | None]:
        return {child: above for child, above in self.waiting.items() if above is not None}

    def _want(self, changes: dict[str, Any]) -> None:
        both = self.waiting | changes
        self.waiting = {child: to for child, to in both.items() if to != self.held.get(child)}

    def _keep(self, _: Any) -> None:
        self._evolution.belongings.hold_pins(self._made_for, self.waiting)

    def _follow(self, *_: Any) -> None:
        """Waiting changes belong to the data, root and pins that they were made for."""
        if self._basis() == self._made_for:
            return
        if self._basis() == self._searched_for:
            self._kept.pop(self._made_for, None)
        self._made_for, self._held, self._searched_for = self._basis(), None, None
        self.waiting = self._kept.get(self._made_for, {})

    def _basis(self, settings: Settings | None = None) -> tuple[object, ...]:
        settings = settings or self._evolution.settings
        return self._evolution.dataset, settings.root, settings.follow_links, settings.keep
