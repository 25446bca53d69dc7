"""Run a plan, and collect its results as they arrive."""

from collections.abc import Generator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.data.dataset import Dataset, require_dataset
from explorer.data.originals import Originals
from explorer.display import table_html
from explorer.errors import ExplorerError
from explorer.stopping import checkpoint
from explorer.studies import workers as where
from explorer.studies.cluster import on_cluster
from explorer.studies.journal import Journal
from explorer.studies.plans import Plan
from explorer.studies.trials import Outcome

_MAX_SUBMITTED = 4_000
_POLL_SECONDS = 0.25


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """The results of many seeded runs, as `study` and `sweep` return them.

    Attributes
    ----------
    plan : Plan
        The settings and seeds to run, and the `measure` that compares them.
    dataset : Dataset
        The data that they ran on.
    outcomes : sequence of Outcome
        The runs that have finished. Each has its `row` of `runs`.
    total : int
        The number of runs in the plan.

    Examples
    --------
    >>> import explorer as ex
    >>> study = ex.study("budget", ex.load("florentine"), runs=1, workers=1)
    >>> study.total
    4
    """

    plan: Plan
    dataset: Dataset
    outcomes: Sequence[Outcome]
    total: int

    @cached
    def ordered(self) -> list[Outcome]:
        """The outcomes, sorted by setting and seed."""
        position = {arm.setting: at for at, arm in enumerate(self.plan.arms)}
        return sorted(
            self.outcomes, key=lambda one: (position[one.row["setting"]], one.row["seed"])
        )

    @cached
    def runs(self) -> pd.DataFrame:
        """A DataFrame with one row for each run, as in `runs.csv`."""
        table = pd.DataFrame([outcome.row for outcome in self.ordered], dtype=object)
        last = [column for column in ("seconds", "worker") if column in table]
        table = table[[*table.columns.drop(last), *last]]
        is_whole = [
            pd.api.types.infer_dtype(table[c]) == "integer" and table[c].isna().any() for c in table
        ]
        return table.astype(dict.fromkeys(table.columns[is_whole], "Int64")).infer_objects()

    def values(self, measure: str | None = None) -> dict[str, list[float]]:
        """Group one column of `runs` by setting.

        Parameters
        ----------
        measure : str, optional
            The column. By default it is the study's own measure, such as the stretch.

        Returns
        -------
        dict of list
            The values of each setting's runs. A setting without a run yet has an empty list.

        Examples
        --------
        >>> import explorer as ex
        >>> study = ex.study("budget", ex.load("florentine"), runs=1, workers=1)
        >>> study.values("last_generation")["generations"]
        [100]
        """
        found: dict[str, list[float]] = {arm.setting: [] for arm in self.plan.arms}
        for row, _ in self.ordered:
            if (value := row.get(measure or self.plan.measure)) is not None:
                found[row["setting"]].append(value)
        return found

    def summary(self) -> pd.DataFrame:
        """Summarise the study's measure for each setting.

        Returns
        -------
        pandas.DataFrame
            The count, median, standard deviation, minimum and maximum.

        Examples
        --------
        >>> import explorer as ex
        >>> study = ex.study("budget", ex.load("florentine"), runs=1, workers=1)
        >>> study.summary().shape
        (4, 5)
        """
        rows = {
            setting: pd.Series(values, dtype=float).agg(["count", "median", "std", "min", "max"])
            for setting, values in self.values().items()
        }
        return (
            pd.DataFrame(rows)
            .T.astype({"count": int})
            .round({"std": 12})
            .rename_axis(self.plan.varied)
        )

    def best_run(self) -> Outcome:
        """Find the run of trees whose last generation has the best score.

        Returns
        -------
        Outcome
            Its `row` has the settings and the seed that repeat it.

        Examples
        --------
        >>> import explorer as ex
        >>> study = ex.study("budget", ex.load("florentine"), runs=1, workers=1)
        >>> study.best_run().row["seed"]
        0
        """
        sign = getattr(self.plan.criterion, "sign", 1)
        return min(self.ordered, key=lambda outcome: sign * outcome.row["last_best"])

    def mean_distribution(self, setting: str, key: str = "degrees") -> tuple[Any, Any]:
        """Pool the degrees over one setting's runs, in the studies final and sampling.

        Parameters
        ----------
        setting : str
            A value of the column setting in `runs`.
        key : {"degrees", "worst_degrees"}
            In the study final, whether to take each run's best tree or its worst final one.

        Returns
        -------
        tuple of numpy.ndarray
            The degrees from 1 up, and the share of nodes with at most each.

        Examples
        --------
        >>> import explorer as ex
        >>> data = ex.load("florentine")
        >>> float(ex.study("final", data, runs=1, workers=1).mean_distribution("paper")[1][-1])
        1.0
        """
        counted = np.vstack(
            [one.detail[key] for one in self.ordered if one.row["setting"] == setting]
        )
        counts = np.bincount(
            counted[:, 0], counted[:, 1], int(self.dataset.network.degrees.max()) + 1
        )
        return np.arange(1, len(counts)), counts.cumsum()[1:] / counts.sum()

    def _repr_html_(self) -> str:
        title = f"{self.plan.question} {self.plan.measure} on {self.dataset.title}"
        return table_html(self.summary().reset_index(), title)

    def __repr__(self) -> str:
        return (
            f"Study({self.plan.name} on {self.dataset.title!r}, {len(self.outcomes):,} "
            f"of {self.total:,} runs)"
        )


