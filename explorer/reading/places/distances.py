"""Reading a user's own distances between places."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from explorer.data.dataset import Dataset
from explorer.data.lengths import both_ways, lengths_along, links_of, shortest_of_each
from explorer.errors import ExplorerError
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.weight import propose_distance
from explorer.reading.side_links import nodes_at, read_side_links

MOST_PLACES = 12_000


def with_distances(
    dataset: Dataset, given: Any, options: ReadOptions, as_lengths: bool = False
) -> Dataset:
    """Join an edge list or a matrix of distances or travel times. One direction serves for both.

    To serve `as_lengths`, they need to cover the links alone.
    """
    ids = dataset.flows.ids
    if len(ids) > MOST_PLACES and not as_lengths:
        raise ExplorerError(
            f"Distances are for spatial fits, which take up to {MOST_PLACES:,} places."
        )
    name, links = read_side_links("distances", given, options, propose_distance)
    if links.weights is None:
        raise ExplorerError(f"{name} has pairs of places, but no distances.")
    origin, destination = nodes_at(ids, links.sources), nodes_at(ids, links.targets)
    used = (origin >= 0) & (destination >= 0)
    if (links.weights[used] < 0).any():
        raise ExplorerError(f"{name} has a negative distance.")
    if as_lengths:
        known = used & np.isfinite(links.weights)
        ends, values = (origin[known], destination[known]), links.weights[known]
        pairs = both_ways(shortest_of_each(*ends, values, len(ids)))
        if pairs.nnz < len(ids) * (len(ids) - 1):
            return _with_lengths(dataset, name, pairs)
    table = np.full((len(ids),) * 2, np.nan)
    table[origin[used], destination[used]] = links.weights[used]
    table = np.where(np.isnan(table), table.T, table)
    np.fill_diagonal(table, 0)
    if not np.isfinite(table).all():
        a, b = np.argwhere(~np.isfinite(table))[0]
        raise ExplorerError(f"{name} has no distance between {ids[a]!r} and {ids[b]!r}.")
    return replace(dataset, own_distances=table, notes=(*dataset.notes, f"Distances from {name}."))


def _with_lengths(dataset: Dataset, name: str, pairs: sparse.csr_array) -> Dataset:
    for a, b in zip(*(dataset.linked > links_of(pairs)).nonzero(), strict=True):
        ids = dataset.flows.ids
        raise ExplorerError(f"{name} has no distance for the link from {ids[a]!r} to {ids[b]!r}.")
    notes = (*dataset.notes, f"Lengths from {name}.")
    return replace(dataset, lengths=lengths_along(dataset.linked, pairs), notes=notes)
