"""The regions as a table, and how much the hierarchy explains."""

from explorer.regions.partitions import (
    region_table,
)
from explorer.widgets.legends import region_legend
from explorer.widgets.region_panels.context import Context, column
from explorer.widgets.text import Markup


def _amount(value: float) -> str:
    return f"{value:,.0f}" if 1e3 <= value < 1e12 else f"{value:.4g}"


class TablePanel:
    def __init__(self, context: Context) -> None:
        self._context, self._table, self._quality = context, Markup(scrolls=True), Markup()
        self.layout = column(self._table, self._quality)

    def show(self) -> None:
        regions, analyses, _ = self._context
        hierarchy = regions.hierarchy
        table = region_table(hierarchy.dataset, regions.section)
        if regions.focus is not None:
            table = table.drop(0, errors="ignore")
        elif check := analyses.check(start=False):
            table["stability"] = check.region_stability(regions.k)
        self._table.object = region_legend(table, hierarchy.dataset, regions.ground.labels)
        loops = (
            "" if hierarchy.loop_level is None else f" Loops lie at h = {hierarchy.loop_level:.3g}."
        )
        self._quality.object = (
            f"The hierarchy removes <b>{hierarchy.explained:.1%}</b> of the baseline’s misfit: "
            f"{hierarchy.settings.objective} <b>{_amount(hierarchy.objective_value)}</b>, against "
            f"{_amount(hierarchy.baseline_value)} from {hierarchy.baseline_name}.{loops}"
        )
