"""Reading GraphML and GEXF.

networkx's readers drop nested graphs, further blocks of edges and declared defaults, forget which
end of an undirected edge came first, and refuse mixed graphs and some valid time formats.
"""

from collections.abc import Iterator
from typing import Any
from unicodedata import normalize
from xml.etree.ElementTree import Element, fromstring

from explorer.reading.file import File
from explorer.reading.graphs.edges import Edge, Graph, by_name
from explorer.reading.options import ReadOptions


def read_graphml(file: File, _: ReadOptions) -> dict[str, Graph]:
    root = _parsed(file)
    if root.find(".//hyperedge") is not None:
        raise ValueError("it has hyperedges, which join more than two nodes")
    keys = {key.attrib["id"]: key.get("attr.name") for key in root.iterfind("key")}
    defaults = {
        key.get("attr.name", ""): default.text
        for key in root.iterfind("key")
        if key.get("for", "all") in ("edge", "all") and (default := key.find("default")) is not None
    }
    defaults.pop("", None)

    def values(element: Element) -> dict[str, Any]:
        data = ((keys.get(one.get("key", "")), one.text) for one in element.iterfind("data"))
        return {name: text or "" for name, text in data if name}

    def graph_of(top: Element) -> Graph:
        graph = Graph(file.name)
        for level in top.iter("graph"):
            for node in level.iterfind("node"):
                own = values(node)
                label = own.get("label") or own.get("name") or node.findtext("data//NodeLabel")
                graph.nodes[_id(node, "id")] = (label or "").strip() or _id(node, "id")
                graph.node_attributes[_id(node, "id")] = own
            usual = level.get("edgedefault", top.get("edgedefault"))
            for edge in level.iterfind("edge"):
                own_direction = edge.get("directed", usual)
                directed = own_direction in ("directed", "true", "1") if own_direction else None
                ends = _id(edge, "source"), _id(edge, "target")
                graph.edges.append(Edge(*ends, directed, defaults | values(edge)))
        return graph

    return by_name([(top.get("id"), graph_of(top)) for top in root.iterfind("graph")])


def read_gexf(file: File, _: ReadOptions) -> dict[str, Graph]:
    tops = _parsed(file).iterfind("graph")
    return by_name([(None, _gexf_graph(file.name, top)) for top in tops])


def _gexf_graph(title: str, top: Element) -> Graph:
    declared = top.findall("attributes[@class='edge']/attribute")
    titles = {one.attrib["id"]: one.get("title", one.attrib["id"]) for one in declared}
    defaults = {
        titles[one.attrib["id"]]: default
        for one in declared
        if (default := one.findtext("default"))
    }
    nodes = {_id(node, "id"): node.get("label") or _id(node, "id") for node in top.iter("node")}
    graph = Graph(title, nodes)
    of_nodes = top.iterfind("attributes[@class='node']/attribute")
    node_titles = {one.attrib["id"]: one.get("title", one.attrib["id"]) for one in of_nodes}
    for node in top.iter("node"):
        graph.node_attributes[_id(node, "id")] = dict(_attribute_values(node, node_titles))
    for edge in top.iter("edge"):
        own: dict[str, Any] = {n: edge.get(n) for n in ("weight", "label", "kind") if edge.get(n)}
        own |= dict(_attribute_values(edge, titles))
        kind = edge.get("type", top.get("defaultedgetype", "undirected"))
        ends = _id(edge, "source"), _id(edge, "target")
        graph.edges.append(Edge(*ends, kind == "directed", defaults | own))
    return graph


def _attribute_values(element: Element, titles: dict[str, str]) -> Iterator[tuple[str, Any]]:
    """Read an element's attributes. One that changes over time gives a list."""
    found: dict[str, list[str]] = {}
    for value in element.iterfind("attvalues/attvalue"):
        key = value.get("for") or value.attrib["id"]
        found.setdefault(titles.get(key, key), []).append(value.get("value", ""))
    for name, values in found.items():
        yield name, values[0] if len(set(values)) == 1 else values


def _parsed(file: File) -> Element:
    """Parse XML and strip its namespaces, which differ between programs."""
    root = fromstring(file.data.lstrip())
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _id(element: Element, attribute: str) -> str:
    if attribute not in element.attrib:
        raise ValueError(f"a <{element.tag}> has no {attribute}")
    return normalize("NFC", element.attrib[attribute])
