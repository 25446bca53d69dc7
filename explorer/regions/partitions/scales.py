"""A few sections of a hierarchy, from coarse to fine, by which regions are shown to nest."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.partitions.cut import Annotations, Cut
from explorer.regions.partitions.overlaps import overlaps
from explorer.regions.partitions.partition import Partition, of_hierarchy

_COUNTS = (2, 5, 12, 50, 200, 800, 3_000, 12_000, 50_000)


def scale_counts(hierarchy: Hierarchy) -> list[int]:
    """The usual numbers of regions, for as long as a mean region has two places."""
    return [k for k in _COUNTS if 2 * k <= hierarchy.most_regions]


def is_section(partition: Partition) -> bool:
    """Whether all places are cut by number or at a level, so that the regions nest in others."""
    is_cut = partition.hierarchy and not (partition.parent or partition.edits)
    return bool(is_cut) and partition.cut.rule is None


def usual_scales(
    hierarchy: Hierarchy, annotations: Annotations, refits: tuple[Merges, ...] = ()
) -> dict[int, Partition]:
    """The sections at the usual and the saved numbers, by their number."""
    counts = {*scale_counts(hierarchy), *map(hierarchy.capped_k, hierarchy.outputs.k)}
    unedited = replace(annotations, edits=())
    return {k: replace(of_hierarchy(hierarchy, Cut(k), unedited), refits=refits) for k in counts}


def scales_of(
    partition: Partition, usual: Mapping[int, Partition] | None = None
) -> list[Partition]:
    """The `usual_scales`, unless they are given, and the partition: last if it is none."""
    hierarchy = partition.hierarchy
    if hierarchy is None:
        return [partition]
    if partition.parent:
        return [*scales_of(partition.parent, usual), partition]
    scales = dict(usual or usual_scales(hierarchy, partition.annotations, partition.refits))
    position = partition.count if is_section(partition) else hierarchy.most_regions + 1
    scales[position] = partition
    return [scales[k] for k in sorted(scales)]


def scale_above(scale: Partition, scales: Sequence[Partition]) -> Partition | None:
    """The next coarser scale that its regions can be said to lie in."""
    if scale.parent:
        return scale.parent
    # Regions by rule would be scattered over a section that is nearly as fine.
    limit = scale.count if is_section(scale) else scale.count / 2
    return next((own for own in reversed(scales) if is_section(own) and own.count < limit), None)


def larger_region(
    scale: Partition, region: int, scales: Sequence[Partition]
) -> tuple[Partition, int] | None:
    """The nearest region above one that has more places, and its scale."""
    size = len(scale.members[region])
    while above := scale_above(scale, scales):
        region = int(holders(scale.numbers, above.numbers, scale.dataset.flows.volume)[region])
        scale = above
        if len(scale.members.get(region, ())) > size:
            return scale, region
    return None


def scale_label(partition: Partition) -> str:
    """A few words that tell a partition from the other scales."""
    if partition.parent or partition.hierarchy is None:
        return partition.description
    regions = "1 region" if partition.count == 1 else f"{partition.count:,} regions"
    if partition.cut.rule:
        return f"{regions} by rule"
    return f"{regions}, edited" if partition.edits else regions


def holders(regions: Array, coarse: Array, volume: Floats) -> Array:
    """For each region number, the coarse region that holds most of its flow."""
    weights = np.maximum(volume, np.finfo(float).tiny) * (coarse != SET_ASIDE)
    held_by = np.asarray(overlaps(regions, coarse, weights).argmax(axis=1))
    held_by[SET_ASIDE] = SET_ASIDE
    return held_by
