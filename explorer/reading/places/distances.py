"""Reading a user's own distances between places."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.reading.column import Column
from explorer.reading.file import File
from explorer.reading.graphs.edges import Graph, graph_links
from explorer.reading.ids import number_key
from explorer.reading.links import Links
from explorer.reading.objects import FRAME, object_links
from explorer.reading.opening import open_file
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.proposing.tables import table_links
from explorer.reading.proposing.weight import propose_distance
from explorer.reading.side_tables import about_side_file

MOST_PLACES = 12_000


def with_distances(dataset: Dataset, given: Any, options: ReadOptions) -> Dataset:
    """Join an edge list or a matrix of distances or travel times. One direction serves for both."""
    ids = dataset.flows.ids
    if len(ids) > MOST_PLACES:
        raise ExplorerError(
            f"Distances are for spatial fits, which take up to {MOST_PLACES:,} places."
        )
    name, links = _read(given, options)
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


def _read(given: Any, options: ReadOptions) -> tuple[str, Links]:
    is_file = isinstance(given, File)
    proposal = Proposal(given.name if is_file else FRAME, options)
    proposal.state([("totals", "include")])
    with about_side_file("distances"), proposal.settling():
        if not is_file:
            title, links = object_links(given, proposal, propose_distance)
            return f"the {title}", links
        content = open_file(given, proposal).content
        if isinstance(content, Graph):
            return given.name, graph_links(content, proposal)
        return given.name, table_links(content, proposal, propose_distance)


def _nodes(ids: tuple[str, ...], ends: Column) -> Any:
    """Each row's node, or -1. A code may have lost its leading zeros on either side."""
    node_of = {number_key(id_): node for node, id_ in enumerate(ids)}
    node_of |= {id_: node for node, id_ in enumerate(ids)}
    nodes = [node_of.get(text, node_of.get(number_key(text), -1)) for text in ends.texts]
    return np.array(nodes, int)[ends.codes]
