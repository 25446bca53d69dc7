"""A graph as read from a file or an object, and its conversion to links."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.data.arrays import Array
from explorer.errors import ExplorerError, Question, Undecided, one_of, some
from explorer.reading.column import Column, cell_text, on_common_texts
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.lengths import with_lengths
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.proposing.repeats import ask_about_repeats
from explorer.reading.proposing.weight import USUAL_ATTRIBUTES, propose_attribute
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.listing import Listing, apply_recipe
from explorer.reading.tables.names import WEIGHT_NAMES
from explorer.reading.tables.table import Table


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
    node_attributes: dict[str, dict[str, Any]] = field(default_factory=dict)

    @cached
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
    own = {id_of[node]: values for node, values in graph.nodes(data=True) if values}
    return Graph(title, nodes, edges, node_attributes=own)


def distinct_ids(nodes: Iterable[str]) -> list[str]:
    ids = pd.Index([normalize("NFC", node) for node in nodes])
    if ids.has_duplicates:
        twice = ids[ids.duplicated()][0]
        raise ExplorerError(f"Two nodes have the id {twice!r} when written as text.")
    return list(ids)


def graph_links(graph: Graph, proposal: Proposal, is_file: bool = False) -> Links:
    """The attributes of edges are read as a table's columns. Only a file's raise questions."""
    edges, given = graph.edges, proposal.given
    if given.weight not in (None, "none", *graph.attributes):
        cause = f"No edge has the attribute {given.weight!r}; they have {some(graph.attributes)}."
        answers = one_of("weight", [*graph.attributes, "none"])
        raise Undecided(proposal.title, [Question(cause, "", answers)])
    if given.length not in (None, "distance", *graph.attributes):
        cause = f"No edge has the attribute {given.length!r}; they have {some(graph.attributes)}."
        raise Undecided(proposal.title, [Question(cause, "", one_of("length", graph.attributes))])
    others = [name for name in graph.attributes if name != given.length]
    known = (name for word in WEIGHT_NAMES for name in others if name.casefold() == word)
    proposal.assume(weight=next(known, "none"))
    is_all_used = is_file or given.where or given.sum_over or given.period
    wanted = proposal.recipe.weight, given.length
    names = [name for name in graph.attributes if is_all_used or name in wanted]
    proposal.table = _edge_table(graph, names)
    proposal.columns = columns = Columns(proposal.table)
    if is_file and edges and given.weight is None:
        propose_attribute(Evidence(columns), proposal)

    weight, notes = columns.role("weight", proposal.recipe), list(graph.notes)
    cells = columns.column(weight[0]) if weight else None
    # Gephi, Pajek and networkx leave a weight of 1 out. No such rule holds for other attributes.
    is_usual = str(proposal.recipe.weight).casefold() in USUAL_ATTRIBUTES
    if cells and is_usual and (blanks := cells.passes("".__eq__).sum()):
        notes.append(f"Links without a weight, counted as 1: {blanks:,}.")
    if unused := [name for name in others if name != proposal.recipe.weight]:
        notes.append(f"Attributes of edges ignored: {some(unused)} (option: weight).")
    ends = Column.of(edge.source for edge in edges), Column.of(edge.target for edge in edges)
    links = Links(*ends, None, list(graph.nodes), None, notes, graph.nodes)
    listing = Listing(
        links, cells, np.arange(len(edges)), (0, 1, *weight), 1 if is_usual else np.nan
    )
    recipe = replace(proposal.recipe, decimal=given.decimal or ".", layout=None)
    proposal.applied = applied = apply_recipe(columns, listing, recipe)
    if is_file:
        ask_about_repeats(Evidence(columns), applied, proposal)
    proposal.questions += applied.questions(lambda row: _place_of(edges[row]))
    kinds = np.array([edge.directed for edge in edges], object)[applied.rows]
    links = with_lengths(
        applied.links, columns, applied.rows, proposal, lambda row: _place_of(edges[row]), "."
    )
    return _with_direction(links, kinds, given)


def _edge_table(graph: Graph, names: list[str]) -> Table:
    edges = graph.edges
    cells = {"source": [edge.source for edge in edges], "target": [edge.target for edge in edges]}
    for name in names:
        values = pd.Series([edge.attributes.get(name, "") for edge in edges], dtype=object)
        cells[name] = list(np.where(values.isna(), "NaN", values))  # fillna warns in pandas 2.2
    table = Table.of_frame(graph.title, pd.DataFrame(cells, dtype=object))
    return replace(table, clean=_attribute_text)


def node_table(graph: Graph) -> Table:
    rows = [
        own | {"id": id_, "name": graph.nodes[id_]} for id_, own in graph.node_attributes.items()
    ]
    return Table.of_frame(graph.title, pd.DataFrame(rows, dtype=object))


def _attribute_text(value: Any) -> str:
    return cell_text(int(value) if isinstance(value, bool | np.bool_) else value)


def _place_of(edge: Edge) -> str:
    if edge.line:
        return f"on line {edge.line}"
    return f"of the edge from {edge.source!r} to {edge.target!r}"


def _with_direction(links: Links, kinds: Array, options: ReadOptions) -> Links:
    """Settle direction: in a mixed graph an undirected edge runs both ways. Repeats add up."""
    said = set(kinds.tolist())
    sources, targets = on_common_texts(links.sources, links.targets)
    links = replace(links, sources=sources, targets=targets)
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
