"""What a printed map shows beside the map itself: labels, legend, source line and scale."""

import re
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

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
_SPOTS = 24
_MOST_DOTS = 1_000  # more read as areas, and no reader looks for one of them
_ASIDE = re.compile(r"(?<=\w) \([^()]{8,}\)$")


def listed_regions(partition: Partition, most: int, in_view: Array | None = None) -> list[int]:
    """The regions of the places `in_view`, or the largest if they are too many; and the user's."""
    regions = _regions_among(partition, in_view)
    if len(regions) > most:
        regions = _largest_first(partition, regions)[: min(most, _LISTED_OF_MORE)]
    given = partition.annotations.names
    named = [region for region, own in partition.named_after.items() if own.main_place in given]
    return sorted({*regions, *named[:most]})


def _regions_among(partition: Partition, places: Array | None) -> list[int]:
    numbers = partition.numbers if places is None else partition.numbers[places]
    return list(np.unique(numbers[numbers != SET_ASIDE]).tolist())


def _largest_first(partition: Partition, regions: Sequence[int]) -> list[int]:
    size = np.bincount(partition.numbers, partition.dataset.flows.with_loops.sum(axis=1))
    return sorted(regions, key=lambda region: -size[region])


def marked_centres(
    partition: Partition, basemap: Basemap, in_view: Array | None = None
) -> dict[int, int]:
    """The centre of each listed region, if they are named after towns or are a few among many."""
    if not basemap.outlines or not (partition.towns or partition.count > MOST_LISTED):
        return {}
    listed = listed_regions(partition, MOST_LISTED, in_view)
    centres = {region: partition.namesakes[region].centre for region in listed}
    is_shown = np.isfinite(basemap.points[:, 0]) & (True if in_view is None else in_view)
    return {region: at for region, at in centres.items() if is_shown[at]}


def region_keys(
    partition: Partition, colours: Sequence[str], most: int = 20, in_view: Array | None = None
) -> list[Key]:
    listed = listed_regions(partition, most, in_view)
    keys = [
        Key("box", colours[region], f"{region}. {_shortened(partition.names[region])}")
        for region in listed
    ]
    if smaller := len(set(_regions_among(partition, in_view)) - set(listed)):
        keys.append(Key("", "", f"and {smaller:,} smaller regions"))
    if elsewhere := partition.count - len(listed) - smaller:
        keys.append(Key("", "", f"and {elsewhere:,} out of view"))
    places = partition.dataset.places
    if partition.parent:
        keys.append(Key("box", palette.NO_DATA, "other regions"))
    elif SET_ASIDE in (partition.numbers if in_view is None else partition.numbers[in_view]):
        keys.append(Key("box", palette.NO_DATA, "no data, or in no region"))
    elif places and places.has_outlines and places.backdrop:
        keys.append(Key("box", palette.NO_DATA, "no data"))
    return keys


def nesting_keys(partition: Partition, basemap: Basemap) -> list[Key]:
    outlines = coarser_outlines(partition) if basemap.outlines else []
    roughly = ", roughly" if partition.cut.rule else ""
    return [
        Key("line", palette.BORDER, f"borders of {outline.k:,} larger regions{roughly}", width)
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


def map_sheet(partition: Partition, basemap: Basemap, in_view: Array | None = None) -> MapSheet:
    centres = marked_centres(partition, basemap, in_view)
    is_shown = np.isfinite(basemap.points[:, 0]) & (True if in_view is None else in_view)
    # A network's nodes have their own labels, which a region's would only repeat.
    listed = listed_regions(partition, MOST_LISTED, in_view) if partition.dataset.places else []
    pieces, names, labels = _pieces(partition, basemap), map_names(partition), []
    for region in _largest_first(partition, listed):
        members = partition.members[region][is_shown[partition.members[region]]]
        if len(members):
            spots = _spots(basemap, members[pieces[members] == pieces[members[0]]])
            if region in centres:
                spots = np.vstack([basemap.points[centres[region]], spots])
            is_own = partition.named_after[region].main_place in partition.annotations.names
            # A name that is a number would be read as another region's number.
            name = str(region) if names[region].isdigit() and not is_own else names[region]
            labels.append(RegionLabel(region, name, spots, region in centres, is_own))
    return MapSheet(
        labels,
        len(_regions_among(partition, in_view)),
        source_line(partition),
        map_notes(partition, basemap),
        basemap.scale,
        _has_few_places(basemap),
        np.column_stack([basemap.points, partition.numbers])[is_shown],
    )


def map_names(partition: Partition) -> dict[int, str]:
    """Each region's name without a long aside in brackets, for which a map has no room."""
    usual = partition.named_after
    return {
        region: _ASIDE.sub("", name) if usual[region].name == name else name
        for region, name in zip(partition.members, partition.names.tolist(), strict=True)
    }


def own_title(partition: Partition) -> str:
    return partition.annotations.title or label_of(partition.dataset)


def source_line(partition: Partition) -> str:
    dataset = partition.dataset
    return partition.annotations.source_line or f"Data: {dataset.credit or dataset.title}."


def map_notes(partition: Partition, basemap: Basemap) -> list[str]:
    has_cells = basemap.sites is not None
    notes = ["Areas are drawn around points, and are not real borders."] if has_cells else []
    if basemap.bearings.size:
        notes.append(f"White lines are {basemap.divided_by} borders.")
    if (fit := partition.hierarchy) and fit.settings.spatial:
        notes.append("The effect of distance is taken out.")
    if fit and no_hierarchy_note(fit.settings) in fit.notes:
        notes.append("The regions may be chance.")
    return notes


def _has_few_places(basemap: Basemap) -> bool:
    return not basemap.is_crowded and len(basemap.points) <= _MOST_DOTS


def _pieces(partition: Partition, basemap: Basemap) -> Array:
    """For each place, the number of its connected piece of a region."""
    count, regions = len(partition.numbers), partition.numbers[basemap.neighbours]
    first, second = basemap.neighbours[regions[:, 0] == regions[:, 1]].T
    links = sparse.coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1])


def _spots(basemap: Basemap, members: Array) -> Array:
    """Where a region's label may stand, best first: from the middle of these places outwards.

    Among few places, that is by its main one, since its name on another would mislead.
    """
    points = basemap.points[members]
    if _has_few_places(basemap):
        return points[:1]
    areas = np.nan_to_num(basemap.radii[members]) ** 2 + 1e-9
    centre = np.average(points, axis=0, weights=areas)
    distances = np.hypot(*(points - centre).T)
    ranks = np.unique(np.geomspace(1, len(points), _SPOTS).astype(int)) - 1
    nearest = points[np.argsort(distances)[ranks]]
    is_inside = distances.min() <= np.nanmin(np.hypot(*(basemap.points - centre).T))
    is_on_land = (distances < 2 * basemap.radii[members]).any()
    return np.vstack([centre, nearest]) if is_inside and is_on_land else nearest


def _shortened(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"
