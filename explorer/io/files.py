"""Reading edge lists and matrices from a path."""

from pathlib import Path

from explorer.data.network import Network
from explorer.errors import ExplorerError
from explorer.io.edge_list import find_known_header, read_edge_list
from explorer.io.links import Links
from explorer.io.matrix import find_label_row, is_bare_matrix, read_matrix, refuse_misplaced_labels
from explorer.io.options import ReadOptions
from explorer.io.table import read_table
from explorer.trees.tree import Tree


def read_links(path: Path, options: ReadOptions) -> Links:
    """Read a delimited text file as a matrix if it looks like one, and else as an edge list."""
    table = read_table(path, options)
    is_matrix = options.layout == "matrix"
    if options.layout is None and find_known_header(table) is None:
        is_matrix = find_label_row(table) is not None or is_bare_matrix(table)
        if not is_matrix:
            refuse_misplaced_labels(table)
    return (read_matrix if is_matrix else read_edge_list)(table, options)


def read_tree(network: Network, path: Path) -> Tree:
    """Read any edge list as a spanning tree of `network`."""
    if not path.is_file():
        raise ExplorerError(f"There is no file {str(path)!r}.")
    links = read_links(path, ReadOptions(layout="edges", weight="none"))
    edges = list(zip(links.sources, links.targets, strict=True))
    if edges and set(edges[0]).isdisjoint(network.ids) and len(edges) >= network.node_count:
        del edges[0]  # a header with names of its own
    try:
        return Tree.from_edges(network, edges)
    except ExplorerError as error:
        raise ExplorerError(f"{path.name}: {error}") from None
