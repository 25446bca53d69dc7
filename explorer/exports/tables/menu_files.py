"""A tree as a site's menu: nested JSON, a table with breadcrumbs, and one web page."""

import re
from collections.abc import Callable
from functools import partial
from html import escape
from importlib.resources import files
from string import Template
from typing import Any
from unicodedata import combining, normalize
from urllib.parse import quote

import pandas as pd

from explorer.errors import ExplorerError
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree
from explorer.writing import Content, json_content

MAX_LEVELS = 150  # browsers flatten lists that are nested much deeper, and JSON readers give up
MAX_PAGES = 200_000
_HINTS = 4  # the largest branches that are named beside a heading
_BUILT_PAGE = re.compile(r"[^:/\\][^:]*\.x?html?", re.IGNORECASE)
_ADDRESS = re.compile(r"(https?://|/(?![/\\]))\S*", re.IGNORECASE)


def why_no_menu(tree: Tree) -> str:
    """The reason why a tree cannot be written as a menu, or nothing."""
    levels, count = tree.shape.depth.max(), tree.network.node_count
    if levels > MAX_LEVELS:
        return f"A menu is limited to {MAX_LEVELS} levels, and this tree has {levels:,}."
    if count > MAX_PAGES:
        return f"A menu is limited to {MAX_PAGES:,} pages, and this tree has {count:,}."
    return ""


def address_of(id_: str) -> str:
    """Where a page is, if its id is an address or the path of a built page. Else it is empty."""
    if _ADDRESS.fullmatch(id_):
        return id_
    return quote(id_, safe="/%") if _BUILT_PAGE.fullmatch(id_) else ""


def menu_table(tree: Tree) -> pd.DataFrame:
    """One row a page, in the menu's order."""
    ids, names, shape = tree.network.ids, tree.network.names, tree.shape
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


def own_tables(settings: Settings) -> dict[str, Callable[[], pd.DataFrame]]:
    """A run's edges to keep and its visits, as the command line reads them."""
    return {
        name: partial(pd.DataFrame, list(getattr(settings, name)), columns=columns)
        for name, columns in (("keep", ["child", "parent"]), ("visits", ["node", "count"]))
        if name in settings.constraints
    }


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
    ids, names, size = tree.network.ids, tree.network.names, tree.shape.size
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
            _leaf(*page) for page in sorted(unreached, key=lambda p: _in_the_alphabet(p[1]))
        )
        hint = f"No chain of links leads to them from {names[root]}."
        rest = f'<ul id="rest">{_branch("Other pages", len(unreached), hint, leaves)}</ul>'
    pages = files("explorer.exports.pages")
    page = Template((pages / "menu.html").read_text("utf-8")).substitute(
        title=escape(names[root]),
        heading=_link(ids[root], names[root]) if has_address(root) else escape(names[root]),
        facts=f"{len(ids):,} pages, {tree.shape.depth.mean():.1f} clicks deep on average",
        menu="".join(map(item, children[root])),
        rest=rest,
        script=(pages / "menu.js").read_text("utf-8"),
    )
    return Content(page.encode())


def menu_children(tree: Tree) -> list[list[int]]:
    """Each node's children, in alphabetical order."""
    if reason := why_no_menu(tree):
        raise ExplorerError(reason)
    names, parent = tree.network.names, tree.shape.parent.tolist()
    children: list[list[int]] = [[] for _ in names]
    for node in sorted(range(len(names)), key=lambda node: _in_the_alphabet(names[node])):
        if parent[node] >= 0:
            children[parent[node]].append(node)
    return children


def _in_the_alphabet(name: str) -> list[tuple[str, int, str]]:
    """Accents do not count, and numbers go by their value, so that 2.10 follows 2.9."""
    letters = "".join(own for own in normalize("NFD", name.casefold()) if not combining(own))
    parts = re.findall(r"([^0-9]*)0*([0-9]*)", letters)
    return [(text, len(digits), digits) for text, digits in parts]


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
