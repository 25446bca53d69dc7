"""Named regions as tables for files, and as GeoJSON. Places go by their text ids."""

import json
from collections.abc import Callable
from typing import Any

import pandas as pd
from shapely.geometry import mapping

from explorer.exports.tables.dissolving import dissolved
from explorer.exports.tables.region_files import membership_table
from explorer.regions.partitions.partition import Partition
from explorer.regions.periods.tracking import RegionHistory
from explorer.writing import Content

Tables = dict[str, Callable[[], pd.DataFrame]]  # by the stem of the file's name
HISTORY_STEMS = ("moves", "periods", "period-table")
_BETWEEN_MEMBERS = "; "


def partition_tables(partition: Partition) -> Tables:
    tables: Tables = {
        "regions": lambda: membership_table(partition),
        "region-table": lambda: region_rows(partition),
        "region-flows": partition.flows,
        "scores": lambda: partition.scores().reset_index(),
        "leaning": lambda: _by_id(partition, partition.leaning()),
    }
    if partition.earlier:
        tables["edits"] = partition.edit_table
    if other := partition.compared:
        tables["compared-table"] = lambda: region_rows(other)
        tables["differences"] = lambda: _by_id(partition, partition.differences())
    return tables


def history_tables(history: RegionHistory) -> Tables:
    first = next(iter(history.periods.values()))

    def rows() -> pd.DataFrame:
        tables = {period: region_rows(own) for period, own in history.periods.items()}
        return pd.concat(tables, names=["period"]).reset_index(level=0)

    return {
        "moves": lambda: _by_id(first, history.moves),
        "periods": lambda: _by_id(first, history.sections),
        "period-table": rows,
    }


def region_rows(partition: Partition) -> pd.DataFrame:
    """`Partition.table`, with the members' ids and names each in one cell."""
    table = _with_member_lists(partition)
    for column in ("members", "member_names"):
        table[column] = table[column].map(_BETWEEN_MEMBERS.join)
    return table


def geojson_content(partition: Partition) -> Content:
    """One feature a region, with its row of the table and its flows to the others."""
    places, features = partition.dataset.places, []
    assert places
    table = _with_member_lists(partition)
    flows: dict[int, dict[str, Any]] = {region: {} for region in partition.members}
    between = partition.flows()[["origin", "destination", "flow"]]
    for origin, destination, flow in between.itertuples(index=False):
        flows.get(origin, {})[str(destination)] = None if pd.isna(flow) else flow
    for row in json_rows(table):
        shape = dissolved(places, partition.members[row["region"]])
        shape = places.plane.as_given(shape) if places.plane else shape
        features.append(
            {
                "type": "Feature",
                "properties": row | {"flow_to_region": flows[row["region"]]},
                "geometry": None if shape.is_empty else mapping(shape),
            }
        )
    collection = {"type": "FeatureCollection", "features": features}
    return Content(json.dumps(collection, allow_nan=False).encode())


def json_rows(table: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows of plain values, with None for what is missing."""
    return list(table.astype(object).where(table.notna(), None).to_dict("records"))


def _with_member_lists(partition: Partition) -> pd.DataFrame:
    dataset, table = partition.dataset, partition.table().reset_index()
    for column, texts in (("members", dataset.flows.ids), ("member_names", dataset.names)):
        table[column] = [[texts[at] for at in own.tolist()] for own in partition.members.values()]
    return table


def _by_id(partition: Partition, table: pd.DataFrame) -> pd.DataFrame:
    """Turn an index of nodes into a first column of ids."""
    dataset = partition.dataset
    ids = [dataset.flows.ids[at] for at in dataset.nodes.get_indexer(table.index)]
    return table.set_axis(pd.Index(ids, object, name="node")).reset_index()
