"""The controls that decide a study."""

from explorer.studies.plans import STUDIES, sweepable
from explorer.trees.scoring.criteria import CRITERIA
from explorer.ui.controls.layout import number, on_value, select, text_box
from explorer.ui.studies.model import MAX_RUNS, REGION_SWEEP, TREE_SWEEP, Request

_FIRST_SWEEPS = {TREE_SWEEP: ("paper", "population"), REGION_SWEEP: ("modular", "effort")}


class StudyControls:
    """What to run. A sweep has three controls more."""

    def __init__(self) -> None:
        self._study = select("Study", [*STUDIES, TREE_SWEEP, REGION_SWEEP], 160, value="elite")
        criteria = {"as in the paper": "", **{name: name for name in CRITERIA}}
        self._criterion = select("Criterion", criteria, 165)
        self._method, self._parameter = select("Method", [], 115), select("Parameter", [], 140)
        self._values = text_box("Values", 190)
        self._runs = number("Runs", 10, 80, start=1, end=MAX_RUNS)
        self._of_sweeps = [self._method, self._parameter, self._values]
        self.widgets = [self._study, self._criterion, *self._of_sweeps, self._runs]
        on_value(self._study, self._follow)
        on_value(self._parameter, self._suggest)
        self._follow()

    def request(self) -> Request:
        request = Request(self._study.value, self._runs.value, self._criterion.value)
        if request.study in STUDIES:
            return request
        return request._replace(
            method=self._method.value, parameter=self._parameter.value, values=self._values.value
        )

    def show(self, request: Request) -> None:
        """In this order, since a control suggests values for those after it."""
        self._study.value, self._criterion.value = request.study, request.criterion
        self._runs.value = request.runs
        if request.study not in STUDIES:
            self._parameter.value = request.parameter
            self._method.value, self._values.value = request.method, request.values

    def _follow(self) -> None:
        name = self._study.value
        for widget in self._of_sweeps:
            widget.visible = name not in STUDIES
        self._criterion.visible = name not in (REGION_SWEEP, "sampling")
        self._runs.value = STUDIES[name].runs if name in STUDIES else 10
        if name not in STUDIES:
            known, (method, parameter) = sweepable(name == REGION_SWEEP), _FIRST_SWEEPS[name]
            self._method.param.update(options=list(known["method"].choices), value=method)
            self._parameter.param.update(options=list(known), value=parameter)
            self._suggest()

    def _suggest(self) -> None:
        varied = sweepable(self._study.value == REGION_SWEEP)[self._parameter.value]
        if self._method.value == "modular":
            self._method.value = varied.needs.get("method", "modular")
        self._values.value = ", ".join(map(str, varied.suggested))
