"""Numbers for pairs of nodes that come beside the links: distances and demand."""

from collections.abc import Callable
from typing import Any

import numpy as np

from explorer.data.arrays import Array
from explorer.reading.column import Column
from explorer.reading.file import File
from explorer.reading.graphs.edges import Graph, graph_links
from explorer.reading.ids import number_key
from explorer.reading.links import Links
from explorer.reading.objects import FRAME, object_links
from explorer.reading.opening import open_file
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.proposing.tables import table_links
from explorer.reading.side_tables import about_side_file


def read_side_links(
    role: str, given: Any, options: ReadOptions, weigh: Callable[[Evidence, Proposal], None]
) -> tuple[str, Links]:
    """Read a file or an object as `load` does. Return what to call it, and its links."""
    is_file = isinstance(given, File)
    proposal = Proposal(given.name if is_file else FRAME, options)
    proposal.state([("totals", "include")])  # the data's own nodes decide what is a total
    with about_side_file(role), proposal.settling():
        if not is_file:
            title, links = object_links(given, proposal, weigh)
            return f"the {title}", proposal.noted(links)
        content = open_file(given, proposal).content
        if isinstance(content, Graph):
            return given.name, proposal.noted(graph_links(content, proposal))
        return given.name, proposal.noted(table_links(content, proposal, weigh))


def nodes_at(ids: tuple[str, ...], ends: Column) -> Array:
    """Each row's node, or -1. A code may have lost its leading zeros on either side."""
    node_of = {number_key(id_): node for node, id_ in enumerate(ids)}
    node_of |= {id_: node for node, id_ in enumerate(ids)}
    nodes = [node_of.get(text, node_of.get(number_key(text), -1)) for text in ends.texts]
    return np.array(nodes, int)[ends.codes]
