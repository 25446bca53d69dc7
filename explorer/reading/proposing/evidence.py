"""What kind of values each column holds, and which columns share theirs."""

import re
from functools import cache

import numpy as np

from explorer.reading.ids import number_key
from explorer.reading.tables import names as words
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.numbers import is_number, is_weight, number_in

_TIME_RANGES = ((1_900, 2_100), (3e8, 4e9), (3e11, 4e12))  # years; Unix seconds and milliseconds
_CLOCK = re.compile(r"(\d[-\d/. T]*)?\d:\d\d.*")


class Evidence:
    """Kinds are judged by the first rows. What columns share is judged by all."""

    def __init__(self, columns: Columns) -> None:
        self.columns, self.table, self.names = columns, columns.table, columns.names
        self.sample, self.is_numeric = cache(self._sample), cache(self._is_numeric)
        self.ids = cache(self._ids)

    def cells(self, at: int) -> list[str]:
        return ["".join(row[at : at + 1]) for row in self.table.head]

    def _sample(self, at: int) -> set[str]:
        """The distinct texts near the top of a column, or further down if it begins empty."""
        return set(self.cells(at)) - {""} or set(self.table.column(at).texts[:1_000]) - {""}

    def _is_numeric(self, at: int) -> bool:
        numbers = sum(map(is_number, self.sample(at)))
        return numbers > 0 and numbers >= sum(not is_weight(text) for text in self.sample(at))

    def has_fractions(self, at: int) -> bool:
        return any(number_in(text) % 1 > 0 for text in self.sample(at))

    def holds_times(self, at: int) -> bool:
        values = np.array([number_in(text) for text in self.sample(at) if is_number(text)])
        if len(values) == 0 or ((values % 1).any() and values.max() < _TIME_RANGES[1][0]):
            return False
        return any(low <= values.min() and values.max() <= high for low, high in _TIME_RANGES)

    def holds_clock_times(self, at: int) -> bool:
        return 2 * sum(map(bool, map(_CLOCK.fullmatch, self.sample(at)))) > len(self.sample(at))

    def is_time(self, at: int) -> bool:
        """Tell whether a column holds times. A name like "AM peak hour" needs such values too."""
        if words.is_time(self.names[at]):
            return True
        mentions_time = words.has_word(self.names[at], words.TIME_WORDS)
        return mentions_time and (self.holds_times(at) or not self.is_numeric(at))

    def counts_up(self, at: int) -> bool:
        cells = self.cells(at)
        return any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))

    def is_row_number(self, at: int) -> bool:
        """Detect row numbers: by the column's name, or as a first column that counts up."""
        if self.names[at] == "":
            return at == 0 and len(self.sample(at)) == len(self.table.head) and self.is_numeric(at)
        if words.is_row_number(self.names[at]):
            return True
        if at > 0 or len(self.names) < 3 or len(self.table) < 3 or not self.counts_up(at):
            return False
        if named_ends := words.find_ends(self.names):
            return 0 not in named_ends
        return not self.is_numeric(1) and not self.is_numeric(2)

    def jaccard(self, first: int, second: int) -> float:
        """Return the Jaccard index of two columns' ids, reduced if there are only a few ids."""
        own, other = self.ids(first), self.ids(second)
        return len(own & other) / max(len(own | other), 8)

    def overlap(self, first: int, second: int) -> float:
        """Return the share of the smaller column's ids that the other column has too."""
        own, other = self.ids(first), self.ids(second)
        return len(own & other) / max(min(len(own), len(other)), 2)

    def _ids(self, at: int) -> set[str]:
        return set(map(number_key, self.table.column(at).texts)) - {""}
