"""Who moved between an earlier fit and the one on show, when both are cut alike."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.plots.legend import Key, Picture
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.library_calls import cut_regions
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.rule import Rule
from explorer.regions.partitions.who_moved import agreement, renumbered_like, who_moved
from explorer.ui.regions.map import SmallMap
from explorer.ui.regions.panels.context import Context
from explorer.ui.regions.table_markup import moves_markup
from explorer.ui.style.legends import region_badge
from explorer.ui.style.text import counted, heading


class OtherFit:
    """A cut by rule takes a job, after which `on_ready` is called."""

    def __init__(self, context: Context, on_ready: Callable[[], object]) -> None:
        self._regions, self._map, self._jobs = context.regions, context.map, context.jobs
        self._small, self._on_ready = SmallMap(context.map), on_ready
        self.pane = self._small.pane
        self._by_rule: dict[tuple[Hierarchy, Rule], Partition] = {}

    def show(self, other: Hierarchy) -> tuple[str, str]:
        """Draw the other fit, and return the markup of a heading and of the moves."""
        regions, own = self._regions, self._regions.shown
        after, alike = regions.partition, self._cut_alike(other)
        self.pane.visible = alike is not None
        if alike is None:
            return heading("Who moved?", "", "The other fit is being cut by the same rule."), ""
        before = renumbered_like(alike, after)
        moved = who_moved(alike, after)
        title = heading(
            "Who moved?",
            f"· {counted(len(moved), 'place')}; adjusted Rand index {agreement(alike, after):.2f}",
            "From the small map to the large one.",
        )
        colours = regions.colours
        earlier = self._small.show(before.reindex(own.nodes, fill_value=0).to_numpy(), colours)
        name = dict(zip(own.nodes, own.dataset.names, strict=True))
        return title, moves_markup(
            (
                f'<span class="region move">{region_badge(old, earlier[old])} → '
                f"{region_badge(new, colours[new])}</span>",
                [name[node] for node in places.index],
            )
            for (old, new), places in moved.groupby(["before", "after"])
        )

    def exporters(self, label: str) -> Exporters:
        if not self.pane.visible:
            return {}

        def picture() -> Picture:
            now = self._map.picture()
            caption, plot = now.panels[0]
            panels = [(label, self.pane.object), (f"{now.title}: {caption}", plot)]
            keys = [Key("", "", "On the right:"), *self._map.keys()]
            return Picture("Who moved?", panels, keys, 2)

        return picture_exporters(who_moved=picture)

    def _cut_alike(self, other: Hierarchy) -> Partition | None:
        regions, rule = self._regions, self._regions.partition.cut.rule
        if regions.focus is not None:
            return _parts_among(other, regions.shown.nodes[regions.focus], regions.partition.count)
        if rule is None:
            return cut_regions(other, regions.k)
        key = other, rule
        if key not in self._by_rule:
            possible = replace(rule, contiguous=rule.contiguous and bool(other.dataset.places))

            def keep(alike: Partition) -> None:
                self._by_rule = {key: alike}
                self._on_ready()

            self._jobs.start(self, lambda _: cut_regions(other, **vars(possible)), keep)
        return self._by_rule.get(key)


def _parts_among(hierarchy: Hierarchy, places: pd.Index, count: int) -> Partition:
    """The coarsest section of some places that has `count` parts, or else the finest."""
    is_among = hierarchy.nodes.isin(places)

    def section(k: int) -> pd.Series:
        return hierarchy.section(k).where(is_among, 0)

    cuts = range(1, hierarchy.most_regions + 1)
    k = 1 + bisect_left(cuts, count, key=lambda k: len(set(section(k)) - {0}))
    return Partition(hierarchy.dataset, section(k).to_numpy())
