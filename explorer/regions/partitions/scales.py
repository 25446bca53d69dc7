"""A few sections of a hierarchy, from coarse to fine, by which regions are shown to nest."""

from dataclasses import replace

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.cut import Cut
from explorer.regions.partitions.overlaps import overlaps
from explorer.regions.partitions.partition import Partition, of_hierarchy

_COUNTS = (2, 5, 12, 50, 200, 800, 3_000, 12_000, 50_000)


def scale_counts(hierarchy: Hierarchy) -> list[int]:
    """The usual numbers of regions, for as long as a mean region has two places."""
    return [k for k in _COUNTS if 2 * k <= hierarchy.most_regions]


def is_section(partition: Partition) -> bool:
    """Whether all places are cut by number or at a level, so that the regions nest in others."""
    return bool(partition.hierarchy) and not partition.parent and partition.cut.rule is None


def scales_of(partition: Partition) -> list[Partition]:
    """The sections at the usual and the saved numbers, and the partition: last if it is none."""
    hierarchy = partition.hierarchy
    if hierarchy is None:
        return [partition]
    if partition.parent:
        return [*scales_of(partition.parent), partition]
    counts = {*scale_counts(hierarchy), *map(hierarchy.capped_k, hierarchy.outputs.k)}
    scales = {
        k: replace(of_hierarchy(hierarchy, Cut(k), partition.annotations), refits=partition.refits)
        for k in counts
    }
    position = partition.count if is_section(partition) else hierarchy.most_regions + 1
    scales[position] = partition
    return [scales[k] for k in sorted(scales)]


def scale_label(partition: Partition) -> str:
    """A few words that tell a partition from the other scales."""
    if partition.parent or partition.hierarchy is None:
        return partition.description
    regions = "1 region" if partition.count == 1 else f"{partition.count:,} regions"
    return f"{regions} by rule" if partition.cut.rule else regions


def holders(regions: Array, coarse: Array, volume: Floats) -> Array:
    """For each region number, the coarse region that holds most of its flow."""
    weights = np.maximum(volume, np.finfo(float).tiny) * (coarse != SET_ASIDE)
    held_by = np.asarray(overlaps(regions, coarse, weights).argmax(axis=1))
    held_by[SET_ASIDE] = SET_ASIDE
    return held_by
