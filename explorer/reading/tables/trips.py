"""Read the names and coordinates that trip records give for their two ends."""

import numpy as np
import pandas as pd
import shapely

from explorer.data.arrays import Array
from explorer.reading.column import Column, on_common_texts
from explorer.reading.places.shapes import Layer
from explorer.reading.tables import names as words
from explorer.reading.tables.columns import Columns, End
from explorer.reading.tables.listing import Applied


def names_in_rows(
    columns: Columns, ends: tuple[End, End], applied: Applied, option: str | None
) -> tuple[dict[str, str], list[int]]:
    """Each id's most frequent name, and the columns that gave the names."""
    twins = _twins(columns, ends)
    given = columns.locate(option) if option else []
    pairs = [pair for pair in twins if pair[0] in given or pair[1] in given]
    if not option:
        pairs = [pair for pair in twins if _names_the_ends(columns, ends[0], pair[0])]
    if not (pairs or given):  # any name is then that of a column of the places
        return {}, []
    rows, nodes = applied.rows, on_common_texts(applied.links.sources, applied.links.targets)
    if pairs:
        named = list(zip(nodes, pairs[0], strict=True))
    else:  # a lone column names the end that it goes with best
        texts = columns.table.column(given[0]).take(rows)
        named = [(min(nodes, key=lambda end: _combinations(end, texts)), given[0])]
    texts_by_end = on_common_texts(*(columns.table.column(at).take(rows) for _, at in named))
    found = (
        pd.DataFrame(
            {
                "id": np.concatenate([end.codes for end, _ in named]),
                "name": np.concatenate([own.codes for own in texts_by_end]),
            }
        )
        .value_counts()
        .reset_index()
    )
    found["name"] = texts_by_end[0].texts[found["name"]]
    found = found[found["name"] != ""].sort_values(["count", "name"])
    names = dict(zip(nodes[0].texts[found["id"]], found["name"], strict=True))
    return names, [at for _, at in named]


def points_in_rows(
    columns: Columns, ends: tuple[End, End], applied: Applied, names: dict[str, str]
) -> tuple[Layer | None, list[int]]:
    """Return each id's median point, since GPS fixes scatter, and the columns that were used."""
    twins = _twins(columns, ends)
    axes = [
        next(
            (pair for pair in twins if own.intersection(words.words_of(columns.names[pair[0]]))),
            None,
        )
        for own in (words.LONGITUDE_WORDS, words.LATITUDE_WORDS)
    ]
    if axes[0] is None or axes[1] is None:
        return None, []
    fixes, rows = [], applied.rows
    nodes = on_common_texts(applied.links.sources, applied.links.targets)
    for end, lon, lat in zip(nodes, axes[0], axes[1], strict=True):
        places = {"id": end.codes}
        for axis, at in (("lon", lon), ("lat", lat)):
            cells = columns.table.cells.iloc[rows, at]
            places[axis] = _degrees(cells)
        fixes.append(pd.DataFrame(places))
    found = pd.concat(fixes)
    is_fix = (found["lon"].abs() <= 180) & (found["lat"].abs() <= 90)
    found = found[is_fix & ((found["lon"] != 0) | (found["lat"] != 0))].groupby("id").median()
    if found.empty:
        return None, []
    ids = list(nodes[0].texts[found.index])
    titles = [names.get(id_, id_) for id_ in ids]
    layer = Layer("", {"id": ids, "name": titles}, shapely.points(found.to_numpy()))
    return layer, [*axes[0], *axes[1]]


def _degrees(cells: pd.Series) -> Array:
    if not pd.api.types.is_numeric_dtype(cells):
        codes, texts = pd.factorize(cells, use_na_sentinel=False)
        plain = pd.Series(texts, dtype=str).str.replace(",", ".").str.replace("−", "-")
        cells = pd.to_numeric(plain, errors="coerce").iloc[codes]
    return np.asarray(cells.to_numpy(float, na_value=np.nan))


def _twins(columns: Columns, ends: tuple[End, End]) -> list[tuple[int, int]]:
    """List the origin and destination pairs of columns, in the same order as the ends."""
    twins = words.twin_columns(columns.names)
    if (ends[1][0], ends[0][0]) in twins:
        return [(second, first) for first, second in twins]
    return twins if (ends[0][0], ends[1][0]) in twins else []


def _names_the_ends(columns: Columns, source: End, at: int) -> bool:
    """Tell whether a column names the origins, as start_station_name does start_station_id."""
    own = words.words_of(columns.names[at])
    stem = [
        word for word in words.words_of(columns.names[source[-1]]) if word not in words.CODE_WORDS
    ]
    return at not in source and own == [*stem, "name"]


def _combinations(first: Column, second: Column) -> int:
    """How many names there are beyond one for each id."""
    return len(np.unique(first.codes * len(second.texts) + second.codes)) - len(first.present())
