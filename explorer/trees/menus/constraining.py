"""From the settings of a menu to the network that a run searches, or to the reason why not."""

from dataclasses import replace
from difflib import get_close_matches
from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components

from explorer.data.arrays import Array, Floats, Nodes
from explorer.data.constraints import Constraints, Limits
from explorer.data.dataset import Dataset
from explorer.data.network import MAX_EXACT_NODES, Network
from explorer.errors import ExplorerError, some
from explorer.trees.menus.feasibility import require_feasible
from explorer.trees.menus.new_links import best_moves, with_links
from explorer.trees.menus.present import menu_parents, present_menu, with_menu_links
from explorer.trees.node_tables import Rows
from explorer.trees.scoring.criteria import TOPICS
from explorer.trees.scoring.scores import require_takes_travel
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_tree

_REMEMBERED = 6  # networks of a data set, so that runs that differ only in their seed share one


def network_for(dataset: Dataset, settings: Settings) -> Network:
    """The network with the settings' constraints. Every tree of it obeys them."""
    given = settings.constraints
    if settings.criterion.is_built_in:
        require_takes_travel(settings.criterion.name, dataset.network)
    if "visits" in given and dataset.demand is not None:
        raise ExplorerError("visits and a demand both say how much a pair counts. Give only one.")
    if "menu" in given and dataset.network.is_weighted:
        raise ExplorerError(
            "A menu counts clicks, and takes no lengths or demand. Leave those out."
        )
    needs_root = settings.criterion == TOPICS or any(name != "visits" for name in given)
    if not given and not needs_root:
        return dataset.network
    key, known = (needs_root, settings.folders, *given.items()), dataset.constrained_networks
    network = known.get(key) or _constrained(dataset, settings, needs_root)
    for old in list(known)[: 1 - _REMEMBERED]:
        known.pop(old, None)
    if network.is_sampled and "visits" in given and settings.criterion != TOPICS:
        raise ExplorerError(
            f"Visits are limited to {MAX_EXACT_NODES:,} nodes, and this network has "
            f"{network.node_count:,}. The criterion topics takes more."
        )
    return known.setdefault(key, network)


def _constrained(dataset: Dataset, settings: Settings, needs_root: bool) -> Network:
    numbers, notes, entries = node_numbers(dataset), list[str](), dict[str, str]()
    if settings.menu:
        entries = menu_parents(dataset, numbers, settings.menu, settings.root, notes)
        dataset = with_menu_links(dataset, entries, notes)
        numbers = node_numbers(dataset)
    find = partial(_find, dataset, numbers)
    kept: dict[int, int] = {}
    for child, above in settings.keep or ():
        if kept.setdefault(find("keep", child), find("keep", above)) != find("keep", above):
            raise ExplorerError(f"keep gives {child!r} two parents, under two of its names.")
    links = _links_down(dataset, settings.follow_links, notes)
    root, unreached = None, np.zeros(0, int)
    nodes = np.array([numbers[id_] for id_ in entries or dataset.network.ids])
    if needs_root:
        if entries:
            root = int(nodes[0])
        elif settings.root is None:
            root = _default_root(links, nodes, kept)
            notes.append(f"No root was given, so it is {dataset.flows.ids[root]!r} (option: root).")
        else:
            root = find("root", settings.root)
        nodes = np.sort(nodes if entries else breadth_first_order(links, root)[0])
        unreached = np.setdiff1d(np.arange(len(dataset.names)), nodes)
        _require_reached(dataset, root, nodes, kept)
    plain = _network_among(dataset, nodes)
    menu = present_menu(dataset, nodes, entries, settings.max_moves) if entries else None
    left_out = tuple((dataset.flows.ids[node], dataset.names[node]) for node in unreached)
    if left_out:
        why = "are not in the menu" if menu else "the root does not reach"
        notes.append(
            f"Nodes that {why}, left out of the tree: {len(left_out):,} of "
            f"{len(dataset.names):,} ({some([id_ for id_, _ in left_out])})."
        )
    visits = None if settings.visits is None else _visits(numbers, nodes, settings.visits, notes)
    constraints = Constraints(None, None, visits, left_out, not settings.folders, menu)
    if root is not None:
        number = dict(zip(nodes.tolist(), range(len(nodes)), strict=True))
        root, kept = number[root], {number[child]: number[above] for child, above in kept.items()}
        closed = [number.get(find("closed", heading), -1) for heading in settings.closed]
        links = links[nodes][:, nodes]
        if menu and not settings.follow_links:
            moves = np.array([pair for pair in kept.items() if pair[0] != pair[1]], int).reshape(
                -1, 2
            )
            if settings.criterion == TOPICS:
                moves = np.vstack([moves, best_moves(replace(plain, constraints=constraints))])
            plain = with_links(plain, moves, notes)
            links = plain.adjacency
        limits = _limits(plain, links, root, kept, closed, settings)
        constraints = replace(constraints, root=root, limits=limits)
    notes = [*_notes_that_hold(plain, settings.follow_links, needs_root), *notes]
    if settings.criterion == TOPICS and settings.folders and plain.folders:
        notes.append("Topics keeps the pages of a folder together (option: folders).")
    network = replace(plain, notes=tuple(notes), constraints=constraints, plain=plain)
    baseline_tree(network)  # raises if no tree is found that obeys them
    return network


def node_numbers(dataset: Dataset) -> dict[str, int]:
    """Each node's number in the data: by id, and by its own object and its name where unique."""
    numbers: dict[str, int] = {}
    for texts in (dataset.names, map(str, dataset.flows.nodes), dataset.flows.ids):
        level: dict[str, int] = {}
        for number, text in enumerate(texts):
            level[text] = -1 if text in level else number
        numbers |= {text: number for text, number in level.items() if number >= 0}
    return numbers


