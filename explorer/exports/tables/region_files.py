"""A hierarchy as a membership table, a table of pairs, a linkage and Newick."""

import numpy as np
import pandas as pd

from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.partition import Partition
from explorer.writing import Content


def membership_table(partition: Partition) -> pd.DataFrame:
    """Each place with its region, its group if any is compared, and its region at other cuts.

    The rows are the leaves of the linkage, in order.
    """
    dataset, hierarchy = partition.dataset, partition.hierarchy
    columns = {
        "node": dataset.flows.ids,
        "name": dataset.names,
        "region": partition.numbers,
        "region_name": partition.place_labels.to_numpy(),
    }
    if partition.compared:
        columns["group"] = partition.compared.place_labels.to_numpy()
    if hierarchy:
        counts = {
            hierarchy.capped_k(k)
            for k in ((partition.parent or partition).cut.k or 2, *range(2, 13))
        }
        columns |= {f"k{k}": hierarchy.merges.cut(k) for k in sorted(counts)}
    return pd.DataFrame(columns)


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
