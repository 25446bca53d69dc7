"""Reading a user's own distances between places."""

import re
from dataclasses import replace
from typing import Any

import numpy as np

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, Undecided, some
from explorer.reading.column import Column
from explorer.reading.file import File
from explorer.reading.ids import number_key
from explorer.reading.links import Links
from explorer.reading.objects import as_frame, object_links
from explorer.reading.opening import open_file
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.header import with_header
from explorer.reading.tables.layout import layout_of
from explorer.reading.tables.names import find_ends
from explorer.reading.tables.roles import choose_roles
from explorer.reading.tables.table import Table

MOST_PLACES = 12_000
_DISTANCE = re.compile("dist|km|mile|met(er|re)|time|minute|hour|duration|cost", re.IGNORECASE)


def with_distances(dataset: Dataset, given: Any) -> Dataset:
    """Join an edge list or a matrix of distances or travel times. One direction serves for both."""
    ids = dataset.flows.ids
    if len(ids) > MOST_PLACES:
        raise ExplorerError(
            f"Distances are for spatial fits, which take up to {MOST_PLACES:,} places."
        )
    name, links = _read(given)
    if links.weights is None:
        raise ExplorerError(f"{name} has pairs of places, but no distances.")
    origin, destination = _nodes(ids, links.sources), _nodes(ids, links.targets)
    used = (origin >= 0) & (destination >= 0)
    table = np.full((len(ids),) * 2, np.nan)
    table[origin[used], destination[used]] = links.weights[used]
    table = np.where(np.isnan(table), table.T, table)
    np.fill_diagonal(table, 0)
    if not np.isfinite(table).all():
        a, b = np.argwhere(~np.isfinite(table))[0]
        raise ExplorerError(f"{name} has no distance between {ids[a]!r} and {ids[b]!r}.")
    if (table < 0).any():
        raise ExplorerError(f"{name} has a negative distance.")
    return replace(dataset, own_distances=table, notes=(*dataset.notes, f"Distances from {name}."))


def _read(given: Any) -> tuple[str, Links]:
    try:
        if isinstance(given, File):
            opened = open_file(given, ReadOptions())
            return given.name, opened.links(_options_for(opened.content))
        frame = as_frame(given)
        table = None if frame is None else Table.of_frame("the DataFrame", frame)
        title, links = object_links(given, _options_for(table))
    except Undecided as question:  # its options would go to the flows
        raise ExplorerError(
            f"{question} Options do not apply to distances, though: give them as a matrix, or in "
            "the three columns from, to and distance."
        ) from None
    return f"the {title}", links


def _options_for(table: Any) -> ReadOptions:
    """Choose the distance column: the only other numeric one, or the one named as a distance."""
    if not isinstance(table, Table) or layout_of(table, ReadOptions()) != "edges":
        return ReadOptions()
    columns = Columns(with_header(table, ReadOptions()))
    if find_ends(columns.names) is None and all(map(columns.is_numeric, range(table.width))):
        return ReadOptions()
    ends = choose_roles(columns, ReadOptions(weight="none")).used
    free = [
        at for at in range(len(columns.names)) if at not in ends and not columns.is_row_number(at)
    ]
    numeric = [at for at in free if columns.is_numeric(at)]
    likely = [at for at in numeric if _DISTANCE.search(columns.names[at])] or numeric
    if len(likely) > 1:
        names = some([columns.names[at] for at in likely])
        raise ExplorerError(f"{table.name}: any of {names} could be the distance. Keep only one.")
    return ReadOptions(weight=str(likely[0] + 1) if likely else None)


def _nodes(ids: tuple[str, ...], ends: Column) -> Any:
    """Each row's node, or -1. A code may have lost its leading zeros on either side."""
    node_of = {number_key(id_): node for node, id_ in enumerate(ids)}
    node_of |= {id_: node for node, id_ in enumerate(ids)}
    nodes = [node_of.get(text, node_of.get(number_key(text), -1)) for text in ends.texts]
    return np.array(nodes, int)[ends.codes]
