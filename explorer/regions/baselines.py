"""The flows that are expected from the places' totals alone."""

import numpy as np
from scipy import sparse

from explorer.data.arrays import Floats
from explorer.data.dataset import Dataset
from explorer.regions.expectation import Expectation
from explorer.regions.mask import Mask
from explorer.regions.objectives import power
from explorer.stopping import checkpoint

_MOST_ROUNDS = 500
_SETTLED = 1e-7


def held_strengths(data: Dataset, mask: Mask) -> Expectation:
    """out(a) in(b) / T. Where pairs are unknown or hidden, the strengths make up for them."""
    return _balanced(data, mask, data.flows.unknown_both_ways())


def fitted_strengths(data: Dataset, mask: Mask) -> Expectation:
    """Strengths that keep every total, although no place is expected to exchange with itself."""
    own = sparse.eye_array(len(data.names), dtype=bool, format="csr")
    return _balanced(data, mask, data.flows.unknown_both_ways() + own)


def _balanced(data: Dataset, mask: Mask, left_out: sparse.csr_array) -> Expectation:
    """Fit w_out and w_in in turn to the totals, over the pairs in view that are not left out."""
    flows, left_out = mask.applied_to(data.flows.both_ways()), mask.applied_to(left_out) * 1.0
    out, into = flows.sum(axis=1), flows.sum(axis=0)

    def in_view(strengths: Floats) -> Floats:
        by_group = np.bincount(mask.groups, strengths, len(mask.shown))
        return np.asarray((mask.shown * by_group).sum(axis=1)[mask.groups])

    w_in = into / np.sqrt(into.sum())
    for _ in range(_MOST_ROUNDS):
        checkpoint()
        w_out = out * power(in_view(w_in) - left_out @ w_in, -1)
        before, w_in = w_in, into * power(in_view(w_out) - w_out @ left_out, -1)
        if np.allclose(w_in, before, rtol=_SETTLED, atol=0):
            break
    return Expectation(data, w_out, w_in, None, np.empty(0))
