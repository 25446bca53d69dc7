"""Finding out what a file holds, and handing it to the reader for that."""

import re
from pathlib import PurePosixPath
from typing import NamedTuple

from explorer.io.census import is_census_table, read_census
from explorer.io.delimited import read_table
from explorer.io.edge_list import find_known_header, read_edge_list
from explorer.io.graph_files import graph_format, read_graph_file
from explorer.io.links import Links
from explorer.io.matrix import find_label_row, is_bare_matrix, read_matrix, refuse_misplaced_labels
from explorer.io.options import ReadOptions
from explorer.io.source import File, choose_part
from explorer.io.table import Table
from explorer.io.workbook import read_sheets

_LINKS = re.compile(r"flow|edge|link|matrix|(^|/)out\.", re.IGNORECASE)
_LOCATIONS = ("locations", "places")


class Opened(NamedTuple):
    """`content` is a table, or a file of a graph format. `locations` was packed beside it."""

    content: Table | File
    members: list[str]
    sheets: list[str]
    locations: Table | File | None
    notes: list[str]


def open_file(file: File, options: ReadOptions) -> Opened:
    """Unpack a file down to the one sheet or member that holds the links."""
    file, notes = file.gunzipped(), []
    members = [] if file.is_workbook else file.members
    locations: Table | File | None = None
    if members:
        places = [name for name in members if PurePosixPath(name).stem.lower() in _LOCATIONS]
        likely = [name for name in members if _LINKS.search(PurePosixPath(name).name)]
        chosen = choose_part(file, "member", options.member, members, likely)
        locations = file.member(places[0]) if places and places[0] != chosen else None
        if len(members) > 1:
            notes.append(f"Of {len(members)} files, {chosen!r} is read (option: member).")
        file = file.member(chosen).gunzipped()
    if not file.is_workbook:
        content = file if graph_format(file) else read_table(file, options)
        return Opened(content, members, [], locations, notes)
    sheets = read_sheets(file)
    likely = [
        name
        for name, table in sheets.items()
        if find_known_header(table) is not None or find_label_row(table) is not None
    ]
    chosen = choose_part(file, "sheet", options.sheet, list(sheets), likely)
    if len(sheets) > 1:
        notes.append(f"Of {len(sheets)} sheets, {chosen!r} is read (option: sheet).")
    beside = (t for name, t in sheets.items() if name.lower() in _LOCATIONS and name != chosen)
    return Opened(sheets[chosen], members, list(sheets), next(beside, locations), notes)


def layout_of(table: Table, options: ReadOptions) -> str:
    """ "edges", "matrix", or "census" for the Census Bureau's tables of migration."""
    if options.layout:
        return options.layout
    if is_census_table(table):
        return "census"
    if find_known_header(table) is None:
        if find_label_row(table) is not None or is_bare_matrix(table):
            return "matrix"
        refuse_misplaced_labels(table)
    return "edges"


def links_in(opened: Opened, options: ReadOptions) -> Links:
    content = opened.content
    if isinstance(content, File):
        links = read_graph_file(content, str(graph_format(content)), options)
    else:
        readers = {"edges": read_edge_list, "matrix": read_matrix, "census": read_census}
        links = readers[layout_of(content, options)](content, options)
    links.notes[:0] = opened.notes
    return links


def read_links(file: File, options: ReadOptions) -> Links:
    return links_in(open_file(file, options), options)
