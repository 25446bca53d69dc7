"""Colours for regions, such that neighbours never share one."""

import colorsys
from collections.abc import Sequence

import numpy as np

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.partitions.partition import Partition

USUAL_COLOURS = (palette.NO_DATA, *palette.REGIONS)
_CLEARLY_DIFFERENT = 110  # a distance between colours, in steps of red, green and blue
_SIMILAR = 70


def section_colours(merges: Merges, k: int, neighbours: Array) -> list[str]:
    """`region_colours` for a section. A region has the same colour at every k."""
    return region_colours(merges.cut(k), neighbours, merges.split_from(k))


def colours_beside(partition: Partition, k: int, neighbours: Array) -> list[str]:
    """`section_colours` for the hierarchy of a partition, such that the two maps agree."""
    partition = partition.parent or partition
    assert partition.hierarchy
    merges = partition.hierarchy.merges
    if partition.family is None or partition.cut.rule:
        return section_colours(merges, k, neighbours)
    # A period's regions have their colours from the period before, not from its own tree.
    own = partition_colours(partition, neighbours)
    regions, places = np.unique(merges.cut(partition.count), return_index=True)
    given = [own[partition.numbers[place]] for place in places[regions != SET_ASIDE]]
    unused = [colour for colour in palette.REGIONS if colour not in given]
    preferred = [palette.NO_DATA, *given, *unused]
    return region_colours(merges.cut(k), neighbours, preferred=preferred)


def partition_colours(partition: Partition, neighbours: Array) -> list[str]:
    """A colour for each region number, from 0, that changes little with the cut and the period."""
    hierarchy, numbers = partition.hierarchy, partition.numbers
    if partition.family:
        whole, numberings = partition.family
        pairs = np.vstack([neighbours + at * len(numbers) for at in range(len(numberings))])
        preferred = partition_colours(whole, neighbours)
        return region_colours(np.concatenate(numberings), pairs, preferred=preferred)
    if partition.parent:
        return region_colours(numbers, neighbours)
    if hierarchy and np.array_equal(numbers, hierarchy.merges.cut(partition.count)):
        return section_colours(hierarchy.merges, partition.count, neighbours)
    # A region's number changes with the rule, but its main place seldom does.
    rank = np.argsort(np.argsort(-partition.dataset.flows.volume, kind="stable"))
    preferred = [palette.NO_DATA] + [palette.REGIONS[0]] * int(numbers.max())
    for region, members in partition.members.items():
        preferred[region] = palette.REGIONS[rank[members[0]] % len(palette.REGIONS)]
    return region_colours(numbers, neighbours, preferred=preferred, is_strict=True)


def region_colours(
    regions: Array,
    neighbours: Array,
    split_from: Array | None = None,
    preferred: Sequence[str] = USUAL_COLOURS,
    is_strict: bool = False,
) -> list[str]:
    """A colour for each region number, from 0. `neighbours` has a row for each pair of places.

    A region takes its `preferred` colour, unless an earlier neighbour has that. Otherwise it takes
    the least used of the colours that differ clearly from those of its earlier neighbours.
    If `is_strict`, a similar colour next door counts too, and few regions never share a colour.
    """
    earlier: list[list[int]] = [[] for _ in range(regions.max() + 1)]
    for region, neighbour in _touching(regions, neighbours, split_from).tolist():
        earlier[region].append(neighbour)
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


def _touching(regions: Array, neighbours: Array, split_from: Array | None) -> Array:
    """Rows of a region and an earlier one that it touches, or did when it split off."""
    pairs, found = regions[neighbours], []
    while len(pairs):
        pairs = np.unique(np.sort(pairs, axis=1)[:, ::-1], axis=0)
        pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs[:, 1] != SET_ASIDE)]
        found.append(pairs)
        if split_from is None:
            break
        pairs = np.column_stack([split_from[pairs[:, 0]], pairs[:, 1]])
    return np.vstack([np.empty((0, 2), int), *found])


def _distances(colours: Sequence[str]) -> Array:
    rgb = np.array([list(bytes.fromhex(colour[1:])) for colour in colours])
    return np.asarray(np.linalg.norm(rgb[:, None] - rgb, axis=2))


def _further_colour(number: int) -> str:
    """Irrational steps through hue and lightness never come back to the same colour."""
    rgb = colorsys.hls_to_rgb(number * 0.618034 % 1, 0.35 + 0.4 * (number * 0.414214 % 1), 0.6)
    return "#" + bytes(round(255 * part) for part in rgb).hex()
