"""The links of a table that has one origin a row and one destination a column."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from explorer.errors import ExplorerError
from explorer.reading.column import Column
from explorer.reading.ids import joined_ids
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.listing import NO_END, Listing
from explorer.reading.tables.where import passing_all


def list_matrix(columns: Columns, recipe: ReadOptions) -> Listing:
    """`source` has the rows' labels. The flows are in the other columns from `target` on."""
    table, labelled = columns.table, columns.role("source", recipe)
    first = columns.find("target", recipe.target or "column 1")
    flows = [at for at in range(first, table.width) if at not in labelled]
    grid = table.cells.iloc[:, flows].to_numpy(object, na_value="NaN")
    is_filled = grid != ""
    while len(flows) > max(len(table.header or ()) - first, 1) and not is_filled[:, -1].any():
        flows, grid, is_filled = flows[:-1], grid[:, :-1], is_filled[:, :-1]
    down, across = _labels(columns, recipe, flows)
    # Headings between the rows, and a header that comes again, are no places.
    is_place = is_filled.any(axis=1) | np.isin(down, across)
    if table.header is not None and len(flows) > 2 and recipe.labels == "both":
        is_place &= (grid != np.array(across, object)).any(axis=1) | np.isin(down, across)
    rows, at = np.nonzero(is_filled & (grid != "0") & (grid != 0) & is_place[:, None])
    is_place &= passing_all(columns, recipe)
    cells = Column.of_values(pd.Series(grid[rows, at], dtype=object), table.clean)
    nodes = [label for label in (*across, *np.array(down, object)[is_place]) if label != NO_END]
    links = matrix_links(rows, at, down, across, recipe, nodes)
    return Listing(links, cells, rows, (*labelled, *flows), 0.0)


def matrix_links(
    rows: Any,
    columns: Any,
    down: Sequence[str],
    across: Sequence[str],
    recipe: ReadOptions,
    nodes: Sequence[str],
) -> Links:
    """The links of some cells, without their weights."""
    ends = [Column.of(down).take(rows), Column.of(across).take(columns)]
    if recipe.rows == "destinations":
        ends.reverse()
    return Links(ends[0], ends[1], nodes=nodes, from_a_table=True)


def _labels(columns: Columns, recipe: ReadOptions, flows: list[int]) -> tuple[list[str], list[str]]:
    """The ids of the rows and of the columns. A side without labels takes those of the other."""
    table, header = columns.table, columns.table.header
    parts = [columns.column(at) for at in columns.role("source", recipe)]
    if (not parts or header is None) and len(flows) != len(table):
        raise ExplorerError(
            f"{table.name} has {len(table):,} rows and {len(flows):,} columns of flows. A matrix "
            "without labels on both sides must be square (options: first_row, last_row, target)."
        )
    down = joined_ids(parts, parts, [""] * len(parts), slice(None))[0].tolist() if parts else []
    across = [] if header is None else ["".join(header[at : at + 1]) for at in flows]
    if recipe.labels == "rows":
        across[: len(down)] = down[: len(flows)]
    if recipe.labels == "columns":
        down[: len(across)] = across[: len(table)]
    numbers = [str(number) for number in range(len(table))]
    return down or across or numbers, across or down or numbers
