"""All that the page shows of a hierarchy, made on any thread from what the visitor chose."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array
from explorer.plots.maps.basemap import Basemap
from explorer.plots.maps.colouring import partition_colours
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.partitions.cut import USUAL_CUT, Annotations, Cut
from explorer.regions.partitions.partition import Partition, of_hierarchy, parts_of
from explorer.regions.periods.tracking import RegionHistory, history_of


class Drill(NamedTuple):
    """The region of a place, as far as it is in one of `at` clusters with it, in so many parts."""

    place: str
    at: int
    parts: int


class Choice(NamedTuple):
    """What an address says of the regions. Without a period, all periods are shown together."""

    cut: Cut = USUAL_CUT
    period: str | None = None
    drill: Drill | None = None


class Order(NamedTuple):
    hierarchy: Hierarchy
    choice: Choice
    annotations: Annotations
    period_fits: Mapping[str, Hierarchy] | None
    check: Check | None

    @property
    def is_quick(self) -> bool:
        return self.choice.cut.rule is None and self.period_fits is None


@dataclass(frozen=True, eq=False)
class Scene:
    """`choice` is as much of the order's as the data allows.

    `whole` has the regions of all places and periods, and `partition` those on the map.
    """

    order: Order
    choice: Choice
    basemap: Basemap
    whole: Partition
    history: RegionHistory | None
    partition: Partition
    colours: list[str]
    focus: Array | None
    cuts: Array


def prepared_scene(order: Order, basemap: Basemap) -> Scene:
    """`make_scene` for a job, which also sums the table, to spare the thread that draws."""
    scene = make_scene(order, basemap)
    scene.partition.table()
    return scene


def make_scene(order: Order, basemap: Basemap) -> Scene:
    hierarchy, (cut, period, drill) = order.hierarchy, order.choice
    if cut.rule and cut.rule.contiguous and hierarchy.dataset.places is None:
        cut = Cut(rule=replace(cut.rule, contiguous=False, min_size=cut.rule.min_size or 0))
    partition = whole = of_hierarchy(hierarchy, cut, order.annotations)
    history = history_of(whole, order.period_fits) if order.period_fits else None
    if history and period in history.periods:
        partition = history.periods[period]
    else:
        period = None
    fit = partition.hierarchy or hierarchy
    if order.check and order.check.hierarchy is fit:
        partition = replace(partition, refits=order.check.refits)
    focus = drill and _focus(partition, drill)
    cuts = _cuts(fit.merges, focus)
    if drill and focus is not None:
        drill = drill._replace(parts=min(drill.parts, len(cuts)))
        partition = parts_of(partition, focus, int(cuts[drill.parts - 1]))
    else:
        drill = None
    colours = partition_colours(partition, basemap.neighbours)
    choice = Choice(cut, period, drill)
    return Scene(order, choice, basemap, whole, history, partition, colours, focus, cuts)


def _focus(partition: Partition, drill: Drill) -> Array | None:
    hierarchy, regions = partition.hierarchy, partition.numbers
    assert hierarchy
    if drill.place not in hierarchy.ids:
        return None
    place = hierarchy.ids.get_loc(drill.place)
    if regions[place] == SET_ASIDE:
        return None
    clusters = hierarchy.merges.cut(hierarchy.capped_k(drill.at))
    return np.asarray((regions == regions[place]) & (clusters == clusters[place]))


def _cuts(merges: Merges, focus: Array | None) -> Array:
    """1, and each k whose last split has places of the focus on both sides."""
    if focus is None:
        return np.arange(1, len(merges.splits) + 2)
    before, sides = np.append(0, np.cumsum(focus[merges.order])), merges.parts[merges.splits]
    inside = before[merges.starts[sides] + merges.sizes[sides]] - before[merges.starts[sides]]
    return np.append(1, 2 + np.flatnonzero((inside > 0).all(axis=1)))
