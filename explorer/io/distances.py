"""Reading a user's own distances between places."""

from dataclasses import replace

import numpy as np
import pandas as pd

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.io.files import read_links
from explorer.io.options import ReadOptions
from explorer.io.source import File
from explorer.regions.search import MAX_PLACES


def with_distances(dataset: Dataset, file: File) -> Dataset:
    """Join an edge list or a matrix of distances or travel times. One direction serves for both."""
    links, ids = read_links(file, ReadOptions()), pd.Index(dataset.flows.ids)
    if len(ids) > MAX_PLACES:
        raise ExplorerError(f"Distances serve region fits, of up to {MAX_PLACES:,} places.")
    if links.weights is None:
        raise ExplorerError(f"{file.name} has pairs of places, but no distances.")
    origin, destination = (
        ids.get_indexer(pd.Index(links.sources)),
        ids.get_indexer(pd.Index(links.targets)),
    )
    used = (origin >= 0) & (destination >= 0)
    used[list(links.blanks)] = False
    table = np.full((len(ids),) * 2, np.nan)
    table[origin[used], destination[used]] = links.weights[used]
    table = np.where(np.isnan(table), table.T, table)
    np.fill_diagonal(table, 0)
    for a, b in np.argwhere(~np.isfinite(table))[:1]:
        raise ExplorerError(f"{file.name} has no distance between {ids[a]!r} and {ids[b]!r}.")
    return replace(
        dataset, own_distances=table, notes=(*dataset.notes, f"Distances from {file.name}.")
    )
