"""Showing that regions nest: shades of a coarse region's hue, and heavier coarse borders."""

import colorsys
from collections.abc import Sequence
from functools import cache
from itertools import count
from math import dist
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import holders, scale_counts

_MANY_PLACES = 100
_HUES_OF_FEW, _HUES_OF_MANY = 5, 12
# Steps from a hue: towards white or black, and round the colour wheel.
_SHADES = (
    (0, 0), (0.5, 0), (-0.14, 0), (0.26, 0.012), (0.66, -0.008), (0.14, -0.018), (0.38, -0.02),
    (-0.06, 0.015),
)  # fmt: skip
_CLEARLY_DIFFERENT = 42  # a distance between shades, in steps of red, green and blue


class Outline(NamedTuple):
    """Heavier borders: for each region number, its holder in the section of `k` regions."""

    k: int
    holders: Array


def hue_count(hierarchy: Hierarchy) -> int:
    """The number of regions up to which each has a hue of its own."""
    return hierarchy.capped_k(_HUES_OF_MANY if len(hierarchy.ids) >= _MANY_PLACES else _HUES_OF_FEW)


def hues_of(regions: Array, hierarchy: Hierarchy) -> list[str]:
    """For each region number, the hue of the coarse region that holds most of it.

    `regions` may list all places several times, once for each period.
    """
    coarse, volume = hierarchy.merges.cut(hue_count(hierarchy)), hierarchy.dataset.flows.volume
    times = len(regions) // len(coarse)
    held_by = holders(regions, np.tile(coarse, times), np.tile(volume, times))
    return [palette.HUES[holder - 1] for holder in held_by.tolist()]


def shaded(
    hues: Sequence[str], earlier: Sequence[set[int]], preferred: Sequence[str] = ()
) -> list[str]:
    """A shade of its hue for each region number, which none of its `earlier` neighbours has.

    A region takes its `preferred` colour if it can, and else the least used of the shades that
    differ clearly from those neighbours. So later regions never change its colour.
    """
    colours, uses = [palette.NO_DATA], dict[str, int]()
    for region in range(1, len(earlier)):
        taken = {colours[neighbour] for neighbour in earlier[region]}
        if region < len(preferred) and preferred[region] not in taken:
            colour = preferred[region]
        else:
            colour = _best_shade(hues[region], taken, uses)
        colours.append(colour)
        uses[colour] = uses.get(colour, 0) + 1
    return colours


def _best_shade(hue: str, taken: set[str], uses: dict[str, int]) -> str:
    if hue not in uses:
        return hue
    free = [own for step in range(len(_SHADES)) if (own := _shade(hue, step)) not in taken]
    if not free:  # a scattered region can touch every shade
        return next(own for step in count() if (own := _shade(hue, step)) not in taken)

    def merit(shade: str) -> tuple[float, int]:
        clearance = min([_CLEARLY_DIFFERENT, *(_distance(shade, other) for other in taken)])
        return clearance, -uses.get(shade, 0)

    return max(free, key=merit)


@cache
def _distance(one: str, other: str) -> float:
    return dist(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]))


@cache
def _shade(hue: str, step: int) -> str:
    if step < len(_SHADES):
        lighter, turn = _SHADES[step]
    else:  # irrational steps never come back to the same shade
        lighter, turn = 0.9 * (step * 0.618034 % 1) - 0.2, 0.06 * (step * 0.414214 % 1) - 0.03
    angle, light, saturation = colorsys.rgb_to_hls(*(part / 255 for part in bytes.fromhex(hue[1:])))
    if lighter > 0:
        light += lighter * (1 - light)
    else:  # with less saturation, or a dark shade would glare
        light, saturation = light * (1 + lighter), saturation * (1 + 1.5 * lighter)
    rgb = colorsys.hls_to_rgb((angle + turn) % 1, light, saturation)
    return "#" + bytes(round(255 * part) for part in rgb).hex()


def coarser_outlines(partition: Partition) -> list[Outline]:
    """Up to two coarser sections, the heaviest first. Their borders follow those of the regions."""
    hierarchy = partition.hierarchy
    if hierarchy is None or partition.parent:
        return []
    hues, counts = hue_count(hierarchy), scale_counts(hierarchy)
    if partition.count > hues:
        counts = [hues, *[k for k in counts if hues < k <= partition.count / 2][:1]]
    else:
        counts = [k for k in counts if k < partition.count][-1:]
    volume = partition.dataset.flows.volume
    return [Outline(k, holders(partition.numbers, hierarchy.merges.cut(k), volume)) for k in counts]


def border_widths(partition: Partition, outlines: Sequence[Outline]) -> list[float]:
    """The widths in pixels of each outline, and then of the regions' own borders."""
    own = float(np.interp(partition.count, [12, 100, 1_000], [0.9, 0.6, 0.35]))
    return [*(1.8, 0.9)[: len(outlines)], own] if outlines else [1.6 * own]
