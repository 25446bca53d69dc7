"""Run a study, and watch its boxes fill."""

from collections.abc import Sequence
from html import escape
from typing import Any

import panel as pn

from explorer.display import table_html
from explorer.exports.exporters import Exporters, exporters_for
from explorer.plots.charts.boxes import Boxes, box_keys
from explorer.plots.charts.study_pictures import boxes_caption, boxes_for, study_pictures
from explorer.studies.plans import (
    STUDIES,
    Plan,
)
from explorer.ui.controls.button import Button
from explorer.ui.controls.layout import (
    data_select,
    figure_pane,
    on_value,
    segmented,
    side_column,
    toolbar,
)
from explorer.ui.state.data import DataChoice
from explorer.ui.studies.controls import StudyControls
from explorer.ui.studies.model import Shown, Studies
from explorer.ui.style.icons import icon
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup, heading


class StudiesView(pn.viewable.Viewer):
    def __init__(self, studies: Studies, choice: DataChoice, **params: Any) -> None:
        super().__init__(**params)
        self._studies, self._choice, self._controls = studies, choice, StudyControls()
        self._run = Button("Run", "play", self._toggle, variant="contained", width=100)
        self._toolbar = toolbar(data_select("Data", choice), *self._controls.widgets, self._run)
        self._title, self._legend, self._table = Markup(), Markup(), Markup(scrolls=True)
        self._plots = pn.Row(sizing_mode="stretch_both")
        self._tabs = segmented(["boxes"], visible=False)
        self._boxes: Boxes | None = None
        self._plan: Plan | None = None
        self._shown_plots: Sequence[Any] = []
        for widget in (self._tabs, *self._controls.widgets):
            on_value(widget, self._turn)
        studies.param.watch(self._show, ["shown", "is_running"], onlychanged=False)
        studies.param.watch(self._show_request, "asked", onlychanged=False)
        self._show_request()
        choice.param.watch(self._show, "dataset")
        self._show()

    def exporters(self) -> Exporters:
        shown = self._shown
        return exporters_for(shown.study) if shown and shown.study.outcomes else {}

    @property
    def _shown(self) -> Shown | None:
        """The study, while its data is chosen."""
        shown = self._studies.shown
        return shown if shown and shown.study.dataset is self._choice.dataset else None

    def _show_request(self, *_: Any) -> None:
        self._controls.show(self._studies.asked)

    def _toggle(self) -> None:
        if self._studies.is_running:
            self._studies.stop()
        elif dataset := self._choice.dataset:
            self._studies.run(dataset, self._controls.request())

    def _show(self, *_: Any) -> None:
        studies = self._studies
        self._run.param.update(
            label="Stop" if studies.is_running else "Run",
            icon=icon("pause" if studies.is_running else "play"),
            disabled=self._choice.dataset is None,
        )
        if studies.shown is None or self._shown is None:
            self._show_welcome()
            return
        study, found = studies.shown.study, studies.shown.findings
        is_new = study.plan is not self._plan
        if is_new:
            self._plan, self._boxes = study.plan, boxes_for(study.plan)
        assert self._boxes
        self._boxes.show(study.values(), studies.shown.baseline)
        tabs = list(study_pictures(study)) if found is not None else ["boxes"]
        self._tabs.param.update(
            options=tabs,
            value=self._tabs.value if self._tabs.value in tabs else "boxes",
            visible=len(tabs) > 1,
        )
        self._turn()
        tables = [table_html(found, "Findings")] if found is not None and len(found) else []
        tables.append(
            table_html(
                study.summary().reset_index(), study.plan.measure.replace("_", " ").capitalize()
            )
        )
        self._table.object = f'<div class="results">{"<br>".join(tables)}</div>'

    def _show_welcome(self) -> None:
        questions = {name: design.question for name, design in STUDIES.items()}
        questions["sweep"] = "What does any other setting change?"
        rows = "".join(
            f"<tr><td><b>{name}</b></td><td>{q}</td></tr>" for name, q in questions.items()
        )
        self._title.object = heading(
            "The experiments of the paper, on any network", "", "Choose one, and press Run."
        )
        self._table.object = f'<div class="results"><table>{rows}</table></div>'
        self._legend.object, self._tabs.visible = "", False
        self._plots.objects, self._shown_plots, self._plan = [], [], None

    def _turn(self, *_: Any) -> None:
        if not (self._boxes and self._studies.shown and self._shown):
            return
        study, baseline = self._studies.shown.study, self._studies.shown.baseline
        plots: Sequence[Any] = [self._boxes.plot]
        title, sentence, keys = (
            study.plan.question,
            boxes_caption(study.plan),
            box_keys(baseline),
        )
        if self._tabs.value != "boxes":
            picture = study_pictures(study)[self._tabs.value]
            title, sentence, keys, plots = (
                picture.title,
                "",
                list(picture.keys),
                [plot for _, plot in picture.panels],
            )
        label = self._choice.label_of(study.dataset)
        counts = f"{label}, {len(study.outcomes):,} of {study.total:,} runs. "
        if len(study.outcomes) < study.total and not self._studies.is_running:
            counts += "This was stopped; Run carries on. "
        self._title.object = self._outdated(self._shown) + heading(title, "", counts + sentence)
        self._legend.object = legend(keys)
        if plots != self._shown_plots:
            self._shown_plots = plots
            self._plots.objects = [figure_pane(plot) for plot in plots]

    def _outdated(self, shown: Shown) -> str:
        if shown.request == self._controls.request():
            return ""
        return (
            '<div class="card lesson" role="status">These results are of earlier choices: '
            f"{escape(shown.request.describe())}.</div>"
        )

    def __panel__(self) -> Any:
        main = pn.Column(
            self._title, self._plots, self._legend, sizing_mode="stretch_both", min_width=0
        )
        side = side_column(self._tabs, self._table)
        return pn.Column(
            self._toolbar,
            pn.Row(main, side, sizing_mode="stretch_both", min_height=0),
            sizing_mode="stretch_both",
        )
