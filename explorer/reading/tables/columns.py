"""The columns of the part of a table that a recipe names, and finding one by name or number."""

import re
from dataclasses import dataclass

import numpy as np

from explorer.cached import cached
from explorer.errors import ExplorerError, shortened, some
from explorer.reading.column import Column
from explorer.reading.ids import loose_id
from explorer.reading.options import ReadOptions
from explorer.reading.tables.names import locate
from explorer.reading.tables.table import Table

End = tuple[int, ...]  # the columns that together hold an id
_SIGN = re.compile(r"!=|!~|<=|>=|==|[<>=~]")
_MOST_DESCRIBED, _MOST_NAMED = 12, 30


@dataclass(frozen=True, eq=False)
class Columns:
    """A table without its titles and header. `filled` columns repeat a cell in the gaps below."""

    table: Table
    filled: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: Table, recipe: ReadOptions) -> "Columns":
        table = table.between(recipe.first_row, recipe.last_row)
        if table.header is None and len(table):
            margin = min(next((at for at, x in enumerate(row) if x), 0) for row in table.head)
            table = table.take(slice(None), slice(margin, None)) if margin else table
            if recipe.header == "yes":
                table = _with_header(table, recipe)
        if len(table) == 0 or table.width == 0:
            raise ExplorerError(f"{table.name} has no rows of data.")
        return cls(table, recipe.fill_down)

    @cached
    def names(self) -> list[str]:
        header, width = self.table.header, max(map(len, self.table.head), default=0)
        if header is None:
            return [f"column {at + 1}" for at in range(width)]
        return [*header, *[""] * (width - len(header))]

    def column(self, at: int) -> Column:
        column = self.table.column(at)
        if at not in [self.find("fill_down", name) for name in self.filled]:
            return column
        rows = np.where(column.passes(bool), np.arange(len(self.table)), 0)
        return column.take(np.maximum.accumulate(rows))

    def locate(self, given: str) -> list[int]:
        return locate(given, self.names)

    def find(self, option: str, given: str) -> int:
        found = self.locate(given)
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " and ".join(str(at + 1) for at in found)
            raise ExplorerError(
                f"{self.table.name}: columns {numbers} are all called {given!r}. "
                f"Give the option {option} a column's number."
            )
        raise ExplorerError(
            f"{self.table.name} has no column {given!r} for the option {option}. {self.described()}"
        )

    def find_end(self, option: str, given: str | None) -> End:
        """The columns of an option such as "state+county". There are none if it is not set."""
        if given in (None, "", "none"):
            return ()
        parts = [given] if given in self.names else str(given).split("+")
        return tuple(self.find(option, part.strip()) for part in parts)

    def role(self, option: str, recipe: ReadOptions) -> End:
        return self.find_end(option, getattr(recipe, option))

    def of_lengths(self, recipe: ReadOptions) -> End:
        """The column of the option `length`. Unless a column has that name, "distance" is none."""
        if recipe.length is None or (recipe.length == "distance" and not self.locate("distance")):
            return ()
        return (self.find("length", recipe.length),)

    def tested(self, test: str) -> tuple[int, str, str]:
        """Split a value of the option `where` into its column, its sign and what follows."""
        signs = list(_SIGN.finditer(test))
        if not signs:
            raise ExplorerError(
                "The option where takes COLUMN=A,B, COLUMN!=A,B, COLUMN<N, COLUMN>N, COLUMN~TEXT "
                f"or COLUMN!~TEXT, not {test!r}."
            )
        sign = next((one for one in signs if test[: one.start()].strip() in self.names), signs[0])
        return self.find("where", test[: sign.start()].strip()), sign[0], test[sign.end() :].strip()

    def roles(self, recipe: ReadOptions) -> dict[int, str]:
        """The option that uses each column, if one does."""
        found = {self.tested(test)[0]: "where" for test in recipe.where}
        found |= {self.find("sum_over", name): "sum_over" for name in recipe.sum_over}
        found |= dict.fromkeys(self.of_lengths(recipe), "length")
        for option in ("period", "source", "target", "weight", "counterflow"):
            found |= dict.fromkeys(self.role(option, recipe), option)
        return found

    def reference(self, *columns: int) -> str:
        """Name columns for an option: by name where that is unambiguous, and else by number."""
        parts = []
        for at in columns:
            name = self.names[at]
            is_usable = name not in ("", "none", f"column {at + 1}") and "+" not in name
            number = f"column {at + 1}" if str(at + 1) in self.names else str(at + 1)
            parts.append(name if is_usable and self.names.count(name) == 1 else number)
        return "+".join(parts)

    def described(self) -> str:
        """List the columns for a message, with a few values of each."""
        lines = ["Its columns are:"]
        for at, name in enumerate(self.names[:_MOST_DESCRIBED]):
            values = dict.fromkeys(shortened(row[at], 20) for row in self.table.head if row[at:])
            shown = some(list(filter(None, values))[:3]) or "empty"
            title = "" if self.table.header is None else f" {shortened(name, 40)}"
            lines.append(f"  {at + 1}{title}: {shown}")
        if rest := self.names[_MOST_DESCRIBED:]:
            lines.append(f"  and {some(rest, _MOST_NAMED - _MOST_DESCRIBED)}")
        return "\n".join(lines)


def _with_header(table: Table, recipe: ReadOptions) -> Table:
    count = recipe.header_rows or 1
    top, body = table.head[:count], table.head[count:]
    names = _names(top, recipe.layout == "matrix")
    # R gives no name to the column of row numbers, nor to that of a matrix's labels.
    if body and max(map(len, body)) == len(names) + 1 and names and names[0]:
        firsts = [row[0] for row in body if row]
        counts_up = firsts == [str(number + 1) for number in range(len(body))]
        if counts_up or loose_id(names[0]) in map(loose_id, firsts):
            names.insert(0, "")
    return table.cut(count, len(table), tuple(names))


def fullness(row: list[str]) -> tuple[int, int]:
    """A sort key by which the row of names wins over headings and units."""
    cells = list(filter(None, row))
    return len(cells), len(set(cells))


def _names(rows: list[list[str]], is_matrix: bool) -> list[str]:
    """The fullest row's names. An empty or repeated one takes on the words above and below it.

    A matrix's labels are the row with the most distinct cells, and are never added to.
    """
    width = max(map(len, rows))
    rows = [[" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in rows]
    main = max(rows, key=lambda row: fullness(row)[is_matrix:])
    above, names = rows[: rows.index(main)], []
    for at, name in enumerate(main):
        for row in above if at and not is_matrix else []:
            if row[at]:
                break
            row[at] = row[at - 1]  # a heading spans the columns to its right
        is_enough = name and (is_matrix or main.count(name) == 1)
        words = dict.fromkeys(row[at] for row in rows if row[at])
        names.append(name if is_enough else " ".join(words))
    return names
