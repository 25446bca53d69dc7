"""Reading Cytoscape's SIF, adjacency lists, and the edge lists that networkx writes."""

import ast
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from explorer.reading.file import File
from explorer.reading.graphs.edges import Edge, Graph
from explorer.reading.options import ReadOptions
from explorer.reading.tables.delimited import split

_NUMPY_NUMBER = re.compile(r"\bnp\.\w+\(([^()]*)\)")
_WITH_ATTRIBUTES = re.compile(r"([^{]*?)[\s,;]*(\{.*\})")


def read_sif(file: File, options: ReadOptions) -> dict[str, Graph]:
    """A line is a node, a kind of interaction, and any number of other nodes."""
    graph = Graph(file.name)
    lines = list(_lines(file, options, graph))
    has_tabs = any("\t" in text for _, text in lines)
    for line, text in lines:
        source, *rest = filter(None, map(str.strip, text.split("\t" if has_tabs else None)))
        if len(rest) == 1:
            raise ValueError(f"line {line} has an interaction, but no second node")
        graph.nodes[source] = source
        graph.edges += [Edge(source, end, None, {"interaction": rest[0]}, line) for end in rest[1:]]
    return {"1": graph}


def read_adjacency(file: File, options: ReadOptions) -> dict[str, Graph]:
    """A line is a node and its neighbours. In networkx's long form, each neighbour has a line."""
    graph = Graph(file.name)
    lines = list(_lines(file, options, graph))
    separator = _separator([text for _, text in lines])
    is_long = any(_WITH_ATTRIBUTES.fullmatch(text) for _, text in lines[:1_000])
    source = ""
    for line, text in lines:
        if is_long and (neighbour := _WITH_ATTRIBUTES.fullmatch(text)):
            graph.edges.append(Edge(source, neighbour[1], None, _attributes(neighbour[2]), line))
        elif cells := list(
            filter(None, split(re.sub(r"^(\S+):(\s|$)", r"\1" + separator, text), separator))
        ):
            source, *others = cells
            graph.nodes[source] = source
            graph.edges += [] if is_long else [Edge(source, end, None, {}, line) for end in others]
    return {"1": graph}


def read_networkx_edges(file: File, options: ReadOptions) -> dict[str, Graph]:
    """A line is two nodes and a Python dictionary, which is parsed and not run."""
    graph = Graph(file.name)
    for line, text in _lines(file, options, graph):
        parts = _WITH_ATTRIBUTES.fullmatch(text)
        listed = parts[1] if parts else text
        ends = listed.split()
        if len(ends) != 2:
            ends = split(listed, _separator([listed]))
        if len(ends) != 2:
            raise ValueError(f"line {line} does not have two ids; write it with delimiter=','")
        graph.edges.append(
            Edge(ends[0], ends[1], None, _attributes(parts[2]) if parts else {}, line)
        )
    return {"1": graph}


def _lines(file: File, options: ReadOptions, graph: Graph) -> Iterator[tuple[int, str]]:
    for line, text in enumerate(
        re.split("\r\n|\r|\n", file.text(options.encoding, graph.notes)), 1
    ):
        if text.strip() and not text.lstrip().startswith("#"):
            yield line, text.strip()


def _separator(lines: list[str]) -> str:
    return next((mark for mark in "\t;," if any(mark in text for text in lines[:1_000])), " ")


@lru_cache(maxsize=1_024)
def _attributes(text: str) -> dict[str, Any]:
    return dict(ast.literal_eval(_NUMPY_NUMBER.sub(r"\1", text)))
