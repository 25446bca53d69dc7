"""The controls that decide a study."""

from collections.abc import Callable
from typing import Any

from explorer.data.dataset import Dataset
from explorer.studies.plans import STUDIES, Plan, plan_study, plan_sweep, sweepable
from explorer.trees.criteria import CRITERIA
from explorer.ui.common.controls import number, on_value, select, text_box

_TREES, _REGIONS = "sweep: trees", "sweep: regions"
_FIRST_SWEEPS = {_TREES: ("paper", "population"), _REGIONS: ("modular", "effort")}


class StudyControls:
    """What to run. A sweep has three controls more."""

    def __init__(self) -> None:
        self._study = select("Study", [*STUDIES, _TREES, _REGIONS], 160, value="elite")
        criteria = {"as in the paper": "", **{name: name for name in CRITERIA}}
        self._criterion = select("Criterion", criteria, 165)
        self._method, self._parameter = select("Method", [], 115), select("Parameter", [], 140)
        self._values = text_box("Values", 190)
        self._runs = number("Runs", 10, 80, start=1, end=1_000)
        self._of_sweeps = [self._method, self._parameter, self._values]
        self.widgets = [self._study, self._criterion, *self._of_sweeps, self._runs]
        on_value(self._study, self._follow)
        on_value(self._parameter, self._suggest)
        self._follow()

    def planner(self, dataset: Dataset) -> Callable[[], Plan]:
        """A function that makes the plan, from the controls as they stand now."""
        name, runs, parameter = self._study.value, self._runs.value, self._parameter.value
        criterion = self._criterion.value or None
        words, regions = self._values.value.replace(",", " ").split(), name == _REGIONS
        fixed: dict[str, Any] = {"method": self._method.value}
        if criterion and not regions:
            fixed["criterion"] = criterion

        def plan() -> Plan:
            if name in STUDIES:
                return plan_study(name, dataset, runs, criterion=criterion)
            values = [sweepable(regions)[parameter].parsed(parameter, word) for word in words]
            return plan_sweep(parameter, values, runs, regions=regions, **fixed)

        return plan

    def _follow(self) -> None:
        name = self._study.value
        for widget in self._of_sweeps:
            widget.visible = name not in STUDIES
        self._criterion.visible = name not in (_REGIONS, "sampling")
        self._runs.value = STUDIES[name].runs if name in STUDIES else 10
        if name not in STUDIES:
            known, (method, parameter) = sweepable(name == _REGIONS), _FIRST_SWEEPS[name]
            self._method.param.update(options=list(known["method"].choices), value=method)
            self._parameter.param.update(options=list(known), value=parameter)
            self._suggest()

    def _suggest(self) -> None:
        varied = sweepable(self._study.value == _REGIONS)[self._parameter.value]
        if self._method.value == "modular":
            self._method.value = varied.needs.get("method", "modular")
        self._values.value = ", ".join(map(str, varied.suggested))
