"""A hierarchy as a membership table, a linkage, Newick, and dissolved GeoJSON."""

import json
from collections.abc import Iterable

import numpy as np
import pandas as pd
import shapely
from shapely.geometry import mapping

from explorer.data.originals import Originals
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions import region_table
from explorer.writing import Content


def membership_table(hierarchy: Hierarchy, counts: Iterable[int]) -> pd.DataFrame:
    """Each place's region at several cuts. The rows are the leaves of the linkage, in order."""
    counts = sorted({hierarchy.capped_k(k) for k in counts})
    sections = [hierarchy.section(k).set_axis(hierarchy.ids) for k in counts]
    names = pd.Series(hierarchy.dataset.names, hierarchy.ids, name="name")
    return pd.concat([names, *sections], axis=1).reset_index()


def pairs_table(hierarchy: Hierarchy) -> pd.DataFrame:
    """`Hierarchy.pairs` with text ids."""
    table = hierarchy.pairs()
    for end in ("origin", "destination"):
        table[end] = table[end].cat.rename_categories(hierarchy.ids)
    return table


def linkage_table(hierarchy: Hierarchy) -> pd.DataFrame:
    table = pd.DataFrame(hierarchy.linkage, columns=["first", "second", "h", "size"])
    return table.astype({"first": int, "second": int, "size": int})


def newick_content(hierarchy: Hierarchy) -> Content:
    """Leaves are the ids. Every leaf lies h below the place where it joins another."""
    count, merges = len(hierarchy.ids), hierarchy.merges
    height = np.append(np.zeros(count), hierarchy.linkage[:, 2]).tolist()
    parts, ids, texts = merges.parts.tolist(), hierarchy.dataset.flows.ids, []
    waiting: list[int | str] = [";\n", 2 * count - 2]  # nodes to write, and the text between them
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            texts.append(node)
        elif node < count:
            texts.append("'" + ids[node].replace("'", "''") + "'")
        else:
            first, second = parts[node - count]
            lengths = height[node] - height[first], height[node] - height[second]
            waiting += [f":{lengths[1]!r})", second, f":{lengths[0]!r},", first, "("]
    return Content("".join(texts).encode())


def geojson_content(hierarchy: Hierarchy, k: int) -> Content:
    """One feature a region: its outlines dissolved, or its points together."""
    dataset = hierarchy.dataset.with_originals(Originals())  # the file has text ids
    section = hierarchy.section(k).set_axis(hierarchy.ids)
    assert dataset.places
    names, features = dict(zip(hierarchy.ids, dataset.names, strict=True)), []
    members = section.groupby(section).indices
    for region, row in region_table(dataset, section).drop(SET_ASIDE, errors="ignore").iterrows():
        shapes = dataset.places.shapes[members[region][dataset.places.is_placed[members[region]]]]
        dissolved = shapely.orient_polygons(shapely.union_all(shapes))
        properties = {
            "region": region,
            "name": names[row["members"][0]],
            "size": len(row["members"]),
            "self_containment": None
            if pd.isna(row["self_containment"])
            else row["self_containment"],
            "members": row["members"],
        }
        geometry = None if dissolved.is_empty else mapping(dissolved)
        features.append({"type": "Feature", "properties": properties, "geometry": geometry})
    return Content(json.dumps({"type": "FeatureCollection", "features": features}).encode())
