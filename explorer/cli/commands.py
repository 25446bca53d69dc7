"""What each command does. Results go to standard output or a folder, the rest to standard error."""

import json
from argparse import Namespace
from contextlib import AbstractContextManager
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer.cli.finishing import finish_regions, finish_run
from explorer.cli.reporting import (
    annotations_from,
    edited,
    refuse_for_trees,
    regions_to_export,
    renamed,
    with_names_of,
    without_cuts,
)
from explorer.cli.telling import tell
from explorer.cli.tree_file import read_scored, read_start
from explorer.data.dataset import Dataset
from explorer.data.network import MAX_TOPICS_NODES
from explorer.data.samplers import parse_sample, shrink
from explorer.errors import ExplorerError
from explorer.exports.saved.archive import SAVED_NAME, reopen
from explorer.exports.saved.result_files import run_names
from explorer.exports.saved.resuming import refuse_generations
from explorer.exports.saved.run_folder import RunFolder, run_folder
from explorer.reading.file import File
from explorer.reading.loading import load, reading_options
from explorer.reading.node_rows import read_rows
from explorer.reading.options import ReadOptions
from explorer.reading.sites.built import built_in, menu_of
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import infer_regions
from explorer.regions.outputs import RegionOutputs
from explorer.regions.partitions.cut import Annotations
from explorer.regions.partitions.edits import edit_outcomes
from explorer.regions.partitions.partition import Partition, of_hierarchy
from explorer.regions.settings import RegionSettings
from explorer.stopping import interruptibly
from explorer.trees.genetic.evolution import breed, own_start
from explorer.trees.menus.constraining import network_for, node_numbers
from explorer.trees.node_tables import Rows
from explorer.trees.run import Run, with_limit
from explorer.trees.settings import TABLES, Settings
from explorer.writing import check_folder, write_files


def serve(arguments: Namespace) -> None:
    from explorer.cli.serving.server import run_server  # loads Panel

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
    criterion = Settings.of(criterion=arguments.criterion).criterion
    dataset = _load(arguments.data, arguments)
    tree = read_scored(dataset, arguments.root, _side_file(arguments.tree, arguments))
    network = tree.network
    scores = {criterion.name.replace("-", "_"): criterion.reported(tree).value} | tree.scores()
    if arguments.root is not None and not network.is_weighted:
        scores["topics"] = tree.topics if network.node_count <= MAX_TOPICS_NODES else None
    tell([*dataset.notes, *network.notes])
    print(json.dumps(scores, indent=2))


def evolve(arguments: Namespace) -> None:
    given = _given(arguments, Settings)
    if "menu" in given and (site := Path(given["menu"]).expanduser()).is_dir():
        given["menu"] = interruptibly(partial(menu_of, built_in(site)))
    paths = [name for name in TABLES if isinstance(given.get(name), Path)]
    files = {name: _side_file(given.pop(name), arguments) for name in paths}
    # A slip is refused before the data is read.
    stand_in: dict[str, Any] = {"menu": [("page", "root")]} if "menu" in files else {}
    Settings.of(**given | stand_in)
    with _folder(arguments) as folder:
        dataset = _load(arguments.data, arguments)
        for name, file in files.items():
            rows = read_rows(name, file, node_numbers(dataset), reading_options(dataset))
            given[name] = Rows.of(rows, file.name)
        settings = Settings.of(**given)
        network = interruptibly(partial(network_for, dataset, settings))
        if arguments.start_tree:
            start = read_start(dataset, network, _side_file(arguments.start_tree, arguments))
            settings = replace(settings, start=own_start(start, network))
        folder.claim(dataset, run_names(network), settings)
        finish_run(folder, dataset, settings, breed(network, settings, arguments.threads))


def regions(arguments: Namespace) -> None:
    settings = RegionSettings(**_given(arguments, RegionSettings))
    outputs = RegionOutputs(**_given(arguments, RegionOutputs))
    with _folder(arguments) as folder:
        dataset = _load(arguments.data, arguments)
        earlier = with_names_of(folder.saved_run(dataset, settings), Annotations())
        annotations = annotations_from(arguments, dataset, earlier)
        fitted = None
        if arguments.edits:  # they name regions, and a slip must be refused before any file is made
            fitted = infer_regions(dataset, **settings.describe())
            unedited = of_hierarchy(fitted, outputs.cut, annotations).after_edits(0)
            annotations = edited(unedited, arguments).annotations
        finish_regions(folder, dataset, settings, outputs, annotations, fitted)


