"""A study that a visitor runs, as it fills in."""

import threading
import time
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import param

from explorer.data.dataset import Dataset
from explorer.plots.charts.study_pictures import baseline_of
from explorer.studies.findings import findings
from explorer.studies.plans import STUDIES, Plan, plan_study, plan_sweep, sweepable
from explorer.studies.running import Study, run_plan
from explorer.studies.workers import workers_within
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.jobs.pool import BUDGET
from explorer.ui.style.text import counted

MAX_RUNS = 1_000
TREE_SWEEP, REGION_SWEEP = "sweep: trees", "sweep: regions"
_ONE_AT_A_TIME = threading.Lock()  # a study takes all cores


class Request(NamedTuple):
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


class Shown(NamedTuple):
    """A study as far as it has come. Only a finished one has findings."""

    request: Request
    study: Study
    baseline: float | None
    findings: pd.DataFrame | None = None


class Studies(param.Parameterized):
    """A study stays on show until the next one has begun."""

    shown: param.Parameter[Shown | None] = param.Parameter(None)
    asked: param.Parameter[Request] = param.Parameter(Request(), doc="Sets the controls.")
    is_running = param.Boolean(False)

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs
        self._mailbox: list[Shown] = []
        jobs.on_poll(self._tick)

    def run(self, dataset: Dataset, request: Request) -> None:
        """Runs that a stopped study with the same settings has finished are not made again."""
        old, self._mailbox = self.shown.study if self.shown else None, []
        mailbox, label = self._mailbox, "Starting the workers"

        def work(plan: Plan, workers: int, job: Job) -> None:
            is_alike = old and old.dataset is dataset and old.plan.describe() == plan.describe()
            finished = old.outcomes if old and is_alike else ()
            while not _ONE_AT_A_TIME.acquire(timeout=0.2):
                job.report(None, "Waiting for another study")
            try:
                with closing(run_plan(plan, dataset, None, finished, workers=workers)) as stages:
                    study = next(stages)
                    baseline, clock = baseline_of(study), _Clock()
                    mailbox[:] = [Shown(request, study, baseline)]
                    for study in stages:
                        mailbox[:] = [Shown(request, study, baseline)]
                        job.report(len(study.outcomes) / study.total, clock.describe(study))
            finally:
                _ONE_AT_A_TIME.release()
            mailbox[:] = [Shown(request, study, baseline, findings(study))]

        def start(plan: Plan) -> None:
            workers, memory = workers_within(BUDGET.unkept, plan, dataset)
            running = partial(work, plan, workers)
            self._jobs.start(self, running, lambda _: self.stop(), label, self.stop, memory=memory)

        self._jobs.error, self._shown_at = "", 0.0
        self.is_running = True
        self._jobs.start(self, lambda _: request.plan(dataset), start, label, self.stop)

    def stop(self) -> None:
        self._jobs.drop(self)
        self._tick(at_once=True)
        self._mailbox = []  # the job may still post one more run to its own
        self.is_running = False

    def _tick(self, at_once: bool = False) -> bool:
        if self._mailbox and (at_once or time.monotonic() > self._shown_at + 0.4):
            self._shown_at = time.monotonic()
            self.shown = self._mailbox.pop()
        return False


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