def run_plan(
    plan: Plan,
    data: Dataset,
    folder: Path | None = None,
    earlier: Sequence[Outcome] = (),
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> Generator[Study, None, None]:
    """Yield the partial study a few times a second. Closing the generator stops the workers.

    Runs in the journal of `folder`, or among `earlier`, are not made again.
    """
    trials = {(trial.setting, trial.seed): trial for trial in plan.trials}
    total = len(trials)
    journal = Journal(folder, plan, require_dataset(data)) if folder else None
    done = []
    for outcome in journal.outcomes if journal else earlier:
        key = outcome.row["setting"], outcome.row["seed"]
        if key in trials:
            del trials[key]
            done.append(outcome)
    yield Study(plan, data, tuple(done), total)
    if not trials:
        return
    # Only the user's own code can read their node objects, which may be large or unfit to pickle.
    sent = data if plan.runs_own_code else data.with_originals(Originals())
    if executor:
        backend = where.on_executor(sent, executor)
    elif scheduler:
        backend = on_cluster(sent, scheduler)
    else:
        backend = where.in_processes(sent, workers)
    waiting, finished = list(trials.values())[::-1], SimpleQueue[Future[Outcome]]()
    submitted: set[Future[Outcome]] = set()
    with backend as pool:
        try:
            while waiting or submitted:
                while waiting and len(submitted) < _MAX_SUBMITTED:
                    checkpoint()
                    future = pool.submit(waiting.pop())
                    submitted.add(future)
                    future.add_done_callback(finished.put)
                newly_finished = _newly_finished(finished)
                if not newly_finished:
                    pool.require_alive()
                for future in newly_finished:
                    submitted.remove(future)
                    done.append(future.result())
                    if journal:
                        journal.add(done[-1])
                yield Study(plan, data, tuple(done), total)
                checkpoint()
        except BrokenExecutor:
            raise ExplorerError(
                "A worker was killed, perhaps because memory ran out. Finished runs are kept."
            ) from None
        finally:
            if executor:  # the caller's executor lives on, so it must not keep our runs
                for future in submitted:
                    future.cancel()


def _newly_finished(finished: SimpleQueue[Future[Outcome]]) -> list[Future[Outcome]]:
    try:
        return [
            finished.get(timeout=_POLL_SECONDS),
            *(finished.get() for _ in range(finished.qsize())),
        ]
    except Empty:
        return []
