"""Held-out fit and stability against the number of regions."""

from explorer.plots.charts.fit_charts import by_k_charts
from explorer.plots.legend import BASELINE_KEY
from explorer.regions.checking.cross_validation import Check
from explorer.regions.partitions.cut import Cut
from explorer.regions.partitions.review import how_sure
from explorer.ui.controls.layout import chart_pane, column
from explorer.ui.controls.view import View
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.state import Regions
from explorer.ui.style.legends import mark
from explorer.ui.style.text import Markup, heading, link
from explorer.ui.updates import update, when_changed

_TITLE = "How many regions?"


class HowManyPanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._title, self._charts = Markup(on_click=self._clicked), (chart_pane(), chart_pane())
        self.layout = column(self._title, *self._charts)

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        check, markup = scene.check, heading(_TITLE) + self.waiting(sliced)
        if check:
            sure = how_sure(sliced.partition) if sliced.partition.refits else ""
            sentence = f"{sure} Unstable places are faded. {check.verdict}"
            markup = heading(_TITLE, "", sentence)
            if check.suggested_k > 1:
                suggestion = link("cut", check.suggested_k, f"{check.suggested_k:,} regions")
                markup += f"{mark(BASELINE_KEY)} Suggested: {suggestion}"
        update(self._title, object=markup)
        self._show_charts(check)

    @when_changed
    def _show_charts(self, check: Check | None) -> None:
        charts = by_k_charts(check) if check else (None, None)
        self._charts[0].object, self._charts[1].object = charts

    def _clicked(self, action: str, k: int) -> None:
        if action == "cut":
            self.view.tab.act(lambda state: state.changed(Regions, cut=Cut(max(k, 1)), drill=None))
        else:
            self.carry_on()
