"""The tree on show as a menu, in which pages can be pinned and moved."""

from collections import Counter
from collections.abc import Callable
from html import escape
from typing import Any

import panel as pn

from explorer.errors import ExplorerError
from explorer.plots.trees.tree_figure import TreeFigure
from explorer.trees.tree import Tree
from explorer.ui.controls.layout import on_input, select
from explorer.ui.evolve.pins import Pins
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.style.text import Markup, counted, link
from explorer.ui.trees.outline import Outline
from explorer.ui.trees.watching import Evolution

_NOWHERE = {"choose a page that links to it": -1}


class MenuEditor(pn.viewable.Viewer):
    """The current page is the one that is selected in the figure. The owner calls `refresh`."""

    def __init__(self, evolution: Evolution, jobs: Jobs, figure: TreeFigure) -> None:
        super().__init__()
        self._evolution, self._jobs, self._pins = evolution, jobs, Pins(evolution)
        self._tree: Tree | None = None
        self._page: str | None = None  # by id, so that it outlasts a new search
        self._wanted: dict[str, str] = {}
        self._outline = Outline(lambda node: figure.select([node]), self._note)
        self._actions = Markup(on_click=self._clicked)
        self._place = select("Move under", _NOWHERE, 300)
        on_input(self._place, lambda: -1, self._move)
        figure.on_select(self._selected)
        self._pins.param.watch(lambda _: self.refresh(), "waiting")
        self._panel = pn.Column(
            self._outline, self._actions, self._place, sizing_mode="stretch_both", min_height=0
        )

    @property
    def _node(self) -> int:
        assert self._tree
        ids = self._tree.network.ids
        return ids.index(self._page) if self._page in ids else int(self._tree.shape.preorder[0])

    def refresh(self) -> None:
        evolution = self._evolution
        self._panel.visible = evolution.shows_outline
        if not (evolution.shows_outline and evolution.is_ready and evolution.drawing):
            return
        self._tree, pins = evolution.tree, self._pins
        node, network = self._node, evolution.tree.network
        self._wanted = pins.wanted
        self._outline.display(self._tree, node)
        places = sorted(pins.places_for(node), key=lambda place: network.names[place].casefold())
        uses, options = Counter(network.names[place] for place in places), {}
        for place in places:
            name = network.names[place]
            options[name if uses[name] == 1 else f"{name} ({network.ids[place]})"] = place
        self._place.param.update(options=_NOWHERE | options, value=-1, disabled=not places)
        self._actions.object = f"<hr>{self._page_line(node)}{self._waiting_line()}"

    def _page_line(self, node: int) -> str:
        assert self._tree
        network, shape, chips = self._tree.network, self._tree.shape, []
        if network.ids[node] in self._wanted:
            chips.append(link("unpin", node, "Unpin", "chip"))
        elif shape.parent[node] >= 0:
            chips.append(link("pin", node, "Pin here", "chip"))
        if shape.size[node] > 1:
            chips.append(link("entries", node, "Pin its entries", "chip"))
        chips.append(link("close", 0, "Close", "chip", "Close the outline"))
        return f"<div><b>{escape(network.names[node])}</b> {''.join(chips)}</div>"

    def _waiting_line(self) -> str:
        if not self._pins.waiting:
            return ""
        changes = counted(len(self._pins.waiting), "change")
        buttons = link("search", 0, "Search again", "chip") + link("discard", 0, "Discard", "chip")
        return f'<div role="status">{changes} to the pins {buttons}</div>'

    def _note(self, node: int) -> str:
        assert self._tree
        network, above = self._tree.network, self._tree.shape.parent[node]
        id_ = network.ids[node]
        if id_ not in self._pins.waiting:
            return "pinned" if id_ in self._wanted else ""
        if id_ not in self._wanted:
            return "to be unpinned"
        if self._wanted[id_] == network.ids[above]:
            return "to be pinned"
        return f"to move under {network.names[network.ids.index(self._wanted[id_])]}"

    def _selected(self, nodes: list[int]) -> None:
        if len(nodes) == 1 and self._evolution.is_ready:
            self._page = self._evolution.tree.network.ids[nodes[0]]
            self.refresh()

    def _move(self, place: int) -> None:
        if self._is_current:
            self._pins.move(self._node, place)
        self._place.value = -1

    @property
    def _is_current(self) -> bool:
        return self._evolution.is_ready and self._tree is self._evolution.tree

    def _clicked(self, action: str, _: int) -> None:
        pins = self._pins
        actions: dict[str, Callable[[], None]] = {
            "pin": lambda: pins.pin(self._node),
            "unpin": lambda: pins.unpin(self._node),
            "entries": lambda: pins.pin_entries(self._node),
            "close": lambda: setattr(self._evolution, "shows_outline", False),
            "discard": pins.discard,
            "search": pins.search_again,
        }
        if action in actions and self._is_current:
            self._jobs.error = ""
            try:
                actions[action]()
            except ExplorerError as error:
                self._jobs.error = str(error)

    def __panel__(self) -> Any:
        return self._panel
