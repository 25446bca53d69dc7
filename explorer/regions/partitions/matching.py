"""Which region of one partition continues which of another."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from explorer.data.arrays import Array, Floats
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.overlaps import overlaps

_UNITS_OF_FLOW = 2**30


def successors(before: Array, after: Array, volume: Floats | None = None) -> dict[int, int]:
    """Pair regions one to one, so that the most flow stays in its region, or else the most places.

    Only places that have a region in both count. A few stray places do not make two regions the
    same: one must share no more with any third, or the earlier must pass on most of its places.
    """
    counts = in_both(before, after)
    if not counts.any():
        return {}
    # Regions go by their first place, so that their numbers cannot decide a tie.
    (old, old_numbers), (new, new_numbers) = (pd.factorize(own[counts]) for own in (before, after))
    weights = np.ones(len(old))
    if volume is not None and volume[counts].any():  # whole numbers keep the solver exact
        weights += np.round(volume[counts] / volume[counts].sum() * _UNITS_OF_FLOW)
    table = overlaps(old, new, weights).tocoo()
    row, column, shared = table.row, table.col, table.data
    most_of_old, most_of_new = (table.max(axis=axis).toarray() for axis in (1, 0))
    has_most_places = 2 * overlaps(old, new)[row, column] > np.bincount(old)[row]
    may_pair = (shared == most_of_old[row]) | (shared == most_of_new[column]) | has_most_places
    rows, columns = table.shape
    # In a tie the first region wins, so one that splits evenly and joins again keeps its number.
    table.data = may_pair * (shared * (rows + columns + 1) - row - column)
    table.eliminate_zeros()
    pairs = zip(*_heaviest_pairs(table), strict=True)
    return {int(old_numbers[a]): int(new_numbers[b]) for a, b in pairs}


def _heaviest_pairs(table: sparse.coo_array) -> tuple[Array, Array]:
    """The rows and columns of the matching of most weight. Some may go unmatched."""
    # The solver's time grows with the square of the regions, so it gets only the contested ones.
    row, column, weight = table.row, table.col, table.data
    rivals = table.sum(axis=1)[row] + table.sum(axis=0)[column] - 2 * weight
    is_sure = weight > rivals
    is_open = ~np.isin(row, row[is_sure]) & ~np.isin(column, column[is_sure])
    if not is_open.any():
        return row[is_sure], column[is_sure]
    (rows, at), (columns, to) = (
        np.unique(end[is_open], return_inverse=True) for end in table.coords
    )
    # Each row may also take a spare column, which is worth less than any overlap.
    choices = [sparse.csr_array((weight[is_open], (at, to))), sparse.eye_array(len(rows))]
    at, to = min_weight_full_bipartite_matching(sparse.hstack(choices, "csr"), maximize=True)
    at, to = at[to < len(columns)], to[to < len(columns)]
    return np.append(row[is_sure], rows[at]), np.append(column[is_sure], columns[to])


def in_both(before: Array, after: Array) -> Array:
    """Mark the places that have a region in both. One that is absent from either has not moved."""
    return np.asarray((before != SET_ASIDE) & (after != SET_ASIDE))


def renumbered(regions: Array, number: dict[int, int], first_free: int) -> Array:
    """Give regions their new `number`, and those without one the numbers from `first_free` on."""
    new = np.zeros(regions.max() + 1, int)
    new[list(number)] = list(number.values())
    rest = np.setdiff1d(regions, [SET_ASIDE, *number])
    new[rest] = first_free + np.arange(len(rest))
    return np.asarray(new[regions])
