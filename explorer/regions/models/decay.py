"""g(d), the factor by which flows fall with distance (eq. 7)."""

from dataclasses import dataclass

import numpy as np

from explorer.data.arrays import Array, Floats, row_blocks
from explorer.regions.models.objectives import Objective
from explorer.regions.models.quantiles import quantiles
from explorer.stopping import checkpoint

_BINS = 12
_MIN_BIN = 1e-9  # a bin without flow must not make a pair impossible


@dataclass(frozen=True, eq=False)
class DistanceModel:
    """A functional form of g. It holds no parameters; its methods take and return them.

    For `bins` they are one factor a bin, with as many pairs in each. For `curve` they are g at the
    ends of those bins, joined by power laws, so that no decay is left within a bin. Otherwise they
    are (log c, γ), for g = c d^−γ or g = c exp(−γ d).
    """

    form: str
    edges: Floats  # of the bins, from the least distance to the greatest

    @classmethod
    def of(cls, form: str, distances: Floats) -> "DistanceModel":
        everyone, blocks = np.arange(len(distances)), []
        for rows in row_blocks(distances):
            blocks.append(np.sort(distances[rows][everyone[rows, None] != everyone]))
        least = min(block.min(where=block > 0, initial=np.inf) for block in blocks)
        # Places at one spot count as half as far apart as the nearest others.
        nearest = least / 2 if least < np.inf else 1.0
        for block in blocks:
            np.maximum(block, nearest, out=block)
        return cls(form, np.unique(quantiles(blocks, np.linspace(0, 1, _BINS + 1))))

    def covariate_of(self, distances: Floats) -> Array:
        """Transform distances for this form: to a fractional or whole bin number, log d, or d."""
        distances = np.maximum(distances, self.edges[0])
        if self.form == "bins":
            return np.searchsorted(self.edges[1:-1], distances).astype(np.int8)
        if self.form == "curve":
            return np.interp(np.log(distances), np.log(self.edges), np.arange(len(self.edges)))
        return np.log(distances) if self.form == "power" else distances

    def flat(self) -> Floats:
        """The parameters of g = 1."""
        if self.form == "curve":
            return np.ones(len(self.edges))
        if self.form == "bins":
            return np.ones(max(len(self.edges) - 1, 1))
        return np.zeros(2)

    def values(self, parameters: Floats, covariate: Array) -> Floats:
        """Evaluate g at distances that `covariate_of` has transformed."""
        if self.form == "bins":
            return parameters[covariate]
        if self.form == "curve":
            return np.exp(np.interp(covariate, np.arange(len(parameters)), np.log(parameters)))
        return np.exp(np.clip(parameters[0] - parameters[1] * covariate, -200, 200))

    def describe(self, parameters: Floats) -> dict[str, object]:
        if self.form in ("curve", "bins"):
            return {"bin_edges": self.edges.tolist(), "g": parameters.tolist()}
        return {"log_c": float(parameters[0]), "gamma": float(parameters[1])}

    def improved(
        self, parameters: Floats, covariate: Array, objective: Objective, pull: Floats, mass: Floats
    ) -> Floats:
        """Take one optimisation step, given each pair's pull and mass (see `Objective`)."""
        if self.form in ("curve", "bins"):
            below = covariate.ravel().astype(np.intp)
            share, count = covariate.ravel() - below, len(parameters)
            sums = []
            for terms in (pull.ravel(), mass.ravel()):
                # A pair is shared between its bin's two ends, by linear interpolation.
                checkpoint()
                lower = np.bincount(below, terms * (1 - share), count)
                checkpoint()
                sums.append(lower + np.bincount(below + 1, terms * share, count + 1)[:count])
            factors = np.where(sums[1] > 0, objective.best_factor(*sums), 1)
            return np.maximum(parameters * factors, _MIN_BIN * parameters.max())
        centre = (covariate * mass).sum() / mass.sum()
        offset = covariate - centre
        spread = np.sqrt((offset**2 * mass).sum() / mass.sum())
        if spread <= 1e-9 * abs(centre):
            return parameters
        # One Gauss-Newton step, of at most one standard deviation so that it cannot run away.
        slope = (offset * (mass - pull)).sum() / (mass.sum() * (objective.high - objective.low))
        step = np.clip(slope / spread, -0.7, 0.7) / spread
        return parameters + step * np.array([centre, 1])
