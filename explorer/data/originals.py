"""The caller's own node objects and attributes, which results carry in place of text ids."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.arrays import Array

Attributes = Mapping[Any, Any]


@dataclass(frozen=True, eq=False)
class Originals:
    """The caller's nodes and attributes, keyed by text id so that they also serve a sample.

    Data from a file has none, and each of its nodes is then its own id.
    """

    nodes: Mapping[str, Hashable] = field(default_factory=dict)
    node_attributes: Mapping[str, Attributes] = field(default_factory=dict)
    edge_attributes: Mapping[tuple[str, str], Attributes] = field(default_factory=dict)

    def nodes_for(self, ids: tuple[str, ...]) -> tuple[Hashable, ...]:
        """Return the node for each id. If two are equal, as 1 and True are, return the ids."""
        if not self.nodes:
            return ids
        nodes = tuple(self.nodes.get(id_, id_) for id_ in ids)
        return nodes if len(set(nodes)) == len(ids) else ids

    def of_edge(self, first: str, second: str) -> Attributes:
        """The attributes of the edge from one id to another, or else of the reverse edge."""
        known = self.edge_attributes
        return known.get((first, second)) or known.get((second, first), {})


def node_index(nodes: Sequence[Hashable]) -> pd.Index:
    """Build an index that keeps tuples whole, and does not convert nodes of mixed types."""
    is_mixed = len(set(map(type, nodes))) > 1
    return pd.Index(list(nodes), object if is_mixed else None, name="node", tupleize_cols=False)


def positions_in(labels: pd.Index, wanted: Iterable[Hashable]) -> Array:
    """Find each wanted node among the labels, or give -1. A node also matches its text id."""
    nodes = list(wanted)
    positions = labels.get_indexer(node_index(nodes))
    missing = np.flatnonzero(positions < 0)
    if len(missing):
        by_text = {str(label): at for at, label in enumerate(labels)}
        positions[missing] = [by_text.get(str(nodes[at]), -1) for at in missing]
    return positions
