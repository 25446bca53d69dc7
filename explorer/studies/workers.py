"""Where runs are made: in local processes, or on any executor.

Each gives a function that submits a trial. The data reaches a worker once, and stays there with
the distances that its first run computes.
"""

import gc
import os
import pickle
import signal
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from explorer.cores import core_count
from explorer.data.dataset import Dataset
from explorer.errors import require_whole
from explorer.footprints import memory_needed
from explorer.memory import GIGABYTE
from explorer.regions.settings import RegionSettings
from explorer.stopping import Stop
from explorer.studies.plans import Arm, Plan, Trial
from explorer.studies.trials import Outcome, run_trial
from explorer.trees.settings import Settings

_IDLE_SECONDS = 20  # after which a worker ends, also if its parent was killed
_PROCESS_BYTES = GIGABYTE // 4  # of a worker before its first run
_worker_data: Dataset  # set only in a worker process, which serves one study


class Workers(NamedTuple):
    """`require_alive` raises if the runs that were submitted will never be made."""

    submit: Callable[[Trial], Future[Outcome]]
    require_alive: Callable[[], None] = lambda: None


@contextmanager
def on_executor(data: Dataset, executor: Executor) -> Iterator[Workers]:
    stop = Stop()  # reaches runs on threads; those in other processes go on to their end
    try:
        yield Workers(lambda trial: executor.submit(stop.run, run_trial, data, trial, "executor"))
    finally:
        stop.request()


@contextmanager
def in_processes(data: Dataset, count: int | None) -> Iterator[Workers]:
    """loky needs no `__main__` guard in the caller's script, and can send a criterion of theirs."""
    from loky import ProcessPoolExecutor
    from loky.backend.reduction import dumps

    count = core_count() if count is None else require_whole("workers", count, 1, 1024)
    with tempfile.TemporaryDirectory() as folder:
        # Through a pipe, the data would hold this thread until each worker had started in turn.
        file = Path(folder, "data")
        file.write_bytes(dumps(without_caches(data)))
        pool = ProcessPoolExecutor(
            count,
            timeout=_IDLE_SECONDS,
            initializer=_start_worker,
            initargs=(file,),
            env={"OPENBLAS_NUM_THREADS": "1"},
        )
        try:
            yield Workers(lambda trial: pool.submit(_run_in_worker, trial))
        finally:
            pool.shutdown(kill_workers=True)


def workers_within(memory: int, plan: Plan, data: Dataset) -> tuple[int, int]:
    """How many local processes fit into so many bytes, and what those take. It is at least one."""
    sent = without_caches(data)
    each = _PROCESS_BYTES + max(_memory_of(arm, sent) for arm in plan.arms)
    count = max(min(core_count(), memory // each), 1)
    return count, count * each


def _memory_of(arm: Arm, data: Dataset) -> int:
    if arm.kind == "regions":
        return memory_needed(data, RegionSettings(**arm.values))
    if arm.kind in ("sample", "optimum") or arm.values.get("method") == "baseline":
        return 0  # these breed small trees, or none
    return memory_needed(data, Settings.of(**arm.values))


def _start_worker(file: Path) -> None:
    global _worker_data
    _worker_data = pickle.loads(file.read_bytes())
    gc.freeze()  # or collections would walk all that the libraries hold
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle


def _run_in_worker(trial: Trial) -> Outcome:
    return run_trial(_worker_data, trial, f"process {os.getpid()}")


def without_caches(data: Dataset) -> Dataset:
    """A copy without the tables that it has computed."""
    return replace(data)
