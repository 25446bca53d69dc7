"""Reading graphs, DataFrames and matrices that are already in Python."""

from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.errors import ExplorerError, some
from explorer.io.columns import WEIGHT_NAMES, choose_columns
from explorer.io.links import Links
from explorer.io.options import ReadOptions
from explorer.io.points import read_points
from explorer.io.shapes import Layer
from explorer.io.table import Table
from explorer.io.workbook import cell_text


def graph_links(graph: Any, options: ReadOptions) -> Links:
    """The edges of a networkx graph, weighted by an attribute such as `weight` or `value`."""
    id_of = dict(zip(graph, _distinct_ids(graph), strict=True))
    edges, notes = list(graph.edges(data=True)), []
    attributes = sorted({str(name) for *_, values in edges for name in values} - {"id", "key"})
    known = (name for word in WEIGHT_NAMES for name in attributes if name.casefold() == word)
    weight = None if options.weight == "none" else options.weight or next(known, None)
    if weight is not None and weight not in attributes:
        raise ExplorerError(
            f"The edges have no attribute {weight!r}; they have: {some(attributes)}."
        )
    if unused := [name for name in attributes if name != weight]:
        notes.append(f"Attributes of edges ignored: {some(unused)} (option: weight).")
    weights, blanks = None, []
    if weight is not None:
        weights = _numbers([values.get(weight, 1) for *_, values in edges])
        blanks = [at for at, (*_, values) in enumerate(edges) if weight not in values]
    names = {
        id_of[node]: str(name)
        for node, values in graph.nodes(data=True)
        if (name := values.get("label") or values.get("name"))
    }
    ends = [(id_of[source], id_of[target]) for source, target, _ in edges]
    if not graph.is_directed():  # so that parallel edges add up
        ends = [(min(pair), max(pair)) for pair in ends]
    sources, targets = [pair[0] for pair in ends], [pair[1] for pair in ends]
    return Links(
        sources,
        targets,
        weights,
        id_of.values(),
        graph.is_directed(),
        notes,
        names,
        blanks,
        attributes,
    )


def frame_links(frame: pd.DataFrame, options: ReadOptions) -> Links:
    """A DataFrame with one link a row, or a matrix with the same labels on both sides."""
    header = [str(column) for column in frame.columns]
    labelled_alike = set(header) == set(map(str, frame.index))
    if options.layout == "matrix" or (options.layout is None and labelled_alike):
        values = _numbers(frame)
        return matrix_links(values, options, _distinct_ids(frame.index), _distinct_ids(header))
    notes: list[str] = []
    columns = choose_columns(
        "The DataFrame",
        header,
        len(header),
        lambda column: pd.api.types.is_numeric_dtype(frame.dtypes.iloc[column]),
        options,
        notes,
    )
    ends = frame.iloc[:, [columns.source, columns.target]]
    for row in frame.index[ends.isna().any(axis=1)][:1]:
        raise ExplorerError(f"The DataFrame, row {row}: a link needs two ends, and one is missing.")
    # convert_dtypes keeps 7.0 in a column of floats the same node as 7 in one of integers.
    sources, targets = (
        ends.iloc[:, end].convert_dtypes().astype(str).str.normalize("NFC").tolist()
        for end in (0, 1)
    )
    weights = None if columns.weight is None else _numbers(frame.iloc[:, columns.weight])
    return Links(sources, targets, weights, notes=notes)


def frame_layer(frame: pd.DataFrame) -> Layer:
    """A DataFrame of points, whose ids are in a column or in its index."""
    frame = frame if isinstance(frame.index, pd.RangeIndex) else frame.reset_index()
    rows = [frame.columns, *frame.astype(object).where(frame.notna(), "").to_numpy()]
    cells = ([cell_text(value) for value in row] for row in rows)
    return read_points(Table("The DataFrame", enumerate(cells), ",", []))


def matrix_links(
    matrix: Any,
    options: ReadOptions,
    down: list[str] | None = None,
    across: list[str] | None = None,
) -> Links:
    """A NumPy or SciPy matrix. Without labels it must be square, and is numbered from 0."""
    if down is None or across is None:
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
            raise ExplorerError(f"A matrix must be square, not of shape {matrix.shape}.")
        down = across = [str(number) for number in range(matrix.shape[0])]
    values: Any = matrix if sparse.issparse(matrix) else _numbers(matrix)
    entries = sparse.coo_array(values)
    ends = [[down[row] for row in entries.row], [across[column] for column in entries.col]]
    if options.rows == "destinations":
        ends.reverse()
    return Links(ends[0], ends[1], _numbers(entries.data), [*down, *across], directed=True)


def _distinct_ids(nodes: Any) -> list[str]:
    ids = pd.Index([normalize("NFC", str(node)) for node in nodes])
    for twice in ids[ids.duplicated()][:1]:
        raise ExplorerError(f"Two nodes have the id {twice!r} when written as text.")
    return list(ids)


def _numbers(values: Any) -> Any:
    try:
        if isinstance(values, pd.Series | pd.DataFrame):
            return values.to_numpy(dtype=float, na_value=np.nan)
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ExplorerError(f"Weights must be numbers: {error}.") from None
