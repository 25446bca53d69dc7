"""The runs of a visit, and the code that makes one again."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import panel as pn

from explorer.declaring import settings_text
from explorer.exports.exporters import (
    Exporters,
    in_background,
    partition_exporters,
    picture_exporters,
    run_exporters,
)
from explorer.exports.reproduce import command_for, python_for, tables_to_export
from explorer.exports.saved.archive import SAVED_NAME, saved_content
from explorer.plots.charts.curves import MOST_CURVES, curves_chart
from explorer.plots.legend import Picture
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Annotations, Cut
from explorer.regions.partitions.overlaps import are_same_places
from explorer.regions.partitions.who_moved import agreement
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import STRETCH
from explorer.ui.controls.export_menu import Downloads
from explorer.ui.controls.layout import figure_pane
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.runs.model import RunChoice
from explorer.ui.state.belongings import MAX_FITS, MAX_RUNS, Result
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading, link


class RunList(pn.viewable.Viewer):
    """`on_open` goes back to a run. `dropper` takes a saved one."""

    def __init__(
        self, model: RunChoice, jobs: Jobs, on_open: Callable[[Result], object], dropper: Any
    ) -> None:
        super().__init__()
        self._model, self._downloads, self._dropper = model, Downloads(jobs), dropper
        self._actions: dict[str, Callable[[Result], object]] = {
            "open": on_open,
            "save": lambda run: self._downloads.send(
                SAVED_NAME, in_background(partial(saved_content, model.as_saved(run)))
            ),
            "pick": lambda run: setattr(model, "chosen", run),
        }
        self._picture: Picture | None = None
        self._list = Markup(on_click=self._clicked, scrolls=True)
        self._code, self._title, self._legend = Markup(), Markup(), Markup()
        self._chart = figure_pane()
        model.param.watch(self._show, ["results", "chosen", "regions"], onlychanged=False)

    def exporters(self) -> Exporters:
        chosen, picture = self._model.chosen, self._picture
        if chosen is None:
            return {}
        own = (
            run_exporters(chosen)
            if isinstance(chosen, Run)
            else partition_exporters(self._model.regions_of(chosen))
        )
        return (picture_exporters(runs=lambda: picture) if picture else {}) | own

    def _clicked(self, action: str, number: int) -> None:
        if action in self._actions and number < len(self._model.results):
            self._actions[action](self._model.results[number])

    def _show(self, *_: Any) -> None:
        chosen = self._model.chosen
        self._picture = self._curves(chosen) if isinstance(chosen, Run) else None
        rows = [self._row(at, result) for at, result in enumerate(self._model.results)]
        self._list.object = (
            heading(
                "The runs of this visit",
                "",
                f"Click one to compare it with the others. The latest {MAX_RUNS} of trees and "
                f"{MAX_FITS} of regions stay for a few hours; save those that you want for longer.",
            )
            + f'<table class="list">{"".join(reversed(rows))}</table>'
        )
        picture = self._picture
        self._title.object = heading(picture.title, "", picture.panels[0][0]) if picture else ""
        self._chart.object = picture and picture.panels[0][1]
        self._legend.object = legend(picture.keys) if picture else ""
        self._code.object = ""
        if chosen is not None:
            number = self._model.number_of(chosen)
            self._code.object = _code(chosen, self._model.cut_of(chosen), number)
        if isinstance(chosen, Hierarchy) and chosen.dataset.periods:
            self._code.object += "<p>These fit and cut the sum of all periods.</p>"
        if isinstance(chosen, Hierarchy) and self._model.annotations_of(chosen) != Annotations():
            self._code.object += (
                "<p>Your names, captions and compared groups are not in these. Save keeps them.</p>"
            )

    def _row(self, at: int, result: Result) -> str:
        how = settings_text(result.settings.changes()).removeprefix("method ")
        if isinstance(result, Run):
            criterion = result.settings.criterion
            best, baseline = criterion.reported(result.best), criterion.reported(result.baseline)
            outcome = (
                f"best {criterion.name} {best:.4f} by generation {result.last_generation}"
                f"{'' if result.has_ended else ', unfinished'}; baseline {baseline:.4f}"
            )
        else:
            outcome = result.verdict
            other = self._model.chosen
            if (
                isinstance(other, Hierarchy)
                and other is not result
                and are_same_places(other.ids, result.ids)
            ):
                k = self._model.k
                index = agreement(result.section(k), other.section(k))
                outcome += f"; adjusted Rand index with the chosen, by number at {k} regions: "
                outcome += f"{index:.2f}"
        is_chosen = result is self._model.chosen
        kind = "Trees" if isinstance(result, Run) else "Regions"
        title = f"{self._model.number_of(result)}. {kind}: {self._model.label_of(result)}"
        name = link("pick", at, title, "current" if is_chosen else "")
        buttons = link("open", at, "Open", "chip") + link("save", at, "Save", "chip")
        return (
            f'<tr class="{"chosen" if is_chosen else ""}"><td>{name}<br>'
            f"<b>{escape(outcome)}</b><br>{escape(how)}</td><td nowrap>{buttons}</td></tr>"
        )

    def _curves(self, chosen: Run) -> Picture:
        criterion = chosen.settings.criterion
        alike = {
            f"{self._model.number_of(run)}. {run.settings.label}, seed {run.settings.seed}": run
            for run in self._model.results
            if isinstance(run, Run)
            and run.dataset.checksum == chosen.dataset.checksum
            and run.settings.criterion == criterion
            and run.settings.constraints == chosen.settings.constraints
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
            curves, "generation", "stretch" if is_stretch else "score", "y" if is_stretch else ""
        )
        sentence = f"The best tree of each generation. {criterion.better.capitalize()} is better."
        if len(names) < len(alike):
            sentence += f" {len(names)} of {len(alike)} runs: the chosen one and the latest."
        if limits := chosen.settings.constraints_text:
            sentence += f" All, and the baseline, have {limits}."
        if chosen.is_estimated:
            sentence += " All are estimates from sampled nodes."
        return Picture(f"Runs on {self._model.label_of(chosen)}", [(sentence, plot)], keys)

    def __panel__(self) -> Any:
        left = pn.Column(
            self._list,
            Markup(heading("Reopen a saved run")),
            self._dropper,
            self._downloads,
            sizing_mode="stretch_both",
            min_width=0,
            min_height=0,
        )
        right = pn.Column(
            self._code,
            self._title,
            pn.Column(self._chart, sizing_mode="stretch_both", min_height=200),
            self._legend,
            sizing_mode="stretch_both",
            min_width=0,
            min_height=0,
            styles={"overflow": "hidden auto"},
        )
        return pn.Row(left, right, sizing_mode="stretch_both", min_height=0, margin=(10, 0))


def _code(result: Result, cut: Cut, number: int) -> str:
    files = "Files are named as they were uploaded."
    if exported := tables_to_export(result):
        files += f" Take {' and '.join(exported)} from Export, and no earlier file of that name."
    markup = heading("Make it again", f"· run {number}", files)
    markup += f"<pre>{escape(python_for(result, cut))}</pre>"
    posix, windows = command_for(result, cut), command_for(result, cut, "cmd")
    if posix is None or windows is None:
        return markup + "No command gives this result."
    markup += f"<pre>{escape(posix)}</pre>"
    if windows != posix:
        markup += f"In Windows’s cmd:<pre>{escape(windows)}</pre>"
    return markup
