"""Proposing a table's recipe step by step, and reading its links by it."""

from collections.abc import Callable
from dataclasses import replace

from explorer.errors import Undecided, some
from explorer.reading.links import Links
from explorer.reading.options import ReadOptions
from explorer.reading.proposing.ends import propose_ends
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.layout import propose_layout
from explorer.reading.proposing.lengths import with_lengths
from explorer.reading.proposing.matrix import ask_about_labels
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.proposing.repeats import ask_about_repeats
from explorer.reading.proposing.spelling import ask_about_gaps, propose_ids, propose_nulls
from explorer.reading.proposing.totals import without_totals
from explorer.reading.proposing.weight import propose_weight
from explorer.reading.sites.crawl import of_one_site, propose_crawl
from explorer.reading.tables.census import is_census_table, read_census
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.edge_list import list_edges
from explorer.reading.tables.listing import Applied, apply_recipe, sides, spelled_links
from explorer.reading.tables.matrix import list_matrix
from explorer.reading.tables.names import is_flow
from explorer.reading.tables.table import Table
from explorer.reading.tables.trips import names_in_rows, points_in_rows
from explorer.reading.tables.where import passing_all


def table_links(
    table: Table,
    proposal: Proposal,
    weigh: Callable[[Evidence, Proposal], None] = propose_weight,
) -> Links:
    """Read an edge list or a matrix. `weigh` proposes the column of weights."""
    proposal.state(table.stated)
    proposal.add(table.detected)
    proposal.table, given = table, proposal.given
    if not (given.layout or given.source or given.first_row) and is_census_table(table):
        return read_census(table, given).excluding(given)
    columns = propose_layout(table, proposal)
    evidence, is_matrix = Evidence(columns), proposal.recipe.layout == "matrix"
    if not is_matrix:
        propose_crawl(evidence, proposal)
        given = proposal.given
        propose_ends(evidence, proposal)
        if given.weight is None:
            weigh(evidence, proposal)
        if not (proposal.recipe.source and proposal.recipe.target):
            raise Undecided(proposal.title, [])  # nothing more can be found without the ends
        propose_nulls(evidence, proposal)
        _propose_direction(columns, proposal)

    list_links = list_matrix if is_matrix else list_edges
    listing = list_links(columns, proposal.recipe)
    listed, asked = listing.links, len(proposal.questions)
    if proposal.recipe.where:
        listed = listed.take(passing_all(columns, proposal.recipe)[listing.rows])
    propose_ids(*sides(spelled_links(listed, given)), proposal)
    applied = apply_recipe(columns, listing, proposal.recipe)
    (ask_about_labels if is_matrix else ask_about_gaps)(columns, applied, proposal)
    if len(proposal.questions) > asked:  # later doubts are about the nodes that the answers give
        columns = replace(columns, filled=proposal.recipe.fill_down)
        applied = apply_recipe(columns, list_links(columns, proposal.recipe), proposal.recipe)
    ask_about_repeats(evidence, applied, proposal)
    if applied.weights and applied.weights.decimal:
        proposal.assume(decimal=applied.weights.decimal)
    kept = without_totals(applied.before_exclusion, applied.links, proposal)
    if proposal.recipe.site == "yes":
        kept = of_one_site(kept, columns, applied._replace(links=kept).rows)
    proposal.applied = applied = applied._replace(links=kept)
    lines = columns.table.lines
    proposal.questions += applied.questions(lambda row: f"on line {lines[row]}")
    links = applied.links if is_matrix else _described(columns, applied, proposal.recipe)
    links = with_lengths(
        links, columns, applied.rows, proposal, lambda row: f"on line {lines[row]}"
    )
    return links.noting(*table.notes)


def _propose_direction(columns: Columns, proposal: Proposal) -> None:
    """Go by Gephi's column Type, or by names that speak of a flow."""
    roles = [columns.role(role, proposal.recipe) for role in ("source", "target", "weight")]
    if all(roles) and is_flow(*(columns.names[role[0]] for role in roles)):
        proposal.assume(direction="directed")
    for at in columns.locate("type")[:1]:
        said = {text.casefold() for text in columns.column(at).texts} - {"", "type"}
        if said in ({"directed"}, {"undirected"}):
            proposal.assume(direction=said.pop())


def _described(columns: Columns, applied: Applied, recipe: ReadOptions) -> Links:
    """Add the names and the places that the rows give, and say which columns are not used."""
    links, ends = applied.links, (columns.role("source", recipe), columns.role("target", recipe))
    names, named = names_in_rows(columns, ends, applied, recipe.name)
    points, located = points_in_rows(columns, ends, applied, names)
    origins, destinations = set(links.sources.texts), set(links.targets.texts)
    if origins.isdisjoint(destinations) and min(len(origins), len(destinations)) > 1:
        links = links.noting("No id is both an origin and a destination (options: source, target).")
    consulted = {*columns.roles(recipe), *named, *located}
    if unused := [name for at, name in enumerate(columns.names) if at not in consulted and name]:
        links = links.noting(f"Columns ignored: {some(unused, 20)}.")
    return replace(links, names=names, points=points)
