"""What `load` returns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.cached import cached, cached_once
from explorer.data.arrays import Array, Floats, pair_table
from explorer.data.flows import Flows
from explorer.data.network import Network
from explorer.data.originals import Originals, node_index
from explorer.data.places import Places, kilometres, on_the_globe
from explorer.display import table_html
from explorer.errors import ExplorerError, some

_MOST_PLACING_ROUNDS = 4


class Recipe(NamedTuple):
    """How to load the data again: the arguments of `load`, and then those of each `shrink`."""

    data: str
    options: tuple[tuple[str, str], ...] = ()
    samples: tuple[tuple[int, str, int], ...] = ()

    @classmethod
    def of(cls, data: Any, options: Any, samples: Any) -> "Recipe":
        """From the lists of a saved file. Options are named in code, so their names are checked."""
        if not all(name.isidentifier() for name, _ in options):
            raise ValueError("it names an unknown option.")
        pairs = tuple((name, str(value)) for name, value in options)
        return cls(
            str(data), pairs, tuple((int(n), str(how), int(seed)) for n, how, seed in samples)
        )


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Flows with their display names, places, provenance, and notes on what reading assumed."""

    title: str
    flows: Flows
    names: tuple[str, ...]
    notes: tuple[str, ...] = ()
    places: Places | None = None
    credit: str = ""
    own_distances: Floats | None = None
    recipe: Recipe | None = None

    @cached
    def nodes(self) -> pd.Index:
        """The nodes as you gave them in Python, or else their text ids. Results use this index."""
        return node_index(self.flows.nodes)

    def with_originals(self, originals: Originals) -> "Dataset":
        return replace(self, flows=replace(self.flows, originals=originals))

    def with_places(self, places: Places, notes: Iterable[str]) -> "Dataset":
        """Take on places and their names, and note what did not match on either side."""
        joined = replace(self, places=places)
        notes = [*self.notes, *notes]
        if missing := joined.unplaced:
            notes.append(f"Nodes without a place, fitted but not drawn: {some(missing, 12)}.")
        if unused := [place.name for place in places.backdrop]:
            notes.append(f"Places that are not in the data: {some(unused, 12)}.")
        names = (
            own if place.name == id_ else place.name
            for id_, own, place in zip(self.flows.ids, self.names, places.nodes, strict=True)
        )
        return replace(joined, names=tuple(names), notes=tuple(notes))

    @property
    def unplaced(self) -> list[str]:
        """The ids that the places do not cover."""
        if self.places is None:
            return []
        return [self.flows.ids[node] for node in np.flatnonzero(~self.places.is_placed)]

    @cached
    def checksum(self) -> str:
        """SHA-256 of the ids and the flows, whatever the format or row order they came in."""
        return self.flows.checksum()

    def among(self, nodes: Array) -> "Dataset":
        """The same data for some of the nodes, by number."""
        places, distances = self.places, self.own_distances
        return replace(
            self,
            flows=self.flows.among(nodes),
            names=tuple(self.names[node] for node in nodes),
            places=places and replace(places, nodes=tuple(places.nodes[node] for node in nodes)),
            own_distances=None if distances is None else distances[np.ix_(nodes, nodes)],
        )

    def without(self, ids: Sequence[str]) -> "Dataset":
        """The same data without some nodes, and with a note of the flow that they had."""
        if absent := [id_ for id_ in ids if id_ not in self.flows.ids]:
            raise ExplorerError(f"{self.title} has no node {absent[0]!r} to exclude.")
        rest = self.among(np.flatnonzero(~np.isin(self.flows.ids, ids)))
        lost = self.flows.weights.sum() - rest.flows.weights.sum()
        note = f"Left out by exclude: {some(ids)}, with a flow of {lost:,.10g}."
        return replace(rest, notes=(*self.notes, note))

    def receipt(self) -> list[str]:
        """What was read, assumed, merged and dropped, and what trees leave aside."""
        try:
            return [*self.notes, *self.network.notes]
        except ExplorerError as refusal:
            return [*self.notes, str(refusal)]

    @cached_once
    def network(self) -> Network:
        """The largest connected component, without direction and weights."""
        return Network.from_flows(self.flows, self.names)

    @property
    def has_distances(self) -> bool:
        return self.places is not None or self.own_distances is not None

    def place_distances(self) -> Floats:
        """`distances_between` all places, as a table."""
        self.require_distances()
        return pair_table(len(self.names), self.distances_between)

    def distances_between(self, first: Array, second: Array) -> Floats:
        """The user's own distances, or else great-circle kilometres, between places by number."""
        if self.own_distances is not None:
            return self.own_distances[first, second]
        return kilometres(self._centres, first, second)

    @cached
    def _centres(self) -> Floats:
        """A node without a place lies amid those that it exchanges with, weighted by flow."""
        assert self.places
        centres, is_placed = self.places.centres.copy(), self.places.is_placed.copy()
        exchange = self.flows.weights + self.flows.weights.T
        for _ in range(_MOST_PLACING_ROUNDS):
            waiting = np.flatnonzero(~is_placed)
            pull = (exchange[waiting] @ centres.T).T
            found = np.linalg.norm(pull, axis=0) > 0
            centres[:, waiting[found]] = on_the_globe(pull[:, found])
            is_placed[waiting[found]] = True
        centres[:, ~is_placed] = on_the_globe(centres.sum(axis=1, keepdims=True))
        return centres

    def require_distances(self) -> None:
        if not self.has_distances:
            raise ExplorerError(
                f"A spatial fit needs places or distances, and {self.title} has neither."
            )

    def info(self) -> dict[str, Any]:
        """Counts, ids and notes, as the `info` command prints them."""
        return {
            "nodes": len(self.flows.ids),
            "links": self.flows.weights.nnz,
            "total_weight": float(self.flows.weights.sum()),
            "directed": self.flows.directed,
            "labels": list(self.flows.ids),
            "notes": self.receipt(),
            **({"unmatched": self._unmatched()} if self.places else {}),
        }

    def _unmatched(self) -> dict[str, list[str]]:
        assert self.places
        return {"nodes": self.unplaced, "places": [place.name for place in self.places.backdrop]}

    def _repr_html_(self) -> str:
        title = f"{self.title}: {len(self.names):,} nodes, {self.flows.weights.nnz:,} links"
        return table_html(pd.DataFrame({"receipt": self.receipt()}), title)

    def __repr__(self) -> str:
        nodes, links = len(self.flows.ids), self.flows.weights.nnz
        return f"Dataset({self.title!r}, {nodes:,} nodes, {links:,} links)"


def require_dataset(data: object) -> Dataset:
    """Stop a path or a graph early, with the call that turns it into a data set."""
    if not isinstance(data, Dataset):
        raise TypeError(f"Expected a Dataset, not {type(data).__name__}: call explorer.load first.")
    return data
