"""Reading the tables of a menu: the edges to keep, the present menu, and the nodes' visits."""

from collections.abc import Callable, Collection, Sequence
from itertools import product

import numpy as np

from explorer.data.menu_headers import is_count_first, is_parent_first
from explorer.errors import Question, Undecided, one_of
from explorer.reading.file import File
from explorer.reading.opening import pages_in
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.side_tables import about_side_file, side_columns, side_tables
from explorer.reading.sites.addresses import is_address, page_of
from explorer.reading.sites.built import Built, is_page, menu_of
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.names import plain
from explorer.reading.tables.numbers import parse_weights
from explorer.reading.tables.table import Table

# The names that pick two columns out of a wider table, the likeliest first.
_EDGE_COLUMNS = (("child", "parent"), ("node", "parent"), ("child", "node"))
_COUNTS = ("count", "visits", "views", "pageviews", "hits")
_VISIT_COLUMNS = tuple(product(("node", "page", "id", "url"), _COUNTS))


def read_rows(
    setting: str, file: File, nodes: Collection[str], options: ReadOptions
) -> Sequence[tuple[str, str | float]]:
    """Read the file of the setting "keep", "menu" or "visits"."""
    if setting == "visits":
        return read_visits(file, nodes, options)
    return (read_kept if setting == "keep" else read_menu)(file, nodes, options)


@about_side_file("keep")
def read_kept(
    file: File, nodes: Collection[str], options: ReadOptions | None = None
) -> list[tuple[str, str]]:
    """Read `child,parent` rows. The options `source` and `target` name those two columns."""
    table, rows = _child_rows(file, nodes, (options or ReadOptions()).of_side("keep"))
    for row, (below, above) in enumerate(rows):
        if not below or not (above or table.header):
            raise table.error(row, "an edge to keep needs a child and a parent.")
    edges = [(below, above) for below, above in rows if above]  # an exported root has no parent
    if not edges:
        raise table.error(0, "no row has both a child and a parent.")
    return edges


@about_side_file("menu")
def read_menu(
    file: File, nodes: Collection[str], options: ReadOptions | None = None
) -> list[tuple[str, str]]:
    """Read `child,parent` rows in their order. An entry at the top may have no parent.

    A zipped site tells its menu by its Up links.
    """
    if pages := pages_in(file):
        with file.reading_members() as read:
            return menu_of(Built(file.name, pages, read))
    table, rows = _child_rows(file, nodes, (options or ReadOptions()).of_side("menu"))
    for row, (below, _) in enumerate(rows):
        if not below:
            raise table.error(row, "an entry of the menu needs a child.")
    return rows


def _child_rows(
    file: File, nodes: Collection[str], options: ReadOptions
) -> tuple[Table, list[tuple[str, str]]]:
    node_for = _page_finder(nodes)

    def is_header(row: list[str]) -> bool:
        return not any(node_for(cell) in nodes for cell in row) or bool(_known(row, _EDGE_COLUMNS))

    columns = side_columns(_one_table(file, options), options, is_header, nodes.__contains__)
    given = (*columns.role("source", options), *columns.role("target", options))
    pair = given if len(given) == 2 else _two_columns(columns, _EDGE_COLUMNS, is_parent_first)
    if not pair:
        cause = "Which columns hold the child and the parent?"
        advice = "Name them child and parent, or set the options source and target."
        raise Undecided(file.name, [Question(cause, advice)], columns.described())
    children, parents = (map(node_for, columns.column(at).tolist()) for at in pair)
    return columns.table, list(zip(children, parents, strict=True))


@about_side_file("visits")
def read_visits(
    file: File, nodes: Collection[str] = (), options: ReadOptions | None = None
) -> list[tuple[str, float]]:
    """Read `node,count` rows, whose columns `source` and `weight` name. An empty count is 0.

    Where the nodes are a site's pages, a path such as /events/ stands for the page at it.
    """
    options = (options or ReadOptions()).of_side("visits", "decimal")

    def is_header(row: list[str]) -> bool:
        return bool(_known(row, _VISIT_COLUMNS))

    columns = side_columns(_one_table(file, options), options, is_header, nodes.__contains__)
    node, count = _visit_columns(columns, options)
    counts = parse_weights(columns.column(count), 0, columns.table.separator, options)
    if faults := counts.questions(slice(None), lambda row: f"on line {columns.table.lines[row]}"):
        raise Undecided(file.name, faults)
    ids = map(_page_finder(nodes), columns.column(node).tolist())
    return list(zip(ids, np.nan_to_num(counts.values).tolist(), strict=True))


def _page_finder(nodes: Collection[str]) -> Callable[[str], str]:
    """Gives the node that a path or address stands for, if it is none itself and only one fits."""
    is_site = any(is_address(id_) or id_.startswith("/") or is_page(id_) for id_ in nodes)
    at_path: dict[tuple[str, str], list[str]] = {}
    for id_ in nodes if is_site else ():
        at_path.setdefault(page_of(id_)[1:], []).append(id_)

    def node_for(text: str) -> str:
        page = page_of(text)
        if text in nodes or not (page.host or text.startswith("/")):
            return text
        fitting = at_path.get(page[1:]) or at_path.get((page.path, ""), [])
        fitting = [own for own in fitting if not page.host or page_of(own).host in ("", page.host)]
        return fitting[0] if len(fitting) == 1 else text

    return node_for


def _visit_columns(columns: Columns, options: ReadOptions) -> Sequence[int]:
    node, count = columns.role("source", options), columns.role("weight", options)
    if not (node or count) and (pair := _two_columns(columns, _VISIT_COLUMNS, is_count_first)):
        return pair
    evidence, every = Evidence(columns), range(len(columns.names))
    numeric = [at for at in every if evidence.is_numeric(at)]
    texts = [at for at in every if at not in numeric and evidence.sample(at)]
    named = [at for at in numeric if plain(columns.names[at]) in _COUNTS]
    questions, chosen = [], list[int]()
    for option, what, found in (
        ("source", "nodes", node or texts or numeric),
        ("weight", "visits", count or named or numeric),
    ):
        chosen += found[:1]
        if len(found) != 1:
            answers = one_of(option, map(columns.reference, found))
            cause = f"Which column holds the {what}?"
            questions.append(Question(cause, f"Set the option {option}.", answers))
    if questions:
        raise Undecided(columns.table.name, questions, columns.described())
    return chosen


def _one_table(file: File, options: ReadOptions) -> Table:
    tables, proposal = side_tables(file, options), Proposal(file.name, options)
    with proposal.settling():
        return tables[proposal.choose("sheet", list(tables))]


def _known(names: Sequence[str], known: Sequence[tuple[str, str]]) -> list[int]:
    titles = [plain(name) for name in names]
    pairs = (pair for pair in known if set(pair) <= set(titles))
    return [titles.index(name) for name in next(pairs, ())]


def _two_columns(
    columns: Columns,
    known: Sequence[tuple[str, str]],
    is_reversed: Callable[[Sequence[str], str], bool],
) -> list[int]:
    """The columns of `known` names, or else the only two. There are none if that is open."""
    table = columns.table
    if named := _known(columns.names, known):
        return named
    filled = sorted({at for cells in table.head for at, cell in enumerate(cells) if cell})
    if len(filled) != 2:
        return []
    names = ["".join(columns.names[at : at + 1]) for at in filled]
    return filled[::-1] if table.header and is_reversed(names, table.name) else filled
