"""What each command does. Results go to standard output or a folder, the rest to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from explorer.cli.tree_file import read_tree
from explorer.data.dataset import Dataset
from explorer.data.samplers import parse_sample, shrink
from explorer.errors import require_whole
from explorer.exports.folders import hierarchy_files, left_over, run_files
from explorer.exports.resuming import resume as resumed
from explorer.exports.saved import SAVED_NAME, reopen
from explorer.reading.file import File
from explorer.reading.loading import load
from explorer.reading.options import ReadOptions
from explorer.regions.checking import check_regions
from explorer.regions.hierarchy import MOST_PAIRS_PLACES, Hierarchy, require_table_fits
from explorer.regions.inference import last_hierarchy, region_stages
from explorer.regions.settings import RegionSettings
from explorer.trees.evolution import breed
from explorer.trees.run import Run
from explorer.trees.settings import Settings
from explorer.writing import Content, check_folder, write_files


def serve(arguments: Namespace) -> None:
    from explorer.cli.server import run_server  # loads Panel

    datasets = [_load(data, arguments) for data in arguments.data]
    run_server(
        datasets,
        arguments.address,
        arguments.port,
        arguments.allow_origin,
        arguments.basic_auth,
        not arguments.no_browser,
        arguments.prefix,
    )


def info(arguments: Namespace) -> None:
    print(json.dumps(_load(arguments.data, arguments).info(), indent=2))


def score(arguments: Namespace) -> None:
    dataset = _load(arguments.data, arguments)
    scores = read_tree(dataset.network, File.at(arguments.tree)).scores()
    _tell(dataset.receipt())
    print(json.dumps(scores, indent=2))


def evolve(arguments: Namespace) -> None:
    settings = Settings.of(**_given(arguments, Settings))
    check_folder(arguments.out)
    dataset = _load(arguments.data, arguments)
    if arguments.start_tree:
        settings = replace(
            settings, start=read_tree(dataset.network, File.at(arguments.start_tree))
        )
    bred = breed(dataset.network, settings, arguments.threads)
    with _progress(bred, total=settings.generations + 1, unit=" generations") as shown:
        run = Run.collect(dataset, settings, shown)
    _write(arguments, run_files(run), [*dataset.receipt(), repr(run)])


def regions(arguments: Namespace) -> None:
    settings = RegionSettings(**_given(arguments, RegionSettings))
    counts = _counts(arguments)
    check_folder(arguments.out)
    dataset = _load(arguments.data, arguments)
    if arguments.pairs:
        require_table_fits(dataset, "pairs", MOST_PAIRS_PLACES)
    with _progress(region_stages(dataset, **settings.describe()), unit=" steps") as stages:
        hierarchy = last_hierarchy(stages)
    check = None
    if arguments.check:
        with _progress(total=1, bar_format="checking {percentage:3.0f}%|{bar}|") as bar:
            check = check_regions(hierarchy, on_step=lambda done: bar.update(done - bar.n))
    files = hierarchy_files(hierarchy, counts, arguments.pairs, check)
    notices = _region_notices(hierarchy, counts)
    if check:
        notices += [notice for notice in check.notices(counts) if notice not in notices]
    _write(arguments, files, notices)
    _tell(left_over(arguments.out, files))


def resume(arguments: Namespace) -> None:
    counts = _counts(arguments)
    check_folder(arguments.out)
    watch = partial(_progress, unit=" generations")
    result = resumed(reopen(arguments.run), arguments.generations, watch)
    if isinstance(result, Run):
        _tell([repr(result), *write_files(arguments.out, run_files(result))])
    else:
        files = hierarchy_files(result, counts, False, None)
        _tell([*_region_notices(result, counts), *write_files(arguments.out, files)])
        _tell(left_over(arguments.out, files))


def export(arguments: Namespace) -> None:
    from explorer.exports.offers import write_export  # loads Bokeh

    check_folder(arguments.out.parent)
    result = reopen(arguments.run)
    _tell(write_export(result, arguments.out, arguments.what, arguments.k, _saved(arguments)))


def replay(arguments: Namespace) -> None:
    from explorer.exports.replay import replay_content

    out = arguments.out
    check_folder(out.parent)
    content = replay_content(reopen(arguments.run), require_whole("k", arguments.k, 1))
    _tell(write_files(out.parent, {out.name: content}, _saved(arguments)))


def study(arguments: Namespace) -> None:
    from explorer.exports.study_files import finish
    from explorer.studies.plans import plan_study

    dataset = _load(arguments.data, arguments)
    plan = plan_study(arguments.study, dataset, arguments.runs, arguments.seed, arguments.criterion)
    where = {"workers": arguments.workers, "scheduler": arguments.scheduler}
    result = finish(plan, dataset, arguments.out, _inputs(arguments), **where)
    _tell([*dataset.receipt(), repr(result)])


def _saved(arguments: Namespace) -> list[Path]:
    return [arguments.run, arguments.run / SAVED_NAME]


def _counts(arguments: Namespace) -> list[int]:
    return [require_whole("k", k, 1) for k in arguments.k or (5, 12)]


def _region_notices(hierarchy: Hierarchy, counts: list[int]) -> list[str]:
    most = hierarchy.most_regions
    unattainable = [
        f"Only {most:,} places count, so the column k{k} holds {most:,} regions."
        for k in counts
        if k > most
    ]
    return [*hierarchy.dataset.notes, *hierarchy.notes, *unattainable, repr(hierarchy)]


def _given(arguments: Namespace, settings: type) -> dict[str, Any]:
    values = {field.name: getattr(arguments, field.name, None) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _load(data: str, arguments: Namespace) -> Dataset:
    dataset = load(
        data,
        getattr(arguments, "places", None),
        getattr(arguments, "distances", None),
        **_given(arguments, ReadOptions),
    )
    for sample in arguments.shrink:
        dataset = shrink(dataset, *parse_sample(sample))
    return dataset


def _progress(*steps: Any, **style: Any) -> Any:
    return tqdm(*steps, disable=None, leave=False, **style)  # None: only on a terminal


def _write(arguments: Namespace, files: dict[str, Content], notices: list[str]) -> None:
    _tell([*notices, *write_files(arguments.out, files, keep=_inputs(arguments))])


def _inputs(arguments: Namespace) -> list[Path]:
    given = (
        getattr(arguments, name, None) for name in ("data", "start_tree", "places", "distances")
    )
    return [Path(path).expanduser() for path in given if path]


def _tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)
