"""Cross-validation of a hierarchy: refit it with pairs held out and other seeds, and compare."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, require_whole
from explorer.regions.checking.held_out import (
    FOLDS,
    Fold,
    beats_the_baseline,
    fold_masks,
    gains_over,
    no_hierarchy_note,
)
from explorer.regions.checking.mask import Mask
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import region_stages
from explorer.regions.merges import Merges
from explorer.regions.models.baselines import fitted_strengths, fixed_strengths
from explorer.regions.models.gravity import Gravity
from explorer.regions.modular.target import Target, refit_gravity_with_tree
from explorer.regions.partitions.louvain import louvain
from explorer.regions.partitions.overlaps import (
    mean_agreement,
    mean_best_overlap,
    mean_own_overlap,
)
from explorer.stopping import interruptibly

_COUNTS = (*range(1, 11), 12, 14, 16, 20, 25, 30, 40, 50, 60, 80)
_COUNTS_PER_DECADE = (100, 125, 150, 200, 250, 300, 400, 500, 600, 800)
_EFFORT = 0.2
_MIN_STABILITY = 0.8  # the least stability of a suggested section
_WARNING_STABILITY = 0.9  # below this, a section gets a warning
_PENALTY_PER_DOUBLING = 0.03
_MAX_GRAVITY_PLACES = 6_000  # limit for comparing a non-spatial fit with gravity


@dataclass(frozen=True, eq=False)
class Check:
    """The cross-validation of a hierarchy, as `check_regions` returns it.

    Poisson deviances are summed over the folds, so that every pair is held out once.

    Attributes
    ----------
    hierarchy : Hierarchy
        The fit that was tested.
    refits : tuple of Merges
        The hierarchy that was found without each fold.
    by_k : pandas.DataFrame
        The held-out deviance and the stability of sections, by their number of regions.
    models : pandas.Series
        The held-out deviance of the hierarchy and of rival models.
    suggested_k : int
        The number of regions to use. It is 1 if no section clearly beats the baseline.

    Examples
    --------
    >>> import explorer as ex
    >>> check = ex.check_regions(ex.infer_regions(ex.load("florentine")), folds=2)
    >>> check.models.index.tolist()
    ['strengths alone', 'modularity', 'hierarchy']
    """

    hierarchy: Hierarchy
    refits: tuple[Merges, ...]
    by_k: pd.DataFrame
    models: pd.Series
    suggested_k: int

    @property
    def verdict(self) -> str:
        """What the check found, in a sentence or two."""
        k, settings = self.suggested_k, self.hierarchy.settings
        if k == 1:
            return no_hierarchy_note(settings)
        gain = 1 - self.by_k.at[k, "held_out"] / self.by_k.at[1, "held_out"]
        return (
            f"{k:,} regions predict held-out pairs {gain:.0%} better than "
            f"{settings.baseline_name}, with a stability of {self.by_k.at[k, 'stability']:.2f}."
        )

    def notices(self, counts: Sequence[int]) -> list[str]:
        """Give the verdict, and a warning for each section that the refits do not confirm.

        Parameters
        ----------
        counts : sequence of int
            The numbers of regions of the sections to look at.

        Returns
        -------
        list of str
            The verdict first, and then the warnings.

        Examples
        --------
        >>> import explorer as ex
        >>> check = ex.check_regions(ex.infer_regions(ex.load("florentine")), folds=2)
        >>> check.notices([1]) == [check.verdict]
        True
        """
        notices = [self.verdict]
        for k in counts:
            stability = self.stability(k)
            if stability < _WARNING_STABILITY:
                notices.append(
                    f"The section of {k:,} regions is uncertain: refits agree with it at "
                    f"{stability:.2f}, where 1 is the same. Each place's stability shows where "
                    "they differ."
                )
        return notices

    def stability(self, k: int) -> float:
        """Measure how well the refits agree with a section.

        Parameters
        ----------
        k : int
            The number of regions.

        Returns
        -------
        float
            The mean adjusted Rand index: 1 for the same section, and about 0 for chance.

        Examples
        --------
        >>> import explorer as ex
        >>> check = ex.check_regions(ex.infer_regions(ex.load("florentine")), folds=2)
        >>> check.stability(1)
        1.0
        """
        return _stability(self.hierarchy, self.refits, k)

    def place_stability(self, k: int) -> pd.Series:
        """Measure how much of each place's region stays with it in the refits.

        Parameters
        ----------
        k : int
            The number of regions.

        Returns
        -------
        pandas.Series
            The mean Jaccard overlap, from 0 to 1, indexed by node.

        Examples
        --------
        >>> import explorer as ex
        >>> check = ex.check_regions(ex.infer_regions(ex.load("florentine")), folds=2)
        >>> len(check.place_stability(3))
        15
        """
        own = self.hierarchy.section(k).to_numpy()
        shares = mean_own_overlap(own, (refit.cut(k) for refit in self.refits))
        return pd.Series(shares, self.hierarchy.nodes, name="stability")

    def region_stability(self, k: int) -> pd.Series:
        """Measure how well each region comes back in the refits.

        Parameters
        ----------
        k : int
            The number of regions.

        Returns
        -------
        pandas.Series
            The mean Jaccard overlap with its best match, from 0 to 1, indexed by region.

        Examples
        --------
        >>> import explorer as ex
        >>> check = ex.check_regions(ex.infer_regions(ex.load("florentine")), folds=2)
        >>> check.region_stability(3).index.tolist()
        [1, 2, 3]
        """
        own = self.hierarchy.section(k).to_numpy()
        best = mean_best_overlap(own, (refit.cut(k) for refit in self.refits))
        return pd.Series(best, name="stability").iloc[1:].rename_axis("region")


def check_regions(
    hierarchy: Hierarchy, folds: int = FOLDS, on_step: Callable[[float], object] = lambda done: None
) -> Check:
    """Test a hierarchy by cross-validation.

    The pairs of places are split into folds. The hierarchy is fitted again without each fold, with
    another seed, and must predict the flows of that fold.

    Parameters
    ----------
    hierarchy : Hierarchy
        The fit to test.
    folds : int
        The number of folds, from 2 to 100.
    on_step : callable
        Is called with the share of the work that is done, from 0 to 1.

    Returns
    -------
    Check
        Its `verdict`, the `suggested_k`, and the stability of each section.

    Examples
    --------
    >>> import explorer as ex
    >>> hierarchy = ex.infer_regions(ex.load("florentine"))
    >>> ex.check_regions(hierarchy, folds=2).by_k.columns.tolist()
    ['held_out', 'stability']
    """
    return interruptibly(partial(_check, hierarchy, folds, on_step))


def checkable_masks(data: Dataset, seed: int, folds: int = FOLDS) -> list[Mask]:
    """The pairs in view in each fold. Data that cannot be checked is refused."""
    masks = fold_masks(data, require_whole("folds", folds, 2, 100), seed)
    if len(masks) < folds:
        raise ExplorerError(f"{data.title} has too few flows to hold any out.")
    return masks


def has_gravity_rival(data: Dataset) -> bool:
    """Whether the check of a fit that is not spatial also scores gravity."""
    return data.has_distances and len(data.names) <= _MAX_GRAVITY_PLACES


def _check(hierarchy: Hierarchy, folds: int, on_step: Callable[[float], object]) -> Check:
    data, settings = hierarchy.dataset, hierarchy.settings
    masks = checkable_masks(data, settings.seed, folds)
    gravity = None
    if settings.spatial or has_gravity_rival(data):
        gravity = Gravity(data, settings.decay if settings.spatial else "curve")

    refits, sections, models = [], [], []
    for number, mask in enumerate(masks):

        def report(done: float, number: int = number) -> None:
            on_step((number + 0.9 * done) / folds)

        seed, baseline = settings.seed + 1 + number, Fold(fitted_strengths(data, mask), mask)
        communities = louvain(baseline.training_graph, np.random.default_rng(seed))
        rivals = {"strengths alone": baseline.baseline_deviance()}
        modularity = baseline.partition_deviance(communities)
        if gravity:
            with_distance = Fold(gravity.fit(mask), mask)
            rivals["gravity"] = with_distance.baseline_deviance()
            baseline = with_distance if settings.spatial else baseline
        refit, own_model = _refit(hierarchy, baseline, gravity, seed, report)
        refits.append(refit)
        sections.append(baseline.section_deviances(refit))
        models.append(
            rivals | {"modularity": modularity, "hierarchy": own_model.tree_deviance(refit)}
        )

    by_fold = np.array(sections)[:, : hierarchy.most_regions]
    by_k = _by_k(hierarchy, refits, by_fold)
    total = pd.DataFrame(models).sum().rename("held_out")
    return Check(hierarchy, tuple(refits), by_k, total, _suggested_k(by_k, by_fold))


def _refit(
    hierarchy: Hierarchy,
    baseline: Fold,
    gravity: Gravity | None,
    seed: int,
    on_step: Callable[[float], object],
) -> tuple[Merges, Fold]:
    """Repeat the fit on one fold's training pairs. Return its merges and its null model."""
    settings, effort = hierarchy.settings, _EFFORT * hierarchy.settings.effort
    if settings.method == "modular":
        held, mask = baseline, baseline.mask
        if not settings.spatial:
            held = Fold(fixed_strengths(hierarchy.dataset, mask), mask)
        elif gravity and not settings.hold_decay:
            target = refit_gravity_with_tree(Target(baseline.expectation, mask), gravity, seed)
            held = Fold(target.expectation, mask)
        return held.refit(seed, effort, on_step), held
    changes = {"seed": seed, "effort": effort, "loops": False}
    for stage in region_stages(
        _with_hidden_pairs(hierarchy.dataset, baseline.mask), **settings.describe() | changes
    ):
        on_step(stage.done)
    refit = stage.hierarchy()
    return refit.merges, Fold(replace(refit.expectation, dataset=hierarchy.dataset), baseline.mask)


