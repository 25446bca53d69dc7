"""Reading a partition of the places, such as provinces, from a table or a column of the places."""

import os
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import pandas as pd

from explorer.data.dataset import Dataset, require_dataset
from explorer.data.labels import label_texts
from explorer.errors import ExplorerError, some
from explorer.reading.file import File
from explorer.reading.options import ReadOptions
from explorer.reading.places.joining import node_finder, refuse_chance_matches
from explorer.reading.places.shapes import holds_shapes, read_layers
from explorer.reading.tables.delimited import read_delimited
from explorer.reading.tables.header import LONGEST_TITLE
from explorer.reading.tables.names import locate
from explorer.reading.tables.parquet import read_parquet
from explorer.reading.tables.table import Table
from explorer.reading.tables.workbook import read_sheets

_Columns = dict[str, list[str]]
_NO_GROUP = {"", "NA", "N/A", "#N/A", "NULL", "NaN", "nan"}
_ID_TITLES = ("id", "node")
_INDEX_TITLE = re.compile(r"column 1|unnamed: \d+|index|row|fid|objectid", re.IGNORECASE)
_OWN_TITLE = re.compile(r"region|level|rule|k\d+")
_NEARLY_ALL = 0.8
_MOST_GROUPS_A_PLACE = 0.95


def load_groups(
    data: Dataset,
    source: str | Path | File,
    *,
    column: str | None = None,
    encoding: str | None = None,
) -> pd.Series:
    """Read each place's group, such as its province, for `partition` and `compared_with`.

    Parameters
    ----------
    data : Dataset
        The flows, from `load`.
    source : str or path
        The name of a column of the data's places, or a file: a table of node and group as text,
        a workbook or Parquet, or shapes. Its column of ids is found by the ids in it.
    column : str, optional
        The file's column of groups. It is needed where several columns could hold them.
    encoding : str, optional
        The file's encoding. By default, a file that is not Unicode has the one that the data's
        file was loaded with, or else it is detected.

    Returns
    -------
    pandas.Series
        Each place's label as text, indexed by node. Places that the file lacks have none, nor have
        those with -1. 0 is a group, except in the files of regions that this package writes.

    Examples
    --------
    >>> import pandas as pd
    >>> import explorer as ex
    >>> flows = pd.DataFrame({"from": [*"abc"], "to": [*"bca"]})
    >>> places = pd.DataFrame({"id": [*"abc"], "lat": [1, 2, 3], "lon": 0, "side": [*"SSN"]})
    >>> ex.load_groups(ex.load(flows, places), "side").to_dict()
    {'a': 'S', 'b': 'S', 'c': 'N'}
    """
    own = data.places.groups if require_dataset(data).places and data.places else {}
    if isinstance(source, str) and source in own:
        return _series(data, source, _cleaned(data, source, own[source]))
    if not isinstance(source, str | os.PathLike | File):
        raise TypeError(f"source must be a path or a column's name, not a {type(source).__name__}.")
    if not isinstance(source, File) and own and not Path(source).expanduser().is_file():
        raise ExplorerError(
            f"{str(source)!r} is neither a file nor a column that groups the places; "
            f"those are {some(list(own), 20)}."
        )
    file = source if isinstance(source, File) else File.at(source)
    if data.recipe:
        file = file.beside(dict(data.recipe.options).get("encoding"))
    columns, key, nodes = _table_with_ids(data, file, encoding)
    refuse_chance_matches(file.name, data.flows.ids, columns[key], nodes)
    title = _group_column(file.name, columns, key, nodes, column)
    labels = [""] * len(data.names)
    no_group = _words_for_no_group(columns[title])
    if _is_own_file(columns, title):
        no_group = no_group | {"0"}
    for node, label in zip(nodes, columns[title], strict=True):
        if node < 0 or label in no_group:
            continue
        if labels[node] not in ("", label):
            raise ExplorerError(
                f"{file.name} puts {data.flows.ids[node]!r} in both {labels[node]!r} and {label!r}."
            )
        labels[node] = label
    labels = _cleaned(data, title, labels)
    if not any(labels):
        raise ExplorerError(f"{file.name}: the column {title!r} is empty for all places.")
    is_untitled = title.startswith("column ") or title.casefold() in ("group", "region")
    return _series(data, PurePosixPath(file.name).stem if is_untitled else title, labels)


def _words_for_no_group(labels: Sequence[str]) -> set[str]:
    """Among other codes of two capitals, NA is one too, such as North America's."""
    others = set(labels) - _NO_GROUP
    are_codes = bool(others) and all(re.fullmatch("[A-Z]{2}", label) for label in others)
    return _NO_GROUP - {"NA"} if are_codes else _NO_GROUP


