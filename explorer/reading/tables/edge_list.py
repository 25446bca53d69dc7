"""Reading a table with one link a row."""

from dataclasses import replace

from explorer.data.arrays import Array
from explorer.data.originals import Originals
from explorer.errors import Answer, ExplorerError, Undecided, some
from explorer.reading.column import on_common_texts
from explorer.reading.ids import joined_ids, refuse_rounded_ids, respellings
from explorer.reading.links import Links, left_out
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.header import with_header
from explorer.reading.tables.names import is_flow
from explorer.reading.tables.repeats import ask_about_repeats, parts_of_totals, refined
from explorer.reading.tables.roles import Roles, choose_roles
from explorer.reading.tables.rows import KeptRows, kept_rows
from explorer.reading.tables.table import Table
from explorer.reading.tables.trips import names_in_rows, points_in_rows


def read_edge_list(table: Table, options: ReadOptions) -> Links:
    """Find the header, give the columns their roles, keep some rows, and make links of those."""
    columns = Columns(with_header(table, options))
    _ask_if_adjacency(columns, options)
    roles = choose_roles(columns, options)
    kept = kept_rows(columns, roles, options)
    links, rows = remaining_links(columns, roles, kept, options)
    if kept.weights is not None:
        weights = kept.weights.checked(rows, lambda at: columns.table.at(rows[at]), can_count=True)
        links = replace(links, weights=weights).noting(*kept.weights.notes)
    links, rows = _once_or_summed(columns, roles, links, rows, options)
    names, named = names_in_rows(columns, roles, links, rows, options.name)
    links = replace(links, names=names)
    points, located = points_in_rows(columns, roles, links, rows)
    consulted = {*roles.used, *kept.tested, *named, *located}
    consulted |= {columns.find("sum_over", name) for name in options.sum_over}
    if options.period is not None:
        at = columns.find("period", options.period)
        if at in roles.used:
            raise ExplorerError(
                f"{table.name}: {options.period!r} holds the links' ends or weights, and so cannot "
                "be the period (options: source, target, weight)."
            )
        links = replace(links, periods=columns.table.column(at).take(rows))
        consulted.add(at)
    if unused := [name for at, name in enumerate(columns.names) if at not in consulted]:
        links = links.noting(f"Columns ignored: {some(unused, 20)}.")
    directed = True if _names_a_flow(columns, roles) else None
    return _as_stated(columns.table, replace(links, points=points, directed=directed))


def remaining_links(
    columns: Columns, roles: Roles, kept: KeptRows, options: ReadOptions
) -> tuple[Links, Array]:
    """The links of the kept rows, less those of excluded nodes, and their rows."""
    links, remaining = _links(columns, roles, kept, options).excluding(columns.table.name, options)
    return links, kept.rows[remaining]


def _links(columns: Columns, roles: Roles, kept: KeptRows, options: ReadOptions) -> Links:
    table = columns.table
    parts = [[table.column(at).take(kept.rows) for at in end] for end in roles[:2]]
    originals = _originals(table, roles)
    if options.ids != "text":
        for part in (*parts[0], *parts[1]):
            refuse_rounded_ids(table.name, part.present())
    sources, targets = joined_ids(parts[0], parts[1], [columns.names[at] for at in roles.source])
    notes = [*table.notes, *roles.notes, *kept.notes]
    if _first_comment_word(table) == "bip":
        notes.append("Two kinds of nodes, as the file says: ids begin with 'left' and 'right'.")
        sources = sources.renamed(f"left {id_}" for id_ in sources.texts)
        targets = targets.renamed(f"right {id_}" for id_ in targets.texts)
    elif changes := respellings(table.name, sources.present(), targets.present(), options.ids):
        old = min(changes)
        notes.append(
            f"Ids respelled to meet others: {len(changes):,}, such as {old!r} as "
            f"{changes[old]!r} (option: ids)."
        )
        sources, targets = (
            end.renamed(changes.get(id_, id_) for id_ in end.texts) for end in (sources, targets)
        )
    origins, destinations = set(sources.present()), set(targets.present())
    if origins.isdisjoint(destinations) and min(len(origins), len(destinations)) > 1:
        notes.append("No id is both an origin and a destination (options: source, target).")
    weights = None if kept.weights is None else kept.weights.values[kept.rows]
    sources, targets = on_common_texts(sources, targets)
    return Links(sources, targets, weights, notes=notes, from_a_table=True, originals=originals)


