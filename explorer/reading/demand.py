"""Reading the trips that a tree is to serve."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, some
from explorer.reading.building import add_up, require_usable
from explorer.reading.links import Links, amount
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.weight import propose_weight
from explorer.reading.side_links import nodes_at, read_side_links


def with_demand(dataset: Dataset, given: Any, options: ReadOptions) -> Dataset:
    """Join an edge list, trip records or a matrix. Repeated pairs add up."""
    ids = dataset.flows.ids
    name, links = read_side_links("demand", given, options, propose_weight)
    flow = np.ones(len(links)) if links.weights is None else links.weights.astype(float)
    require_usable(name, links, flow)
    if "0" not in ids and list(dict.fromkeys(links.nodes)) == list(map(str, range(len(ids)))):
        raise ExplorerError(
            f"The demand in {name} numbers its nodes from 0, and {dataset.title} has no node 0. "
            "Label the matrix's rows and columns with the nodes' ids."
        )
    origin, destination = nodes_at(ids, links.sources), nodes_at(ids, links.targets)
    has_flow, is_known = flow > 0, (origin >= 0) & (destination >= 0)
    strays = _strays(links, has_flow & (origin < 0), has_flow & (destination < 0))
    is_loop = has_flow & is_known & (origin == destination)
    kept = has_flow & is_known & ~is_loop
    if not kept.any():
        hint = f" It names {some(strays)}, and the nodes are {some(ids)}." if strays else ""
        raise ExplorerError(f"{name} has no demand between two nodes of {dataset.title}.{hint}")
    demand = add_up(origin[kept], destination[kept], flow[kept], len(ids))
    notes = [f"Pairs with demand in {name}: {demand.nnz:,}, with a flow of {demand.sum():,.10g}."]
    notes += [f"In the demand: {_for_the_side(note)}" for note in links.notes]
    for rows, what, weights in (
        (has_flow & ~is_known, f"with ids that the data lacks ({some(strays)})", flow),
        (is_loop, "within one node", flow),
        (np.isnan(flow), "of unknown flow", None),
    ):
        if rows.any():
            notes.append(f"Rows of demand {what}, left out: {amount(rows, weights)}.")
    return replace(dataset, demand=demand, notes=(*dataset.notes, *notes))


def _strays(links: Links, as_origin: Array, as_destination: Array) -> list[str]:
    ends = links.sources.take(as_origin), links.targets.take(as_destination)
    return sorted({text for end in ends for text in end.present()})


def _for_the_side(note: str) -> str:
    """The options that a note names would be taken for those of the main file."""
    words, sign, _ = note.rpartition(" (option")
    return f"{words} (option: side_option)." if sign else note
