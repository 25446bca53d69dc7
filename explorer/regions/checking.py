"""Whether to believe a hierarchy: refit it with pairs held out and other seeds, and compare."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.cached import cached
from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, require_whole
from explorer.regions.decay import DistanceModel
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import region_stages
from explorer.regions.model import Problem
from explorer.regions.objectives import POISSON
from explorer.regions.partitions import adjusted_rand_index, modularity_section, overlaps

_COUNTS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16, 20, 25, 30)
_EFFORT = 0.2
_STABLE = _ENOUGH_GAIN = 0.8
_CLASS_ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Check:
    """Poisson deviances are summed over the folds, so that every pair is held out once.

    `by_k` has each section's held-out deviance, and its stability: the mean adjusted Rand index
    between it and the refits' sections. `models` has the held-out deviance of rival models.
    """

    hierarchy: Hierarchy
    refits: tuple[Hierarchy, ...]
    by_k: pd.DataFrame
    models: pd.Series

    @cached
    def suggested_k(self) -> int:
        """The fewest regions that give 80% of the best stable gain in log held-out deviance.

        Stable means at least 0.8; if no section is, the most stable is suggested.
        """
        sections = self.by_k.iloc[1:] if len(self.by_k) > 1 else self.by_k
        stable = sections[sections["stability"] >= min(_STABLE, sections["stability"].max())]
        gain = np.log((self.by_k["held_out"].iloc[0] + 1e-300) / (stable["held_out"] + 1e-300))
        return (
            int((gain >= _ENOUGH_GAIN * gain.max()).idxmax())
            if gain.max() > 0
            else int(self.by_k.index[0])
        )

    def place_stability(self, k: int) -> pd.Series:
        """For each place, the mean Jaccard overlap of its region with its region in the refits."""
        own = self.hierarchy.section(k).to_numpy()
        shares = [table[own, other] for other, table in self._jaccards(k)]
        return pd.Series(np.mean(shares, axis=0), self.hierarchy.ids, name="stability")

    def region_stability(self, k: int) -> pd.Series:
        """For each region, the mean Jaccard overlap with its best match in the refits."""
        best = np.mean([table.max(axis=1) for _, table in self._jaccards(k)], axis=0)
        return pd.Series(best, name="stability").iloc[1:].rename_axis("region")

    def _jaccards(self, k: int) -> list[tuple[Array, Floats]]:
        own, found = self.hierarchy.section(k).to_numpy(), []
        for refit in self.refits:
            table = overlaps(own, other := refit.section(k).to_numpy())
            union = table.sum(axis=1, keepdims=True) + table.sum(axis=0) - table
            found.append((other, table / np.maximum(union, 1)))
        return found


def check_regions(
    hierarchy: Hierarchy, folds: int = 8, on_step: Callable[[float], object] = lambda done: None
) -> Check:
    """Cross-validate. Each fold hides its pairs in both directions, and has a seed of its own."""
    data, settings = hierarchy.dataset, hierarchy.settings
    observed, known = data.flows.observed(), data.flows.known()
    rng = np.random.default_rng(settings.seed)
    fold_of = np.triu(
        rng.integers(require_whole("folds", folds, 2, 100), size=known.shape, dtype=np.int8)
    )
    fold_of += fold_of.T
    counts = sorted({hierarchy.attainable(k) for k in _COUNTS})
    # A model that calls a seen flow impossible would have an infinite deviance.
    least = 0.01 * min(data.flows.weights.data.min(), observed[known].mean())

    refits, deviances = [], []
    for fold in range(folds):
        hidden = known & (fold_of == fold)
        training = hiding(data, hidden)
        changes = {
            "seed": settings.seed + 1 + fold,
            "effort": _EFFORT * settings.effort,
            "loops": False,
        }
        for stage in region_stages(training, **settings.describe() | changes):
            on_step((fold + 0.8 * stage.done) / folds)
        refits.append(refit := stage.hierarchy())

        plain = Problem.of(np.where(hidden, 0, observed), known & ~hidden, POISSON)
        held_out = {}
        for name, predicted in _predictions(refit, plain, counts):
            held_out[name] = POISSON.value(observed[hidden], np.maximum(predicted[hidden], least))
            on_step((fold + 0.9) / folds)
        deviances.append(held_out)

    total = pd.DataFrame(deviances).sum()
    stability = [
        np.mean(
            [
                adjusted_rand_index(hierarchy.section(k).to_numpy(), r.section(k).to_numpy())
                for r in refits
            ]
        )
        for k in counts
    ]
    by_k = pd.DataFrame(
        {"held_out": total.loc[counts].to_numpy(), "stability": stability},
        pd.Index(counts, name="k"),
    )
    return Check(hierarchy, tuple(refits), by_k, total.drop(counts).rename("held_out"))


def hiding(data: Dataset, hidden: Array) -> Dataset:
    """The same data, with some pairs unknown."""
    mask = sparse.csr_array(hidden)
    weights = data.flows.weights - data.flows.weights * mask
    weights.eliminate_zeros()
    if weights.nnz == 0:
        raise ExplorerError(f"{data.title} has too few flows to hold any out.")
    return replace(
        data, flows=replace(data.flows, weights=weights, unknown=data.flows.unknown + mask)
    )


def _predictions(
    refit: Hierarchy, plain: Problem, counts: list[int]
) -> Iterator[tuple[int | str, Floats]]:
    """m from each rival model and each section, all fitted on the same training pairs."""
    data = refit.dataset
    yield "strengths alone", np.outer(*plain.fit_strengths(1.0, rounds=100))
    if data.has_distances:
        model = refit.distance_model or DistanceModel.of("curve", data.place_distances())
        gravity = plain.with_gravity(model)
        yield (
            "gravity",
            np.outer(*gravity.fit_strengths(1.0, rounds=100)) * model.values(gravity.decay),
        )
    communities = modularity_section(data).to_numpy()
    yield (
        "modularity",
        class_model(plain, 1.0, np.where(communities[:, None] == communities, communities, 0)),
    )
    yield "hierarchy", refit.fitted()

    _, merge = np.unique(refit.merges.affinity(), return_inverse=True)
    for k in counts:  # one level inside each region, and the hierarchy's merges above them
        regions = refit.section(k).to_numpy()
        classes = np.where(regions[:, None] == regions, regions, merge + len(regions) + 1)
        yield k, class_model(plain, refit.gain(), classes)


def class_model(plain: Problem, gain: Floats | float, classes: Array) -> Floats:
    """m with one free factor for each class of pairs."""
    pull, factors, w_in = (
        np.bincount(classes.ravel(), plain.observed.ravel()),
        np.ones(classes.max() + 1),
        None,
    )
    for _ in range(_CLASS_ROUNDS):
        strengths = w_out, w_in = plain.fit_strengths(gain * factors[classes], w_in, rounds=3)
        mass = np.bincount(classes.ravel(), plain.fitted(gain, w_out, w_in).ravel())
        factors = POISSON.best_factor(pull, mass)
    return np.outer(*strengths) * gain * factors[classes]