def resume(arguments: Namespace) -> None:
    with _folder(arguments) as folder:
        saved = reopen(arguments.run)
        if isinstance(saved, Hierarchy):
            _resume_regions(arguments, folder, saved)
        else:
            _resume_trees(arguments, folder, saved)


def _resume_regions(arguments: Namespace, folder: RunFolder, saved: Hierarchy) -> None:
    refuse_generations(arguments.generations)
    outputs = without_cuts(arguments, saved.outputs).changed(**_given(arguments, RegionOutputs))
    fitted = saved if saved.is_final else None
    earlier = with_names_of(folder.saved_run(saved.dataset, saved.settings), saved.annotations)
    annotations = annotations_from(arguments, saved.dataset, earlier)
    if arguments.rename or arguments.edits or arguments.undo:
        if fitted is None:
            raise ExplorerError(
                "--rename, --move and --merge need a finished search. Resume without them first."
            )
        regions = edited(of_hierarchy(fitted, outputs.cut, annotations), arguments)
        annotations = renamed(regions, arguments.rename).annotations
    finish_regions(folder, saved.dataset, saved.settings, outputs, annotations, fitted)


def _resume_trees(arguments: Namespace, folder: RunFolder, saved: Run) -> None:
    refuse_for_trees(arguments, *_given(arguments, RegionOutputs))
    run = with_limit(saved, arguments.generations)
    folder.claim(run.dataset, run_names(run.network), saved.settings, run.settings)
    finish_run(folder, run.dataset, run.settings, run.bred_from(run.last_generation), run.records)


def export(arguments: Namespace) -> None:
    from explorer.exports.export_call import write_export  # loads Bokeh

    result: Any = _to_export(arguments)
    if isinstance(result, Hierarchy):
        result = regions_to_export(arguments, result)
    else:
        refuse_for_trees(arguments)
    notices = write_export(result, arguments.out, arguments.what, None, _saved(arguments))
    if isinstance(result, Partition):
        notices = [*edit_outcomes(result), *result.notes, *notices]
    tell(notices)


def replay(arguments: Namespace) -> None:
    from explorer.exports.exporters import exporters_for  # loads Bokeh

    out = arguments.out
    content = exporters_for(_to_export(arguments), arguments.k)["replay.html"]()()
    tell(write_files(out.parent, {out.name: content}, _saved(arguments)))


def study(arguments: Namespace) -> None:
    from explorer.exports.study_calls import finish
    from explorer.studies.plans import plan_study

    check_folder(arguments.out)
    dataset = _load(arguments.data, arguments)
    plan = plan_study(arguments.study, dataset, arguments.runs, arguments.seed, arguments.criterion)
    where = {"workers": arguments.workers, "scheduler": arguments.scheduler}
    result = finish(plan, dataset, arguments.out, _inputs(arguments), **where)
    tell([*dataset.receipt(), repr(result)])


def _saved(arguments: Namespace) -> list[Path]:
    return [arguments.run, arguments.run / SAVED_NAME, *_inputs(arguments)]


def _to_export(arguments: Namespace) -> Run | Hierarchy:
    check_folder(arguments.out.parent, [arguments.out.name], _saved(arguments))
    return reopen(arguments.run)


def _folder(arguments: Namespace) -> AbstractContextManager[RunFolder]:
    return run_folder(arguments.out, _inputs(arguments), arguments.overwrite)


def _given(arguments: Namespace, settings: type) -> dict[str, Any]:
    values = {field.name: getattr(arguments, field.name, None) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


def _load(data: str, arguments: Namespace) -> Dataset:
    dataset = load(
        data,
        getattr(arguments, "places", None),
        getattr(arguments, "distances", None),
        getattr(arguments, "demand", None),
        **_given(arguments, ReadOptions),
    )
    for sample in arguments.shrink:
        dataset = shrink(dataset, *parse_sample(sample))
    return dataset


def _side_file(path: str, arguments: Namespace) -> File:
    return File.at(path).beside(arguments.encoding)


def _inputs(arguments: Namespace) -> list[Path]:
    names = (
        "data", "start_tree", *TABLES, "places", "distances", "demand", "compare", "towns",
    )  # fmt: skip
    given = (getattr(arguments, name, None) for name in names)
    return [Path(path).expanduser() for path in given if path]
