"""Making runs on a Dask cluster."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.stopping import Stop
from explorer.studies.plans import Trial
from explorer.studies.trials import Outcome, run_trial
from explorer.studies.workers import Workers, without_caches

_CONNECT_SECONDS = 10
_SILENT_SECONDS = 30  # without an answer, after which a scheduler counts as lost
_WORKERLESS_SECONDS = 15.0  # enough for workers to start, or to be started again


@contextmanager
def on_cluster(data: Dataset, address: str) -> Iterator[Workers]:
    """Dask hands the runs of a lost worker to others, and the data to any that joins."""
    try:
        from distributed import Client, KilledWorker, WorkerPlugin
    except ImportError:
        raise ExplorerError('A scheduler needs Dask: install the extra "cluster".') from None

    class Holder(WorkerPlugin):
        def __init__(self, held: Dataset) -> None:
            self.data, self.stop = held, Stop()

        def teardown(self, worker: object) -> None:
            self.stop.request()

    with _without_dasks_log():
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise ExplorerError(f"No Dask scheduler answers at {address}.") from None
        name, watch = f"hierarchy-explorer-{uuid4().hex}", _Watch(client, address)
        executor = client.get_executor(pure=False)
        try:
            client.register_plugin(Holder(without_caches(data)), name=name)
            yield Workers(
                lambda trial: executor.submit(_run_on_cluster, name, trial), watch.require_alive
            )
        except ImportError as error:
            raise ExplorerError(f"The cluster lacks Hierarchy Explorer: {error}.") from None
        except KilledWorker:
            raise ExplorerError(
                "One run ended several workers, perhaps because memory ran out. "
                "Finished runs are kept."
            ) from None
        except Exception:  # a lost scheduler shows first as some error of a run or a call
            watch.require_scheduler()
            raise
        finally:
            if client.status == "running":
                with suppress(OSError, ValueError):  # it is lost just now, or never got the data
                    executor.shutdown(wait=False)
                    client.unregister_worker_plugin(name)
            client.close()


class _Watch:
    """Dask itself would wait for ever for a worker."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._had_workers_at = time.monotonic()

    def require_scheduler(self) -> None:
        self._count_workers()

    def require_alive(self) -> None:
        if self._count_workers():
            self._had_workers_at = time.monotonic()
        elif time.monotonic() > self._had_workers_at + _WORKERLESS_SECONDS:
            raise ExplorerError(
                f"The Dask scheduler at {self._address} has no workers. "
                "Start some, and run the study again. Finished runs are kept."
            )

    def _count_workers(self) -> int:
        client = self._client
        with suppress(OSError):
            if client.status == "running" and (scheduler := client.scheduler):
                return len(client.sync(scheduler.ncores, callback_timeout=_SILENT_SECONDS))
        raise ExplorerError(
            f"The Dask scheduler at {self._address} was lost. Finished runs are kept."
        ) from None


@contextmanager
def _without_dasks_log() -> Iterator[None]:
    """It would print tracebacks for what one message says."""
    loggers = [logging.getLogger(name) for name in ("distributed", "distributed.client")]
    levels = {logger: logger.level for logger in loggers}
    for logger in loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)


def _run_on_cluster(name: str, trial: Trial) -> Outcome:
    from distributed import get_worker

    worker = get_worker()
    holder = worker.plugins[name]
    return holder.stop.run(run_trial, holder.data, trial, str(worker.address))
