"""Reading graphs, data frames and matrices that are already in Python."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.arrays import Floats
from explorer.data.originals import Originals
from explorer.errors import ExplorerError
from explorer.reading.column import cell_text, nodes_by_id
from explorer.reading.graphs.edges import Graph, distinct_ids, graph_links, of_networkx
from explorer.reading.ids import loose_id
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.matrix import rows_are_destinations
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.proposing.spelling import propose_ids
from explorer.reading.proposing.tables import table_links
from explorer.reading.proposing.totals import without_totals
from explorer.reading.proposing.weight import propose_weight
from explorer.reading.tables.listing import with_ids
from explorer.reading.tables.matrix import matrix_links
from explorer.reading.tables.names import find_ends
from explorer.reading.tables.numbers import number_in
from explorer.reading.tables.parquet import frame_of_arrow
from explorer.reading.tables.table import Table

FRAME = "The DataFrame"


def object_links(
    data: Any, proposal: Proposal, weigh: Callable[[Evidence, Proposal], None] = propose_weight
) -> tuple[str, Links]:
    """A title and the links. `weigh` proposes a frame's column of weights."""
    options = proposal.given
    if hasattr(data, "is_directed") and hasattr(data, "edges"):
        proposal.title = title = str(data.name or "graph")
        graph = of_networkx(title, data)
        return title, replace(graph_links(graph, proposal), originals=_originals(data, graph))
    if isinstance(data, np.ndarray) and options.layout == "edges":
        data = pd.DataFrame(data)
    if isinstance(data, np.ndarray) or sparse.issparse(data):
        if data.ndim != 2 or data.shape[0] != data.shape[1]:
            raise ExplorerError(f"A matrix must be square, not of shape {data.shape}.")
        ids = [str(number) for number in range(data.shape[0])]
        links = _matrix("The matrix", data, ids, ids, proposal).excluding(options)
        return "matrix", replace(links, originals=Originals(nodes_by_id(ids, range(len(ids)))))
    frame = as_frame(data)
    if frame is None:
        raise TypeError(
            f"Cannot load a {type(data).__name__}. Give a path, a DataFrame, a networkx graph, "
            "or a NumPy or SciPy matrix."
        )
    if frame.columns.nlevels == 2 and len(frame.columns.unique(0)) == 1:  # as from pivot_table
        frame = frame.droplevel(0, axis=1)
    if options.layout == "edges" or not _is_labelled_matrix(frame, options):
        table = replace(Table.of_frame(FRAME, frame), from_python=True)
        links = table_links(table, proposal, weigh)
        if proposal.recipe.layout == "matrix":
            links = _with_nodes_of_matrix(links, table, frame)
        return "DataFrame", links
    down, across = (distinct_ids(map(cell_text, side)) for side in (frame.index, frame.columns))
    proposal.assume(layout="matrix")
    if rows_are_destinations(str(frame.index.name or "")):
        proposal.assume(rows="destinations")
    propose_ids(down, across, proposal)
    links = _matrix(FRAME, frame, down, across, proposal)
    links = without_totals(links, links.excluding(options), proposal)
    nodes = nodes_by_id(across, frame.columns) | nodes_by_id(down, frame.index)
    return "DataFrame", replace(links, originals=Originals(nodes))


def _originals(given: Any, graph: Graph) -> Originals:
    """The nodes of a networkx graph and copies of its attributes, as they are at loading."""
    nodes = dict(zip(graph.nodes, given, strict=True))
    return Originals(
        nodes,
        {id_: dict(given.nodes[node]) for id_, node in nodes.items() if given.nodes[node]},
        {(e.source, e.target): dict(e.attributes) for e in graph.edges if e.attributes},
    )


def _with_nodes_of_matrix(links: Links, table: Table, frame: pd.DataFrame) -> Links:
    """For a matrix whose labels are in its header, and perhaps in its first column too."""
    nodes = nodes_by_id(map(cell_text, frame.columns), frame.columns)
    has_row_labels = table.width > len(table)
    return replace(
        links, originals=Originals(nodes | table.own_nodes(0) if has_row_labels else nodes)
    )


def as_frame(data: Any) -> pd.DataFrame | None:
    """A frame of pandas, polars or Arrow as one of pandas, and None for anything else."""
    if isinstance(data, pd.Series):
        return data.to_frame(data.name or "count")
    if isinstance(data, pd.DataFrame):
        return data
    if hasattr(data, "collect_schema") and hasattr(data, "collect"):
        data = data.collect()
    if type(data).__module__.startswith(("polars.dataframe", "pyarrow.")):
        return frame_of_arrow(data)
    return data.to_pandas() if hasattr(data, "to_pandas") else None


def _is_labelled_matrix(frame: pd.DataFrame, options: ReadOptions) -> bool:
    """Whether the index and the columns name places, as in a crosstab. It need not be square."""
    is_numbered = isinstance(frame.index, pd.RangeIndex) and frame.index.name is None
    if frame.empty or frame.index.nlevels > 1 or options.source or options.target:
        return False
    across = [cell_text(label) for label in frame.columns]
    are_numbers = all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
    if is_numbered:
        return are_numbers and set(across) == set(map(str, range(len(frame))))
    if options.layout == "matrix" or (frame.index.name and frame.columns.name):
        return True
    if find_ends(across) or len(frame) > 100 * len(across):
        return False
    shared = len({loose_id(cell_text(label)) for label in frame.index} & set(map(loose_id, across)))
    return shared == len(across) == len(frame) or (are_numbers and 2 * shared >= min(frame.shape))


def _matrix(
    name: str, matrix: Any, down: list[str], across: list[str], proposal: Proposal
) -> Links:
    recipe = proposal.recipe
    if recipe.where or recipe.sum_over:
        raise ExplorerError(
            f"{name} is read as a matrix, which has no columns for the options where and sum_over. "
            "The option exclude leaves a node out."
        )
    entries = sparse.coo_array(matrix if sparse.issparse(matrix) else _numbers(matrix, recipe))
    weights = entries.data.astype(float)
    weights[np.isin(weights, [number_in(marker) for marker in recipe.missing])] = np.nan
    links = matrix_links(entries.row, entries.col, down, across, recipe, [*across, *down])
    links = replace(links, weights=weights, directed=True if recipe.rows else None)
    return with_ids(links, recipe)


def _numbers(values: Any, options: ReadOptions) -> Floats:
    """Convert values to weights. Masked values become unknown."""
    try:
        if isinstance(values, pd.DataFrame):
            values = values.mask(values.isin(options.missing)) if options.missing else values
            return np.asarray(values.to_numpy(dtype=float, na_value=np.nan))
        return np.asarray(np.ma.filled(values.astype(float), np.nan))
    except (TypeError, ValueError) as error:
        raise ExplorerError(f"Weights must be numbers: {error}.") from None
