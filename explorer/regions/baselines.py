"""Models without a hierarchy, from every place's totals: strengths alone, and gravity."""

import numpy as np
from numba import njit
from scipy import sparse

from explorer.data.arrays import Array, Floats, pair_table
from explorer.data.dataset import Dataset
from explorer.regions.decay import DistanceModel
from explorer.regions.expectation import Expectation
from explorer.regions.mask import Mask
from explorer.regions.objectives import POISSON, power

_CLASSES = 4_096  # of distance; g is looked up by class while it is fitted
_PAIR_VISITS, _FEWEST_ROUNDS, _MOST_ROUNDS = 5e8, 30, 500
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
        w_out = out * power(in_view(w_in) - left_out @ w_in, -1)
        before, w_in = w_in, into * power(in_view(w_out) - w_out @ left_out, -1)
        if np.allclose(w_in, before, rtol=_SETTLED, atol=0):
            break
    return Expectation(data, w_out, w_in, None, np.empty(0))


class Gravity:
    """Fits w and g by Poisson's likelihood, on any of the pairs of one data set."""

    def __init__(self, data: Dataset, form: str) -> None:
        self._data, self._model = data, DistanceModel.of(form, data.place_distances())
        low, high = self._model.covariate_of(self._model.edges[[0, -1]])
        self._covariates = np.full(_CLASSES + 1, low)

        def classify(origins: Array, destinations: Array) -> Array:
            covariate = self._model.covariate_of(data.distances_between(origins, destinations))
            share = np.clip((covariate - low) / (float(high - low) or 1), 0, 1)
            classes = np.rint(share * (_CLASSES - 1)).astype(np.uint16)
            self._covariates[classes] = covariate
            return classes

        self._classes = pair_table(len(data.names), classify, np.uint16)
        # The last class is for the pairs that are not fitted.
        self._classes[data.flows.unknown_both_ways().nonzero()] = _CLASSES
        np.fill_diagonal(self._classes, _CLASSES)

    def fit(self, mask: Mask) -> Expectation:
        flows, model = mask.applied_to(self._data.flows.both_ways()).tocoo(), self._model
        unit = flows.data.mean()
        out, into = flows.sum(axis=1) / unit, flows.sum(axis=0) / unit
        pull = np.bincount(self._classes[flows.coords], flows.data / unit, _CLASSES + 1).astype(
            float
        )
        w_in, decay = into / np.sqrt(into.sum()), model.flat()
        rounds = int(np.clip(_PAIR_VISITS / len(out) ** 2, _FEWEST_ROUNDS, _MOST_ROUNDS))
        for left in reversed(range(rounds)):
            g, before = model.values(decay, self._covariates), w_in
            g[_CLASSES] = 0
            w_out, w_in, mass = _balance(self._classes, g, *mask, out, into, w_in)
            is_settled = np.allclose(w_in, before, rtol=_SETTLED, atol=0)
            if left == 0 or (is_settled and left < rounds - _FEWEST_ROUNDS):
                break
            if left > _FEWEST_ROUNDS // 6:  # the last rounds settle the totals under a fixed g
                decay = model.improved(decay, self._covariates, POISSON, pull, mass)
        balance = np.sqrt(w_out.sum() / w_in.sum())
        w_out, w_in = np.sqrt(unit) * w_out / balance, np.sqrt(unit) * w_in * balance
        return Expectation(self._data, w_out, w_in, model, decay)


@njit(cache=True, nogil=True, fastmath={"reassoc"})
def _balance(
    classes: Array, g: Floats, groups: Array, shown: Array, out: Floats, into: Floats, w_in: Floats
) -> tuple[Floats, Floats, Floats]:
    """One round of proportional fitting: w_out, w_in, and the flow expected in each class."""
    count = len(out)
    w_out, row, columns, mass = np.zeros(count), np.empty(count), np.zeros(count), np.zeros(len(g))
    pulling = np.empty((len(shown), count))  # w_in, as each of the mask's groups sees it
    for group in range(len(shown)):
        for b in range(count):
            pulling[group, b] = w_in[b] * shown[group, groups[b]]
    for a in range(count):
        total = 0.0
        for b in range(count):
            row[b] = g[classes[a, b]] * pulling[groups[a], b]
            total += row[b]
        if total > 0:
            w_out[a] = out[a] / total
        for b in range(count):
            columns[b] += w_out[a] * row[b]
            mass[classes[a, b]] += w_out[a] * row[b]
    for b in range(count):
        columns[b] = w_in[b] * into[b] / columns[b] if columns[b] > 0 else 0.0
    return w_out, columns, mass
