"""What each command does. Results go to standard output or a folder, the rest to standard error."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from tqdm import tqdm

from explorer.data.dataset import Dataset
from explorer.errors import require_whole
from explorer.io.catalogue import CATALOGUE
from explorer.io.files import read_tree
from explorer.io.loading import load
from explorer.io.options import ReadOptions
from explorer.io.results import Files, check_folder, hierarchy_files, run_files, write_files
from explorer.regions.checking import check_regions
from explorer.regions.inference import last_hierarchy, region_stages
from explorer.regions.settings import RegionSettings
from explorer.trees.evolution import breed
from explorer.trees.run import Run
from explorer.trees.settings import Settings


def serve(arguments: Namespace) -> None:
    from explorer.cli.server import run_server  # loads Panel

    datasets = [_load(data, arguments) for data in arguments.data]
    run_server(
        datasets,
        arguments.address,
        arguments.port,
        arguments.allow_origin,
        not arguments.no_browser,
    )


def info(arguments: Namespace) -> None:
    print(json.dumps(_load(arguments.data, arguments).info(), indent=2))


def score(arguments: Namespace) -> None:
    dataset = _load(arguments.data, arguments)
    scores = read_tree(dataset.network, arguments.tree).scores()
    _tell([*dataset.notes, *dataset.network.notes])
    print(json.dumps(scores, indent=2))


def evolve(arguments: Namespace) -> None:
    settings = Settings.of(**_given(arguments, Settings))
    check_folder(arguments.out)
    dataset = _load(arguments.data, arguments)
    if arguments.start_tree:
        settings = replace(settings, start=read_tree(dataset.network, arguments.start_tree))
    bred = breed(dataset.network, settings, arguments.threads)
    with _progress(bred, total=settings.generations + 1, unit=" generations") as shown:
        run = Run.collect(dataset, settings, shown)
    _write(arguments, run_files(run), [*dataset.notes, *dataset.network.notes, repr(run)])


def regions(arguments: Namespace) -> None:
    settings = RegionSettings(**_given(arguments, RegionSettings))
    counts = [require_whole("k", k, 1) for k in arguments.k or (5, 12)]
    check_folder(arguments.out)
    dataset = _load(arguments.data, arguments)
    with _progress(region_stages(dataset, **settings.describe()), unit=" steps") as stages:
        hierarchy = last_hierarchy(stages)
    check = None
    if arguments.check:
        with _progress(total=1, bar_format="checking {percentage:3.0f}%|{bar}|") as bar:
            check = check_regions(hierarchy, on_step=lambda done: bar.update(done - bar.n))
    unattainable = [
        f"No level gives {k} regions; the column k{k} holds {hierarchy.attainable(k)}."
        for k in counts
        if hierarchy.attainable(k) != k
    ]
    notices = [*dataset.notes, *hierarchy.notes, *unattainable, repr(hierarchy)]
    _write(arguments, hierarchy_files(hierarchy, counts, arguments.pairs, check), notices)


def _given(arguments: Namespace, settings: type) -> dict[str, Any]:
    values = {field.name: getattr(arguments, field.name, None) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _load(data: str, arguments: Namespace) -> Dataset:
    return load(
        data,
        getattr(arguments, "places", None),
        getattr(arguments, "distances", None),
        **_given(arguments, ReadOptions),
    )


def _progress(*steps: Any, **style: Any) -> Any:
    return tqdm(*steps, disable=None, leave=False, **style)  # None: only on a terminal


def _write(arguments: Namespace, files: Files, notices: list[str]) -> None:
    inputs = [] if arguments.data in CATALOGUE else [Path(arguments.data).expanduser()]
    inputs += [
        path
        for path in (
            getattr(arguments, name, None) for name in ("start_tree", "places", "distances")
        )
        if path
    ]
    _tell([*notices, *write_files(arguments.out, files, keep=inputs)])


def _tell(notices: Iterable[str]) -> None:
    for notice in notices:
        print(notice, file=sys.stderr)
