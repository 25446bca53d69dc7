"""What `load` returns."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from explorer.cached import cached, cached_once
from explorer.data.arrays import Array, Floats, pair_table
from explorer.data.flows import Flows
from explorer.data.network import Network
from explorer.data.places import Places
from explorer.display import table_html
from explorer.errors import ExplorerError, some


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
        flows = self.flows
        digest = hashlib.sha256(json.dumps([flows.ids, flows.directed]).encode())
        for matrix in (flows.weights.sorted_indices(), flows.unknown.sorted_indices()):
            for part in (matrix.indptr, matrix.indices, matrix.data):
                digest.update(part.astype("<f8").tobytes())
        digest.update(flows.loops.astype("<f8").tobytes())
        return digest.hexdigest()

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
        return (self.places is not None and not self.unplaced) or self.own_distances is not None

    def place_distances(self) -> Floats:
        """`distances_between` all places, as a table."""
        self.require_distances()
        return pair_table(len(self.names), self.distances_between)

    def distances_between(self, first: Array, second: Array) -> Floats:
        """The user's own distances, or else great-circle kilometres, between places by number."""
        if self.own_distances is not None:
            return self.own_distances[first, second]
        assert self.places
        return self.places.kilometres(first, second)

    def require_distances(self) -> None:
        if self.own_distances is not None:
            return
        if self.places is None:
            raise ExplorerError(
                f"A spatial fit needs places or distances, and {self.title} has neither."
            )
        if self.unplaced:
            raise ExplorerError(f"A spatial fit needs a place for {some(self.unplaced)} too.")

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
