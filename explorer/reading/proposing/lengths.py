"""Reading the column that the option `length` names."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from explorer.data.arrays import Array
from explorer.errors import ExplorerError, one_of, some
from explorer.reading.links import Links
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.numbers import is_number, parse_weights

LONGEST = 1e100


def with_lengths(
    links: Links,
    columns: Columns,
    rows: Array,
    proposal: Proposal,
    place_of: Callable[[int], str],
    decimal: str | None = None,
) -> Links:
    """Give the links the lengths in their `rows`. `place_of` says where a row is."""
    recipe = proposal.recipe
    if recipe.layout == "matrix" or not (found := columns.of_lengths(recipe)):
        return links
    name, role = columns.names[found[0]], columns.roles(recipe)[found[0]]
    if role != "length":
        raise ExplorerError(f"{proposal.title}: {name!r} cannot be both the length and the {role}.")
    cells = columns.column(found[0]).take(rows)
    # Weights that are all whole settle no decimal mark, so only the user's own holds here.
    options = replace(recipe, decimal=proposal.given.decimal or decimal)
    lengths = parse_weights(cells, np.nan, columns.table.separator, options)
    if lengths.is_ambiguous:
        cause = f"The length {some([*lengths.faults][:1])} {next(iter(lengths.faults.values()))}"
        proposal.ask(cause, "Set the option decimal to '.' or ','.", one_of("decimal", ".,"))
        return links
    # A dash is a flow of 0, but as a length it is a gap.
    is_wrong = ~(cells.passes(is_number) & (lengths.values <= LONGEST))
    if is_wrong.any():
        at = int(is_wrong.argmax())
        text = cells.text_at(at)
        is_large = lengths.values[at] > LONGEST
        fault = lengths.faults.get(text, "is too large." if is_large else "is missing.")
        others = (
            f" Other links with such a fault: {is_wrong.sum() - 1:,}." * (is_wrong.sum() > 1).item()
        )
        raise ExplorerError(
            f"{proposal.title}: the length {f'{some([text])} ' if text else ''}"
            f"{place_of(int(rows[at]))} {fault} Every link needs a length of 0 or more.{others}"
        )
    note = f"Lengths taken from {name!r} (option: length)."
    return replace(links, lengths=lengths.values).noting(note, *lengths.notes)
