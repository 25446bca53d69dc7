"""Rows of cells that remember their line numbers."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.data.arrays import Array
from explorer.errors import ExplorerError
from explorer.reading.column import Column, cell_text, nodes_by_id

_HEAD_ROWS, _HEAD_CELLS, _MIN_HEAD_ROWS = 1_000, 200_000, 50


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` has the line numbers as its index, and no empty rows.

    A column becomes text, through `clean`, only when it is asked for. `header` is given where the
    format has one, as Parquet does. The cells
    of a table `from_python` are the caller's own objects, which results give back. `stated`
    are the options that the format itself settles, and `detected` those by which text was split.
    """

    name: str
    cells: pd.DataFrame
    header: tuple[str, ...] | None = None
    separator: str = ","  # typed numbers become text with a decimal point, as between commas
    notes: tuple[str, ...] = ()
    clean: Callable[[Any], str] = cell_text
    from_python: bool = False
    stated: tuple[tuple[str, str], ...] = ()
    detected: tuple[tuple[str, str], ...] = ()
    _columns: dict[int, Column] = field(default_factory=dict, init=False)

    @classmethod
    def of_frame(cls, name: str, frame: pd.DataFrame) -> "Table":
        """A frame with named columns. An index with names of its own becomes columns too."""
        if any(level is not None and level not in frame.columns for level in frame.index.names):
            frame = frame.reset_index()
        header = tuple(cell_text(title) for title in frame.columns)
        return cls(name, frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), header)

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def lines(self) -> Array:
        return np.asarray(self.cells.index)

    def column(self, at: int) -> Column:
        if at not in self._columns:
            try:
                self._columns[at] = Column.of_values(self.cells.iloc[:, at], self.clean)
            except TypeError:  # lists and the like cannot be hashed
                self._columns[at] = Column.of(map(str, self.cells.iloc[:, at]))
        return self._columns[at]

    def own_nodes(self, at: int) -> dict[str, Hashable]:
        """The caller's objects in a column of nodes, by their text."""
        if not self.from_python:
            return {}
        codes, texts = self.column(at)
        row_of_text = np.zeros(len(texts), np.intp)
        row_of_text[codes] = np.arange(len(codes))
        values = self.cells.iloc[row_of_text, at]
        if values.dtype.kind in "iu" and not values.hasnans:  # the usual case needs no checks
            return dict(zip(texts, values.tolist(), strict=True))
        return nodes_by_id(texts, values.tolist())

    @cached
    def head(self) -> list[list[str]]:
        """The first rows, by which the layout is judged."""
        count = np.clip(_HEAD_CELLS // max(self.width, 1), _MIN_HEAD_ROWS, _HEAD_ROWS)
        return self.rows(slice(count))

    def rows(self, chosen: Array | slice) -> list[list[str]]:
        """Rows as text, without the empty cells at their ends."""
        block = self.cells.iloc[chosen]
        values = np.where(block.isna(), "", block.astype(object))
        return [trimmed([self.clean(value) for value in row]) for row in values.tolist()]

    def take(self, rows: Array | slice, columns: slice = slice(None)) -> "Table":
        return replace(self, cells=self.cells.iloc[rows, columns])

    def cut(self, start: int, stop: int, header: tuple[str, ...] | None) -> "Table":
        """A run of rows under a header. It keeps their part of the head, which is slow to make."""
        table = replace(self, cells=self.cells.iloc[start:stop], header=header)
        if start < len(self.head) / 2:
            vars(table)["head"] = self.head[start:stop]
        return table

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=(*self.notes, *notes))

    def between(self, first: int | None, last: int | None) -> "Table":
        """The rows on these lines and between them."""
        start = int(np.searchsorted(self.lines, first or 0))
        stop = int(np.searchsorted(self.lines, last or np.inf, "right"))
        return self if (start, stop) == (0, len(self)) else self.cut(start, stop, self.header)

    def at(self, row: int) -> str:
        """Describe a row's position in the file, for a message."""
        return f"{self.name}, line {self.lines[row]}"

    def error(self, row: int, cause: str) -> ExplorerError:
        return ExplorerError(f"{self.at(row)}: {cause}")


def without_empty_rows(cells: pd.DataFrame) -> pd.DataFrame:
    """Build a table from a frame whose empty cells are "", leaving out the empty rows."""
    empty = np.arange(len(cells))
    for at in range(cells.shape[1]):
        values = cells.iloc[empty if at else slice(None), at]
        empty = empty[(values == "").to_numpy(bool)]
        if len(empty) == 0:
            return cells
    return cells.iloc[np.delete(np.arange(len(cells)), empty)]


def trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells
