"""A tree's edges with their traffic, its detours and the links that would help, as files."""

import json
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import shapely
from shapely.geometry import mapping

from explorer.data.arrays import Array
from explorer.data.network import Network
from explorer.data.shape import edges_of
from explorer.trees.detours import best_links, worst_pairs
from explorer.trees.tree import Tree
from explorer.writing import Content

MOST_DETOURS, MOST_SHORTCUTS = 100, 10


def travel_tables(tree: Tree) -> dict[str, Callable[[], pd.DataFrame]]:
    """A function that makes each table, by its stem."""
    network = tree.network
    tables: dict[str, Callable[[], pd.DataFrame]] = {"loads": partial(load_table, tree)}
    if not network.is_estimated:
        tables["detours"] = lambda: _named(network, worst_pairs(tree, MOST_DETOURS))
        tables["shortcuts"] = lambda: _named(network, best_links(tree, MOST_SHORTCUTS))
    return tables


def load_table(tree: Tree) -> pd.DataFrame:
    """One row an edge. Its `load` is the trips on it, both ways together."""
    children, parents = edges_of(tree.shape.parent).T
    lengths, loads = tree.network.lengths_up(tree.shape.parent)[children], tree.loads[children]
    loads = np.array([f"{load:.12g}" for load in loads], float)  # without the noise of long sums
    columns = {"child": children, "parent": parents, "length": lengths, "load": loads}
    return _named(tree.network, pd.DataFrame(columns | {"travel": lengths * loads}))


def geojson_content(tree: Tree) -> Content:
    """One straight line an edge, unless an end has no place, with its row of `load_table`."""
    places = tree.network.places
    assert places
    x, y, z = places.centres
    degrees = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))]).T.round(7)

    def line(edge: Array) -> shapely.Geometry:
        return places.plane.as_given(_line(degrees[edge])) if places.plane else _line(degrees[edge])

    features = [
        {
            "type": "Feature",
            "properties": row,
            "geometry": mapping(line(edge)) if places.is_placed[edge].all() else None,
        }
        for edge, row in zip(
            edges_of(tree.shape.parent), load_table(tree).to_dict("records"), strict=True
        )
    ]
    collection = {"type": "FeatureCollection", "features": features}
    return Content(json.dumps(collection, allow_nan=False).encode())


def _line(ends: Array) -> shapely.Geometry:
    """GeoJSON wants a line that crosses the antimeridian to be cut there."""
    (west, start), (east, end) = sorted(ends.tolist())
    if east - west <= 180:
        return shapely.LineString(ends)
    crossing = start + (end - start) * (west + 180) / max(west + 360 - east, 1e-9)
    return shapely.MultiLineString(
        [[(west, start), (-180, crossing)], [(180, crossing), (east, end)]]
    )


def _named(network: Network, table: pd.DataFrame) -> pd.DataFrame:
    """Turn the first two columns into ids, and add the names if those differ."""
    ends = table.columns[:2]
    columns = {end: [network.ids[node] for node in table[end]] for end in ends}
    if network.names != network.ids:
        columns |= {f"{end}_name": [network.names[node] for node in table[end]] for end in ends}
    return table.assign(**columns)
