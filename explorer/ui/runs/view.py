"""The runs of a visit, and the code that makes one again."""

from dataclasses import replace
from functools import partial
from html import escape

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
from explorer.regions.outputs import USUAL_COUNTS
from explorer.regions.partitions.cut import Annotations, Cut
from explorer.regions.partitions.overlaps import are_same_places
from explorer.regions.partitions.partition import of_hierarchy
from explorer.regions.partitions.who_moved import agreement
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import STRETCH
from explorer.ui.controls.dropper import drop_area
from explorer.ui.controls.export_menu import Downloads
from explorer.ui.controls.layout import column, figure_pane
from explorer.ui.controls.view import View
from explorer.ui.runs.opening import showing, with_saved_run
from explorer.ui.runs.page import ChosenRun, RunsScene, as_saved
from explorer.ui.state.belongings import MAX_FITS, MAX_RUNS, Listed, Result
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading, link
from explorer.ui.updates import update, when_changed

_WITHOUT_NAMES = "<p>Your names, captions and groups are not in these. Save keeps them.</p>"
_HOW_TO = (
    f"Click one to compare it with the others. The latest {MAX_RUNS} of trees and {MAX_FITS} of "
    "regions stay for a few hours; save those that you want for longer."
)


class RunsView(View[RunsScene]):
    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._downloads, self._list = (
            Downloads(tab.jobs),
            Markup(on_click=self._clicked, scrolls=True),
        )
        self._code, self._title, self._legend = Markup(), Markup(), Markup()
        self._chart = figure_pane()
        dropper = Markup(heading("Reopen a saved run")), drop_area(tab, with_saved_run)
        chart = pn.Column(self._chart, sizing_mode="stretch_both", min_height=200)
        left = column(self._list, *dropper, self._downloads)
        right = column(
            self._code, self._title, chart, self._legend, styles={"overflow": "hidden auto"}
        )
        self.layout = pn.Row(left, right, sizing_mode="stretch_both", min_height=0, margin=(10, 0))

    def show_scene(self, state: State, scene: RunsScene) -> None:
        chosen, code = scene.chosen, ""
        self._draw(scene.listed, chosen)
        if chosen:
            code = _code(as_saved(state, chosen), chosen.cut, chosen.number)
        if chosen and isinstance(chosen.result, Hierarchy):
            if chosen.result.dataset.periods:
                code += "<p>These fit and cut the sum of all periods.</p>"
            added = state.of(Annotations, chosen.result.dataset)
            if replace(added, towns=None, edits=()) != Annotations():
                code += _WITHOUT_NAMES
        update(self._code, object=code)

    def exporters_of(self, state: State, scene: RunsScene) -> Exporters:
        if scene.chosen is None:
            return {}
        _, result, cut = scene.chosen
        if isinstance(result, Run):
            picture = partial(self._curves, scene.listed, result)
            return picture_exporters(runs=picture) | run_exporters(result)
        return partition_exporters(of_hierarchy(result, cut, state.of(Annotations, result.dataset)))

    def _clicked(self, action: str, number: int) -> None:
        tab = self.tab
        listed = next((own for own in tab.scene.listed if own.number == number), None)
        if listed is None:
            return
        if action == "open":
            tab.act(lambda state: showing(state, listed, tab.results))
        elif action == "save":
            write = partial(saved_content, as_saved(tab.state, listed))
            self._downloads.send(SAVED_NAME, in_background(write))
        else:
            tab.act(lambda state: state.having(ChosenRun(number)))

    @when_changed
    def _draw(self, listed: tuple[Listed, ...], chosen: Listed | None) -> None:
        rows = "".join(self._row(own, chosen) for own in reversed(listed) if chosen)
        table = f'<table class="list">{rows}</table>'
        self._list.object = heading("The runs of this visit", "", _HOW_TO) + table
        picture = None
        if chosen and isinstance(chosen.result, Run):
            picture = self._curves(listed, chosen.result)
        self._title.object = heading(picture.title, "", picture.panels[0][0]) if picture else ""
        self._chart.object = picture and picture.panels[0][1]
        self._legend.object = legend(picture.keys) if picture else ""

    def _row(self, listed: Listed, chosen: Listed) -> str:
        number, result, _ = listed
        how = settings_text(result.settings.changes()).removeprefix("method ")
        kind, is_chosen = "Trees" if isinstance(result, Run) else "Regions", number == chosen.number
        title = f"{number}. {kind}: {self.tab.belongings.label_of(result.dataset)}"
        name = link("pick", number, title, "current" if is_chosen else "")
        buttons = link("open", number, "Open", "chip") + link("save", number, "Save", "chip")
        return (
            f'<tr class="{"chosen" if is_chosen else ""}"><td>{name}<br>'
            f"<b>{escape(_outcome(result, chosen))}</b><br>{escape(how)}</td>"
            f"<td nowrap>{buttons}</td></tr>"
        )

    def _curves(self, listed: tuple[Listed, ...], chosen: Run) -> Picture:
        criterion = chosen.settings.criterion
        alike = {
            f"{number}. {run.settings.label}, seed {run.settings.seed}": run
            for number, run, _ in listed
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
        return Picture(
            f"Runs on {self.tab.belongings.label_of(chosen.dataset)}", [(sentence, plot)], keys
        )


def _outcome(result: Result, chosen: Listed) -> str:
    if isinstance(result, Run):
        criterion = result.settings.criterion
        best, baseline = criterion.reported(result.best), criterion.reported(result.baseline)
        return (
            f"best {criterion.name} {best:.4f} by generation {result.last_generation}"
            f"{'' if result.has_ended else ', unfinished'}; baseline {baseline:.4f}"
        )
    other = chosen.result
    if (
        not isinstance(other, Hierarchy)
        or other is result
        or not are_same_places(other.ids, result.ids)
    ):
        return result.verdict
    k = chosen.cut.k or USUAL_COUNTS[0]
    index = agreement(result.section(k), other.section(k))
    return f"{result.verdict}; adjusted Rand index with the chosen, at {k} regions: {index:.2f}"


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
