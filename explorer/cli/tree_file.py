"""Reading a user's own spanning tree."""

from contextlib import suppress
from dataclasses import replace

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.opening import read_links
from explorer.reading.options import ReadOptions
from explorer.trees.menus.constraining import network_for, node_numbers
from explorer.trees.settings import Settings
from explorer.trees.tree import Tree


def read_tree(network: Network, file: File) -> Tree:
    """Read any edge list or graph file as a spanning tree of `network`."""
    return _tree(network, _edges(network, file), file)


def read_scored(dataset: Dataset, root: str | None, file: File) -> Tree:
    """From a root it may be a site's menu, which lacks some pages and has edges that are no links.

    Unlike a run's `menu`, it does not then count as evidence of what is related.
    """
    if root is None or dataset.network.is_weighted:
        return read_tree(network_for(dataset, Settings.of(root=root)), file)
    import networkx as nx

    edges, numbers = _edges(dataset.network, file), node_numbers(dataset)
    root = dataset.flows.ids[numbers[root]] if root in numbers else root
    graph = nx.Graph(edges)
    if root not in graph:
        raise ExplorerError(f"{file.name} does not have the root {root!r}.")
    below = dict(nx.bfs_predecessors(graph, root))
    network = network_for(dataset, Settings.of(criterion="stretch", root=root, menu=below))
    free = replace(network, constraints=replace(network.constraints, limits=None, menu=None))
    return _tree(free, [edge for edge in edges if edge[0] in below or edge[1] in below], file)


def _edges(network: Network, file: File) -> list[tuple[str, str]]:
    links = read_links(
        file, ReadOptions(layout="edges", weight="none", ids="text", totals="include")
    )
    edges = list(zip(links.sources.tolist(), links.targets.tolist(), strict=True))
    if edges and set(edges[0]).isdisjoint(network.ids) and len(edges) >= network.node_count:
        del edges[0]  # a header with names of its own
    return edges


def _tree(network: Network, edges: list[tuple[str, str]], file: File) -> Tree:
    try:
        return Tree.from_edges(network, edges)
    except ExplorerError as error:
        raise ExplorerError(f"{file.name}: {error}") from None


def read_start(dataset: Dataset, network: Network, file: File) -> Tree:
    """Read a tree of the nodes that a run spans, or of all nodes, whether or not it obeys."""
    plain = network.plain or network
    if plain is not dataset.network:
        with suppress(ExplorerError):
            return read_tree(dataset.network, file)
    return read_tree(plain, file)