def possible_parents(dataset: Dataset, settings: Settings, network: Network, node: int) -> Array:
    """The nodes of a run's network that an edge to keep may put a node under."""
    neighbours = network.neighbours(node)
    if not (settings.follow_links and dataset.has_direction):
        return neighbours
    ids, page = dataset.flows.ids, network.ids[node]
    sources = dataset.linked[:, [ids.index(page)]].nonzero()[0] if page in ids else []
    linking = {ids[at] for at in sources}
    if network.menu:
        linking.add(network.ids[network.menu.shape.parent[node]])
    return neighbours[[network.ids[other] in linking for other in neighbours]]


def _find(dataset: Dataset, numbers: dict[str, int], setting: str, text: str) -> int:
    if text not in numbers:
        close = get_close_matches(text[:200], dataset.flows.ids[:50_000], 1)
        hint = f" Did you mean {close[0]!r}?" if close else ""
        raise ExplorerError(f"{setting} names {text!r}, which is not in {dataset.title}.{hint}")
    return numbers[text]


def _links_down(dataset: Dataset, follows: bool, notes: list[str]) -> sparse.csr_array:
    """The links that a parent may have to a child, among all nodes of the data."""
    linked = dataset.linked
    if follows and dataset.has_direction:
        notes.append("Each parent links to its child as the data lists it; distances ignore that.")
        return linked
    if follows:
        notes.append("The links are undirected, so each can be followed both ways.")
    return (linked + linked.T).tocsr()


def _default_root(links: sparse.csr_array, component: Array, kept: dict[int, int]) -> int:
    """The node with most links, among those of the component that reach as many as any can."""
    _, part = connected_components(links, connection="strong")
    above, below = links.tocoo().coords
    is_entered = np.isin(part, part[below[part[above] != part[below]]])
    degrees = np.bincount(np.append(above, below), minlength=len(part))
    by_degree = component[np.argsort(-degrees[component], kind="stable")]
    sources = by_degree[~is_entered[by_degree]]
    _, first = np.unique(part[sources], return_index=True)
    # A site's hub is a better root than a page that links to it and has no link to itself.
    tried = [by_degree[0], *sources[np.sort(first)][:20]]
    reach = np.array([len(breadth_first_order(links, node)[0]) for node in tried])
    root = int(tried[np.argmax(reach >= 0.9 * reach.max())])
    for _ in kept:
        root = kept.get(root, root)
    return root


def _require_reached(dataset: Dataset, root: int, nodes: Array, kept: dict[int, int]) -> None:
    ids = dataset.flows.ids
    if len(nodes) < 2:
        raise ExplorerError(f"The root {ids[root]!r} links to no other node.")
    apart = np.setdiff1d([*kept, *kept.values()], nodes).astype(int)
    if len(apart):
        raise ExplorerError(
            f"keep names nodes that the root {ids[root]!r} does not reach: "
            f"{some([ids[node] for node in apart])}."
        )


def _network_among(dataset: Dataset, nodes: Array) -> Network:
    """The network without constraints. One that is known already has its distances."""
    ids = tuple(dataset.flows.ids[node] for node in nodes)
    known = [dataset.network, *(one.plain for one in list(dataset.constrained_networks.values()))]
    return next((one for one in known if one and one.ids == ids), None) or (
        dataset.among(nodes).network
    )


def _limits(
    network: Network,
    links: sparse.csr_array,
    root: int,
    kept: dict[int, int],
    closed: list[int],
    settings: Settings,
) -> Limits | None:
    """None if every spanning tree would obey them."""
    count, ids, cap = network.node_count, network.ids, settings.max_children
    is_free = links.nnz == len(network.indices) and (cap or count) >= network.degrees.max()
    if is_free and not (kept or closed or settings.menu):
        return None
    for child, above in kept.items():
        if not links[above, child]:
            raise ExplorerError(
                f"keep puts {ids[child]!r} under {ids[above]!r}, which has no link to it."
            )
    kept_parent: Nodes = np.full(count, -1, np.int32)
    kept_parent[list(kept)] = list(kept.values())
    parents, children = links.tocoo().coords
    is_allowed = np.where(kept_parent[children] < 0, children != root, False)
    is_allowed &= ~np.isin(parents, closed)
    is_allowed |= kept_parent[children] == parents
    up = sparse.csr_array((is_allowed, (children, parents)), (count, count))
    up.eliminate_zeros()
    up.sort_indices()
    limits = Limits(
        up.indptr.astype(np.int32), up.indices.astype(np.int32), min(cap or count, count)
    )
    require_feasible(ids, limits, root, kept, bool(closed))
    return limits


def _visits(numbers: dict[str, int], nodes: Array, rows: Rows, notes: list[str]) -> Floats:
    counts = np.zeros(max(numbers.values()) + 1)
    for node, count in rows:
        if node in numbers:
            counts[numbers[node]] += count
    counts = counts[nodes]
    unknown = [node for node, _ in rows if node not in numbers]
    if np.count_nonzero(counts) < 2:
        strays = f" These are not in the data: {some(unknown)}." if unknown else ""
        raise ExplorerError(f"visits must have a count above 0 for two nodes of the tree.{strays}")
    if unknown:
        notes.append(f"Visits of unknown nodes, left out: {len(unknown):,} ({some(unknown)}).")
    notes.append(f"Scores are weighted by visits. Nodes without any: {np.sum(counts == 0):,}.")
    return counts / counts.mean()


def _notes_that_hold(plain: Network, follows: bool, has_root: bool) -> list[str]:
    replaced = [plain.DIRECTION_NOTE] if follows else []
    replaced += [plain.COMPONENT_NOTE] if has_root else []
    return [note for note in plain.notes if not note.startswith(tuple(replaced))]
