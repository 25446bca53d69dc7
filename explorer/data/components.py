"""The connected components of the flows, and which of them are large enough to be regions."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import some

_MIN_SHARE = 0.01  # of the largest part's flow
_MAX_LISTED = 12


class Components(NamedTuple):
    """Each place's component, and each component's flow. A place without flow is alone in one."""

    labels: Array
    flow: Array

    @classmethod
    def of(cls, flows: sparse.csr_array) -> "Components":
        _, labels = connected_components(flows, directed=False)
        return cls(labels, np.bincount(labels, flows.sum(axis=1)))

    @property
    def is_counted(self) -> Array:
        """For each component, whether it has enough flow to count as a region."""
        return np.asarray(self.flow >= _MIN_SHARE * self.flow.max())

    def members(self) -> list[Array]:
        """List the places of each component that has flow, largest first."""
        by_part = np.argsort(self.labels, kind="stable")
        parts = np.split(by_part, np.bincount(self.labels).cumsum()[:-1])
        return sorted((places for places in parts if len(places) > 1), key=len, reverse=True)

    def notes(self, data: Dataset) -> list[str]:
        notes, is_idle = [], self.flow[self.labels] == 0
        if self.is_counted.sum() > 1:
            notes.append(
                f"{self.is_counted.sum():,} parts have no flow between them, and join at h = 1."
            )
        is_in_small_part = ~is_idle & ~self.is_counted[self.labels]
        in_small_parts = (
            f"Places in disconnected parts with under {_MIN_SHARE:.0%} of the largest part's flow"
        )
        for chosen, what in ((is_idle, "Places without flow"), (is_in_small_part, in_small_parts)):
            ids = [data.flows.ids[place] for place in np.flatnonzero(chosen)]
            if ids:
                notes.append(
                    f"{what}, which get region 0 and are not counted in k: {len(ids):,} "
                    f"({some(ids, _MAX_LISTED)})."
                )
        return notes
