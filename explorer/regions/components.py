"""The parts that flows connect, and which of them count as regions."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import some

_LEAST_SHARE = 0.01  # of the largest part's flow
_MOST_LISTED = 12


class Components(NamedTuple):
    """Each place's part, and each part's flow. A place without flow is a part of its own."""

    labels: Array
    flow: Array

    @classmethod
    def of(cls, flows: sparse.csr_array) -> "Components":
        _, labels = connected_components(flows, directed=False)
        return cls(labels, np.bincount(labels, flows.sum(axis=1)))

    @property
    def counts(self) -> Array:
        """For each part, whether it has enough flow not to be set aside."""
        return np.asarray(self.flow >= _LEAST_SHARE * self.flow.max())

    def members(self) -> list[Array]:
        """The places of each part that has flow, from the most places to the fewest."""
        by_part = np.argsort(self.labels, kind="stable")
        parts = np.split(by_part, np.bincount(self.labels).cumsum()[:-1])
        return sorted((places for places in parts if len(places) > 1), key=len, reverse=True)

    def notes(self, data: Dataset) -> list[str]:
        notes, is_idle = [], self.flow[self.labels] == 0
        if self.counts.sum() > 1:
            notes.append(
                f"{self.counts.sum():,} parts have no flow between them, and join at h = 1."
            )
        for chosen, what in (
            (is_idle, "Places without flow"),
            (
                ~is_idle & ~self.counts[self.labels],
                f"Places in disconnected parts with under {_LEAST_SHARE:.0%} of the largest "
                "part's flow",
            ),
        ):
            if ids := [data.flows.ids[place] for place in np.flatnonzero(chosen)]:
                notes.append(
                    f"{what}, which get region 0 and are not counted in k: {len(ids):,} "
                    f"({some(ids, _MOST_LISTED)})."
                )
        return notes
