"""Telling edge lists, matrices and the Census Bureau's tables apart."""

from explorer.errors import ExplorerError
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.tables.census import is_census_table, read_census
from explorer.reading.tables.edge_list import read_edge_list
from explorer.reading.tables.header import find_known_header
from explorer.reading.tables.matrix import (
    find_label_row,
    is_bare_matrix,
    read_matrix,
    refuse_misplaced_labels,
    shared_labels,
)
from explorer.reading.tables.names import find_ends
from explorer.reading.tables.table import Table


def layout_of(table: Table, options: ReadOptions) -> str:
    """One of "edges", "matrix" and "census"."""
    if options.layout:
        return options.layout
    if options.source or options.target:
        return "edges"
    if table.header is not None:
        is_small = len(table) <= 2 * table.width
        shared = shared_labels(table.column(0).tolist(), table.header[1:]) if is_small else 0
        is_matrix = shared >= max(2, table.width / 2) or is_bare_matrix(table)
        return "matrix" if is_matrix and not find_ends(table.header) else "edges"
    if is_census_table(table):
        return "census"
    known, labels = find_known_header(table, options), find_label_row(table)
    if known is not None:  # places can be called Start and End
        across, down = table.head[known][1:], [row[0] for row in table.head[known + 1 :] if row]
        return "matrix" if labels == known and set(across) <= set(down) else "edges"
    if labels is not None or is_bare_matrix(table):
        return "matrix"
    refuse_misplaced_labels(table)
    return "edges"


def likelihood_of_links(table: Table) -> int:
    """Rate from 0 to 2 how likely a sheet is to hold the links."""
    if is_census_table(table):
        return 2
    return int(
        find_known_header(table, ReadOptions()) is not None or find_label_row(table) is not None
    )


def table_links(table: Table, options: ReadOptions) -> Links:
    if len(table) == 0 or table.width == 0:
        raise ExplorerError(f"{table.name} has no rows of data.")
    layout = layout_of(table, options)
    if layout == "edges":
        return read_edge_list(table, options)
    refuse_row_options(table.name, options)
    read = read_census if layout == "census" else read_matrix
    return read(table, options).excluding(table.name, options)[0]


def refuse_row_options(name: str, options: ReadOptions) -> None:
    if options.where or options.sum_over:
        raise ExplorerError(
            f"{name} is read as a matrix, which has no columns for the options where and sum_over. "
            "The option exclude leaves a node out."
        )
