"""Unpacking a file down to the one table or graph that holds the links."""

from pathlib import PurePosixPath
from typing import NamedTuple

from explorer.errors import ExplorerError
from explorer.reading.file import File
from explorer.reading.graphs.edges import Graph, graph_links, node_table
from explorer.reading.graphs.formats import graph_format, read_graphs
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.places.points import has_degrees
from explorer.reading.places.shapes import holds_shapes
from explorer.reading.proposing.layout import likelihood_of_links
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.proposing.tables import table_links
from explorer.reading.side_tables import tables_in
from explorer.reading.sites.built import Built, is_page, site_of
from explorer.reading.tables.table import Table

_LINK_WORDS = ("flow", "edge", "link", "matrix", "trip")
_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
_LOCATIONS = ("locations", "places")


class Opened(NamedTuple):
    """An opened file. `locations` is a table of places that was found in it too."""

    content: Table | Graph
    locations: Table | File | None

    def links(self, proposal: Proposal) -> Links:
        if isinstance(self.content, Graph):
            return graph_links(self.content, proposal, is_file=True)
        return table_links(self.content, proposal)


def open_file(file: File, proposal: Proposal) -> Opened:
    file, options = file.gunzipped(), proposal.given
    if options.member is None and (pages := pages_in(file)):
        with file.reading_members() as read:
            return Opened(site_of(Built(file.name, pages, read)), None)
    _refuse_shapes(file)
    locations: Table | File | None = None
    if file.members and not file.is_workbook:
        chosen = proposal.choose("member", file.members, list(filter(_is_of_links, file.members)))
        for name in file.members:
            if PurePosixPath(name).stem.lower() in _LOCATIONS and name != chosen:
                locations = locations or file.member(name)
        file = file.member(chosen).gunzipped()

    if not (file.is_workbook or file.is_parquet) and (format_ := graph_format(file, options)):
        graphs = read_graphs(file, format_, options)
        graph = graphs[proposal.choose("graph", list(graphs))]
        nodes = node_table(graph)
        # A graph's x and y are mostly those of a drawing.
        is_placed = has_degrees(nodes.header or ()) or options.crs or options.coordinates
        return Opened(graph, nodes if is_placed else locations)
    sheets = tables_in(file, options)
    if not file.is_workbook:
        return Opened(sheets[""], locations)
    scores = {name: likelihood_of_links(table) for name, table in sheets.items()}
    likely = [name for name, score in scores.items() if score == max(*scores.values(), 1)]
    largest_first = sorted(likely or sheets, key=lambda name: -sheets[name].cells.size)
    content = sheets.pop(proposal.choose("sheet", list(sheets), largest_first))
    beside = (table for name, table in sheets.items() if name.lower() in _LOCATIONS)
    return Opened(content, next(beside, locations))


def pages_in(file: File) -> list[str]:
    """Those of a zipped site. A page or two beside a table are only its description."""
    pages = [] if file.is_workbook else list(filter(is_page, file.members))
    tables = [name for name in file.members if name.lower().endswith(_TABLE_SUFFIXES)]
    return pages if len(pages) > 2 + len(tables) else []


def _is_of_links(member: str) -> bool:
    name = PurePosixPath(member).name.lower()
    return name.startswith("out.") or any(word in name for word in _LINK_WORDS)  # out. is KONECT's


def _refuse_shapes(file: File) -> None:
    has_table = any(name.lower().endswith(_TABLE_SUFFIXES) for name in file.members)
    is_json = file.data.lstrip().startswith(b"{")
    is_other_json = is_json and b'"coordinates"' not in file.data and b'"arcs"' not in file.data
    if holds_shapes(file) and not has_table and not is_other_json:
        raise ExplorerError(
            f"{file.name} holds shapes, and no links or flows. Give it as the places "
            "(option: places), beside a file of flows."
        )


def read_links(file: File, options: ReadOptions) -> Links:
    proposal = Proposal(file.name, options)
    with proposal.settling():
        links = open_file(file, proposal).links(proposal)
    return proposal.noted(links)
