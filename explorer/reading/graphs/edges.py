"""A graph as read from a file or an object, and its conversion to links."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from explorer.data.arrays import Array, Floats
from explorer.errors import ExplorerError, Undecided, one_of, some
from explorer.reading.column import Column, cell_text, on_common_texts
from explorer.reading.links import Links, left_out
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.names import WEIGHT_NAMES
from explorer.reading.tables.numbers import parse_weights
from explorer.reading.tables.table import Table
from explorer.reading.tables.where import apply_test


class Edge(NamedTuple):
    """`directed` is None where the format does not say. `line` is 0 where it is not known."""

    source: str
    target: str
    directed: bool | None
    attributes: dict[str, Any]
    line: int = 0


@dataclass
class Graph:
    """`nodes` has each id's display name."""

    title: str
    nodes: dict[str, str] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def attributes(self) -> list[str]:
        return sorted(
            {str(name) for edge in self.edges for name in edge.attributes} - {"id", "key"}
        )


def of_networkx(title: str, graph: Any) -> Graph:
    id_of = dict(zip(graph, distinct_ids(map(str, graph)), strict=True))
    nodes = {
        id_of[node]: str(values.get("label") or values.get("name") or id_of[node])
        for node, values in graph.nodes(data=True)
    }
    directed = graph.is_directed()
    edges = [Edge(id_of[a], id_of[b], directed, values) for a, b, values in graph.edges(data=True)]
    return Graph(title, nodes, edges)


def distinct_ids(nodes: Iterable[str]) -> list[str]:
    ids = pd.Index([normalize("NFC", node) for node in nodes])
    if ids.has_duplicates:
        twice = ids[ids.duplicated()][0]
        raise ExplorerError(f"Two nodes have the id {twice!r} when written as text.")
    return list(ids)


def graph_links(graph: Graph, options: ReadOptions) -> Links:
    """The edges, weighted by an attribute such as `weight` or `value`."""
    edges, notes = graph.edges, list(graph.notes)
    sources, targets = on_common_texts(
        Column.of(edge.source for edge in edges), Column.of(edge.target for edge in edges)
    )
    weights = _weights(graph, options, notes)
    links = Links(sources, targets, weights, list(graph.nodes), None, notes, graph.nodes)
    is_kept = np.ones(len(edges), bool)
    for text in options.where:
        passed = apply_test(Columns(_as_table(graph)), text).passed
        links = links.noting(left_out(f"by where {text!r}", is_kept & ~passed, weights))
        is_kept &= passed
    kinds = np.array([edge.directed for edge in edges], object)[is_kept]
    return _with_direction(links.take(is_kept), kinds, options).excluding(graph.title, options)[0]


def _as_table(graph: Graph) -> Table:
    rows = [{"source": e.source, "target": e.target} | e.attributes for e in graph.edges]
    return Table.of_frame(graph.title, pd.DataFrame(rows, dtype=object))


def _weights(graph: Graph, options: ReadOptions, notes: list[str]) -> Floats | None:
    attributes, edges = graph.attributes, graph.edges
    known = (name for word in WEIGHT_NAMES for name in attributes if name.casefold() == word)
    weight = None if options.weight == "none" else options.weight or next(known, None)
    if weight is not None and weight not in attributes:
        raise Undecided(
            f"{graph.title}: no edge has the attribute {weight!r}; they have {some(attributes)}.",
            one_of("weight", [*attributes, "none"]),
        )
    if unused := [name for name in attributes if name != weight]:
        notes.append(f"Attributes of edges ignored: {some(unused)} (option: weight).")
    if weight is None:
        return None
    given = pd.Series([edge.attributes.get(weight, "") for edge in edges], dtype=object)
    given = pd.Series(np.where(given.isna(), "NaN", given), dtype=object)  # fillna warns in 2.2
    try:
        cells = Column.of_values(given, _weight_text)
    except TypeError:
        raise ExplorerError(
            f"{graph.title}: an edge has several values of {weight!r}, as it may over time. "
            "Set the option weight to another attribute, or to 'none'."
        ) from None
    # Gephi, Pajek and networkx leave a weight of 1 out. No such rule holds for other attributes.
    is_usual = weight.casefold() in ("weight", "value")
    if is_usual and (blanks := cells.passes("".__eq__).sum()):
        notes.append(f"Links without a weight, counted as 1: {blanks:,}.")
    points = replace(options, decimal=options.decimal or ".")
    parsed = parse_weights(cells, 1.0 if is_usual else np.nan, ",", points)

    def place_of(at: int) -> str:
        edge = edges[at]
        where = f"line {edge.line}" if edge.line else f"edge {edge.source!r} to {edge.target!r}"
        return f"{graph.title}, {where}"

    return parsed.checked(slice(None), place_of)


def _weight_text(value: Any) -> str:
    return cell_text(int(value) if isinstance(value, bool | np.bool_) else value)


def _with_direction(links: Links, kinds: Array, options: ReadOptions) -> Links:
    """Settle direction: in a mixed graph an undirected edge runs both ways. Repeats add up."""
    said = set(kinds.tolist())
    sources, targets = links.sources, links.targets
    if True in said and False in said and options.direction != "undirected":
        back = np.flatnonzero(np.equal(kinds, False) & (sources.codes != targets.codes))
        links = links.take(np.append(np.arange(len(links)), back))
        links.sources.codes[len(kinds) :] = targets.codes[back]
        links.targets.codes[len(kinds) :] = sources.codes[back]
        return replace(links, directed=True).noting(
            f"Undirected edges, run both ways: {len(back):,}."
        )
    if said == {False} and options.direction != "directed":
        rank = np.argsort(np.argsort(sources.texts))
        is_turned = rank[sources.codes] > rank[targets.codes]
        return replace(
            links,
            sources=Column(np.where(is_turned, targets.codes, sources.codes), sources.texts),
            targets=Column(np.where(is_turned, sources.codes, targets.codes), sources.texts),
            directed=False,
        )
    return replace(links, directed=True if True in said else None)


def by_name(graphs: list[tuple[str | None, Graph]]) -> dict[str, Graph]:
    """Key the graphs of one file by name, or by number if the names are not unique."""
    if not graphs:
        raise ValueError("it holds no graph")
    names = [name or "" for name, _ in graphs]
    if "" in names or len(set(names)) < len(names):
        names = [str(at + 1) for at in range(len(graphs))]
    return {name: graph for name, (_, graph) in zip(names, graphs, strict=True)}
