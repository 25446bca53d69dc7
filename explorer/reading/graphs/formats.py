"""Telling the formats of graphs apart. GML is read by networkx, and Matrix Market by SciPy."""

import io
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from scipy import sparse

from explorer.data.network import MAX_NODES
from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.graphs.edges import Edge, Graph, by_name, of_networkx
from explorer.reading.graphs.lists import read_adjacency, read_networkx_edges, read_sif
from explorer.reading.graphs.pajek import read_pajek
from explorer.reading.graphs.xml import read_gexf, read_graphml
from explorer.reading.options import ReadOptions

_XML = r"\s*(<\?xml.*?>)?\s*(<!.*?>\s*)*+<(\w+:)?"
_COMMENTS = r"(\s*([#%]|Creator|Version)[^\n\r]*)*+\s*"
_ADJACENCY = "an adjacency list"
_GML_TEXT = r'"[^"]*"|#[^\n]*'


class _Format(NamedTuple):
    start: str | None
    suffixes: tuple[str, ...]
    read: Callable[[File, ReadOptions], dict[str, Graph]]


def graph_format(file: File, options: ReadOptions) -> str | None:
    """The name of a file's format, by how it begins or else by its suffix; None for a table."""
    if options.layout == "adjacency":
        return _ADJACENCY
    start = file.data[:4096].replace(b"\0", b"").decode("ascii", "ignore")
    for name, own in _FORMATS.items():
        if own.start and re.match(own.start, start, re.IGNORECASE | re.DOTALL):
            return name
    return next((name for name, own in _FORMATS.items() if file.suffix in own.suffixes), None)


def read_graphs(file: File, format_: str, options: ReadOptions) -> dict[str, Graph]:
    try:
        graphs = _FORMATS[format_].read(file, options)
    except (ExplorerError, MemoryError):
        raise
    except Exception as error:  # on a broken file these parsers fail in every way there is
        raise ExplorerError(f"{file.name} cannot be read as {format_}: {error}.") from None
    for graph in graphs.values():
        graph.notes.insert(0, f"Read as {format_}.")
    return graphs


def _gml(file: File, options: ReadOptions) -> dict[str, Graph]:
    notes: list[str] = []
    text = file.text(options.encoding, notes)
    # networkx would read 2e-05 as 2, followed by the key e.
    text = re.sub(
        rf"{_GML_TEXT}|(?<![\w.])(\d+)(?=[eE][-+]?\d)",
        lambda at: f"{at[0]}." if at[1] else at[0],
        text,
    )
    starts = [at.start() for at in re.finditer(rf"{_GML_TEXT}|\b(graph)\s*\[", text) if at[1]]
    # Each graph keeps the lines above it, so that an error has the right line.
    texts = [
        "\n" * text.count("\n", 0, start) + text[start:stop]
        for start, stop in zip(starts, [*starts[1:], None], strict=True)
    ]
    return by_name([(None, _gml_graph(file.name, one, notes)) for one in texts])


def _gml_graph(title: str, text: str, notes: list[str]) -> Graph:
    """Parse GML as a directed multigraph, which keeps repeated edges and the order of ends."""
    import networkx as nx

    said = re.search(r"\bdirected\s+(\d)", text)
    text = re.sub(r"\b(directed|multigraph)\s+\d\b", "", text, count=2)
    text = re.sub(r"\bgraph\s*\[", "graph [ directed 1 multigraph 1 ", text, count=1)
    parsed: Any = nx.parse_gml(text.splitlines(), label="id")
    labels = {node: str(label) for node, label in parsed.nodes(data="label") if label is not None}
    graph = of_networkx(
        title,
        nx.relabel_nodes(parsed, labels) if len(set(labels.values())) == len(parsed) else parsed,
    )
    if said is None or said[1] == "0":
        graph.edges = [edge._replace(directed=False) for edge in graph.edges]
    graph.notes += notes
    return graph


def _matrix_market(file: File, options: ReadOptions) -> dict[str, Graph]:
    from scipy.io import mminfo, mmread

    data = file.text(options.encoding, []).lstrip().encode() + b"\n"
    rows, columns, entries, _, field, symmetry = mminfo(io.BytesIO(data))
    if rows != columns or field == "complex":
        raise ValueError(f"it is {rows:,} × {columns:,} and {field}, not square and real")
    if rows > MAX_NODES or entries > len(data):
        raise ValueError(f"its size of {rows:,} nodes and {entries:,} entries is too large")
    matrix, directed = sparse.coo_array(mmread(io.BytesIO(data))), True if options.rows else None
    if symmetry == "symmetric":
        matrix, directed = sparse.tril(matrix), False
    if options.rows == "destinations":
        matrix = matrix.T
    ids = [str(number + 1) for number in range(rows)]
    listed = zip(matrix.row.tolist(), matrix.col.tolist(), matrix.data.tolist(), strict=True)
    edges = [Edge(ids[a], ids[b], directed, {"weight": weight}) for a, b, weight in listed]
    return {"1": Graph(file.name, dict(zip(ids, ids, strict=True)), edges)}


_FORMATS = {
    "GraphML": _Format(_XML + "graphml", (".graphml",), read_graphml),
    "GEXF": _Format(_XML + "gexf", (".gexf",), read_gexf),
    "Matrix Market": _Format(r"\s*%%MatrixMarket", (".mtx",), _matrix_market),
    "GML": _Format(_COMMENTS + r"graph\s*\[", (".gml",), _gml),
    "Pajek": _Format(_COMMENTS + r"\*(network|vertices)\s", (".net", ".paj"), read_pajek),
    _ADJACENCY: _Format(r"#[^\n]*\n# GMT ", (".adjlist", ".adj"), read_adjacency),
    "an edge list of networkx": _Format(
        _COMMENTS + r"[^\n\r{]+[ \t,]\{(['\"][^\n\r]*)?\}\s*(\r|\n|$)", (), read_networkx_edges
    ),
    "SIF": _Format(None, (".sif",), read_sif),
}
