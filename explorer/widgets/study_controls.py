"""The controls that decide a study."""

from typing import Any

from explorer.regions.decay import FORMS
from explorer.regions.objectives import OBJECTIVES
from explorer.regions.settings import FREE_STRENGTH_SETTINGS, RegionSettings
from explorer.regions.settings import METHODS as REGION_METHODS
from explorer.state.typed import typed
from explorer.studies.plans import (
    REGION_PARAMETERS,
    STUDIES,
    TREE_PARAMETERS,
    Plan,
    plan_study,
    plan_sweep,
)
from explorer.trees.criteria import CRITERIA
from explorer.trees.settings import METHODS, SELECTIONS, STARTS, Settings
from explorer.widgets.controls import (
    number,
    on_value,
    select,
    text_box,
)

_TREES, _REGIONS, _AS_PUBLISHED = "sweep: trees", "sweep: regions", "as in the paper"
_SUGGESTED: dict[str, dict[str, Any]] = {
    _TREES: {
        "method": METHODS[::-1], "start": STARTS, "selection": SELECTIONS,
        "population": (8, 16, 32, 64), "elite": (0, 1, 2, 4), "mutation": (0, 0.01, 0.1, 0.5),
        "decay": (0.8, 0.9, 1), "generations": (10, 30, 100), "patience": (5, 20, 0),
    },
    _REGIONS: {
        "method": REGION_METHODS, "objective": OBJECTIVES, "decay": FORMS, "effort": (0.01, 0.1, 1),
    },
}  # fmt: skip


class StudyControls:
    """What to run. A sweep has three controls more."""

    def __init__(self) -> None:
        self._study = select("Study", [*STUDIES, _TREES, _REGIONS], 160, value="elite")
        self._criterion = select("Criterion", [_AS_PUBLISHED, *CRITERIA], 165)
        self._method = select("Method", [], 115)
        self._parameter = select("Parameter", list(TREE_PARAMETERS), 140)
        self._values = text_box("Values", 190)
        self._runs = number("Runs", 10, 80, start=1, end=1_000)
        self.widgets = [
            self._study,
            self._criterion,
            self._method,
            self._parameter,
            self._values,
            self._runs,
        ]
        on_value(self._study, self._follow)
        on_value(self._parameter, self._suggest)
        self._follow()

    def planner(self, dataset: Any) -> Any:
        """A function that makes the plan, from the controls as they stand now."""
        name, runs, parameter, method = (
            w.value for w in (self._study, self._runs, self._parameter, self._method)
        )
        criterion = None if self._criterion.value == _AS_PUBLISHED else self._criterion.value
        words = self._values.value.replace(",", " ").split()

        def plan() -> Plan:
            if name in STUDIES:
                return plan_study(name, dataset, runs, criterion=criterion)
            like = (RegionSettings() if name == _REGIONS else Settings.of()).describe()[parameter]
            fixed = {"method": method} | (
                {"criterion": criterion} if criterion and name == _TREES else {}
            )
            if name == _REGIONS and parameter in ("decay", "hold_decay"):
                fixed["spatial"] = True
            return plan_sweep(
                parameter,
                [typed(parameter, word, like) for word in words],
                runs,
                regions=name == _REGIONS,
                **fixed,
            )

        return plan

    def _follow(self) -> None:
        name = self._study.value
        for widget in (self._method, self._parameter, self._values):
            widget.visible = name not in STUDIES
        self._criterion.visible = name not in (_REGIONS, "sampling")
        self._runs.value = STUDIES[name].runs if name in STUDIES else 10
        if name not in STUDIES:
            methods = list(_SUGGESTED[name]["method"])
            self._method.param.update(options=methods, value=methods[0])
            parameters, first = (
                (TREE_PARAMETERS, "population") if name == _TREES else (REGION_PARAMETERS, "effort")
            )
            self._parameter.param.update(options=list(parameters), value=first)
            self._suggest()

    def _suggest(self) -> None:
        if self._parameter.value in FREE_STRENGTH_SETTINGS and self._method.value == "modular":
            self._method.value = "search"
        values = _SUGGESTED.get(self._study.value, {}).get(self._parameter.value, ("off", "on"))
        self._values.value = ", ".join(map(str, values))
