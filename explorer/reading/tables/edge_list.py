"""The links of a table that has one link a row."""

import numpy as np

from explorer.data.originals import Originals
from explorer.errors import ExplorerError
from explorer.reading.column import Column, on_common_texts
from explorer.reading.ids import joined_ids
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns, End
from explorer.reading.tables.listing import NO_END, Listing
from explorer.reading.tables.numbers import is_number
from explorer.reading.tables.where import passing_all

_BLANKS = ("", "(blank)", "\\N", "#N/A")  # also as pivot tables, databases and spreadsheets write


def list_edges(columns: Columns, recipe: ReadOptions) -> Listing:
    table = columns.table
    source, target, weight = (columns.role(one, recipe) for one in ("source", "target", "weight"))
    used = (*source, *target, *weight)
    if source == target or not {*weight}.isdisjoint((*source, *target)):
        raise ExplorerError(f"{table.name}: source, target and weight must be different columns.")
    is_header = _repeats_header(columns, used)
    parts = {at: _with_blanks_alike(columns.column(at)) for at in (*source, *target)}
    sources, targets = parts[source[0]], parts[target[0]]
    originals = Originals(table.own_nodes(target[0]) | table.own_nodes(source[0]))
    if len(source) + len(target) > 2:
        tests = [part.passes(bool) for part in parts.values()]
        is_kept = np.logical_and.reduce(tests) & passing_all(columns, recipe) & ~is_header
        first, second = ([parts[at] for at in end] for end in (source, target))
        sources, targets = joined_ids(first, second, [columns.names[at] for at in source], is_kept)
        originals = Originals()  # an id from several columns stays text
    links = Links(sources, targets, from_a_table=True, originals=originals)
    rows, cells = np.arange(len(table)), columns.column(weight[0]) if weight else None
    if is_header.any():
        rows = np.flatnonzero(~is_header)
        links = links.take(rows).noting(f"Repeated headers skipped: {is_header.sum():,}.")
        cells = cells and cells.take(rows)
    if len(weight) > 1:  # each row is listed once for each of them, and repeats add up
        amounts = on_common_texts(*(columns.column(at).take(rows) for at in weight))
        cells = Column(np.concatenate([own.codes for own in amounts]), amounts[0].texts)
        links = links.take(np.tile(np.arange(len(rows)), len(weight)))
        rows = np.tile(rows, len(weight))
    return Listing(links, cells, rows, used)


def _with_blanks_alike(column: Column) -> Column:
    if set(_BLANKS[1:]).isdisjoint(column.texts):
        return column
    return column.renamed(NO_END if text in _BLANKS else text for text in column.texts)


def _repeats_header(columns: Columns, used: End) -> np.ndarray:
    """Mark the rows that repeat the header, as they do in files that were put end to end."""
    header = columns.names
    if columns.table.header is None or is_number(header[used[0]]):
        return np.zeros(1, bool)
    return np.logical_and.reduce([columns.column(at).passes(header[at].__eq__) for at in used])
