"""The library's calls that run a study to its end, and write its files."""

import inspect
from collections.abc import Iterable
from concurrent.futures import Executor
from contextlib import closing
from importlib import import_module
from pathlib import Path
from typing import Any

from tqdm import tqdm

from explorer.data.dataset import Dataset, require_dataset
from explorer.declaring import declared, require_known
from explorer.regions.settings import RegionSettings
from explorer.studies.plans import Plan, plan_study, plan_sweep
from explorer.studies.running import Study, run_plan
from explorer.trees.criteria import Criterion
from explorer.trees.settings import Settings
from explorer.writing import check_folder, csv_content, write_files

_REPORT_NEEDS = ("explorer.exports.report", "scipy.stats")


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
    """Redo an experiment: final, elite, mutation, budget, sampling, criteria or optima.

    Runs are made on all cores, on `workers` of them, on the Dask cluster at `scheduler`, or on any
    `executor`. With `out`, the folder gets `runs.csv` and `report.html`, and a study that was
    stopped goes on from there.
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
    """Run each value of a setting of `evolve` with `runs=10` seeds; the rest is as in `study`.

    With `regions=True` it is a setting of `infer_regions`. Further keywords hold other settings.
    """
    keywords = [*inspect.signature(sweep).parameters][:-1]
    fixable = [name for name in declared(RegionSettings if regions else Settings) if name != "seed"]
    require_known("sweep", settings, [*keywords, *fixable])
    plan = plan_sweep(parameter, values, runs, seed, regions, **settings)
    return finish(
        plan, require_dataset(data), out, workers=workers, scheduler=scheduler, executor=executor
    )


def finish(
    plan: Plan, data: Dataset, out: str | Path | None, keep: Iterable[Path] = (), **where: Any
) -> Study:
    folder = None if out is None else Path(out).expanduser()
    if folder:
        check_folder(folder)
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
    if folder:
        from explorer.exports.report import report_content  # loads matplotlib

        write_files(
            folder,
            {"runs.csv": csv_content(result.runs), "report.html": report_content(result)},
            keep,
        )
    return result
