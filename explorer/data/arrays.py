"""Short names for the array types that the package passes around, and tables of all pairs."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.stopping import checkpoint

Nodes = NDArray[np.int32]
Floats = NDArray[np.float64]
Array = NDArray[Any]

_CELLS_AT_ONCE = 2**18


def pair_table(count: int, value: Callable[[Array, Array], Array], dtype: Any = float) -> Array:
    """Tabulate `value(rows, columns)` for all pairs, a few rows at a time to save memory."""
    table, everyone = np.empty((count, count), dtype), np.arange(count)
    for rows in row_blocks(table):
        table[rows] = value(everyone[rows, None], everyone)
    return table


def cell_by_cell(function: Callable[..., Array], *tables: Array) -> Array:
    """`function(*tables)`, where each cell depends only on that cell of each table."""
    if tables[0].size <= _CELLS_AT_ONCE:
        return function(*tables)
    dtype = function(*(table[:1] for table in tables)).dtype
    result = np.empty(tables[0].shape, dtype)
    for rows in row_blocks(result):
        result[rows] = function(*(table[rows] for table in tables))
    return result


def row_blocks(table: Array) -> Iterator[slice]:
    """A few rows at a time. The work can be stopped between them."""
    step = max(_CELLS_AT_ONCE * len(table) // max(table.size, 1), 1)
    for first in range(0, len(table), step):
        checkpoint()
        yield slice(first, first + step)
