"""What `load` returns."""

from dataclasses import dataclass
from typing import Any

from explorer.cached import cached
from explorer.data.arrays import Floats
from explorer.data.flows import Flows
from explorer.data.network import Network
from explorer.data.places import Places
from explorer.errors import ExplorerError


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

    @cached
    def network(self) -> Network:
        """The largest connected component, without direction and weights."""
        return Network.from_flows(self.flows, self.names)

    @property
    def has_distances(self) -> bool:
        return self.places is not None or self.own_distances is not None

    def place_distances(self) -> Floats:
        """The user's own table of distances, or else great-circle kilometres between the places."""
        if self.own_distances is not None:
            return self.own_distances
        if self.places is None:
            raise ExplorerError(
                f"A spatial fit needs places or distances, and {self.title} has neither."
            )
        return self.places.great_circle_distances()

    def info(self) -> dict[str, Any]:
        """Counts, ids and notes, as the `info` command prints them."""
        return {
            "nodes": len(self.flows.ids),
            "links": self.flows.weights.nnz,
            "total_weight": float(self.flows.weights.sum()),
            "directed": self.flows.directed,
            "labels": list(self.flows.ids),
            "notes": list(self.notes),
        }

    def __repr__(self) -> str:
        nodes, links = len(self.flows.ids), self.flows.weights.nnz
        return f"Dataset({self.title!r}, {nodes:,} nodes, {links:,} links)"


def require_dataset(data: object) -> Dataset:
    """Stop a path or a graph early, with the call that turns it into a data set."""
    if not isinstance(data, Dataset):
        raise TypeError(f"Expected a Dataset, not {type(data).__name__}: call explorer.load first.")
    return data
