"""Writing one file of a result, chosen by the file's name."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from explorer.errors import ExplorerError
from explorer.exports.exporters import PICTURE_FORMATS, TABLE_FORMATS, Exporters, exporters_for
from explorer.exports.saved.result_files import SUMMARY_NAME
from explorer.exports.saved.run_folder import write_summary
from explorer.writing import is_among, write_files

# The tables and pictures of all kinds of result. A file with such a stem never gets another one.
_KNOWN_STEMS = frozenset((
    "alluvial", "boxes", "compared-table", "criteria", "degrees", "dendrogram", "density",
    "differences", "edits", "fit", "guides", "history", "how-many", "icicle", "keep", "leaning",
    "linkage", "map", "menu", "moves", "nodes", "pairs", "period-table", "periods", "region-flows",
    "region-table", "regions", "rule-chart", "runs", "scores", "stability", "structure", "tree",
    "trees", "unreached", "visits", "detours", "loads", "shortcuts", "springs", "popular",
    "present-menu",
))  # fmt: skip


def export(result: Any, path: str | Path, what: str | None = None, k: int | None = None) -> None:
    """Write a result as a table, a graph file, shapes, a picture or a web page.

    Parameters
    ----------
    result : Tree, Run, list of Run, Hierarchy, Partition, RegionHistory, Check, DataFrame or Study
        What to write. A DataFrame must come from `compare_guides`.
    path : str or pathlib.Path
        The file. Its suffix gives the format, such as .csv, .xlsx, .svg, .png, .pdf, .graphml,
        .gexf, .geojson, .nwk, .json, .html, .md or .yml. An existing file is replaced.
    what : str, optional
        Which of the result's files of that format, such as "history" or "dendrogram". By default
        it is the table or picture that the path's stem names, or the first if the stem names none.
    k : int, optional
        The number of regions, for a hierarchy. By default it is cut as it was saved, or into 5.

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
    exporters = exporters_for(result, k)
    chosen = _choose(exporters, path, what)
    make_content = exporters[chosen]()
    if chosen == SUMMARY_NAME and is_among(path, [path.with_name(SUMMARY_NAME)]):
        return write_summary(path.parent, make_content(), keep)
    return write_files(path.parent, {path.name: make_content()}, keep)


def _choose(exporters: Exporters, path: Path, what: str | None) -> str:
    """The name of the file that `what`, or else the path, asks for."""
    stem, suffix = (what or path.stem).lower().replace("_", "-"), path.suffix.lower()
    if stem + suffix in exporters:
        return stem + suffix
    same_format = [name for name in exporters if Path(name).suffix == suffix]
    is_table_or_picture = suffix[1:] in (*TABLE_FORMATS, *PICTURE_FORMATS)
    names_another = is_table_or_picture and stem in _KNOWN_STEMS
    if what or names_another or not same_format:
        raise ExplorerError(
            f"This result cannot be exported as {what or path.stem}{suffix}. "
            f"Its files are: {', '.join(exporters)}."
        )
    return same_format[0]
