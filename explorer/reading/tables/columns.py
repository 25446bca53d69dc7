"""An edge list's columns: finding one by its name, and what kind of values each holds."""

import re
from dataclasses import dataclass

import numpy as np

from explorer.cached import cached
from explorer.errors import ExplorerError
from explorer.reading.ids import number_key
from explorer.reading.tables import names as words
from explorer.reading.tables.header import width_of
from explorer.reading.tables.numbers import is_number, is_weight, number_in
from explorer.reading.tables.table import Table

End = tuple[int, ...]  # the columns that together hold an id
_TIME_RANGES = ((1_900, 2_100), (3e8, 4e9), (3e11, 4e12))  # years; Unix seconds and milliseconds
_CLOCK = re.compile(r"(\d[-\d/. T]*)?\d:\d\d.*")


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns of a table whose titles and header have been taken off."""

    table: Table

    @cached
    def names(self) -> list[str]:
        if self.table.header is not None:
            return list(self.table.header)
        return [f"column {at + 1}" for at in range(width_of(self.table))]

    def find(self, option: str, given: str) -> int:
        found = words.locate(given, self.names)
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " and ".join(str(at + 1) for at in found)
            raise ExplorerError(
                f"{self.table.name}: columns {numbers} are all called {given!r}. "
                f"Give the option {option} a column's number."
            )
        raise ExplorerError(
            f"{self.table.name} has no column {given!r} for the option {option}; "
            f"it has: {', '.join(self.names)}."
        )

    def find_end(self, option: str, given: str) -> End:
        parts = [given] if given in self.names else given.split("+")
        return tuple(self.find(option, part.strip()) for part in parts)

    def reference(self, *columns: int) -> str:
        return "+".join(words.reference(self.names, at) for at in columns)

    def quoted(self, *columns: int) -> str:
        return repr(self.reference(*columns))

    def sample(self, at: int) -> set[str]:
        """The distinct texts near the top of a column."""
        return {row[at] for row in self.table.head if at < len(row) and row[at]}

    def is_numeric(self, at: int) -> bool:
        texts = self.sample(at) or set(self.table.column(at).present())
        numbers = sum(map(is_number, texts))
        return numbers > 0 and numbers >= sum(not is_weight(text) for text in texts)

    def holds_times(self, at: int) -> bool:
        values = np.array([number_in(text) for text in self.sample(at) if is_number(text)])
        if len(values) == 0 or ((values % 1).any() and values.max() < _TIME_RANGES[1][0]):
            return False
        return any(low <= values.min() and values.max() <= high for low, high in _TIME_RANGES)

    def holds_clock_times(self, at: int) -> bool:
        texts = self.sample(at)
        return 2 * sum(bool(_CLOCK.fullmatch(text)) for text in texts) > len(texts)

    def is_time(self, at: int) -> bool:
        """Tell whether a column holds times. A name like "AM peak hour" needs such values too."""
        name = self.names[at]
        if words.is_time(name):
            return True
        return words.mentions_time(name) and (self.holds_times(at) or not self.is_numeric(at))

    def counts_up(self, at: int) -> bool:
        cells = ["".join(row[at : at + 1]) for row in self.table.head]
        return any(cells == [str(n + start) for n in range(len(cells))] for start in (0, 1))

    def is_row_number(self, at: int) -> bool:
        """Detect row numbers: by the column's name, or as a first column that counts up."""
        if words.is_row_number(self.names[at]):
            return True
        if at > 0 or self.table.header is None or len(self.names) < 3 or len(self.table) < 3:
            return False
        named_ends = words.find_ends(self.names)
        has_text_beside = not self.is_numeric(1) and not self.is_numeric(2)
        return self.counts_up(at) and (0 not in named_ends if named_ends else has_text_beside)

    def jaccard(self, first: int, second: int) -> float:
        """Return the Jaccard index of two columns' ids, reduced if there are only a few ids."""
        own, other = self._ids(first), self._ids(second)
        return len(own & other) / max(len(own | other), 8)

    def overlap(self, first: int, second: int) -> float:
        """Return the share of the smaller column's ids that the other column has too."""
        own, other = self._ids(first), self._ids(second)
        return len(own & other) / max(min(len(own), len(other)), 2)

    def _ids(self, at: int) -> set[str]:
        if at not in self._id_sets:
            texts = self.table.column(at).present()
            self._id_sets[at] = {number_key(text) for text in texts if text}
        return self._id_sets[at]

    @cached
    def _id_sets(self) -> dict[int, set[str]]:
        return {}
