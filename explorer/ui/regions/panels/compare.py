"""Who moved between two fits."""

from bisect import bisect_left
from html import escape
from itertools import islice

import pandas as pd

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.plots.legend import Picture
from explorer.reading.catalogue.entries import label_of
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions import (
    agreement,
    renumbered_like,
    who_moved,
)
from explorer.ui.common.controls import on_input, select
from explorer.ui.common.legends import region_badge
from explorer.ui.common.text import Markup, heading
from explorer.ui.regions.map import SmallMap
from explorer.ui.regions.panels.context import Context, column

_MOST_MOVES = 200


class ComparePanel:
    def __init__(self, context: Context) -> None:
        self._regions, self._map = context.regions, context.map
        self._shown: Hierarchy | None = None
        self._other, self._small = select("Compare with", [], 420), SmallMap(context.map)
        self._title, self._moves = Markup(), Markup(scrolls=True)
        on_input(self._other, lambda: self._shown, lambda _: self.show())
        self.layout = column(self._title, self._other, self._small.pane, self._moves)

    def show(self) -> None:
        regions, own = self._regions, self._regions.shown
        others = {
            _fit_label(at, fit): fit
            for at, fit in reversed(list(enumerate(regions.belongings.fits)))
            if fit is not own and not fit.ids.intersection(own.ids).empty
        }
        is_kept = self._other.value in others.values()
        other = self._shown = self._other.value if is_kept else next(iter(others.values()), None)
        self._other.param.update(options=others, value=other, visible=bool(others))
        self._small.pane.visible = self._moves.visible = bool(others)
        if other is None:
            self._title.object = heading(
                "Who moved?", "", "Fit another year, seed or method first; this one is kept."
            )
            return
        after = regions.section
        if regions.focus is None:
            before = renumbered_like(other.section(regions.k), after)
        else:
            after = after[regions.focus]
            before = renumbered_like(_parts_among(other, after.index, after.max()), after)
        moved = who_moved(before, after)
        self._title.object = heading(
            "Who moved?",
            f"· {len(moved):,} places; adjusted Rand index {agreement(before, after):.2f}",
            "From the small map to the large one.",
        )
        colours = regions.colours
        earlier = self._small.show(before.reindex(own.nodes, fill_value=0).to_numpy(), colours)
        name = dict(zip(own.nodes, own.dataset.names, strict=True))
        self._moves.object = "".join(
            f'<div class="region">{region_badge(old, earlier[old])} → '
            f"{region_badge(new, colours[new])}"
            f"<span>{escape(' · '.join(name[id_] for id_ in places.index[:60]))}</span></div>"
            for (old, new), places in islice(moved.groupby(["before", "after"]), _MOST_MOVES)
        )

    def exporters(self) -> Exporters:
        if self._other.value is None:
            return {}
        now = self._map.picture()
        before = next(
            label for label, fit in self._other.options.items() if fit is self._other.value
        )
        panels = [(before, self._small.pane.object), (now.title, now.panels[0][1])]
        return picture_exporters(who_moved=lambda: Picture("Who moved?", panels, now.keys, 2))


def _parts_among(hierarchy: Hierarchy, places: pd.Index, count: int) -> pd.Series:
    """The coarsest section of some places that has `count` parts, or else the finest."""

    def section(k: int) -> pd.Series:
        return hierarchy.section(k).reindex(places).dropna().astype(int)

    cuts = range(1, hierarchy.most_regions + 1)
    return section(1 + bisect_left(cuts, count, key=lambda k: section(k).nunique()))


def _fit_label(at: int, fit: Hierarchy) -> str:
    settings = fit.settings
    extras = "".join(f", {name}" for name in ("spatial", "loops") if getattr(settings, name))
    how = f"{settings.method}, {settings.objective}{extras}, seed {settings.seed}"
    if not fit.is_final:
        how += ", unfinished"
    return f"{at + 1}. {label_of(fit.dataset)}: {how}"