def _originals(table: Table, roles: Roles) -> Originals:
    """Collect the caller's node objects. An id that is joined from several columns stays text."""
    if len(roles.source) > 1 or len(roles.target) > 1:
        return Originals()
    return Originals(table.own_nodes(roles.target[0]) | table.own_nodes(roles.source[0]))


def _once_or_summed(
    columns: Columns, roles: Roles, links: Links, rows: Array, options: ReadOptions
) -> tuple[Links, Array]:
    """Ask about repeated pairs. When adding up, use a total row in place of its parts."""
    summed = [columns.find("sum_over", name) for name in options.sum_over]
    apart = [] if options.period is None else [columns.find("period", options.period)]
    if links.weights is None:
        return links, rows
    pairs = links.sources.codes * len(links.sources.texts) + links.targets.codes
    ask_about_repeats(columns, roles, rows, pairs, links.weights, [*summed, *apart])
    # A total row stands for its parts in its own period alone.
    pairs = refined(pairs, [columns.table.column(at).take(rows) for at in apart])
    for at in summed:
        column, name = columns.table.column(at).take(rows), columns.names[at]
        links = links.noting(f"Added up over {name!r}: {some(column.present())}.")
        assert links.weights is not None
        if total := parts_of_totals(column, pairs, links.weights):
            text, is_part = total
            note = left_out(f"since {text!r} in {name!r} holds them", is_part, links.weights)
            links, rows, pairs = links.take(~is_part).noting(note), rows[~is_part], pairs[~is_part]
    return links, rows


def _first_comment_word(table: Table) -> str:
    return next((word for line in table.comments[:1] for word in line.casefold().split()), "")


def _names_a_flow(columns: Columns, roles: Roles) -> bool:
    if roles.weight is None:
        return False
    return is_flow(*(columns.names[at] for at in (roles.source[0], roles.target[0], roles.weight)))


def _as_stated(table: Table, links: Links) -> Links:
    """The direction that the first comment of SNAP or KONECT gives, or Gephi's column Type."""
    said = {_first_comment_word(table)}
    for at, name in enumerate(table.header or ()):
        if name.casefold() == "type":
            said = {text.casefold() for text in table.column(at).present()} - {"", "type"}
    if said in ({"undirected"}, {"sym"}, {"bip"}):
        note = "Undirected, as the file says (option: direction)."
        return replace(links, directed=False).noting(note)
    return replace(links, directed=True) if said in ({"directed"}, {"asym"}) else links


def _ask_if_adjacency(columns: Columns, options: ReadOptions) -> None:
    """Ask whether rows of varying length, one for each node, are adjacency lists."""
    table, head = columns.table, columns.table.head
    if options.layout or table.header is not None or len(set(map(len, head))) < 2:
        return
    further = [cell for row in head for cell in row[2:]]
    firsts = table.column(0).present()
    if not further or len(firsts) < len(table):
        return
    nodes = {*firsts, *table.column(1).present()}
    if 2 * sum(cell in nodes for cell in further) > len(further):
        raise Undecided(
            f"{table.name} has rows of several lengths, each for another node. Set the option "
            "layout to 'adjacency' if they list that node's neighbours, and else to 'edges'.",
            [
                Answer("They list neighbours", (("layout", "adjacency"),)),
                Answer("Each row is one link", (("layout", "edges"),)),
            ],
        )
