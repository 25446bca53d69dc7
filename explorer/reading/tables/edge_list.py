"""The links of a table that has one link a row."""

from dataclasses import replace

import numpy as np
import pandas as pd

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
    cells = columns.column(weight[0]) if weight else None
    listing = Listing(links, cells, np.arange(len(table)), used)
    if is_header.any():
        listing = listing.take(np.flatnonzero(~is_header))
        note = f"Repeated headers skipped: {is_header.sum():,}."
        listing = listing._replace(links=listing.links.noting(note))
    back = columns.role("counterflow", recipe)
    if back and not weight:
        raise ExplorerError(f"{table.name}: the option counterflow needs a column of weights too.")
    if len(weight + back) > 1:
        listing = _once_for_each(listing, [columns.column(at) for at in weight + back], len(back))
    return _split(listing, recipe.split_at) if recipe.split_at else listing


def _once_for_each(listing: Listing, amounts: list[Column], turned: int) -> Listing:
    """List each row once for each column of amounts. The last `turned` run the other way."""
    count = len(listing.rows)
    amounts = on_common_texts(*(column.take(listing.rows) for column in amounts))
    cells = Column(np.concatenate([own.codes for own in amounts]), amounts[0].texts)
    listing = listing.take(np.tile(np.arange(count), len(amounts)))
    sources, targets = on_common_texts(listing.links.sources, listing.links.targets)
    is_turned = np.arange(len(listing.rows)) >= count * (len(amounts) - turned)
    links = replace(
        listing.links,
        sources=sources._replace(codes=np.where(is_turned, targets.codes, sources.codes)),
        targets=targets._replace(codes=np.where(is_turned, sources.codes, targets.codes)),
    )
    return listing._replace(links=links, cells=cells)


def _split(listing: Listing, mark: str) -> Listing:
    """List a link for each of the destinations in a cell."""
    targets = listing.links.targets
    lists = pd.Series([text.split(mark) for text in targets.texts], dtype=object)
    pieces = lists.iloc[targets.codes].reset_index(drop=True).explode()
    listing = listing.take(pieces.index.to_numpy())
    return listing._replace(
        links=replace(listing.links, targets=Column.of_values(pieces, str.strip))
    )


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
