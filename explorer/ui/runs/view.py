"""The runs of a visit, and the code that makes one again."""

from collections.abc import Callable
from html import escape
from typing import Any

import panel as pn

from explorer.exports.offers import Offers, hierarchy_offers, picture_offers, run_offers
from explorer.exports.reproduce import command_for, python_for
from explorer.plots.curves import MOST_CURVES, curves_chart
from explorer.plots.legend import Picture
from explorer.reading.catalogue.entries import label_of
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions import agreement
from explorer.trees.criteria import STRETCH
from explorer.trees.run import Run
from explorer.ui.common.controls import figure_pane
from explorer.ui.common.legends import legend
from explorer.ui.common.text import Markup, heading, link

Result = Run | Hierarchy


class RunList(pn.viewable.Viewer):
    """`on_open` goes back to a run, and `on_save` downloads it."""

    def __init__(
        self,
        on_open: Callable[[Result], object],
        on_save: Callable[[Result], object],
        *beneath: Any,
    ) -> None:
        super().__init__()
        self._actions = {"open": on_open, "save": on_save, "pick": self._choose}
        self._results: list[Result] = []
        self._chosen: Result | None = None
        self._picture: Picture | None = None
        self._k = 5
        self._list = Markup(on_click=self._clicked, scrolls=True)
        self._code, self._title, self._legend = Markup(), Markup(), Markup()
        self._chart = figure_pane()
        self._beneath = beneath

    def show(self, results: list[Result], current: Result | None, k: int) -> None:
        self._results, self._k = results, k
        self._choose(current or next(iter(results[-1:]), None))

    def offers(self) -> Offers:
        chosen, picture = self._chosen, self._picture
        if chosen is None:
            return {}
        own = run_offers(chosen) if isinstance(chosen, Run) else hierarchy_offers(chosen, self._k)
        return (picture_offers(runs=lambda: picture) if picture else {}) | own

    def _clicked(self, action: str, number: int) -> None:
        if action in self._actions and number < len(self._results):
            self._actions[action](self._results[number])

    def _choose(self, chosen: Result | None) -> None:
        self._chosen, self._picture = (
            chosen,
            self._curves(chosen) if isinstance(chosen, Run) else None,
        )
        rows = "".join(self._row(at, result) for at, result in enumerate(self._results))
        self._list.object = (
            heading(
                "The runs of this visit",
                "",
                "Click one to compare it with the others. They are gone when the tab "
                "closes, unless you save them.",
            )
            + f'<table class="list">{rows}</table>'
        )
        picture = self._picture
        self._title.object = heading(picture.title, "", picture.panels[0][0]) if picture else ""
        self._chart.object = picture and picture.panels[0][1]
        self._legend.object = legend(picture.keys) if picture else ""
        self._code.object = ""
        if chosen is not None:
            command = command_for(chosen, self._k) or "This run needs Python."
            self._code.object = (
                heading("Make it again", "", "Files are named as they were uploaded.")
                + f"<pre>{escape(python_for(chosen, self._k))}</pre><pre>{escape(command)}</pre>"
            )

    def _row(self, at: int, result: Result) -> str:
        settings = result.settings.changes()
        how = ", ".join(
            [settings.pop("method"), *(f"{name} {value}" for name, value in settings.items())]
        )
        if isinstance(result, Run):
            criterion = result.settings.criterion
            best, baseline = (
                result.history["best"][result.best_generation],
                criterion(result.baseline),
            )
            outcome = (
                f"{criterion.name} {best:.4f} by generation {result.last_generation}; "
                f"baseline {baseline:.4f}"
            )
        else:
            outcome = result.verdict
            other = self._chosen
            if (
                isinstance(other, Hierarchy)
                and other is not result
                and set(other.ids) & set(result.ids)
            ):
                index = agreement(result.section(self._k), other.section(self._k))
                outcome += (
                    f"; adjusted Rand index with the chosen, at {self._k} regions: {index:.2f}"
                )
        kind = "Trees" if isinstance(result, Run) else "Regions"
        name = link(
            "pick",
            at,
            f"{at + 1}. {kind}: {label_of(result.dataset)}",
            "current" * (result is self._chosen),
        )
        return (
            f'<tr class="{"chosen" * (result is self._chosen)}"><td>{name}<br>'
            f"<b>{escape(outcome)}</b><br>{escape(how)}</td>"
            "<td "
            f"nowrap>{link('open', at, 'Open', 'chip')}{link('save', at, 'Save', 'chip')}</td></tr>"
        )

    def _curves(self, chosen: Run) -> Picture:
        criterion = chosen.settings.criterion
        alike = {
            f"{at + 1}. {run.settings.label}, seed {run.settings.seed}": run
            for at, run in enumerate(self._results)
            if isinstance(run, Run)
            and run.dataset.checksum == chosen.dataset.checksum
            and run.settings.criterion == criterion
        }
        names = sorted(alike, key=lambda name: alike[name] is chosen)[-MOST_CURVES:]
        curves = {
            name: (run.history.index, run.history["best"])
            for name, run in alike.items()
            if name in names
        }
        longest = max(run.last_generation for run in [chosen, *alike.values()])
        curves["baseline"] = [0, max(longest, 1)], [criterion(chosen.baseline)] * 2
        is_stretch = criterion == STRETCH
        plot, keys = curves_chart(
            curves, "generation", "stretch" if is_stretch else "score", "y" * is_stretch
        )
        sentence = f"The best tree of each generation. {criterion.better.capitalize()} is better."
        return Picture(f"Runs on {label_of(chosen.dataset)}", [(sentence, plot)], keys)

    def __panel__(self) -> Any:
        left = pn.Column(
            self._list, *self._beneath, sizing_mode="stretch_both", min_width=0, min_height=0
        )
        right = pn.Column(
            self._code,
            self._title,
            self._chart,
            self._legend,
            sizing_mode="stretch_both",
            min_width=0,
        )
        return pn.Row(left, right, sizing_mode="stretch_both", min_height=0, margin=(10, 0))
