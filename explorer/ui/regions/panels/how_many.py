"""Held-out fit and stability against the number of regions."""

from explorer.plots.fit_charts import by_k_charts
from explorer.plots.legend import BASELINE_KEY
from explorer.ui.common.legends import mark
from explorer.ui.common.text import Markup, heading, link
from explorer.ui.regions.panels.context import Context, chart, column


class HowManyPanel:
    def __init__(self, context: Context) -> None:
        self._context, self._charts = context, (chart(), chart())
        self._title = Markup(on_click=self._clicked)
        self.layout = column(self._title, *self._charts)
        self._shown: object = self

    def _clicked(self, action: str, k: int) -> None:
        if action == "cut":
            self._context.regions.drill(None)
            self._context.regions.cut(k=max(k, 1))
        else:
            self._context.analyses.carry_on()

    def show(self) -> None:
        regions, analyses, main = self._context
        check = analyses.check()
        if check and main.figure:
            main.figure.fade(check.place_stability(regions.k).to_numpy())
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
        sentence = f"{check.verdict} Unstable places are faded."
        self._title.object = heading("How many regions?", "", sentence)
        if check.suggested_k > 1:
            suggestion = link("cut", check.suggested_k, f"{check.suggested_k:,} regions")
            self._title.object += f"{mark(BASELINE_KEY)} Suggested: {suggestion}"
