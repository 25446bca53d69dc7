"""Reading a partition of the places, such as provinces, from a table or a column of the places."""

import os
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd

from explorer.data.dataset import Dataset, require_dataset
from explorer.data.labels import label_texts
from explorer.errors import ExplorerError, some
from explorer.reading.file import File
from explorer.reading.loading import reading_options
from explorer.reading.options import ReadOptions
from explorer.reading.places.joining import node_finder, refuse_chance_matches
from explorer.reading.places.shapes import holds_shapes, read_layers
from explorer.reading.side_tables import about_side_file, side_columns, side_tables
from explorer.reading.tables.names import is_row_number, locate, plain
from explorer.reading.tables.table import Table

_Columns = dict[str, list[str]]
_NO_GROUP = {"", "NA", "N/A", "#N/A", "NULL", "NaN", "nan"}
_ID_TITLES = ("id", "node")
_NEARLY_ALL = 0.8
_MOST_GROUPS_A_PLACE = 0.95


def load_groups(
    data: Dataset,
    source: str | Path | File,
    *,
    column: str | None = None,
    **options: Any,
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
    **options
        The options of `load` that bear on any table, such as `sheet`, `first_row`, `where` and
        `encoding`. `key` names the column of ids. By default, a file that is not Unicode has the
        encoding that the data's file was loaded with, or else it is detected.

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
    loaded = reading_options(data)
    given = ReadOptions.of([*loaded.of_side("groups").given(), *ReadOptions(**options).given()])
    with about_side_file("groups"):
        columns, key, nodes = _table_with_ids(data, file.beside(loaded.encoding), given)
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
    are_codes = bool(others) and all(
        len(label) == 2 and label.isalpha() and label.isupper() for label in others
    )
    return _NO_GROUP - {"NA"} if are_codes else _NO_GROUP


def _is_own_file(columns: _Columns, title: str) -> bool:
    """Whether the column is of our `regions.csv`: it has 0 just where another has no region."""
    is_zero = [text == "0" for text in columns[title]]
    if title.rstrip("0123456789") not in ("region", "level", "rule", "k") or "node" not in columns:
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
    data: Dataset, file: File, options: ReadOptions
) -> tuple[_Columns, str, Sequence[int]]:
    """The table with the most of the data's ids, its column of them, and each row's node or -1."""
    find = node_finder(data.flows.ids)
    file = file.gunzipped()
    if holds_shapes(file):
        tables = [layer.columns for layer in read_layers(file, options.encoding)]
    else:
        tables = [_columns(table, data, options) for table in side_tables(file, options).values()]
    joins = [
        (table, key, find(texts))
        for table in tables
        for key, texts in table.items()
        if options.key in (None, key)
    ]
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
    is_named_so = title == "column 1" or (is_row_number(title) and plain(title) != "id")
    return len(table) > 2 and is_named_so and all(text.isdigit() for text in table[title])


def _columns(table: Table, data: Dataset, options: ReadOptions) -> _Columns:
    """A table's columns by title. A row without any of the data's ids can be its header."""
    find = node_finder(data.flows.ids)
    found = side_columns(
        table, options, lambda row: max(find(row)) < 0, lambda x: find([x])[0] >= 0
    )
    columns: _Columns = {}
    for at in range(found.table.width):
        title, texts = "".join(found.names[at : at + 1]), found.column(at).tolist()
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
