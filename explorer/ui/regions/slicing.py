"""A hierarchy, cut as the visitor chose, with all that the map needs."""

from dataclasses import dataclass, field, replace
from typing import ClassVar

import numpy as np

from explorer.data.arrays import Array
from explorer.plots.maps.basemap import Basemap
from explorer.plots.maps.colouring import partition_colours
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE, Merges
from explorer.regions.partitions.cut import Annotations, Cut
from explorer.regions.partitions.partition import Partition, of_hierarchy, parts_of
from explorer.regions.partitions.scales import usual_scales
from explorer.regions.partitions.selection import Selection
from explorer.regions.periods.tracking import RegionHistory, fit_periods, history_of
from explorer.regions.rule_search.search import regions_by_rule
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.regions.state import Drill

_MOST_PLACES_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Sliced:
    """The regions on the map.

    Attributes
    ----------
    whole, partition : Partition
        The regions of all places and periods, and those on the map.
    period, drill
        As much of what was asked for as the hierarchy allows.
    focus : array or None
        A mask of the places drilled into.
    cuts : array
        The k that first gives one region among those places, then two, and so on.
    """

    asked: "Slice"
    whole: Partition
    history: RegionHistory | None
    partition: Partition
    colours: list[str]
    period: str | None
    drill: Drill | None
    focus: Array | None
    cuts: Array

    @property
    def basemap(self) -> Basemap:
        return self.asked.basemap

    @property
    def shown(self) -> Hierarchy:
        """The hierarchy that the map is cut from: that of the period on show, if any."""
        assert self.partition.hierarchy
        return self.partition.hierarchy

    @property
    def k(self) -> int:
        """The number of regions among all places that gives the map. A rule counts as so many."""
        return self.partition.cut.k or self.partition.after_edits(0).count

    @property
    def level(self) -> float:
        level = self.partition.level
        return self.shown.level_at(self.k) if level is None else level


@dataclass(frozen=True)
class Slice(Request[Sliced]):
    """`step` is that of the search, if the hierarchy is not its end."""

    hierarchy: Hierarchy
    step: int | None
    basemap: Basemap
    cut: Cut
    period: str | None
    drill: Drill | None
    with_periods: bool
    check: Check | None
    annotations: Annotations = field(hash=False)

    @property
    def label(self) -> str:
        if self.cut.rule and self.check:
            return "Testing how sure the regions are"
        return "Cutting" if self.cut.rule or self.with_periods else ""

    @property
    def is_instant(self) -> bool:
        return not self.label and len(self.hierarchy.ids) <= _MOST_PLACES_AT_ONCE

    @property
    def is_brief(self) -> bool:
        return not (self.cut.rule and self.check)

    def work(self, job: Job) -> Sliced:
        if self.cut.rule:
            regions_by_rule(self.hierarchy, self.cut.rule, job.report)  # for its progress
        partition = whole = of_hierarchy(self.hierarchy, self.cut, self.annotations)
        history, period, drill = None, None, self.drill
        if self.with_periods:
            history = history_of(whole, fit_periods(self.hierarchy, job.report))
            if self.period in history.periods:
                partition, period = history.periods[self.period], self.period
        fit = partition.hierarchy or self.hierarchy
        if self.check and self.check.hierarchy is fit:
            partition = replace(partition, refits=self.check.refits)
        focus = _focus(partition, drill) if drill else None
        cuts = _cuts(fit.merges, focus)
        if drill and focus is not None:
            drill = drill._replace(parts=min(drill.parts, len(cuts)))
            partition = parts_of(partition, focus, int(cuts[drill.parts - 1]))
        else:
            drill = None
        if not self.is_instant:
            partition.table()  # its sums are kept, which spares the thread that draws
        colours = partition_colours(partition, self.basemap.neighbours)
        return Sliced(self, whole, history, partition, colours, period, drill, focus, cuts)


@dataclass(frozen=True)
class Select(Request[Selection]):
    partition: Partition
    place: int
    is_region: bool

    is_instant = True

    def work(self, job: Job) -> Selection:
        return Selection.of(self.partition, self.place, self.is_region)


@dataclass(frozen=True)
class CutScales(Request[dict[int, Partition]]):
    """They do not depend on the cut, so their names are worked out once."""

    hierarchy: Hierarchy
    annotations: Annotations = field(hash=False)

    most_kept: ClassVar[int] = 2

    @property
    def is_instant(self) -> bool:
        return len(self.hierarchy.ids) <= _MOST_PLACES_AT_ONCE

    def work(self, job: Job) -> dict[int, Partition]:
        scales = usual_scales(self.hierarchy, self.annotations)
        for scale in scales.values():
            _ = scale.names  # they are kept, which spares the thread that draws
        return scales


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
