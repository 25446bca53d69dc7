"""A tree as a collapsible outline."""

from collections.abc import Callable
from html import escape

import numpy as np

from explorer.data.shape import path_between
from explorer.trees.menus.order import reading_order
from explorer.trees.tree import Tree
from explorer.ui.style.text import Markup, link

Note = Callable[[int], str]
_PAGE = 25
_DEEPEST = 6  # levels shown at once; the breadcrumbs lead to those above


class Outline:
    """Clicking a name makes it the current node, and tells `on_pick`."""

    def __init__(self, on_pick: Callable[[int], object]) -> None:
        self._on_pick = on_pick
        self._note: Note | None = None
        self._tree: Tree | None = None
        self._open: dict[int, int] = {}  # how many children each open node shows
        self._trail: list[int] = []
        self.layout = Markup(on_click=self._clicked, scrolls=True)

    def display(self, tree: Tree, node: int | None = None, note: Note | None = None) -> None:
        """Open the outline down to a node. `note` gives any words to stand beside a node."""
        self._note = note
        root = int(tree.shape.preorder[0])
        if tree is not self._tree:
            self._tree, self._open = tree, {}
        self._trail = path_between(tree.shape.parent, root, root if node is None else node)
        self._open = dict.fromkeys(self._trail, _PAGE) | self._open
        self._write()

    def _clicked(self, action: str, node: int) -> None:
        if self._tree is None or node >= len(self._tree.parent):
            return
        if action == "pick":
            self.display(self._tree, node, self._note)
            self._on_pick(node)
        elif action == "fold" and node in self._open:
            del self._open[node]
        else:
            self._open[node] = self._open.get(node, 0) * 4 or _PAGE
        self._write()

    def _write(self) -> None:
        assert self._tree
        names, shape = self._tree.network.names, self._tree.shape
        crumbs = " / ".join(link("pick", node, names[node]) for node in self._trail[-40:])
        rank = np.argsort(reading_order(self._tree)) if self._tree.network.menu else -shape.size
        rows, pending = [], [(self._trail[-_DEEPEST:][0], 0, 0)]
        while pending:
            node, level, hidden = pending.pop()
            row = link("more", node, f"{hidden:,} more…") if hidden else self._row(node)
            place = f' data-place="{node}"' if node == self._trail[-1] and not hidden else ""
            rows.append(
                f'<div class="entry" style="padding-left: {18 * level}px"{place}>{row}</div>'
            )
            if node in self._open and not hidden:
                children = np.flatnonzero(shape.parent == node)
                children = children[np.argsort(rank[children], kind="stable")].tolist()
                shown = [
                    c for at, c in enumerate(children) if at < self._open[node] or c in self._trail
                ]
                if shown != children:
                    pending.append((node, level + 1, len(children) - len(shown)))
                pending += [(child, level + 1, 0) for child in reversed(shown)]
        self.layout.object = f'<nav class="crumbs">{crumbs}</nav>{"".join(rows)}'

    def _row(self, node: int) -> str:
        assert self._tree
        below = self._tree.shape.size[node] - 1
        name = link(
            "pick",
            node,
            self._tree.network.names[node],
            "current" if node == self._trail[-1] else "",
        )
        if note := self._note and self._note(node):
            name += f" <mark>{escape(note)}</mark>"
        if not below:
            return f'<span class="fold"></span>{name}'
        arrow = link("fold", node, "▾" if node in self._open else "▸", "fold")
        return f"{arrow}{name} <small>{below:,} below</small>"
