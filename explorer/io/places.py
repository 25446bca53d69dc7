"""Joining places to a data set."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely

from explorer.data.dataset import Dataset
from explorer.data.places import Place, Places
from explorer.errors import ExplorerError, some
from explorer.io.atlas import loose_key
from explorer.io.delimited import read_table
from explorer.io.options import ReadOptions
from explorer.io.points import axis_columns, read_points
from explorer.io.shapes import Layer, holds_shapes, in_degrees, read_layers
from explorer.io.source import File
from explorer.io.table import Table
from explorer.io.workbook import read_sheets


class _Join(NamedTuple):
    """`nodes` has each row's node, or -1."""

    layer: Layer
    key: str
    nodes: tuple[int, ...]

    @property
    def merit(self) -> tuple[int, int, bool]:
        """The most nodes, then in the fewest rows, and a row number only for want of better."""
        matched = [node for node in self.nodes if node >= 0]
        return len(set(matched)), -len(matched), self.key not in ("row number", "feature id")


def place_layers(source: File | Table) -> list[Layer]:
    """Everything in a file that might hold the places."""
    if isinstance(source, Table):
        return [read_points(source)]
    file = source.gunzipped()
    if holds_shapes(file):
        return read_layers(file)
    if file.is_workbook:
        tables = list(read_sheets(file).values())
        with_points = [table for table in tables if any(map(axis_columns, table.rows))]
        return [read_points(table) for table in with_points or tables]
    if len(file.members) > 1:
        raise ExplorerError(f"{file.name} holds several files, and no shapefile. Give one of them.")
    if file.members and not (inner := file.member(file.members[0])).data.startswith(b"PK"):
        return place_layers(inner)
    return [read_points(read_table(file, ReadOptions()))]


def with_places(dataset: Dataset, name: str, layers: list[Layer], key: str | None) -> Dataset:
    """Join points or shapes by the column that holds the most ids. A node's shapes are united."""
    ids = dataset.flows.ids
    layer, key, nodes = _best_join(name, ids, layers, key)
    shapes, keys = in_degrees(name, layer), layer.columns[key]
    names = next(
        (texts for column, texts in layer.columns.items() if column.casefold() == "name"), keys
    )
    placed: list[Place | None] = [None] * len(ids)
    unused = []
    for node, id_, title, shape in zip(nodes, keys, names, shapes, strict=True):
        if shape.is_empty:
            continue
        place = Place(title or id_, title or id_, shape)
        if node < 0:
            unused.append(place._replace(code=id_))
        elif (other := placed[node]) is None:
            placed[node] = place
        elif shapely.get_dimensions(shape) == 2 or shape == other.shape:
            placed[node] = other._replace(shape=other.shape | shape)
        else:
            raise ExplorerError(f"{name} has more than one place for {id_!r}.")
    if not any(placed):
        raise ExplorerError(f"{name} has no shape for any of {some(ids)}.")
    notes = [f"Places joined by the column {key!r} of {name} (option: key)."]
    return dataset.with_places(Places.of(ids, placed, unused), notes)


def _best_join(name: str, ids: Sequence[str], layers: list[Layer], key: str | None) -> _Join:
    exact = {id_: node for node, id_ in enumerate(ids)}
    alike = pd.Index([loose_key(id_) for id_ in ids])
    loose = {alike[node]: node for node in np.flatnonzero(~alike.duplicated(False)).tolist()}

    def nodes(texts: list[str]) -> tuple[int, ...]:
        taken = {exact[text] for text in texts if text in exact}
        found = {text: loose.get(loose_key(text), -1) for text in set(texts) - set(exact)}
        found = {text: -1 if node in taken else node for text, node in found.items()}
        return tuple(exact[text] if text in exact else found[text] for text in texts)

    joins = [
        _Join(layer, column, nodes(texts))
        for layer in layers
        for column, texts in layer.columns.items()
        if key in (None, column)
    ]
    columns = list(dict.fromkeys(column for layer in layers for column in layer.columns))
    most = max((join.merit for join in joins), default=(0, 0, False))
    if not most[0]:
        which = "No column" if key is None else f"No column {key!r}"
        raise ExplorerError(
            f"{name}: {which} holds ids such as {some(ids[:3])}. It has {some(columns, 20)}."
        )
    best = [join for join in joins if join.merit == most]
    best = [join for join in best if join.key.casefold() == "id"] or best
    if len({join.nodes for join in best if join.layer is best[0].layer}) > 1:
        rivals = some([join.key for join in best])
        raise ExplorerError(f"{name}: any of {rivals} could hold the ids. Set the option key.")
    return best[0]