def _is_own_file(columns: _Columns, title: str) -> bool:
    """Whether the column is of our `regions.csv`: it has 0 just where another has no region."""
    is_zero = [text == "0" for text in columns[title]]
    if not _OWN_TITLE.fullmatch(title) or "node" not in columns:
        return False
    if "region_name" in columns and is_zero == [not text for text in columns["region_name"]]:
        return True
    sections = [own for name, own in columns.items() if name[:1] == "k" and name[1:] in own]
    return any(is_zero == [text == "0" for text in own] for own in sections)


def _cleaned(data: Dataset, title: str, labels: Sequence[str]) -> list[str]:
    return list(label_texts(_series(data, title, labels), data))


def _series(data: Dataset, title: str, labels: Sequence[str]) -> pd.Series:
    return pd.Series([label or None for label in labels], data.nodes, object, title)


def _table_with_ids(
    data: Dataset, file: File, encoding: str | None
) -> tuple[_Columns, str, Sequence[int]]:
    """The table with the most of the data's ids, its column of them, and each row's node or -1."""
    find = node_finder(data.flows.ids)
    file = file.gunzipped()
    if holds_shapes(file):
        tables = [layer.columns for layer in read_layers(file, encoding)]
    elif file.is_parquet:
        tables = [_columns(read_parquet(file), data)]
    elif file.is_workbook:
        tables = [_columns(sheet, data) for sheet in read_sheets(file).values()]
    else:
        tables = [_columns(read_delimited(file, ReadOptions(encoding=encoding)), data)]
    joins = [(table, key, find(texts)) for table in tables for key, texts in table.items()]
    counts = [len(set(nodes) - {-1}) for _, _, nodes in joins]
    if not any(counts):
        raise ExplorerError(
            f"{file.name} has no column with ids such as {some(data.flows.ids[:3])}."
        )
    # Row numbers can match as many ids as the true column, or a few more.
    near = [at for at, count in enumerate(counts) if count >= _NEARLY_ALL * max(counts)]
    near = [at for at in near if not _numbers_rows(*joins[at][:2])] or near
    most = max(counts[at] for at in near)
    best = [joins[at] for at in near if counts[at] == most]
    best = [join for join in best if join[1].casefold() in _ID_TITLES] or best
    rivals = {nodes: key for table, key, nodes in best if table is best[0][0]}
    if len(rivals) > 1 and len(best[0][0]) > 2:
        raise ExplorerError(
            f"{file.name}: any of {some(list(rivals.values()))} could hold the ids. Name that "
            "column id."
        )
    return best[0]


def _numbers_rows(table: _Columns, title: str) -> bool:
    """Whether a column is the count of rows that pandas, R or a GIS put before two others."""
    if len(table) < 3 or not _INDEX_TITLE.fullmatch(title):
        return False
    return all(text.isdigit() for text in table[title])


def _columns(table: Table, data: Dataset) -> _Columns:
    """A table's columns by title. The header is the last full row above the first known id."""
    header = list(table.header or ())
    if table.header is None:
        find = node_finder(data.flows.ids)
        full = [(at, row) for at, row in enumerate(table.head) if sum(map(bool, row)) > 1]
        first = next((at for at, row in full if max(find(row)) >= 0), len(table))
        above = [(at, row) for at, row in full if at < min(first, LONGEST_TITLE)]
        if above:
            widest = max(sum(map(bool, row)) for _, row in above)
            at, header = next((at, row) for at, row in above if sum(map(bool, row)) == widest)
            table = table.take(slice(at + 1, None))
    columns: _Columns = {}
    for at in range(table.width):
        title, texts = "".join(header[at : at + 1]), table.column(at).tolist()
        if any(texts):
            columns[title if title and title not in columns else f"column {at + 1}"] = texts
    return columns


def _group_column(
    name: str, columns: _Columns, key: str, nodes: Sequence[int], given: str | None
) -> str:
    titles = list(columns)
    if given is not None:
        if not (found := locate(given, titles)):
            raise ExplorerError(f"{name} has no column {given!r}; it has {some(titles, 20)}.")
        return titles[found[0]]
    others = [title for title in titles if title != key]
    if not others:
        raise ExplorerError(f"{name} needs two columns: each place's id, and its group.")
    places = len(set(nodes) - {-1})

    def count(title: str) -> int:
        return len({text for node, text in zip(nodes, columns[title], strict=True) if node >= 0})

    # Names and row numbers differ from place to place, and a year does not differ at all.
    grouping = [
        title for title in others if 1 < count(title) <= _MOST_GROUPS_A_PLACE * places
    ] or others
    if len(grouping) > 1:
        raise SeveralGroupings(name, grouping)
    return grouping[0]


class SeveralGroupings(ExplorerError):
    """More than one column of a file could hold the groups."""

    def __init__(self, name: str, columns: list[str]) -> None:
        super().__init__(
            f"{name}: any of {some(columns, 20)} could hold the groups. Name one with column= in "
            "Python, or with --compare-column."
        )
        self.columns = columns
