"""Every file that a result can be exported as."""

import sys
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from explorer.errors import ExplorerError
from explorer.exports import region_files, tree_files
from explorer.exports.pictures import pictures_of
from explorer.exports.replay import replay_content
from explorer.exports.saved import SAVED_NAME, regions_to_show, saved_content
from explorer.plots.legend import Picture
from explorer.plots.tree_figure import Drawing
from explorer.regions.checking import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.studies.running import Study
from explorer.trees.run import Run
from explorer.trees.tree import Tree
from explorer.writing import Content, csv_content, json_content, write_files, xlsx_content

# The files that a result can be exported as, by name. Each takes two calls: the first copies what
# the figures show, on the thread that changes them, and the second does the slow work elsewhere.
Offers = dict[str, Callable[[], Callable[[], Content]]]

_PICTURE_FORMATS = ("svg", "png")
_TABLE_FORMATS = ("csv", "xlsx")
# The tables and pictures of all kinds of result. A file with such a stem never gets another one.
_KNOWN_STEMS = frozenset((
    "boxes", "criteria", "degrees", "dendrogram", "density", "fit", "guides", "history",
    "how-many", "linkage", "map", "nodes", "pairs", "regions", "runs", "stability", "structure",
    "tree", "trees",
))  # fmt: skip


def export(result: Any, path: str | Path, what: str | None = None, k: int | None = None) -> None:
    """Write a result as a table, a graph file, shapes, a picture or a web page.

    Parameters
    ----------
    result : Tree, Run, list of Run, Hierarchy, Check, DataFrame or Study
        What to write. A DataFrame must come from `compare_guides`.
    path : str or pathlib.Path
        The file. Its suffix gives the format, such as .csv, .xlsx, .svg, .png, .graphml, .gexf,
        .geojson, .nwk, .json or .html. An existing file is replaced.
    what : str, optional
        Which of the result's files of that format, such as "history" or "dendrogram". By default
        it is the table or picture that the path's stem names, or the first if the stem names none.
    k : int, optional
        The number of regions, for a hierarchy. By default the one that it was saved with, or 5.

    Raises
    ------
    ExplorerError
        If the result has no such file. The message lists those that it has.

    See Also
    --------
    figure : A picture as a matplotlib figure, to change before it is written.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> import explorer as ex
    >>> tree = ex.baseline(ex.load("karate"))
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "tree.csv")
    ...     ex.export(tree, path)
    ...     print(path.read_text("utf-8-sig").splitlines()[0])
    child,parent
    """
    for notice in write_export(result, Path(path).expanduser(), what, k):
        print(notice, file=sys.stderr)


def write_export(
    result: Any, path: Path, what: str | None, k: int | None, keep: Sequence[Path] = ()
) -> list[str]:
    """Write one file, and return any notices about it. Files in `keep` are never replaced."""
    offers = offers_for(result, regions_to_show(result, k))
    make_content = offers[_choose(offers, path, what)]()
    return write_files(path.parent, {path.name: make_content()}, keep)


def _choose(offers: Offers, path: Path, what: str | None) -> str:
    """The name of the file that `what`, or else the path, asks for."""
    stem, suffix = (what or path.stem).lower().replace("_", "-"), path.suffix.lower()
    if stem + suffix in offers:
        return stem + suffix
    same_format = [name for name in offers if Path(name).suffix == suffix]
    is_table_or_picture = suffix[1:] in (*_TABLE_FORMATS, *_PICTURE_FORMATS)
    names_another = is_table_or_picture and stem in _KNOWN_STEMS
    if what or names_another or not same_format:
        raise ExplorerError(
            f"This result cannot be exported as {what or path.stem}{suffix}. "
            f"Its files are: {', '.join(offers)}."
        )
    return same_format[0]


def offers_for(result: Any, k: int = 5) -> Offers:
    offers = picture_offers(**pictures_of(result, k))
    if isinstance(result, Run):
        return offers | drawing_offers(cache(lambda: Drawing.of(result.best))) | run_offers(result)
    if isinstance(result, Tree):
        return offers | drawing_offers(cache(lambda: Drawing.of(result)))
    if isinstance(result, Hierarchy):
        return offers | hierarchy_offers(result, k)
    if isinstance(result, Study):
        return offers | _study_documents(result)
    if isinstance(result, Check):
        return offers | table_offers(how_many=result.by_k.reset_index)
    if isinstance(result, pd.DataFrame):
        return offers | table_offers(guides=result.reset_index)
    return offers


def later(make: Callable[[], Content]) -> Callable[[], Callable[[], Content]]:
    """An offer whose first step has nothing to copy."""
    return lambda: make


def picture_offers(**makers: Callable[[], Picture]) -> Offers:
    def copy(make: Callable[[], Picture], format_: str) -> Callable[[], Content]:
        from explorer.exports.printing import picture_content, to_matplotlib  # loads matplotlib

        return partial(picture_content, to_matplotlib(make()), format_)

    return {
        f"{name.replace('_', '-')}.{format_}": partial(copy, make, format_)
        for name, make in makers.items()
        for format_ in _PICTURE_FORMATS
    }


def table_offers(**makers: Callable[[], pd.DataFrame]) -> Offers:
    def write(name: str, format_: str) -> Content:
        table = makers[name]()
        return csv_content(table) if format_ == "csv" else xlsx_content(name, table)

    return {
        f"{name.replace('_', '-')}.{format_}": later(partial(write, name, format_))
        for name in makers
        for format_ in _TABLE_FORMATS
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
    return offers_for(study)


def _study_documents(study: Study) -> Offers:
    def report() -> Content:
        from explorer.exports.report import report_content  # loads matplotlib

        return report_content(study)

    return table_offers(runs=lambda: study.runs) | {"report.html": later(report)}


def _result_offers(result: Run | Hierarchy, k: int) -> Offers:
    return {
        "summary.json": later(lambda: json_content(result.summary())),
        "replay.html": later(lambda: replay_content(result, k)),
        SAVED_NAME: later(lambda: saved_content(result, k)),
    }
