"""A study that a visitor runs, as it fills in."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from explorer.data.dataset import Dataset
from explorer.plots.charts.study_pictures import baseline_of
from explorer.studies.findings import findings
from explorer.studies.plans import STUDIES, Plan, plan_study, plan_sweep, sweepable
from explorer.studies.running import Study, run_plan
from explorer.studies.workers import workers_within
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.pool import BUDGET
from explorer.ui.jobs.request import Request
from explorer.ui.style.text import counted

MAX_RUNS = 1_000
TREE_SWEEP, REGION_SWEEP = "sweep: trees", "sweep: regions"
_ONE_AT_A_TIME = threading.Lock()  # a study takes all cores


class Design(NamedTuple):
    """A study as its controls describe it. The last three belong to sweeps."""

    study: str = "elite"
    runs: int = STUDIES["elite"].runs
    criterion: str = ""
    method: str = ""
    parameter: str = ""
    values: str = ""

    def describe(self) -> str:
        parts = [self.study, self.criterion, self.method, f"{self.parameter} {self.values}".strip()]
        return ", ".join([*filter(None, parts), counted(self.runs, "run")])

    def plan(self, dataset: Dataset) -> Plan:
        criterion, regions = self.criterion or None, self.study == REGION_SWEEP
        if self.study in STUDIES:
            return plan_study(self.study, dataset, self.runs, criterion=criterion)
        fixed: dict[str, Any] = {"method": self.method}
        if criterion and not regions:
            fixed["criterion"] = criterion
        varied = sweepable(regions)[self.parameter]
        words = self.values.replace(",", " ").split()
        values = [varied.parsed(self.parameter, word) for word in words]
        return plan_sweep(self.parameter, values, self.runs, regions=regions, **fixed)


class Planned(NamedTuple):
    plan: Plan
    workers: int
    memory: int


@dataclass(frozen=True)
class PlanStudy(Request[Planned]):
    dataset: Dataset
    design: Design

    label = "Planning the study"

    def work(self, job: Job) -> Planned:
        plan = self.design.plan(self.dataset)
        return Planned(plan, *workers_within(BUDGET.unkept, plan, self.dataset))


class Outcome(NamedTuple):
    """A study as far as it has come. Only a finished one has findings."""

    study: Study
    baseline: float | None
    findings: pd.DataFrame | None = None


@dataclass(frozen=True)
class RunStudy(Request[Outcome]):
    """Runs that were finished before a stop are not made again."""

    dataset: Dataset
    design: Design
    planned: Planned | None = field(default=None, compare=False)

    label = "Starting the workers"
    outlasts_tab: ClassVar[bool] = True
    most_kept: ClassVar[int] = 20

    @property
    def memory(self) -> int:
        return self.planned.memory if self.planned else 0

    def is_answered_by(self, result: Outcome) -> bool:
        return result.findings is not None

    def stream(self, job: Job, earlier: Outcome | None) -> Iterator[Outcome]:
        assert self.planned
        plan, workers, _ = self.planned
        finished = earlier.study.outcomes if earlier else ()
        while not _ONE_AT_A_TIME.acquire(timeout=0.2):
            job.report(None, "Waiting for another study")
        try:
            with closing(run_plan(plan, self.dataset, None, finished, workers=workers)) as stages:
                study = next(stages)
                baseline, clock = baseline_of(study), _Clock()
                yield Outcome(study, baseline)
                for study in stages:
                    yield Outcome(study, baseline)
                    job.report(len(study.outcomes) / study.total, clock.describe(study))
        finally:
            _ONE_AT_A_TIME.release()
        yield Outcome(study, baseline, findings(study))


class _Clock:
    """Time left, by the pace since the first run came in: starting workers takes a while."""

    def __init__(self) -> None:
        self._first: tuple[float, int] | None = None
        self._before: int | None = None

    def describe(self, study: Study) -> str:
        done, now = len(study.outcomes), time.monotonic()
        self._before = done if self._before is None else self._before
        if self._first is None and done > self._before:
            self._first = now, done
        text = f"{done:,} of {study.total:,} runs"
        if self._first is None or done == self._first[1]:
            return text
        left = (study.total - done) * (now - self._first[0]) / (done - self._first[1])
        return f"{text}, {left:.0f} s left" if left < 100 else f"{text}, {left / 60:.0f} min left"
