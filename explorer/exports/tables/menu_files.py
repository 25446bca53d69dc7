"""A tree as a site's menu: nested JSON, a table with breadcrumbs, and one web page."""

import re
from collections.abc import Callable
from functools import partial
from html import escape
from importlib.resources import files
from string import Template
from typing import Any
from urllib.parse import quote

import numpy as np
import pandas as pd

from explorer.data.network import Network
from explorer.data.shape import Shape, shape_of
from explorer.errors import ExplorerError
from explorer.trees.menus.order import in_the_alphabet, reading_order
from explorer.trees.run import Run
from explorer.trees.settings import TABLES
from explorer.trees.tree import Tree
from explorer.writing import Content, json_content

MAX_LEVELS = 150  # browsers flatten lists that are nested much deeper, and JSON readers give up
MAX_PAGES = 200_000
_LONG_CHAIN = 8
_HINTS = 4  # the largest branches that are named beside a heading
_BUILT_PAGE = re.compile(r"[^:/\\][^:]*\.x?html?", re.IGNORECASE)
_ADDRESS = re.compile(r"(https?://|/(?![/\\]))\S*", re.IGNORECASE)


def why_no_menu(tree: Tree) -> str:
    """The reason why a tree cannot be written as a menu, or nothing."""
    count = tree.network.node_count
    if count > MAX_PAGES:
        return f"A menu is limited to {MAX_PAGES:,} pages, and this tree has {count:,}."
    if listed_shape(tree).depth.max() > MAX_LEVELS:
        levels = tree.shape.depth.max()
        return f"A menu is limited to {MAX_LEVELS} levels, and this tree has {levels:,}."
    return ""


def menu_notices(tree: Tree) -> list[str]:
    if reason := why_no_menu(tree):
        return [f"The menu's files are not written. {reason}"]
    if listed_shape(tree) is tree.shape:
        return []
    return [
        f"The tree has {tree.shape.depth.max():,} levels, so the menu's files list each long chain "
        "of pages side by side. tree.csv has the tree itself."
    ]


def listed_shape(tree: Tree) -> Shape:
    """The tree, or if that is too deep, one in which long chains such as a blog's are siblings."""
    shape = tree.shape
    if shape.depth.max() <= MAX_LEVELS:
        return shape
    parent, height, tallest = shape.parent.copy(), np.zeros_like(shape.parent), dict[int, int]()
    for node in shape.preorder[:0:-1].tolist():
        if height[node] >= height[parent[node]]:
            height[parent[node]], tallest[parent[node]] = height[node] + 1, node
    for first in shape.preorder[1:].tolist():
        if height[first] >= _LONG_CHAIN and parent[first] == shape.parent[first]:
            node = first
            while (node := tallest.get(node, -1)) >= 0:
                parent[node] = parent[first]
    return shape_of(parent)


def address_of(id_: str) -> str:
    """Where a page is, if its id is an address or the path of a built page. Else it is empty."""
    if _ADDRESS.fullmatch(id_):
        return id_
    return quote(id_, safe="/%") if _BUILT_PAGE.fullmatch(id_) else ""


def menu_table(tree: Tree) -> pd.DataFrame:
    """One row a page, in the menu's order."""
    ids, names, shape = tree.network.ids, tree.network.names, listed_shape(tree)
    children, rows = menu_children(tree), []
    pending = [(int(shape.preorder[0]), "")]
    while pending:
        node, above = pending.pop()
        parent, trail = shape.parent[node], above + names[node]
        place = ids[parent] if parent >= 0 else None, shape.depth[node]
        counts = len(children[node]), shape.size[node] - 1
        rows.append((ids[node], names[node], *place, *counts, trail))
        pending += [(child, f"{trail} › ") for child in reversed(children[node])]
    columns = ["node", "name", "parent", "depth", "children", "pages_below", "breadcrumb"]
    return pd.DataFrame(rows, columns=columns)


def unreached_table(tree: Tree) -> pd.DataFrame:
    return pd.DataFrame(tree.network.constraints.unreached, columns=["node", "name"])


def run_tables(run: Run) -> dict[str, Callable[[], pd.DataFrame]]:
    """The advice on a run's menu, and its own tables as the command line reads them."""
    tables = advice_tables(run)
    for name, rows in run.settings.constraints.items():
        if name in TABLES:
            columns = ["node", "count"] if name == "visits" else ["child", "parent"]
            tables[stem_of(name)] = partial(pd.DataFrame, list(rows), columns=columns)
    return tables


