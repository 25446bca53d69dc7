"""Observed against fitted flows, and rival models."""

import panel as pn

from explorer.plots.charts.fit_charts import decay_chart, models_chart, observed_chart, sample_note
from explorer.plots.legend import MISFIT_KEYS
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.ui.controls.layout import chart_pane, column
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import selected
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading, link
from explorer.ui.updates import update, when_changed


class FitPanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._observed, self._decay, self._models = chart_pane(), chart_pane(), chart_pane()
        title = heading("Should you believe it?", "", "Points near the line are well fitted.")
        self._misses = Markup(
            on_click=self._go_to, styles={"overflow-y": "auto", "flex": "none"}, height=70
        )
        self._verdict, self._sample = Markup(on_click=self.carry_on), Markup()
        self._decay_column = column(self._decay)
        self._charts = pn.Row(self._observed, self._decay_column, sizing_mode="stretch_both")
        self.layout = column(
            Markup(title),
            self._charts,
            self._sample,
            Markup(heading("The worst misses, on the map") + legend(MISFIT_KEYS)),
            self._misses,
            self._verdict,
            self._models,
            styles={"overflow-y": "auto"},
        )
        self._charts.min_height = self._models.min_height = 170

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        is_playing, check = self.view.tab.is_playing, scene.check
        for part in (self._charts, self._sample, self._misses, self._models):
            update(part, visible=not is_playing)
        if is_playing:  # charts take too long to draw anew at each step
            update(self._verdict, object="The charts appear when the search ends or is paused.")
            return
        self._show_fit(sliced.shown)
        self._show_models(check)
        verdict = self.waiting(sliced)
        if check:
            verdict = f"{check.models.idxmin().capitalize()} predicts them best."
        update(self._verdict, object=heading("Pairs that the fits never saw") + verdict)

    def _go_to(self, _: str, place: int) -> None:
        self.main.follow()
        self.view.does_in_scene(selected)(place)

    @when_changed
    def _show_fit(self, hierarchy: Hierarchy) -> None:
        self._observed.object = observed_chart(hierarchy)
        self._misses.object = "".join(
            f'<div class="row"><span>{rank}. {link("place", own.origin, own.name)}</span>'
            f"<span>{own.amounts}</span></div>"
            for rank, own in enumerate(self.main.misses, 1)
        )
        self._sample.object = sample_note(hierarchy)
        self._decay_column.visible = hierarchy.settings.spatial
        self._decay.object = decay_chart(hierarchy) if hierarchy.settings.spatial else None

    @when_changed
    def _show_models(self, check: Check | None) -> None:
        self._models.object = check and models_chart(check)