def _with_hidden_pairs(data: Dataset, mask: Mask) -> Dataset:
    """Return a copy of the data in which the mask's hidden pairs are unknown."""
    everyone = np.arange(len(data.names))
    hidden = ~mask.shows(everyone[:, None], everyone) & data.flows.known()
    weights, unknown = mask.applied_to(data.flows.weights), sparse.csr_array(hidden)
    return replace(
        data, flows=replace(data.flows, weights=weights, unknown=data.flows.unknown + unknown)
    )


def _by_k(hierarchy: Hierarchy, refits: list[Merges], by_fold: Floats) -> pd.DataFrame:
    """Tabulate deviance and stability for round values of k, and for the best k."""
    large = (k * 10**decade for decade in range(4) for k in _COUNTS_PER_DECADE)
    counts = {k for k in (*_COUNTS, *large) if k <= hierarchy.most_regions}
    counts.add(_one_standard_error_rule(by_fold, np.arange(1, hierarchy.most_regions + 1)))
    index = pd.Index(sorted(counts), name="k")
    stability = [_stability(hierarchy, refits, k) for k in index]
    return pd.DataFrame({"held_out": by_fold.sum(axis=0)[index - 1], "stability": stability}, index)


def _suggested_k(by_k: pd.DataFrame, by_fold: Floats) -> int:
    """Pick the coarsest stable section that beats the baseline and is as good as the best.

    If none is stable, the most stable is suggested.
    """
    stability = by_k["stability"][beats_the_baseline(by_fold)[by_k.index - 1]]
    if stability.empty:
        return 1
    stable = stability.index[stability >= min(_MIN_STABILITY, stability.max())]
    return _one_standard_error_rule(by_fold, stable.to_numpy())


def _one_standard_error_rule(by_fold: Floats, counts: Array) -> int:
    """Return the smallest of the `counts` that is within one standard error of the best.

    The best has the greatest gain over k = 1, less a few percent for each doubling of k. The
    penalty is needed because on real flows ever finer sections keep gaining a little.
    """
    columns, total = by_fold[:, counts - 1], by_fold.sum(axis=0)
    best = (
        (total[0] - total[counts - 1]) / (1 + _PENALTY_PER_DOUBLING) ** np.log2(counts)
    ).argmax()
    gain, error = gains_over(columns, int(best))
    return int(counts[(gain + error >= 0).argmax()])


def _stability(hierarchy: Hierarchy, refits: Sequence[Merges], k: int) -> float:
    return mean_agreement(hierarchy.merges.cut(k), (refit.cut(k) for refit in refits))
