"""Scores of a partition as a whole."""

import numpy as np

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.regions.comparing import adjusted_rand_index
from explorer.regions.containment import Totals, count_pieces, flows_between
from explorer.regions.merges import SET_ASIDE
from explorer.regions.rule import Rule


def partition_scores(
    dataset: Dataset, numbers: Array, rule: Rule | None, reference: Array | None
) -> dict[str, float]:
    """A row of `Partition.scores`. The agreement is with `reference`, over the places in both."""
    regions = np.unique(numbers[numbers != SET_ASIDE])
    totals = Totals.of(flows_between(dataset.flows, numbers))
    containment = totals.containment[regions]
    containment = containment[~np.isnan(containment)]
    loops = np.bincount(numbers, dataset.flows.loops)
    moving = dataset.flows.both_ways().sum() or np.nan
    starting, ending, within = ((total - loops)[regions] / moving for total in totals)
    scores = {
        "regions": len(regions),
        "kept_inside": totals.within[regions].sum() / (totals.starting[regions].sum() or np.nan),
        "lowest_containment": containment.min() if len(containment) else np.nan,
        "median_containment": np.median(containment) if len(containment) else np.nan,
        "modularity": (within - starting * ending).sum(),
    }
    if rule is not None:
        scores["failing_rule"] = (~totals.meets(rule)[regions]).sum()
    if dataset.places:
        scores["in_pieces"] = (count_pieces(dataset.places, numbers)[regions] > 1).sum()
    if reference is not None:
        in_both = (numbers != SET_ASIDE) & (reference != SET_ASIDE)
        scores["agreement"] = (
            adjusted_rand_index(numbers[in_both], reference[in_both]) if in_both.any() else np.nan
        )
    return scores
