"""A study that a visitor runs, as it fills in."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from typing import Any

import pandas as pd
import param

from explorer.data.dataset import Dataset
from explorer.plots.study_pictures import baseline_of
from explorer.studies.findings import findings
from explorer.studies.plans import Plan
from explorer.studies.running import Study, run_plan
from explorer.studies.workers import workers_within
from explorer.ui.common.jobs import Job, Jobs
from explorer.ui.common.pool import BUDGET

_ONE_AT_A_TIME = threading.Lock()  # a study takes all cores


class Studies(param.Parameterized):
    study = param.ClassSelector(class_=Study)
    findings = param.ClassSelector(class_=pd.DataFrame, doc="Those of a finished study.")
    is_running = param.Boolean(False)

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs
        self.baseline: float | None = None
        self._mailbox: list[tuple[Study, float | None]] = []
        jobs.on_poll(self._tick)

    def run(self, dataset: Dataset, make_plan: Callable[[], Plan]) -> None:
        """Runs that a stopped study with the same settings has finished are not made again."""
        old, self._mailbox = self.study, []
        mailbox = self._mailbox

        def work(plan: Plan, workers: int, job: Job) -> Any:
            is_alike = old and old.dataset is dataset and old.plan.describe() == plan.describe()
            finished = old.outcomes if old and is_alike else ()
            while not _ONE_AT_A_TIME.acquire(timeout=0.2):
                job.report(None, "Waiting for another study")
            try:
                with closing(run_plan(plan, dataset, None, finished, workers=workers)) as stages:
                    study = next(stages)
                    baseline, clock = baseline_of(study), _Clock()
                    mailbox[:] = [(study, baseline)]
                    for study in stages:
                        mailbox[:] = [(study, baseline)]
                        job.report(len(study.outcomes) / study.total, clock.describe(study))
            finally:
                _ONE_AT_A_TIME.release()
            return findings(study)

        def done(found: Any = None) -> None:
            self._tick(at_once=True)
            self.param.update(is_running=False, findings=found)

        def start(plan: Plan) -> None:
            workers, memory = workers_within(BUDGET.total, plan, dataset)
            running = partial(work, plan, workers)
            self._jobs.start(self, running, done, "Starting the workers", done, memory=memory)

        self._jobs.error, self._shown_at = "", 0.0
        self.param.update(is_running=True, findings=None)
        self._jobs.start(self, lambda _: make_plan(), start, "Starting the workers", done)

    def stop(self) -> None:
        self._jobs.drop(self)
        self._tick(at_once=True)
        self.is_running = False

    def _tick(self, at_once: bool = False) -> bool:
        if self._mailbox and (at_once or time.monotonic() > self._shown_at + 0.4):
            self._shown_at = time.monotonic()
            study, self.baseline = self._mailbox.pop()
            self.study = study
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
