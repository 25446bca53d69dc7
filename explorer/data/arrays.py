"""Short names for the array types that the package passes around, and tables of all pairs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Nodes = NDArray[np.int32]
Floats = NDArray[np.float64]
Array = NDArray[Any]

_CELLS_AT_ONCE = 2**18


def pair_table(count: int, value: Callable[[Array, Array], Array], dtype: Any = float) -> Array:
    """Tabulate `value(rows, columns)` for all pairs, a few rows at a time to save memory."""
    table, everyone = np.empty((count, count), dtype), np.arange(count)
    for rows in np.array_split(everyone, min(1 + count**2 // _CELLS_AT_ONCE, count)):
        table[rows] = value(rows[:, None], everyone)
    return table
