"""Scores of a partition as a whole."""

from collections.abc import Callable

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.regions.checking.mask import Mask
from explorer.regions.merges import SET_ASIDE
from explorer.regions.models.baselines import fixed_strengths
from explorer.regions.partitions.containment import Bounds, Containment, Totals, count_pieces
from explorer.regions.partitions.matching import in_both
from explorer.regions.partitions.overlaps import adjusted_rand_index
from explorer.regions.partitions.rule import Rule


def partition_scores(
    dataset: Dataset, numbers: Array, rule: Rule | None, reference: Array | None
) -> dict[str, float]:
    """A row of `Partition.scores`. The agreement is with `reference`, over the places in both."""
    regions, own = np.unique(numbers[numbers != SET_ASIDE]), Containment(dataset, numbers)
    known, unknown = (
        Totals(*(side[regions].sum(keepdims=True) for side in totals))
        for totals in (own.totals, own.unknown)
    )
    shares = {
        "kept_inside": Bounds.of(known.within, known.starting, unknown.within, unknown.starting),
        "lowest_containment": _over_regions(np.min, own.lower_side, regions),
        "median_containment": _over_regions(np.median, own.lower_side, regions),
    }
    scores = {"regions": len(regions)} | {name: one.value.item() for name, one in shares.items()}
    if own.has_gaps:
        for name, bounds in shares.items():
            scores |= {end: value.item() for end, value in bounds.columns(name).items()}
    scores["modularity"] = _modularity(dataset, numbers, own.totals)[regions].sum()
    if rule is not None:
        scores["failing_rule"] = (~own.meets(rule)[regions]).sum()
        scores["interaction_index"] = own.totals.interaction[regions].sum()
    if dataset.places:
        scores["in_pieces"] = (count_pieces(dataset.places, numbers)[regions] > 1).sum()
    if reference is not None:
        shared = in_both(numbers, reference)
        scores["agreement"] = (
            adjusted_rand_index(numbers[shared], reference[shared]) if shared.any() else np.nan
        )
    return scores


def _over_regions(summary: Callable[[Floats], float], bounds: Bounds, regions: Array) -> Bounds:
    """Summarise the regions that have any flow."""
    regions = regions[~np.isnan(bounds.least[regions])]
    return Bounds(
        *(np.array([summary(end[regions]) if len(regions) else np.nan]) for end in bounds)
    )


def _modularity(dataset: Dataset, numbers: Array, totals: Totals) -> Floats:
    """Each region's part of it. Nothing is expected of a pair whose flow is unknown."""
    flows = dataset.flows
    loops, moving = np.bincount(numbers, flows.loops), flows.both_ways().sum() or np.nan
    starting, ending, within = (total - loops for total in totals)
    expected = starting / moving * ending
    if flows.unknown.nnz and flows.weights.nnz:
        model = fixed_strengths(dataset, Mask.of_all(len(numbers)))
        out, into = (np.bincount(numbers, side) for side in (model.w_out, model.w_in))
        origins, destinations = flows.unknown_both_ways().nonzero()
        inside = model.between(origins, destinations) * (numbers[origins] == numbers[destinations])
        expected = np.asarray(out * into - np.bincount(numbers[origins], inside, len(out)))
    return np.asarray((within - expected) / moving)
