"""Unpacking a file down to the one table or graph that holds the links."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.reading.file import File, choose_part
from explorer.reading.graphs.edges import Graph, graph_links
from explorer.reading.graphs.formats import graph_format, read_graphs
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.places.shapes import holds_shapes
from explorer.reading.tables.delimited import read_delimited
from explorer.reading.tables.layout import likelihood_of_links, table_links
from explorer.reading.tables.parquet import read_parquet
from explorer.reading.tables.table import Table
from explorer.reading.tables.workbook import read_sheets

_LINKS = re.compile(r"flow|edge|link|matrix|trip|(^|/)out\.", re.IGNORECASE)
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
_GEOMETRY = re.compile(rb'"(coordinates|arcs)"')
_LOCATIONS = ("locations", "places")


class Opened(NamedTuple):
    """An opened file. `parts` lists the choices for member, sheet and graph.

    `locations` is a table of places that was found in the same archive or workbook.
    """

    content: Table | Graph
    parts: dict[str, list[str]]
    locations: Table | File | None
    notes: list[str]

    def links(self, options: ReadOptions) -> Links:
        if isinstance(self.content, Graph):
            return graph_links(self.content, options).noting(*self.notes)
        return table_links(self.content, options).noting(*self.notes)


def open_file(file: File, options: ReadOptions) -> Opened:
    parts: dict[str, list[str]] = {}
    notes: list[str] = []

    def choose(option: str, names: list[str], likely: list[str]) -> str:
        parts[option] = names
        chosen = choose_part(file.name, option, getattr(options, option), names, likely)
        if len(names) > 1:
            notes.append(f"Of {len(names)} {option}s, {chosen!r} is read (option: {option}).")
        return chosen

    file = file.gunzipped()
    _refuse_shapes(file)
    locations: Table | File | None = None
    if file.members and not file.is_workbook:
        likely = [name for name in file.members if _LINKS.search(PurePosixPath(name).name)]
        chosen = choose("member", file.members, likely)
        for name in file.members:
            if PurePosixPath(name).stem.lower() in _LOCATIONS and name != chosen:
                locations = locations or file.member(name)
        file = file.member(chosen).gunzipped()

    content: Table | Graph
    if file.is_workbook:
        sheets = read_sheets(file)
        scores = {name: likelihood_of_links(table) for name, table in sheets.items()}
        likely = [name for name, score in scores.items() if score == max(*scores.values(), 1)]
        content = sheets.pop(choose("sheet", list(sheets), likely))
        locations = next((t for name, t in sheets.items() if name.lower() in _LOCATIONS), locations)
    elif file.is_parquet:
        content = read_parquet(file)
    elif format_ := graph_format(file, options):
        graphs = read_graphs(file, format_, options)
        content = graphs[choose("graph", list(graphs), [])]
    else:
        content = read_delimited(file, options)
    return Opened(content, parts, locations, notes)


def _refuse_shapes(file: File) -> None:
    has_table = any(name.lower().endswith(_TABLE_SUFFIXES) for name in file.members)
    is_other_json = file.data.lstrip().startswith(b"{") and not _GEOMETRY.search(file.data)
    if holds_shapes(file) and not has_table and not is_other_json:
        raise ExplorerError(
            f"{file.name} holds shapes, and no links or flows. Give it as the places "
            "(option: places), beside a file of flows."
        )


def read_links(file: File, options: ReadOptions) -> Links:
    return open_file(file, options).links(options)
