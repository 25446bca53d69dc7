"""Held-out fit and stability against the number of regions."""

from explorer.plots.charts.fit_charts import by_k_charts
from explorer.plots.legend import BASELINE_KEY
from explorer.regions.partitions.cut import Cut
from explorer.ui.regions.panels.context import Context, chart, column
from explorer.ui.style.legends import mark
from explorer.ui.style.text import Markup, heading, link


class HowManyPanel:
    def __init__(self, context: Context) -> None:
        self._context, self._charts = context, (chart(), chart())
        self._title = Markup(on_click=self._clicked)
        self.layout = column(self._title, *self._charts)
        self._shown: object = self

    def _clicked(self, action: str, k: int) -> None:
        if action == "cut":
            self._context.regions.choose(cut=Cut(max(k, 1)), drill=None)
        else:
            self._context.analyses.carry_on()

    def show(self) -> None:
        regions, analyses, main = self._context[:3]
        check = analyses.check()
        if check and main.figure:
            is_section = regions.partition.cut.rule is None
            main.figure.fade(check.place_stability(regions.k).to_numpy() if is_section else None)
        if check is None:
            self._title.object = heading("How many regions?") + analyses.waiting()
        if check is self._shown:
            return
        self._shown = check
        self._charts[0].object, self._charts[1].object = (
            by_k_charts(check) if check else (None, None)
        )
        if check is None:
            return
        sentence = f"{check.verdict} Unstable places are faded, except under a rule."
        self._title.object = heading("How many regions?", "", sentence)
        if check.suggested_k > 1:
            suggestion = link("cut", check.suggested_k, f"{check.suggested_k:,} regions")
            self._title.object += f"{mark(BASELINE_KEY)} Suggested: {suggestion}"
