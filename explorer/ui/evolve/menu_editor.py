"""The tree on show as a menu, in which pages can be pinned and moved."""

from collections import Counter
from functools import partial
from html import escape

from explorer.plots.trees.tree_figure import TreeFigure
from explorer.trees.tree import Tree
from explorer.ui.controls.choices import Select
from explorer.ui.controls.layout import column
from explorer.ui.controls.view import View
from explorer.ui.evolve import pins
from explorer.ui.evolve.scene import EvolveScene
from explorer.ui.evolve.suggestions import suggestions
from explorer.ui.state.state import State
from explorer.ui.style.text import Markup, counted, link
from explorer.ui.trees.outline import Outline
from explorer.ui.trees.watched import Watched
from explorer.ui.updates import update

_NOWHERE = {"choose a page that links to it": -1}
_ON_A_PAGE = {
    "pin": pins.pinned,
    "unpin": pins.unpinned,
    "entries": pins.with_entries_pinned,
    "accept": pins.accepted,
    "refuse": pins.refused,
}
_ON_ALL = {"discard": pins.discarded, "search": pins.searched_again, "finish": pins.finished}


class MenuEditor:
    """The current page is the one that was last selected in the figure."""

    def __init__(self, view: View[EvolveScene], figure: TreeFigure) -> None:
        self._view = view
        self._page: str | None = None  # by id, so that it outlasts a new search
        self._outline = Outline(lambda node: figure.select([node]))
        self._actions = Markup(on_click=view.does_in_scene(self._clicked))
        self._place = Select("Move under", _NOWHERE, 300, view.does_in_scene(self._moved))
        self._advice = Markup(on_click=self._advice_clicked, scrolls=True)
        self._figure = figure
        self.layout = column(self._advice, self._outline.layout, self._actions, self._place)
        figure.on_select(self._selected)

    def show(self, state: State, scene: EvolveScene) -> None:
        tree, node = scene.tree, self._node_in(scene.tree)
        waiting = pins.waiting_pins(state, scene.run.dataset)
        wanted = pins.wanted_pins(state, scene.run)
        self._outline.display(tree, node, partial(_note, tree, waiting, wanted))
        options = _by_name(tree, pins.places_for(scene, node))
        self._place.display(-1, _NOWHERE | options, disabled=not options)
        lines = _page_line(tree, node, wanted) + _waiting_line(state, scene)
        update(self._actions, object=f"<hr>{lines}")
        advice = suggestions(tree, scene.advice, wanted) if scene.advice else ""
        update(self._advice, object=advice, visible=bool(advice or tree.network.menu))

    def _node_in(self, tree: Tree) -> int:
        ids = tree.network.ids
        return ids.index(self._page) if self._page in ids else int(tree.shape.preorder[0])

    def _selected(self, nodes: list[int]) -> None:
        scene = self._view.tab.scene
        if len(nodes) == 1 and scene:
            self._page = scene.tree.network.ids[nodes[0]]
            self._view.draw()

    def _moved(self, state: State, scene: EvolveScene, place: int) -> State:
        return state if place < 0 else pins.moved(state, scene, self._node_in(scene.tree), place)

    def _advice_clicked(self, action: str, node: int) -> None:
        if action == "show":
            self._figure.select([node])
        else:
            self._view.does_in_scene(self._clicked)(action, node)

    def _clicked(self, state: State, scene: EvolveScene, action: str, node: int) -> State:
        if action in _ON_A_PAGE:
            is_known = node < scene.tree.network.node_count
            return _ON_A_PAGE[action](state, scene, node) if is_known else state
        if action in _ON_ALL:
            return _ON_ALL[action](state, scene)
        return state.changed(Watched, outline=False)


def _by_name(tree: Tree, nodes: list[int]) -> dict[str, int]:
    names, ids = tree.network.names, tree.network.ids
    uses, options = Counter(names[node] for node in nodes), {}
    for node in sorted(nodes, key=lambda node: names[node].casefold()):
        name = names[node]
        options[name if uses[name] == 1 else f"{name} ({ids[node]})"] = node
    return options


def _page_line(tree: Tree, node: int, wanted: dict[str, str]) -> str:
    network, shape, chips = tree.network, tree.shape, []
    if network.ids[node] in wanted:
        chips.append(link("unpin", node, "Unpin", "chip"))
    elif shape.parent[node] >= 0:
        chips.append(link("pin", node, "Pin here", "chip"))
    if shape.size[node] > 1:
        chips.append(link("entries", node, "Pin its entries", "chip"))
    chips.append(link("close", 0, "Close", "chip", "Close the outline"))
    return f"<div><b>{escape(network.names[node])}</b> {''.join(chips)}</div>"


def _waiting_line(state: State, scene: EvolveScene) -> str:
    line, menu = "", scene.tree.network.menu
    if waiting := pins.waiting_count(state, scene.run.dataset):
        line = f"{counted(waiting, 'change')} to the pins "
        line += link("search", 0, "Search again", "chip") + link("discard", 0, "Discard", "chip")
    accepted = pins.accepted_count(state, scene)
    if menu and 0 < accepted < len(menu.moved(scene.tree.shape.parent)):
        line += link("finish", 0, f"Keep only the {counted(accepted, 'accepted move')}", "chip")
    return f'<div role="status">{line}</div>' if line else ""


def _note(tree: Tree, waiting: pins.Changes, wanted: dict[str, str], node: int) -> str:
    ids, above = tree.network.ids, tree.shape.parent[node]
    place = wanted.get(ids[node])
    if ids[node] not in waiting:
        menu = tree.network.menu
        is_moved = menu is not None and menu.shape.parent[node] != above
        return "pinned" if place else "moved" if is_moved else ""
    if place is None:
        return "to be unpinned"
    if above >= 0 and place == ids[above]:
        return "to be pinned"
    return f"to move under {tree.network.names[ids.index(place)] if place in ids else place}"
