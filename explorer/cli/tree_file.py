"""Reading a user's own spanning tree."""

from contextlib import suppress

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.opening import read_links
from explorer.reading.options import ReadOptions
from explorer.trees.tree import Tree


def read_tree(network: Network, file: File) -> Tree:
    """Read any edge list or graph file as a spanning tree of `network`."""
    links = read_links(
        file, ReadOptions(layout="edges", weight="none", ids="text", totals="include")
    )
    edges = list(zip(links.sources.tolist(), links.targets.tolist(), strict=True))
    if edges and set(edges[0]).isdisjoint(network.ids) and len(edges) >= network.node_count:
        del edges[0]  # a header with names of its own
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
