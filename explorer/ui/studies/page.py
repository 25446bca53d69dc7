"""The page Studies, as functions of the state."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from explorer.data.dataset import Dataset
from explorer.errors import require_choice
from explorer.studies.plans import STUDIES, sweepable
from explorer.trees.scoring.criteria import CRITERIA
from explorer.ui.state.address import (
    in_address,
    read,
    under_prefix,
    whole_number,
    with_prefix,
    written,
)
from explorer.ui.state.data import NETWORKS, Data, data_in
from explorer.ui.state.page import Page, Scene
from explorer.ui.state.results import Results
from explorer.ui.state.state import State
from explorer.ui.studies.work import (
    MAX_RUNS,
    REGION_SWEEP,
    TREE_SWEEP,
    Design,
    Outcome,
    PlanStudy,
    RunStudy,
)

_FIRST_SWEEPS = {TREE_SWEEP: ("paper", "population"), REGION_SWEEP: ("modular", "effort")}
_SWEEP_RUNS = 10
_FIRST_DATA, _FIRST_DESIGN = Data(NETWORKS[0]), Design()


class Started(NamedTuple):
    data: Data
    design: Design


@dataclass(frozen=True)
class Studies:
    """`data` and `design` are what the controls say. The study on show is the last `started`."""

    data: Data = _FIRST_DATA
    design: Design = _FIRST_DESIGN
    started: Started | None = None
    is_stopped: bool = in_address("stopped", False)
    picture: str = in_address("picture", "boxes")


@dataclass(frozen=True, eq=False)
class StudiesScene(Scene):
    outcome: Outcome | None = None
    is_running: bool = False

    @property
    def is_final(self) -> bool:
        return self.outcome is not None or not self.is_running


def with_choice(state: State, name: str, value: Any) -> State:
    """A study, or a parameter to sweep, brings its usual values for the controls after it."""
    design = state.of(Studies).design._replace(**{name: value})
    if name == "study":
        criterion = design.criterion if has_criterion(design) else ""
        runs = STUDIES[value].runs if value in STUDIES else _SWEEP_RUNS
        design = Design(value, runs, criterion, *_FIRST_SWEEPS.get(value, ()))
    if name in ("study", "parameter") and design.parameter:
        varied = sweepable(design.study == REGION_SWEEP)[design.parameter]
        method = (
            varied.needs.get("method", "modular") if design.method == "modular" else design.method
        )
        design = design._replace(method=method, values=", ".join(map(str, varied.suggested)))
    return state.changed(Studies, design=design)


def has_criterion(design: Design) -> bool:
    return design.study not in (REGION_SWEEP, "sampling")


def with_study_started(state: State) -> State:
    own = state.of(Studies)
    return state.changed(Studies, started=Started(own.data, own.design), is_stopped=False)


class StudiesPage(Page[StudiesScene]):
    name, title = "studies", "Studies"

    def scene(self, state: State, results: Results) -> StudiesScene:
        own = state.of(Studies)
        if own.started is None:
            return StudiesScene()
        dataset, design = own.started.data.loaded(results), own.started.design
        outcome = results.peek(RunStudy(dataset, design)) if dataset else None
        if dataset and outcome:
            results.put(RunStudy(dataset, design), outcome)  # so that it is the last to go
        if own.is_stopped or (outcome and outcome.findings is not None):
            return StudiesScene(outcome)
        if dataset and (planned := results.get(PlanStudy(dataset, design))):
            results.get(RunStudy(dataset, design, planned))
        return StudiesScene(outcome, is_running=not results.has_failed or outcome is None)

    def address(self, state: State, results: Results) -> dict[str, Any]:
        own = state.of(Studies)
        data, design = own.started or (own.data, _FIRST_DESIGN)
        values: dict[str, Any] = data.address(results)
        if own.started:
            values |= _values_of(design) | written(own)
        if own.data != data:
            values |= with_prefix("next", own.data.address(results))
        if own.design != design:
            values |= with_prefix("next", _values_of(own.design))
        return values

    def opened(self, state: State, values: Mapping[str, str], results: Results) -> State:
        data, coming = (
            data_in(values, results, state.of(Studies).data),
            under_prefix("next", values),
        )
        started = Started(data, _design_in(values)) if "study" in values else None
        design = started.design if started else _FIRST_DESIGN
        if "study" in coming:
            design = _design_in(coming)
        data = data_in(coming, results, data)
        return state.having(Studies(data, design, started, **read(Studies, values)))

    def subject(self, state: State) -> Hashable:
        return state.of(Studies).started

    def started(self, state: State, given: Sequence[Dataset]) -> State:
        return state.changed(Studies, data=Data(given[0])) if given else state

    def cancelled(self, state: State, results: Results) -> State:
        scene = self.scene(state, results)
        is_unfinished = scene.outcome and scene.outcome.findings is None
        return state.changed(Studies, is_stopped=True) if is_unfinished else state


def _values_of(design: Design) -> dict[str, Any]:
    return {name: value for name, value in design._asdict().items() if value}


def _design_in(values: Mapping[str, str]) -> Design:
    study = require_choice("study", values["study"], [*STUDIES, TREE_SWEEP, REGION_SWEEP])
    design = Design(study, whole_number(values, "runs", _SWEEP_RUNS, 1, MAX_RUNS))
    if "criterion" in values:
        design = design._replace(
            criterion=require_choice("criterion", values["criterion"], CRITERIA)
        )
    if study in STUDIES:
        return design
    known = sweepable(study == REGION_SWEEP)
    return design._replace(
        method=require_choice("method", values.get("method", ""), known["method"].choices),
        parameter=require_choice("parameter", values.get("parameter", ""), known),
        values=values.get("values", ""),
    )
