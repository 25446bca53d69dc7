"""Colours for regions, such that neighbours never share one."""

import colorsys
from collections.abc import Sequence

import numpy as np

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.maps.nesting import hue_count, hues_of, shaded
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import is_section

USUAL_COLOURS = (palette.NO_DATA, *palette.REGIONS)
_CLEARLY_DIFFERENT = 110  # a distance between colours, in steps of red, green and blue
_SIMILAR = 70


def section_colours(hierarchy: Hierarchy, k: int, neighbours: Array) -> list[str]:
    """A colour for each region number of a section, from 0. A region has the same at every k."""
    regions = hierarchy.merges.cut(k)
    earlier = _earlier_neighbours(regions, neighbours, hierarchy.merges.split_from(k))
    hues, coarse = hues_of(regions, hierarchy), min(k, hue_count(hierarchy))
    hues[1 : coarse + 1] = palette.HUES[:coarse]  # also while one still holds several later ones
    return shaded(hues, earlier)


def colours_beside(partition: Partition, k: int, neighbours: Array) -> list[str]:
    """`section_colours` for the hierarchy of a partition, such that the two maps agree."""
    partition = partition.parent or partition
    assert partition.hierarchy
    if partition.family is None:
        return section_colours(partition.hierarchy, k, neighbours)
    # A period's regions have their colours from the sum of all periods, not from its own tree.
    merges, whole = partition.hierarchy.merges, partition.family.whole.hierarchy
    assert whole
    preferred = [palette.NO_DATA]
    if not partition.cut.rule:
        own = partition_colours(partition, neighbours)
        numbers, places = np.unique(merges.cut(partition.count), return_index=True)
        preferred += [own[partition.numbers[place]] for place in places[numbers != SET_ASIDE]]
    regions = merges.cut(k)
    return shaded(hues_of(regions, whole), _earlier_neighbours(regions, neighbours), preferred)


def scale_colours(
    scales: Sequence[Partition], partition: Partition, neighbours: Array
) -> list[list[str]]:
    """The colours of some of `scales_of(partition)`."""
    sections = [scale.count for scale in scales if is_section(scale)]
    finest = None  # outside periods, a region has the same colour in every section
    if sections and not (partition.parent or partition).family:
        finest = colours_beside(partition, max(sections), neighbours)

    def colours(scale: Partition) -> list[str]:
        if finest and is_section(scale):
            return finest[: scale.count + 1]
        if scale is partition or scale is partition.parent:
            return partition_colours(scale, neighbours)
        return colours_beside(partition, scale.count, neighbours)

    return [colours(scale) for scale in scales]


def partition_colours(partition: Partition, neighbours: Array) -> list[str]:
    """A colour for each region number, from 0, that changes little with the cut and the period."""
    hierarchy, numbers = partition.hierarchy, partition.numbers
    if hierarchy is None:
        return region_colours(numbers, neighbours, is_strict=True)
    if partition.family:
        whole, numberings = partition.family
        assert whole.hierarchy
        numbers = np.concatenate(numberings)
        pairs = np.vstack([neighbours + at * len(whole.numbers) for at in range(len(numberings))])
        hues, preferred = hues_of(numbers, whole.hierarchy), partition_colours(whole, neighbours)
        return shaded(hues, _earlier_neighbours(numbers, pairs), preferred)
    if is_section(partition):
        return section_colours(hierarchy, partition.count, neighbours)
    hues = hues_of(numbers, hierarchy)
    if parent := partition.parent:
        own = partition_colours(parent, neighbours)[parent.numbers[numbers.argmax()]]
        # The parts of a region that has a mere shade take its full hue, which has more shades.
        hues = [own] * len(hues) if own in palette.HUES else hues
    return shaded(hues, _earlier_neighbours(numbers, neighbours))


def region_colours(
    regions: Array,
    neighbours: Array,
    preferred: Sequence[str] = USUAL_COLOURS,
    is_strict: bool = False,
) -> list[str]:
    """A colour for each region number, from 0. `neighbours` has a row for each pair of places.

    A region takes its `preferred` colour, unless an earlier neighbour has that. Otherwise it takes
    the least used of the colours that differ clearly from those of its earlier neighbours.
    If `is_strict`, a similar colour next door counts too, and few regions never share a colour.
    """
    earlier = _earlier_neighbours(regions, neighbours)
    available = list(dict.fromkeys([*palette.REGIONS, *preferred[1:]]))
    uses, chosen, apart = [0] * len(available), [-1], _distances(available)
    least_apart = _SIMILAR if is_strict else 1
    wants_one_each = is_strict and regions.max() <= len(available)
    for region in range(1, len(earlier)):
        taken = [chosen[neighbour] for neighbour in earlier[region]]
        choice = available.index(preferred[region]) if region < len(preferred) else -1
        is_used_up = (np.array(uses) > 0) & wants_one_each
        if choice < 0 or is_used_up[choice] or (apart[choice, taken] < least_apart).any():
            if len(set(taken)) == len(available):  # a scattered region can touch every colour
                available.append(_further_colour(len(available)))
                uses, apart = [*uses, 0], _distances(available)
                is_used_up = np.append(is_used_up, False)
            clearance = apart[taken].min(axis=0, initial=_CLEARLY_DIFFERENT)
            choice = int(np.lexsort(np.array([uses, -clearance, is_used_up]))[0])
        uses[choice] += 1
        chosen.append(choice)
    return [palette.NO_DATA, *(available[choice] for choice in chosen[1:])]


def distinct_colours(count: int) -> list[str]:
    """The palette's colours for regions, and after those as many more as are needed."""
    further = map(_further_colour, range(len(palette.REGIONS), count))
    return [*palette.REGIONS[:count], *further]


def _earlier_neighbours(
    regions: Array, neighbours: Array, split_from: Array | None = None
) -> list[set[int]]:
    """For each region number, the earlier regions that it touches, or did when it split off."""
    pairs = np.sort(regions[neighbours], axis=1)
    pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs[:, 0] != SET_ASIDE)]
    earlier: list[set[int]] = [set() for _ in range(regions.max() + 1)]
    for neighbour, region in pairs.tolist():
        earlier[region].add(neighbour)
    if split_from is not None:
        for region, parent in reversed(list(enumerate(split_from.tolist()))):
            for neighbour in earlier[region] - {parent}:
                earlier[max(parent, neighbour)].add(min(parent, neighbour))
    return earlier


def _distances(colours: Sequence[str]) -> Array:
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    return np.asarray(np.linalg.norm(rgb[:, None] - rgb, axis=2))


def _further_colour(number: int) -> str:
    """Irrational steps through hue and lightness never come back to the same colour."""
    rgb = colorsys.hls_to_rgb(number * 0.618034 % 1, 0.35 + 0.4 * (number * 0.414214 % 1), 0.6)
    return "#" + bytes(round(255 * part) for part in rgb).hex()
