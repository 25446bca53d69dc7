"""The library's calls that run a study to its end, and write its files."""

import inspect
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

from tqdm import tqdm

from explorer.data.dataset import Dataset, require_dataset
from explorer.declaring import declared, require_known
from explorer.exports.saved.locking import locked
from explorer.exports.saved.run_folder import refuse_users_files
from explorer.regions.settings import RegionSettings
from explorer.studies.journal import JOURNAL_NAME
from explorer.studies.plans import Plan, plan_study, plan_sweep
from explorer.studies.running import Study, run_plan
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.settings import Settings
from explorer.writing import check_folder, csv_content, write_files

_REPORT_NEEDS = ("explorer.exports.pages.report", "scipy.stats")
_RESULTS = ("runs.csv", "report.html")


def study(
    name: str,
    data: Dataset,
    out: str | Path | None = None,
    *,
    runs: int | None = None,
    seed: int = 0,
    criterion: str | Criterion | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
) -> Study:
    """Redo an experiment of John, Granitzer and Helic (2016) on any network.

    Parameters
    ----------
    name : str
        One of final, elite, mutation, budget, sampling, criteria and optima.
    data : Dataset
        The network, from `load`.
    out : str or path, optional
        A folder for `runs.csv` and `report.html`. A study that was stopped goes on from it.
    runs : int, optional
        The number of runs of each setting. By default each study has its own.
    seed : int
        The seed of the first run. Later runs count up from it.
    criterion : str or Criterion, optional
        What makes a tree good. By default it is the paper's for that experiment.
    workers : int, optional
        The number of local processes; by default, one for each core.
    scheduler : str, optional
        The address of a Dask scheduler to run on instead.
    executor : concurrent.futures.Executor, optional
        Any executor to run on instead.

    Returns
    -------
    Study
        Its table of `runs`, and their `summary()`.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> len(ex.study("budget", data, runs=1, workers=1).runs)
    4
    """
    plan = plan_study(name, require_dataset(data), runs, seed, criterion)
    return finish(plan, data, out, workers=workers, scheduler=scheduler, executor=executor)


def sweep(
    data: Dataset,
    parameter: str,
    values: Iterable[Any],
    out: str | Path | None = None,
    *,
    runs: int = 10,
    seed: int = 0,
    regions: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    executor: Executor | None = None,
    **settings: Any,
) -> Study:
    """Compare several values of one setting, each over several seeds.

    Parameters
    ----------
    data : Dataset
        The network or the flows, from `load`.
    parameter : str
        The keyword of `evolve` or `infer_regions` to vary: any but the criterion and the seeds.
        Settings that it needs are turned on, such as `spatial` for the regions' `decay`.
    values : iterable
        Its values. For an operator, they can include your own functions.
    out : str or path, optional
        A folder for `runs.csv` and `report.html`. A sweep that was stopped goes on from it.
    runs : int
        The number of runs of each value.
    seed : int
        The seed of the first run. Later runs count up from it.
    regions : bool
        Whether to run `infer_regions` in place of `evolve`.
    workers : int, optional
        The number of local processes; by default, one for each core.
    scheduler : str, optional
        The address of a Dask scheduler to run on instead.
    executor : concurrent.futures.Executor, optional
        Any executor to run on instead.
    **settings
        Other keywords of `evolve` or `infer_regions`, which all runs share.

    Returns
    -------
    Study
        Its table of `runs`, and their `summary()`.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> study = ex.sweep(data, "elite", [0, 4], runs=2, method="paper", workers=1)
    >>> study.summary()["count"].to_dict()
    {'0': 2, '4': 2}
    """
    keywords = [*inspect.signature(sweep).parameters][:-1]
    fixable = [name for name in declared(RegionSettings if regions else Settings) if name != "seed"]
    require_known("sweep", settings, [*keywords, *fixable])
    plan = plan_sweep(parameter, values, runs, seed, regions, **settings)
    return finish(
        plan, require_dataset(data), out, workers=workers, scheduler=scheduler, executor=executor
    )


def finish(
    plan: Plan, data: Dataset, out: str | Path | None, keep: Sequence[Path] = (), **where: Any
) -> Study:
    if out is None:
        return _run(plan, data, None, where)
    folder = Path(out).expanduser()
    with locked(folder):
        check_folder(folder, _RESULTS, keep)
        refuse_users_files(folder, _RESULTS, _RESULTS if (folder / JOURNAL_NAME).exists() else ())
        result = _run(plan, data, folder, where)
        from explorer.exports.pages.report import report_content  # loads matplotlib

        files = {"runs.csv": csv_content(result.runs), "report.html": report_content(result)}
        write_files(folder, files, keep)
    return result


def _run(plan: Plan, data: Dataset, folder: Path | None, where: dict[str, Any]) -> Study:
    with closing(run_plan(plan, data, folder, **where)) as stages:
        result = next(stages)
        done = len(result.outcomes)
        with tqdm(
            total=result.total, initial=done, unit=" runs", smoothing=0, disable=None, leave=False
        ) as bar:
            for result in stages:
                bar.update(len(result.outcomes) - bar.n)
                if folder:  # load what the report needs while the workers are busy
                    for module in _REPORT_NEEDS:
                        import_module(module)
    return result
