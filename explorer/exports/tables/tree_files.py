"""A tree with its measures and positions, as tables, GraphML and GEXF."""

import io
import re
from typing import Any

import numpy as np
import pandas as pd

from explorer.data.arrays import Array
from explorer.errors import ExplorerError
from explorer.trees.tree import Tree
from explorer.writing import Content

_GEPHI_SCALE = 1000  # Gephi draws nodes some ten units wide
_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def edge_table(tree: Tree) -> pd.DataFrame:
    return pd.DataFrame(tree.id_edges(), columns=["child", "parent"])


def node_table(tree: Tree, points: Array) -> pd.DataFrame:
    """One row a node. The root has no parent."""
    network, shape, structure = tree.network, tree.shape, tree.structure
    nodes = np.arange(network.node_count)
    return pd.DataFrame(
        {
            "node": network.ids,
            "name": network.names,
            "parent": [network.ids[above] if above >= 0 else None for above in shape.parent],
            "depth": shape.depth,
            "subtree_size": shape.size,
            "degree": structure.degree,
            "betweenness": structure.betweenness,
            "degree_hub": np.isin(nodes, structure.degree_hubs),
            "navigation_hub": np.isin(nodes, structure.navigation_hubs),
            "x": points[:, 0].astype(float),
            "y": points[:, 1].astype(float),
        }
    )


def graphml_content(tree: Tree, points: Array) -> Content:
    import networkx as nx

    graph = _graph(tree, points)
    graph.graph.update({k: v for k, v in tree.scores().items() if not isinstance(v, list)})
    nx.write_graphml(graph, written := io.BytesIO())
    return Content(written.getvalue())


def gexf_content(tree: Tree, points: Array) -> Content:
    import networkx as nx

    graph = _graph(tree, points)
    for _, values in graph.nodes(data=True):
        values["viz"] = {"position": {"x": values.pop("x"), "y": values.pop("y"), "z": 0.0}}
    nx.write_gexf(graph, written := io.BytesIO())
    return Content(written.getvalue())


def _graph(tree: Tree, points: Array) -> Any:
    """Edges run from child to parent."""
    import networkx as nx

    unfit = [text for text in (*tree.network.ids, *tree.network.names) if _NOT_IN_XML.search(text)]
    if unfit:
        raise ExplorerError(
            f"XML cannot hold the control character in {unfit[0]!r}. Export CSV instead."
        )
    table = node_table(tree, points * _GEPHI_SCALE).drop(columns="parent")
    graph = nx.DiGraph()
    graph.add_nodes_from(
        table.rename(columns={"name": "label"}).set_index("node").to_dict("index").items()
    )
    graph.add_edges_from(tree.id_edges())
    return graph