def stem_of(setting: str) -> str:
    """Of the file that holds one of the `TABLES`. menu.csv is the result."""
    return "present-menu" if setting == "menu" else setting


def advice_tables(run: Run) -> dict[str, Callable[[], pd.DataFrame]]:
    tables = {"moves": run.moves, "popular": run.popular_and_deep}
    return {stem: tables[stem] for stem in advice_stems(run.network)}


def advice_stems(network: Network) -> list[str]:
    if network.menu:
        return ["moves", "popular"]
    return ["popular"] if network.root is not None and network.visits is not None else []


def menu_json(tree: Tree) -> Content:
    """The root, with its `children` nested in it, and the pages that it leaves `unreached`."""
    network, children = tree.network, menu_children(tree)

    def entry(node: int) -> dict[str, Any]:
        below = [entry(child) for child in children[node]]
        return {"id": network.ids[node], "name": network.names[node], "children": below}

    unreached = [{"id": id_, "name": name} for id_, name in network.constraints.unreached]
    return json_content(entry(int(tree.shape.preorder[0])) | {"unreached": unreached})


def menu_page(tree: Tree) -> Content:
    """Plain nested lists, which work without the script. The script adds the search."""
    shape = listed_shape(tree)
    ids, names, size = tree.network.ids, tree.network.names, shape.size
    children, root = menu_children(tree), int(tree.shape.preorder[0])

    def item(node: int) -> str:
        if not children[node]:
            return _leaf(ids[node], names[node])
        largest = sorted(children[node], key=lambda child: -size[child])
        hint = " · ".join(names[child] for child in largest[:_HINTS])
        hint += " …" if size[node] - 1 > len(largest[:_HINTS]) else ""
        own = f"<li>{_link(ids[node], f'Open {names[node]}')}</li>" if has_address(node) else ""
        return _branch(names[node], size[node] - 1, hint, own + "".join(map(item, children[node])))

    def has_address(node: int) -> bool:
        return bool(address_of(ids[node]))

    unreached, rest = tree.network.constraints.unreached, ""
    if unreached:
        leaves = "".join(
            _leaf(*page) for page in sorted(unreached, key=lambda p: in_the_alphabet(p[1]))
        )
        hint = f"No chain of links leads to them from {names[root]}."
        hint = "The present menu does not list them." if tree.network.menu else hint
        rest = f'<ul id="rest">{_branch("Other pages", len(unreached), hint, leaves)}</ul>'
    pages = files("explorer.exports.pages")
    page = Template((pages / "menu.html").read_text("utf-8")).substitute(
        title=escape(names[root]),
        heading=_link(ids[root], names[root]) if has_address(root) else escape(names[root]),
        facts=f"{len(ids):,} pages, {shape.depth.mean():.1f} clicks deep on average",
        menu="".join(map(item, children[root])),
        rest=rest,
        script=(pages / "menu.js").read_text("utf-8"),
    )
    return Content(page.encode())


def menu_children(tree: Tree) -> list[list[int]]:
    """Each node's children, in reading order."""
    if reason := why_no_menu(tree):
        raise ExplorerError(reason)
    shape = listed_shape(tree)
    parent, order = shape.parent.tolist(), reading_order(tree)
    if shape is not tree.shape:
        order.sort(key=tree.shape.depth.__getitem__)  # a chain keeps its order
    children: list[list[int]] = [[] for _ in parent]
    for node in order:
        if parent[node] >= 0:
            children[parent[node]].append(node)
    return children


def _branch(name: str, count: int, hint: str, items: str) -> str:
    return (
        f'<li><details><summary><span class="name">{escape(name)}</span> '
        f'<span class="count">{count:,} {"page" if count == 1 else "pages"}</span> '
        f'<span class="hint">{escape(hint)}</span></summary><ul>{items}</ul></details></li>\n'
    )


def _leaf(id_: str, name: str) -> str:
    text = _link(id_, name) if address_of(id_) else escape(name)
    return f'<li><span class="name">{text}</span></li>\n'


def _link(id_: str, text: str) -> str:
    return f'<a href="{escape(address_of(id_))}">{escape(text)}</a>'
