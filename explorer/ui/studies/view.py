"""Run a study, and watch its boxes fill."""

from html import escape

import panel as pn

from explorer.display import table_html
from explorer.exports.exporters import Exporters, exporters_for
from explorer.plots.charts.boxes import box_keys
from explorer.plots.charts.study_pictures import boxes_caption, boxes_for, study_pictures
from explorer.studies.plans import STUDIES, Plan, sweepable
from explorer.trees.scoring.criteria import CRITERIA
from explorer.ui.controls.button import Button
from explorer.ui.controls.choices import Segments, Select
from explorer.ui.controls.entry_box import EntryBox, count_box
from explorer.ui.controls.layout import figure_pane, side_column, toolbar
from explorer.ui.controls.view import DataSelect, View
from explorer.ui.state.data import FLOWS, NETWORKS
from explorer.ui.state.state import State
from explorer.ui.state.tab import Tab
from explorer.ui.studies.page import (
    Studies,
    StudiesScene,
    has_criterion,
    with_choice,
    with_study_started,
)
from explorer.ui.studies.work import MAX_RUNS, REGION_SWEEP, TREE_SWEEP, Outcome
from explorer.ui.style.icons import icon
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading
from explorer.ui.updates import update, when_changed

_BOXES = "boxes"


class StudiesView(View[StudiesScene]):
    def __init__(self, tab: Tab, in_app: bool = True) -> None:
        super().__init__(tab, in_app)
        self._data = DataSelect(
            self, "Data", (*NETWORKS, *FLOWS), lambda state, data: state.changed(Studies, data=data)
        )
        studies = [*STUDIES, TREE_SWEEP, REGION_SWEEP]
        criteria = {"as in the paper": "", **{name: name for name in CRITERIA}}
        self._study = Select("Study", studies, 160, self.does(with_choice, "study"))
        self._criterion = Select("Criterion", criteria, 165, self.does(with_choice, "criterion"))
        self._method = Select("Method", (), 115, self.does(with_choice, "method"))
        self._parameter = Select("Parameter", (), 140, self.does(with_choice, "parameter"))
        self._values = EntryBox("Values", self.does(with_choice, "values"), width=190)
        self._runs = count_box("Runs", 80, self.does(with_choice, "runs"), start=1, end=MAX_RUNS)
        self._run = Button("Run", "play", self._run_or_stop, variant="contained", width=100)
        self._note, self._title, self._legend = Markup(), Markup(), Markup()
        self._plots, self._table = pn.Row(sizing_mode="stretch_both"), Markup(scrolls=True)
        self._tabs = Segments([_BOXES], self.sets(Studies, "picture"))
        of_sweeps = self._method, self._parameter, self._values
        main = pn.Column(
            self._note, self._title, self._plots, self._legend,
            sizing_mode="stretch_both", min_width=0,
        )  # fmt: skip
        side = side_column(self._tabs, self._table)
        self.layout = self.page_of(
            [toolbar(self._data, self._study, self._criterion, *of_sweeps, self._runs, self._run)],
            pn.Row(main, side, sizing_mode="stretch_both", min_height=0),
        )

    def _run_or_stop(self) -> None:
        if self.tab.scene.is_running:
            self.tab.cancel()
        else:
            self.tab.results.stopped.clear()
            self.tab.act(with_study_started)

    def show_controls(self, state: State) -> None:
        own, design = state.of(Studies), state.of(Studies).design
        is_sweep, known = design.study not in STUDIES, sweepable(design.study == REGION_SWEEP)
        self._data.show_data(own.data)
        self._study.display(design.study)
        self._criterion.display(design.criterion, visible=has_criterion(design))
        self._method.display(design.method, known["method"].choices, visible=is_sweep)
        self._parameter.display(design.parameter, list(known), visible=is_sweep)
        update(self._values, value=design.values, visible=is_sweep)
        update(self._runs, value=design.runs)

    def show_scene(self, state: State, scene: StudiesScene) -> None:
        own, note = state.of(Studies), ""
        label, picture = ("Stop", "pause") if scene.is_running else ("Run", "play")
        update(self._run, label=label, icon=icon(picture))
        if own.started and scene.outcome and own.started != (own.data, own.design):
            note = (
                '<div class="card lesson" role="status">These results are of earlier choices: '
                f"{escape(own.started.design.describe())}.</div>"
            )
        update(self._note, object=note)
        self._draw(scene.outcome, scene.is_running, own.picture)

    def exporters_of(self, state: State, scene: StudiesScene) -> Exporters:
        has_runs = scene.outcome and scene.outcome.study.outcomes
        return exporters_for(scene.outcome.study) if scene.outcome and has_runs else {}

    @when_changed
    def _draw(self, outcome: Outcome | None, is_running: bool, chosen: str) -> None:
        if outcome is None:
            self._show_welcome(is_running)
            return
        study, baseline, found = outcome
        pictures = {} if found is None else study_pictures(study)
        self._tabs.display(chosen, list(pictures) or [_BOXES], visible=len(pictures) > 1)
        self._make_boxes(study.plan)
        self._boxes.show(study.values(), baseline)
        title, sentence = study.plan.question, boxes_caption(study.plan)
        keys, plots = list(box_keys(baseline)), [self._boxes.plot]
        if self._tabs.value != _BOXES:
            picture = pictures[chosen]
            title, sentence, keys = picture.title, "", list(picture.keys)
            plots = [plot for _, plot in picture.panels]
        label = self.tab.belongings.label_of(study.dataset)
        counts = f"{label}, {len(study.outcomes):,} of {study.total:,} runs. "
        if len(study.outcomes) < study.total and not is_running:
            counts += "This was stopped; Run carries on. "
        self._title.object, self._legend.object = (
            heading(title, "", counts + sentence),
            legend(keys),
        )
        self._show_plots(tuple(plots))
        tables = [table_html(found, "Findings")] if found is not None and len(found) else []
        measure = study.plan.measure.replace("_", " ").capitalize()
        tables.append(table_html(study.summary().reset_index(), measure))
        self._table.object = f'<div class="results">{"<br>".join(tables)}</div>'

    @when_changed
    def _show_plots(self, plots: tuple[object, ...]) -> None:
        self._plots.objects = [figure_pane(plot) for plot in plots]

    @when_changed
    def _make_boxes(self, plan: Plan) -> None:
        self._boxes = boxes_for(plan)

    def _show_welcome(self, is_running: bool) -> None:
        questions = {name: design.question for name, design in STUDIES.items()}
        questions["sweep"] = "What does any other setting change?"
        rows = "".join(
            f"<tr><td><b>{name}</b></td><td>{q}</td></tr>" for name, q in questions.items()
        )
        sentence = "The study is starting." if is_running else "Choose one, and press Run."
        self._title.object = heading("The experiments of the paper, on any network", "", sentence)
        self._table.object = f'<div class="results"><table>{rows}</table></div>'
        self._legend.object, self._tabs.visible = "", False
        self._show_plots(())
