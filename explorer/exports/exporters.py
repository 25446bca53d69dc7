"""Every file that a result can be exported as."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from typing import Any

import pandas as pd

from explorer.data.arrays import Array
from explorer.exports.pages.map.page import map_page
from explorer.exports.pages.replay import replay_content
from explorer.exports.pictures import history_picture, pictures_of
from explorer.exports.saved.archive import SAVED_NAME, saved_content
from explorer.exports.tables import menu_files, menu_lists, region_files, travel_files, tree_files
from explorer.exports.tables.partition_files import (
    geojson_content,
    history_tables,
    partition_tables,
)
from explorer.plots.legend import Picture
from explorer.plots.trees.tree_figure import Drawing
from explorer.region_calls import as_partition, hierarchy_to_save
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.partition import Partition
from explorer.regions.periods.tracking import RegionHistory
from explorer.studies.running import Study
from explorer.trees.run import Run
from explorer.trees.tree import Tree
from explorer.writing import Content, csv_content, json_content, xlsx_content

# Calling an exporter copies what the figures show, so it belongs on the thread that changes them.
# It returns a function that does the slow work, which can run on any thread.
Exporter = Callable[[], Callable[[], Content]]
Exporters = dict[str, Exporter]  # by file name

PICTURE_FORMATS = ("svg", "png", "pdf")
TABLE_FORMATS = ("csv", "xlsx")


def exporters_for(result: Any, k: int | None = None) -> Exporters:
    result = as_partition(result, k)
    exporters = picture_exporters(**pictures_of(result))
    if isinstance(result, Run):
        return (
            exporters
            | drawing_exporters(cache(lambda: Drawing.of(result.best)))
            | run_exporters(result)
            | menu_exporters(result.best)
            | travel_exporters(result.best)
        )
    if isinstance(result, Tree):
        return (
            exporters
            | drawing_exporters(cache(lambda: Drawing.of(result)))
            | menu_exporters(result)
            | travel_exporters(result)
        )
    if isinstance(result, Partition):
        return exporters | partition_exporters(result)
    if isinstance(result, RegionHistory):
        return exporters | table_exporters(**history_tables(result))
    if isinstance(result, Study):
        return exporters | _study_documents(result)
    if isinstance(result, Check):
        return exporters | table_exporters(how_many=result.by_k.reset_index)
    if isinstance(result, pd.DataFrame):
        return exporters | table_exporters(guides=result.reset_index)
    return exporters


def in_background(make: Callable[[], Content]) -> Exporter:
    """An exporter that has nothing to copy from the page."""
    return lambda: make


def _copy_picture(make: Callable[[], Picture], format_: str) -> Callable[[], Content]:
    from explorer.exports.printing.figures import copied, picture_content  # loads matplotlib

    figure = copied(make())
    return lambda: picture_content(figure(), format_)


def picture_exporters(**makers: Callable[[], Picture]) -> Exporters:
    return {
        f"{name.replace('_', '-')}.{format_}": partial(_copy_picture, make, format_)
        for name, make in makers.items()
        for format_ in PICTURE_FORMATS
    }


def table_exporters(**makers: Callable[[], pd.DataFrame]) -> Exporters:
    def write(name: str, format_: str) -> Content:
        table = makers[name]()
        return csv_content(table) if format_ == "csv" else xlsx_content(name, table)

    return {
        f"{name.replace('_', '-')}.{format_}": in_background(partial(write, name, format_))
        for name in makers
        for format_ in TABLE_FORMATS
    }


def drawing_exporters(drawing: Callable[[], Drawing]) -> Exporters:
    def graph_file(write: Callable[[Tree, Array], Content]) -> Exporter:
        return in_background(lambda: write(drawing().tree, drawing().points))

    tables = table_exporters(
        nodes=lambda: tree_files.node_table(drawing().tree, drawing().points),
        tree=lambda: tree_files.edge_table(drawing().tree),
    )
    return tables | {
        "tree.graphml": graph_file(tree_files.graphml_content),
        "tree.gexf": graph_file(tree_files.gexf_content),
    }


def menu_exporters(tree: Tree) -> Exporters:
    tables = {"menu": partial(menu_files.menu_table, tree)}
    if tree.network.constraints.unreached:
        tables["unreached"] = partial(menu_files.unreached_table, tree)
    return table_exporters(**tables) | {
        "menu.json": in_background(partial(menu_files.menu_json, tree)),
        "menu.html": in_background(partial(menu_files.menu_page, tree)),
        "menu.md": in_background(partial(menu_lists.markdown_list, tree)),
        "menu.yml": in_background(partial(menu_lists.mkdocs_nav, tree)),
    }


def travel_exporters(tree: Tree) -> Exporters:
    exporters = table_exporters(**travel_files.travel_tables(tree))
    if tree.network.places:
        exporters["loads.geojson"] = in_background(partial(travel_files.geojson_content, tree))
    return exporters


def run_exporters(run: Run, rival_scores: Sequence[float] = (), rival_name: str = "") -> Exporters:
    def history(format_: str) -> Content:
        # Finding the optimum can take seconds, so even the figure is built in the background.
        write = _copy_picture(partial(history_picture, run, rival_scores, rival_name), format_)
        return write()

    pictures = {
        f"history.{format_}": in_background(partial(history, format_))
        for format_ in PICTURE_FORMATS
    }
    tables = table_exporters(history=run.history.reset_index, **menu_files.run_tables(run))
    replay = {"replay.html": in_background(lambda: replay_content(run))}
    return pictures | tables | replay | _result_exporters(run)


def partition_exporters(partition: Partition) -> Exporters:
    """The files other than pictures, of the regions and of any hierarchy that they are cut from."""
    exporters, hierarchy = table_exporters(**partition_tables(partition)), partition.hierarchy
    if partition.dataset.places:
        exporters["regions.geojson"] = in_background(lambda: geojson_content(partition))
    exporters["map.html"] = exporters["replay.html"] = in_background(lambda: map_page(partition))
    if hierarchy is None:
        return exporters
    exporters |= table_exporters(linkage=lambda: region_files.linkage_table(hierarchy))
    exporters["pairs.csv"] = in_background(lambda: csv_content(hierarchy.pairs()))
    exporters["hierarchy.nwk"] = in_background(lambda: region_files.newick_content(hierarchy))
    return exporters | _result_exporters(hierarchy_to_save(partition))


def _study_documents(study: Study) -> Exporters:
    def report() -> Content:
        from explorer.exports.pages.report import report_content  # loads matplotlib

        return report_content(study)

    return table_exporters(runs=lambda: study.runs) | {"report.html": in_background(report)}


def _result_exporters(result: Run | Hierarchy) -> Exporters:
    return {
        "summary.json": in_background(lambda: json_content(result.summary())),
        SAVED_NAME: in_background(lambda: saved_content(result)),
    }
