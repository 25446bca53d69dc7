"""Jobs that run only when a test says so, a few steps at a time and in any order."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from explorer.studies.running import run_plan
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.pool import Task

ALL = float("inf")


class Worker(threading.Thread):
    """It pauses at a report of progress, once it has taken the steps that it was given."""

    def __init__(self, task):
        super().__init__(daemon=True)
        self.task, self.work = task, task.work
        self._steps, self._may_go, self._has_paused = (
            0,
            threading.Semaphore(0),
            threading.Semaphore(0),
        )
        self.has_ended = False

    def run(self):
        self.work()
        self.has_ended = True
        self._has_paused.release()

    def advance(self, steps):
        self._steps = steps
        if self.ident is None:
            self.start()
        else:
            self._may_go.release()
        assert self._has_paused.acquire(timeout=300)

    def take_step(self):
        self._steps -= 1
        if self._steps < 0:
            self._has_paused.release()
            self._may_go.acquire()


class Workers:
    """Stands in for both pools, and for the clock."""

    def __init__(self):
        self._workers, self.now = [], 0.0

    def submit(self, work, memory=0):
        self._workers.append(Worker(Task(work, memory)))
        return self._workers[-1].task

    @property
    def waiting(self):
        for worker in self._workers:
            if worker.task.work is None and worker.ident and not worker.has_ended:
                worker.advance(ALL)  # it was dropped, and stops at its next report
        self._workers = [one for one in self._workers if one.task.work and not one.has_ended]
        return self._workers

    def advance(self, at, steps=ALL):
        if waiting := self.waiting:
            waiting[at % len(waiting)].advance(steps)


@contextmanager
def manual_workers():
    workers, report = Workers(), Job.report

    def pause_and_report(job, *progress):
        if isinstance(threading.current_thread(), Worker):
            threading.current_thread().take_step()
        report(job, *progress)

    def run_here(*given, workers):
        with ThreadPoolExecutor(1) as executor:
            yield from run_plan(*given, executor=executor)

    with pytest.MonkeyPatch.context() as patch:
        for pool in ("BRIEF", "LONG"):
            patch.setattr(f"explorer.ui.jobs.jobs.{pool}", workers)
        clock = SimpleNamespace(monotonic=lambda: workers.now)
        for module in ("jobs.jobs", "state.results", "state.tab", "state.player"):
            patch.setattr(f"explorer.ui.{module}.time", clock)
        patch.setattr(Job, "report", pause_and_report)
        patch.setattr("explorer.ui.studies.work.run_plan", run_here)
        patch.setattr("explorer.ui.controls.status.Status._follow", lambda *_: None)
        patch.delenv("EXPLORER_DATA_DIR", raising=False)
        try:
            yield workers
        finally:
            for worker in list(workers.waiting):
                worker.task.withdraw()
                if worker.ident:
                    worker.advance(ALL)
