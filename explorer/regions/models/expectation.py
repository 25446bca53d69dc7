"""The null model: the flow w_out(a) w_in(b) g(d(a, b)) that is expected without a hierarchy."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats, Nodes, pair_table
from explorer.data.dataset import Dataset
from explorer.regions.checking.mask import Mask
from explorer.regions.models.decay import DistanceModel
from explorer.regions.modular.graph import Graph, Pairs
from explorer.stopping import Flag, checkpoint, stop_flag


@dataclass(frozen=True, eq=False)
class Expectation:
    """Strengths and distance decay. Without a `distance_model`, g is 1."""

    dataset: Dataset
    w_out: Floats
    w_in: Floats
    distance_model: DistanceModel | None
    g_parameters: Floats

    def between(self, origins: Array, destinations: Array) -> Floats:
        """Return the expected flows between arrays of place numbers, which are broadcast."""
        expected = self.w_out[origins] * self.w_in[destinations]
        if self.distance_model:
            expected *= self.g_between(origins, destinations)
        return np.asarray(expected)

    def g_between(self, origins: Array, destinations: Array) -> Floats:
        assert self.distance_model
        distances = self.dataset.distances_between(origins, destinations)
        return self.distance_model.values(
            self.g_parameters, self.distance_model.covariate_of(distances)
        )

    def graph(self, mask: Mask, unit: float) -> Graph:
        """Collect observed and expected flows of the known, visible pairs, divided by `unit`."""
        flows, count = self.dataset.flows, len(self.w_out)
        observed = Pairs.of(mask.applied_to(flows.both_ways()) / unit)
        unknown = mask.applied_to(flows.unknown_both_ways()).nonzero()
        if self.distance_model:
            expected = pair_table(count, lambda a, b: self.between(a, b) * mask.shows(a, b) / unit)
            expected[unknown] = 0
            pairs = Pairs(*_both_ways(expected, stop_flag()))
            checkpoint()
            return Graph(observed, pairs, np.zeros((count, 2)))
        missing = sparse.csr_array((-self.between(*unknown) / unit, unknown), shape=(count, count))
        # With a column for each of the mask's groups, the product leaves the hidden pairs out.
        out = self.w_out[:, None] * np.eye(len(mask.shown))[mask.groups]
        into = self.w_in[:, None] * mask.shown[mask.groups]
        return Graph(observed, Pairs.of(missing), np.hstack([out, into[:, ::-1]]) / np.sqrt(unit))


@kernel
def _both_ways(table: Floats, stopping: Flag) -> tuple[Array, Nodes, Floats]:
    """Do `Pairs.of` for a dense table in place. SciPy would need four times the memory."""
    count = len(table)
    for row in range(count):
        if stopping[0]:
            break
        table[row, row] = 0
        for column in range(row):
            table[row, column] = table[column, row] = table[row, column] + table[column, row]
    values, filled = table.reshape(-1), 0
    indptr, indices = np.zeros(count + 1, np.int64), np.empty(count * count, np.int32)
    for row in range(count):
        if stopping[0]:
            break
        for column in range(count):
            if table[row, column] != 0:
                indices[filled], values[filled] = column, table[row, column]
                filled += 1
        indptr[row + 1] = filled
    return indptr, indices[:filled], values[:filled]
