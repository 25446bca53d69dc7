"""The gravity model w_out(a) w_in(b) g(d), fitted by Poisson likelihood.

It visits every pair, but stores only two bytes for each: the class of its distance.
"""

from functools import partial

import numpy as np

from explorer.compiling import kernel
from explorer.data.arrays import Array, Floats, Nodes, pair_table
from explorer.data.dataset import Dataset
from explorer.regions.ancestors import lowest_common_merges, spans
from explorer.regions.checking.mask import Mask
from explorer.regions.isotonic import isotonic_ratios
from explorer.regions.models.decay import DistanceModel
from explorer.regions.models.expectation import Expectation
from explorer.regions.models.objectives import POISSON
from explorer.stopping import checkpoint

_CLASSES = 4_096
_PAIR_VISITS, _MIN_ROUNDS, _MAX_ROUNDS = 3e8, 20, 300
_LAST_ROUNDS = 4  # keep g fixed, so that the totals converge
_TOLERANCE = 1e-6


class Gravity:
    """Holds one data set's distance classes, and fits the model to any subset of its pairs."""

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

    def fit(
        self, mask: Mask, under: tuple[Nodes, Floats, Expectation] | None = None
    ) -> Expectation:
        """Fit w and g to the mask's visible pairs, so that every place's totals are reproduced.

        `under` gives a tree's parts, its f, and the null model that it was found with. w and g are
        then fitted together with that tree's levels.
        """
        flows, model = mask.applied_to(self._data.flows.both_ways()).tocoo(), self._model
        unit, count = flows.data.mean(), len(self._classes)
        flow, out, into = flows.data / unit, flows.sum(axis=1) / unit, flows.sum(axis=0) / unit
        by_class: Array = np.bincount(self._classes[flows.coords], flow, _CLASSES + 1)
        parts, f = np.empty((0, 2), np.int32), np.empty(0)
        w_in, g_parameters = into / np.sqrt(into.sum()), model.flat()
        if under:
            parts, f, start = under
            w_in, g_parameters = start.w_in / np.sqrt(unit), start.g_parameters
            merges = lowest_common_merges(parts, *(ends.astype(np.int64) for ends in flows.coords))
            by_merge = np.bincount(merges, flow, count - 1)

        rounds = int(np.clip(_PAIR_VISITS / count**2, _MIN_ROUNDS, _MAX_ROUNDS))
        for left in reversed(range(rounds)):
            checkpoint()
            g, before = model.values(g_parameters, self._covariates), w_in
            g[_CLASSES] = 0
            w_out, w_in, class_mass, merge_mass = _fitting_round(
                self._classes, g, *mask, parts, f, out, into, w_in
            )
            if left < rounds - _MIN_ROUNDS and np.allclose(w_in, before, _TOLERANCE, 0):
                break
            if under and left % 2:  # in turns, or both would correct the same error
                f = isotonic_ratios(parts, by_merge, merge_mass)
            elif left >= _LAST_ROUNDS:
                g_parameters = model.improved(
                    g_parameters, self._covariates, POISSON, by_class, class_mass
                )
        scale = np.sqrt(unit)
        balance = np.sqrt(w_out.sum() / w_in.sum())
        return Expectation(
            self._data, scale * w_out / balance, scale * w_in * balance, model, g_parameters
        )


@partial(kernel, fastmath={"reassoc"})
def _fitting_round(
    classes: Array,
    g: Floats,
    groups: Array,
    shown: Array,
    parts: Nodes,
    f: Floats,
    out: Floats,
    into: Floats,
    w_in: Floats,
) -> tuple[Floats, Floats, Floats, Floats]:
    """One round of proportional fitting, under a tree unless `parts` is empty.

    It returns w_out, w_in, the fitted flow in each class, and the flow without f at each merge.
    """
    count = len(out)
    starts, sizes = spans(parts)
    above, order = np.full(len(starts), -1), np.empty(count, np.uint32)
    for merge in range(len(parts)):
        above[parts[merge, 0]] = above[parts[merge, 1]] = merge
    for place in range(count if len(parts) else 0):
        order[starts[place]] = place
    visible_w_in = np.empty((len(shown), count))  # w_in, as each of the mask's groups sees it
    for group in range(len(shown)):
        for b in range(count):
            visible_w_in[group, b] = w_in[b] * shown[group, groups[b]]

    w_out, columns, row = np.zeros(count), np.zeros(count), np.empty(count)
    class_mass, merge_mass, row_mass = np.zeros(len(g)), np.zeros(len(f)), np.zeros(len(f))
    for a in range(count):
        for b in range(count):
            row[b] = g[classes[a, b]] * visible_w_in[groups[a], b]
        node = a
        while len(parts) and above[node] >= 0:
            merge = above[node]
            other, row_mass[merge] = parts[merge, 0] + parts[merge, 1] - node, 0
            for b in order[starts[other] : starts[other] + sizes[other]]:
                row_mass[merge] += row[b]
                row[b] *= f[merge]
            node = count + merge
        total = row.sum()
        w_out[a] = out[a] / total if total > 0 else 0.0
        for b in range(count):
            columns[b] += w_out[a] * row[b]
            class_mass[classes[a, b]] += w_out[a] * row[b]
        node = a
        while len(parts) and above[node] >= 0:
            merge_mass[above[node]] += w_out[a] * row_mass[above[node]]
            node = count + above[node]
    for b in range(count):
        columns[b] = w_in[b] * into[b] / columns[b] if columns[b] > 0 else 0.0
    return w_out, columns, class_mass, merge_mass
