"""Where runs are made: in local processes, on a Dask cluster, or on any executor.

Each gives a function that submits a trial. The data reaches a worker once, and stays there with
the distances that its first run computes.
"""

import gc
import os
import signal
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from dataclasses import replace
from uuid import uuid4

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError, require_whole
from explorer.studies.plans import Trial
from explorer.studies.trials import Outcome, run_trial

Submit = Callable[[Trial], Future[Outcome]]
_IDLE_SECONDS = 20  # after which a worker ends, also if its parent was killed
_CONNECT_SECONDS = 10
_worker_data: Dataset  # set only in a worker process, which serves one study


@contextmanager
def on_executor(data: Dataset, executor: Executor) -> Iterator[Submit]:
    yield lambda trial: executor.submit(run_trial, data, trial, "executor")


@contextmanager
def in_processes(data: Dataset, count: int | None) -> Iterator[Submit]:
    """loky needs no `__main__` guard in the caller's script, and can send a criterion of theirs."""
    from loky import ProcessPoolExecutor, cpu_count

    count = cpu_count() if count is None else require_whole("workers", count, 1, 1024)
    pool = ProcessPoolExecutor(
        count,
        timeout=_IDLE_SECONDS,
        initializer=_start_worker,
        initargs=(_without_caches(data),),
        env={"OPENBLAS_NUM_THREADS": "1"},
    )
    try:
        yield lambda trial: pool.submit(_run_in_worker, trial)
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(data: Dataset) -> None:
    global _worker_data
    _worker_data = data
    gc.freeze()  # or collections would walk all that the libraries hold
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle


def _run_in_worker(trial: Trial) -> Outcome:
    return run_trial(_worker_data, trial, f"process {os.getpid()}")


@contextmanager
def on_cluster(data: Dataset, address: str) -> Iterator[Submit]:
    """Dask hands the runs of a lost worker to others, and the data to any that joins."""
    try:
        from distributed import Client, WorkerPlugin
    except ImportError:
        raise ExplorerError('A scheduler needs Dask: install the extra "cluster".') from None

    class Holder(WorkerPlugin):
        def __init__(self, held: Dataset) -> None:
            self.data = held

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError):
        raise ExplorerError(f"No Dask scheduler answers at {address}.") from None
    with client:
        name = f"hierarchy-explorer-{uuid4().hex}"
        try:
            client.register_plugin(Holder(_without_caches(data)), name=name)
        except ImportError as error:
            raise ExplorerError(f"The cluster lacks Hierarchy Explorer: {error}.") from None
        executor = client.get_executor(pure=False)
        try:
            yield lambda trial: executor.submit(_run_on_cluster, name, trial)
        finally:
            executor.shutdown(wait=False)
            if client.status == "running":
                client.unregister_worker_plugin(name)


def _run_on_cluster(name: str, trial: Trial) -> Outcome:
    from distributed import get_worker

    worker = get_worker()
    return run_trial(worker.plugins[name].data, trial, str(worker.address))


def _without_caches(data: Dataset) -> Dataset:
    """A copy without the tables that it has computed."""
    return replace(data)
