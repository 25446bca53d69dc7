"""Every file that a result can be taken away as."""

import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.errors import ExplorerError, require_whole
from explorer.exports import pictures, region_files, tree_files
from explorer.exports.replay import replay_content
from explorer.exports.saved import SAVED_NAME, saved_content
from explorer.plots.legend import Picture
from explorer.plots.study_pictures import study_pictures
from explorer.plots.tree_figure import Drawing
from explorer.reading.catalogue.entries import label_of
from explorer.regions.checking import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.studies.running import Study
from explorer.trees.comparison import good_bad_ugly
from explorer.trees.run import Run
from explorer.trees.tree import Tree
from explorer.writing import Content, csv_content, json_content, write_files, xlsx_content

# By file name. Calling an offer copies what is on show; calling what it returns may take long.
Offers = dict[str, Callable[[], Callable[[], Content]]]


def export(result: Any, path: str | Path, what: str | None = None, k: int = 5) -> None:
    """Write a table, a graph file, shapes, a picture or a page; the suffix gives the format.

    `result` is a tree, a run, several runs, a hierarchy, its check, a study, or a table of guides.
    `what` picks among its files of that format, and is by default the path's stem if that is one of
    them, and else the first. `k` is the number of regions.
    """
    for notice in write_export(result, Path(path).expanduser(), what, k):
        print(notice, file=sys.stderr)


def write_export(
    result: Any, path: Path, what: str | None, k: int, keep: Sequence[Path] = ()
) -> list[str]:
    offers, suffix = offers_for(result, require_whole("k", k, 1)), path.suffix.lower()
    alike = [name for name in offers if Path(name).suffix == suffix]
    name = f"{what or path.stem}{suffix}"
    if name not in offers and (what or not alike):
        raise ExplorerError(f"{name} is not on offer. There are: {', '.join(offers)}.")
    content = offers[name if name in offers else alike[0]]()()
    return write_files(path.parent, {path.name: content}, keep)


def offers_for(result: Any, k: int = 5) -> Offers:
    if isinstance(result, Run):
        title = pictures.run_title(result) + ", best tree"
        return (
            _tree_offers(title, result.best)
            | picture_offers(history=lambda: pictures.history_picture(result))
            | run_offers(result)
        )
    if isinstance(result, Tree):
        return _tree_offers("A spanning tree", result)
    if isinstance(result, Hierarchy):
        return picture_offers(
            map=lambda: pictures.map_picture(result, k),
            dendrogram=lambda: pictures.dendrogram_picture(result, k),
            fit=lambda: pictures.fit_picture(result),
        ) | hierarchy_offers(result, k)
    if isinstance(result, Study):
        return study_offers(result)
    if isinstance(result, Check):
        return picture_offers(how_many=lambda: pictures.how_many_picture(result)) | table_offers(
            how_many=result.by_k.reset_index
        )
    if isinstance(result, pd.DataFrame) and result.index.names == ["guide", "strategy"]:
        return picture_offers(guides=lambda: pictures.guides_picture(result)) | table_offers(
            guides=result.reset_index
        )
    if isinstance(result, Sequence) and all(isinstance(run, Run) for run in result):
        trees = {
            f"The {name}: ": choice.tree for name, choice in good_bad_ugly(result)._asdict().items()
        }
        title = label_of(result[0].dataset)
        return picture_offers(
            trees=lambda: pictures.trees_picture(
                title, {n: Drawing.of(t) for n, t in trees.items()}
            ),
            structure=lambda: pictures.structure_picture(title, trees),
        )
    raise TypeError(f"Cannot export a {type(result).__name__}.")


def later(make: Callable[[], Content]) -> Callable[[], Callable[[], Content]]:
    """An offer with nothing to copy first."""
    return lambda: make


def picture_offers(**makers: Callable[[], Picture]) -> Offers:
    def copy(make: Callable[[], Picture], format_: str) -> Callable[[], Content]:
        from explorer.exports.printing import picture_content, set_in_print  # loads matplotlib

        return partial(picture_content, set_in_print(make()), format_)

    return {
        f"{name.replace('_', '-')}.{format_}": partial(copy, make, format_)
        for name, make in makers.items()
        for format_ in ("svg", "png")
    }


def table_offers(**makers: Callable[[], pd.DataFrame]) -> Offers:
    def write(name: str, format_: str) -> Content:
        table = makers[name]()
        return csv_content(table) if format_ == "csv" else xlsx_content(name, table)

    return {
        f"{name.replace('_', '-')}.{format_}": later(partial(write, name, format_))
        for name in makers
        for format_ in ("csv", "xlsx")
    }


def drawing_offers(drawing: Callable[[], Drawing]) -> Offers:
    return table_offers(
        nodes=lambda: tree_files.node_table(*drawing()[:2]),
        tree=lambda: tree_files.edge_table(drawing().tree),
    ) | {
        "tree.graphml": later(lambda: tree_files.graphml_content(*drawing()[:2])),
        "tree.gexf": later(lambda: tree_files.gexf_content(*drawing()[:2])),
    }


def run_offers(run: Run) -> Offers:
    return table_offers(history=run.history.reset_index) | _result_offers(run, 0)


def hierarchy_offers(hierarchy: Hierarchy, k: int) -> Offers:
    offers = table_offers(
        regions=lambda: region_files.membership_table(hierarchy, [k, *range(2, 13)]),
        linkage=lambda: region_files.linkage_table(hierarchy),
    )
    offers["pairs.csv"] = later(lambda: csv_content(hierarchy.pairs()))
    offers["hierarchy.nwk"] = later(lambda: region_files.newick_content(hierarchy))
    if hierarchy.dataset.places:
        offers["regions.geojson"] = later(lambda: region_files.geojson_content(hierarchy, k))
    return offers | _result_offers(hierarchy, k)


def study_offers(study: Study) -> Offers:
    def report() -> Content:
        from explorer.exports.report import report_content  # loads matplotlib

        return report_content(study)

    made = study_pictures(study)
    offers = picture_offers(**{name: partial(made.__getitem__, name) for name in made})
    return offers | table_offers(runs=lambda: study.runs) | {"report.html": later(report)}


def _result_offers(result: Run | Hierarchy, k: int) -> Offers:
    return {
        "summary.json": later(lambda: json_content(result.summary())),
        "replay.html": later(lambda: replay_content(result, k)),
        SAVED_NAME: later(lambda: saved_content(result)),
    }


def _tree_offers(title: str, tree: Tree) -> Offers:
    drawing = cache(lambda: Drawing.of(tree))
    return picture_offers(
        tree=lambda: pictures.trees_picture(title, {"": drawing()}),
        structure=lambda: pictures.structure_picture(title, {"": tree}),
    ) | drawing_offers(drawing)
