"""What a printed map shows beside the map itself: labels, legend, source line and scale."""

import re
from collections.abc import Sequence

import numpy as np

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.legend import Key, MapSheet, RegionLabel
from explorer.plots.maps.basemap import Basemap
from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.partition import Partition

MOST_LISTED = 250  # regions, in a legend that still fits a page
_LISTED_OF_MORE = 40
_LONGEST_NAME = 48
_SPOTS = 12
_ASIDE = re.compile(r"(?<=\w) \([^()]{8,}\)$")


def listed_regions(partition: Partition, most: int) -> list[int]:
    """All regions if there are at most that many, and else some with the most flow."""
    regions = np.array(list(partition.members), int)
    if len(regions) > most:
        volume = np.bincount(partition.numbers, partition.dataset.flows.volume)[regions]
        regions = np.sort(regions[np.argsort(-volume, kind="stable")[: min(most, _LISTED_OF_MORE)]])
    return list(regions.tolist())


def marked_centres(partition: Partition, basemap: Basemap) -> dict[int, int]:
    """The central place of each listed region that is named after a town."""
    if not partition.towns or not basemap.outlines:
        return {}
    centres = {
        own: partition.namesakes[own].centre for own in listed_regions(partition, MOST_LISTED)
    }
    return {
        region: place
        for region, place in centres.items()
        if partition.towns[place] and np.isfinite(basemap.points[place, 0])
    }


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


def comparison_keys(partition: Partition, basemap: Basemap) -> list[Key]:
    other = partition.compared
    if other is None:
        return []
    keys, differs = [], f"differs from {_shortened(other.label)}"
    if basemap.outlines:
        differs = "the two differ on this place"
        keys.append(Key("line", palette.INK, "borders of the regions", 1.8))
        keys.append(Key("line", palette.SELECTED, f"borders by {_shortened(other.label)}", 1.8))
    if len(partition.differences()):
        keys.append(Key("circle", palette.SELECTED, differs))
    return keys


def map_sheet(partition: Partition, basemap: Basemap) -> MapSheet:
    dataset = partition.dataset
    source_line = partition.annotations.source_line or f"Data: {dataset.credit or dataset.title}."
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
    has_cells = basemap.sites is not None
    notes = ["Areas are drawn around points, and are not real borders."] if has_cells else []
    if (fit := partition.hierarchy) and fit.settings.spatial:
        notes.append("The effect of distance is taken out.")
    if fit and no_hierarchy_note(fit.settings) in fit.notes:
        notes.append("The regions may be chance.")
    keeps_names = not basemap.is_crowded
    return MapSheet(labels, partition.count, source_line, notes, basemap.scale_note, keeps_names)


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
