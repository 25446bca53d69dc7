"""What a printed map shows beside the map itself: labels, legend, source line and scale."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.legend import Key, MapSheet, RegionLabel
from explorer.plots.maps.basemap import Basemap
from explorer.plots.maps.nesting import border_widths, coarser_outlines
from explorer.reading.catalogue.entries import label_of
from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.partition import Partition

MOST_LISTED = 250  # regions, in a legend that still fits a page
_LISTED_OF_MORE = 40
_LONGEST_NAME = 48
_SPOTS = 12
_ASIDE = re.compile(r"(?<=\w) \([^()]{8,}\)$")


def listed_regions(partition: Partition, most: int) -> list[int]:
    """All regions if there are at most that many, and else the largest and those the user named."""
    regions = np.array(list(partition.members), int)
    if len(regions) <= most:
        return list(regions.tolist())
    size = np.bincount(partition.numbers, partition.dataset.flows.with_loops.sum(axis=1))[regions]
    largest = regions[np.argsort(-size, kind="stable")[: min(most, _LISTED_OF_MORE)]]
    given = partition.annotations.names
    named = [region for region, own in partition.named_after.items() if own.main_place in given]
    return sorted({*largest.tolist(), *named[:most]})


def marked_centres(partition: Partition, basemap: Basemap) -> dict[int, int]:
    """The centre of each listed region, if they are named after towns or are a few among many."""
    if not basemap.outlines or not (partition.towns or partition.count > MOST_LISTED):
        return {}
    listed = listed_regions(partition, MOST_LISTED)
    centres = {region: partition.namesakes[region].centre for region in listed}
    return {region: at for region, at in centres.items() if np.isfinite(basemap.points[at, 0])}


def region_keys(partition: Partition, colours: Sequence[str], most: int = 20) -> list[Key]:
    listed = listed_regions(partition, most)
    keys = [
        Key("box", colours[region], f"{region}. {_shortened(partition.names[region])}")
        for region in listed
    ]
    if len(listed) < partition.count:
        keys.append(Key("", "", f"and {partition.count - len(listed):,} smaller regions"))
    places = partition.dataset.places
    if partition.parent:
        keys.append(Key("box", palette.NO_DATA, "other regions"))
    elif (partition.numbers == SET_ASIDE).any():
        keys.append(Key("box", palette.NO_DATA, "no data, or in no region"))
    elif places and places.has_outlines and places.backdrop:
        keys.append(Key("box", palette.NO_DATA, "no data"))
    return keys


def nesting_keys(partition: Partition, basemap: Basemap) -> list[Key]:
    outlines = coarser_outlines(partition) if basemap.outlines else []
    roughly = ", roughly" if partition.cut.rule else ""
    return [
        Key("line", palette.BORDER, f"borders of {outline.k:,} regions{roughly}", width)
        for outline, width in zip(outlines, border_widths(partition, outlines), strict=False)
    ]


def comparison_keys(partition: Partition, basemap: Basemap) -> list[Key]:
    other = partition.compared
    if other is None:
        return []
    keys, differs = [], f"differs from {_shortened(other.label)}"
    if basemap.outlines:
        differs = "the two differ on this place"
        keys.append(Key("line", palette.BORDER, "borders of the regions", 0.9))
        keys.append(Key("line", palette.SELECTED, f"borders by {_shortened(other.label)}", 1.8))
    if len(partition.differences()):
        keys.append(Key("circle", palette.SELECTED, differs))
    return keys


def map_sheet(partition: Partition, basemap: Basemap) -> MapSheet:
    dataset = partition.dataset
    centres = marked_centres(partition, basemap)
    labels = []  # a network's nodes have their own, which a region's would only repeat
    for region in listed_regions(partition, MOST_LISTED) if dataset.places else []:
        members = partition.members[region]
        members = members[np.isfinite(basemap.points[members, 0])]
        if len(members):
            name = partition.names[region]
            if partition.named_after[region].name == name:  # the legend has what is in brackets
                name = _ASIDE.sub("", name)
            width = np.ptp(basemap.points[members, 0]) + 2 * np.nanmax(basemap.radii[members])
            spots, points = _spots(basemap, members), basemap.points[members]
            if region in centres:
                spots = np.vstack([basemap.points[centres[region]], spots])
            labels.append(RegionLabel(region, name, spots, float(width), points, region in centres))
    return MapSheet(
        labels,
        partition.count,
        source_line(partition),
        map_notes(partition, basemap),
        basemap.scale,
        not basemap.is_crowded,
    )


def own_title(partition: Partition) -> str:
    return partition.annotations.title or label_of(partition.dataset)


def source_line(partition: Partition) -> str:
    dataset = partition.dataset
    return partition.annotations.source_line or f"Data: {dataset.credit or dataset.title}."


def map_notes(partition: Partition, basemap: Basemap) -> list[str]:
    has_cells = basemap.sites is not None
    notes = ["Areas are drawn around points, and are not real borders."] if has_cells else []
    if (fit := partition.hierarchy) and fit.settings.spatial:
        notes.append("The effect of distance is taken out.")
    if fit and no_hierarchy_note(fit.settings) in fit.notes:
        notes.append("The regions may be chance.")
    return notes


def _spots(basemap: Basemap, members: Array) -> Array:
    """Where a region's label may stand, best first.

    Among few places, that is by its main one, since its name on another would mislead.
    """
    points = basemap.points[members]
    if not basemap.is_crowded:
        return points[:1]
    areas = np.nan_to_num(basemap.radii[members]) ** 2 + 1e-9
    centre = np.average(points, axis=0, weights=areas)
    distances = np.hypot(*(points - centre).T)
    nearest = points[np.argsort(distances)[:_SPOTS]]
    is_inside = distances.min() <= np.nanmin(np.hypot(*(basemap.points - centre).T))
    is_on_land = (distances < 2 * basemap.radii[members]).any()
    return np.vstack([centre, nearest]) if is_inside and is_on_land else nearest


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
