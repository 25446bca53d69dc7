"""Null models: the flows that are expected from the places' totals alone."""

import numpy as np
from scipy import sparse

from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset
from explorer.regions.checking.mask import Mask
from explorer.regions.models.expectation import Expectation
from explorer.regions.models.objectives import power
from explorer.stopping import checkpoint

_MAX_ROUNDS = 500
_TOLERANCE = 1e-7


def fixed_strengths(data: Dataset, mask: Mask) -> Expectation:
    """Return the null model out(a) in(b) / T, corrected for unknown and hidden pairs."""
    return _proportional_fit(data, mask, data.flows.unknown_both_ways())


def fitted_strengths(data: Dataset, mask: Mask) -> Expectation:
    """Fit strengths that reproduce every total without any flow from a place to itself."""
    own = sparse.eye_array(len(data.names), dtype=bool, format="csr")
    return _proportional_fit(data, mask, data.flows.unknown_both_ways() + own)


def _proportional_fit(data: Dataset, mask: Mask, left_out: sparse.csr_array) -> Expectation:
    """Fit w_out and w_in by iterative proportional fitting, on visible pairs not `left_out`."""
    flows, left_out = mask.applied_to(data.flows.both_ways()), mask.applied_to(left_out) * 1.0
    out, into = flows.sum(axis=1), flows.sum(axis=0)

    def visible_sums(strengths: Floats) -> Floats:
        by_group = np.bincount(mask.groups, strengths, len(mask.shown))
        return np.asarray((mask.shown * by_group).sum(axis=1)[mask.groups])

    w_in = into / np.sqrt(into.sum())
    for _ in range(_MAX_ROUNDS):
        checkpoint()
        w_out = out * power(visible_sums(w_in) - left_out @ w_in, -1)
        before, w_in = w_in, into * power(visible_sums(w_out) - w_out @ left_out, -1)
        if np.allclose(w_in, before, rtol=_TOLERANCE, atol=0):
            break
    return Expectation(data, w_out, w_in, None, np.empty(0))
