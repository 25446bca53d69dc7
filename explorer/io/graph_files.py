"""Reading GraphML, GEXF and GML through networkx, and Matrix Market through SciPy."""

import io
import re
from collections.abc import Callable
from typing import Any

from scipy import sparse

from explorer.data.network import MAX_NODES
from explorer.errors import ExplorerError
from explorer.io.links import Links
from explorer.io.objects import graph_links, matrix_links
from explorer.io.options import ReadOptions
from explorer.io.pajek import read_pajek
from explorer.io.source import File

_XML = r"\s*(<\?xml.*?>)?\s*(<!.*?>\s*)*+<"
_COMMENTS = r"(\s*([#%]|Creator|Version)[^\n\r]*)*+\s*"


def graph_format(file: File) -> str | None:
    """The name of a file's format, by how it begins or else by its suffix; None for a table."""
    start = file.data[:4096].replace(b"\0", b"").decode("ascii", "ignore")
    by_content = (
        name for name, (mark, _, _) in _FORMATS.items() if re.match(mark, start, re.I | re.S)
    )
    by_suffix = (name for name, (_, suffix, _) in _FORMATS.items() if suffix == file.suffix)
    return next(by_content, None) or next(by_suffix, None)


def read_graph_file(file: File, format_: str, options: ReadOptions) -> Links:
    try:
        links = _FORMATS[format_][2](file, options)
    except (ExplorerError, MemoryError):
        raise
    except Exception as error:  # on a broken file these parsers fail in every way there is
        raise ExplorerError(f"{file.name} cannot be read as {format_}: {error}.") from None
    links.notes.insert(0, f"Read as {format_}.")
    return links


def _graphml(file: File, options: ReadOptions) -> Links:
    import networkx as nx

    graph = nx.read_graphml(io.BytesIO(file.data), force_multigraph=True)
    for _, _, attributes in graph.edges(data=True):
        attributes.update(graph.graph.get("edge_default", {}) | attributes)
    return graph_links(graph, options)


def _gexf(file: File, options: ReadOptions) -> Links:
    import networkx as nx

    # Gephi has written the namespace in more spellings than networkx knows.
    data = re.sub(rb"http://(www\.)?gexf\.net/1\.\d(draft)?", b"http://gexf.net/1.3", file.data)
    return graph_links(nx.read_gexf(io.BytesIO(data)), options)


def _gml(file: File, options: ReadOptions) -> Links:
    import networkx as nx

    notes: list[str] = []
    text = file.text(options.encoding, notes)
    if not re.search(r"\bmultigraph\s+1", text):  # else a repeated edge is an error
        text = re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1)
    graph: Any = nx.parse_gml(text.splitlines(), label="id")
    labels = {node: str(label) for node, label in graph.nodes(data="label") if label is not None}
    if len(set(labels.values())) == len(graph):
        graph = nx.relabel_nodes(graph, labels)
    links = graph_links(graph, options)
    links.notes += notes
    return links


def _matrix_market(file: File, options: ReadOptions) -> Links:
    from scipy.io import mminfo, mmread

    data = file.text(options.encoding, []).lstrip().encode() + b"\n"
    rows, columns, entries, _, field, symmetry = mminfo(io.BytesIO(data))
    if rows != columns or field == "complex":
        raise ValueError(f"it is {rows:,} × {columns:,} and {field}, not square and real")
    if rows > MAX_NODES or entries > len(data):
        raise ValueError(f"its size of {rows:,} nodes and {entries:,} entries is too large")
    matrix = sparse.coo_array(mmread(io.BytesIO(data)))
    ids = [str(number + 1) for number in range(rows)]
    is_symmetric = symmetry == "symmetric"
    links = matrix_links(sparse.tril(matrix) if is_symmetric else matrix, options, ids, ids)
    links.directed = not is_symmetric
    return links


_FORMATS: dict[str, tuple[str, str, Callable[[File, ReadOptions], Links]]] = {
    "GraphML": (_XML + "graphml", ".graphml", _graphml),
    "GEXF": (_XML + "gexf", ".gexf", _gexf),
    "Matrix Market": (r"\s*%%MatrixMarket", ".mtx", _matrix_market),
    "GML": (_COMMENTS + r"graph\s*\[", ".gml", _gml),
    "Pajek": (_COMMENTS + r"\*(network|vertices)\s", ".net", read_pajek),
}
