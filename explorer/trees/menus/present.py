"""A site's present menu among the data's nodes, although the two rarely fit."""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from explorer.data.arrays import Array
from explorer.data.constraints import PresentMenu
from explorer.data.dataset import Dataset
from explorer.data.flows import Flows
from explorer.data.shape import shape_of
from explorer.data.topics.sitewide import topical_links_in
from explorer.errors import ExplorerError, some
from explorer.trees.node_tables import Rows


def menu_parents(
    dataset: Dataset, numbers: dict[str, int], rows: Rows, root: str | None, notes: list[str]
) -> dict[str, str]:
    """Each page's parent by id, in reading order. The root comes first, and has the parent "".

    The root is the top of the largest branch. One that is given heads its own branch, or all tops
    if it is no entry of the menu.
    """
    ids = dataset.flows.ids

    def id_of(text: str) -> str:
        return ids[numbers[text]] if text in numbers else text

    parent_of, again = dict[str, str](), list[str]()
    for child, above in ((id_of(child), id_of(above)) for child, above in rows):
        if not parent_of.get(child):
            parent_of[child] = "" if above == child else above
        elif above not in ("", child, parent_of[child]):
            again.append(child)
    if again and len(again) * 2 > len(parent_of):
        raise ExplorerError(
            f"menu gives {again[0]!r} and others several parents. If its first column holds the "
            "parents, name the columns parent and child."
        )
    parent_of |= {above: "" for above in parent_of.values() if above and above not in parent_of}
    unknown = [page for page in parent_of if page not in numbers]
    if len(unknown) * 2 > len(parent_of):
        raise ExplorerError(
            f"menu names {len(parent_of):,} pages, and {len(unknown):,} of them are not in "
            f"{dataset.title}: {some(unknown)}. The data has ids such as {ids[0]!r}."
        )
    branch = _branch(parent_of, None if root is None else id_of(root))
    apart = [page for page in parent_of if page not in branch]
    for what, pages in (
        ("Pages that the menu lists twice, taken at their first place", again),
        ("Entries of the menu that have no links", [page for page in unknown if page in branch]),
        ("Entries of the menu that are not below its root, left out", apart),
    ):
        if pages:
            notes.append(f"{what}: {len(pages):,} ({some(pages)}).")
    return branch


def _branch(parent_of: dict[str, str], root: str | None) -> dict[str, str]:
    tops = [page for page, above in parent_of.items() if not above]
    if root is not None and not parent_of.get(root):
        is_in_menu = root in parent_of.values()
        hung = [] if is_in_menu else [top for top in tops if top != root]
        parent_of = parent_of | dict.fromkeys(hung, root) | {root: ""}
    pages = list(parent_of)
    number = {page: at for at, page in enumerate(pages)}
    edges = [(number[above], number[page]) for page, above in parent_of.items() if above]
    down = _matrix(edges, len(pages))
    if root is None:
        part = connected_components(down)[1]
        sizes = np.bincount(part)
        root = max(tops, key=lambda top: sizes[part[number[top]]], default=None)
        if root is None or sizes[part[number[root]]] < sizes.max():
            cycle = _cycle_above(parent_of, pages[int(sizes[part].argmax())])
            raise ExplorerError(f"menu has no top, since these form a cycle: {some(cycle)}.")
    below = np.sort(breadth_first_order(down, number[root])[0][1:])
    if len(below) == 0:
        raise ExplorerError(f"menu has no page below {root!r}.")
    return {root: ""} | {pages[at]: parent_of[pages[at]] for at in below}


def _cycle_above(parent_of: dict[str, str], page: str) -> list[str]:
    way = dict[str, int]()
    while page not in way:
        way[page], page = len(way), parent_of[page]
    return list(way)[way[page] :]


def with_menu_links(dataset: Dataset, parent_of: dict[str, str], notes: list[str]) -> Dataset:
    """The data's links, with the menu's pages and edges. A menu is on the site, so it links too."""
    flows, known = dataset.flows, set(dataset.flows.ids)
    added = tuple(page for page in parent_of if page not in known)
    ids, count = flows.ids + added, len(flows.ids) + len(added)
    number = {id_: at for at, id_ in enumerate(ids)}
    edges = [(number[above], number[page]) for page, above in parent_of.items() if above]
    links, down = dataset.linked.copy(), _matrix(edges, count)
    links.resize(count, count)
    if missing := (down > links + links.T).nnz:
        notes.append(f"Edges of the menu that are no links, taken as links: {missing:,}.")
    nothing = sparse.csr_array((count, count), dtype=bool)
    weights = (links + down).astype(float)
    flows = Flows(ids, weights, nothing, flows.directed, np.zeros(count), nothing, flows.originals)
    places = None if added else dataset.places
    names = dataset.names + added
    return replace(dataset, flows=flows, names=names, places=places, periods={}, own_distances=None)


def present_menu(
    dataset: Dataset, nodes: Array, parent_of: dict[str, str], max_moves: int | None
) -> PresentMenu:
    """`nodes` are the menu's pages in the data."""
    ids = [dataset.flows.ids[node] for node in nodes]
    number = {id_: at for at, id_ in enumerate(ids)} | {"": -1}
    rank = np.argsort([number[page] for page in parent_of]).astype(np.int32)
    shape = shape_of(np.array([number[parent_of[id_]] for id_ in ids]))
    links = dataset.linked[nodes][:, nodes]
    links = links if dataset.flows.directed else (links + links.T).tocsr()
    return PresentMenu(shape, rank, topical_links_in(shape, links), max_moves)


def _matrix(edges: list[tuple[int, int]], count: int) -> sparse.csr_array:
    ends = np.array(edges, np.int32).reshape(-1, 2).T
    return sparse.csr_array((np.ones(len(edges), bool), tuple(ends)), (count, count))
