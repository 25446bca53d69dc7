"""Rows of cells that remember their line numbers."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from explorer.errors import ExplorerError

Row = tuple[int, list[str]]  # a line number, and cells without the empty ones at their end
_HEAD = 20_000


@dataclass
class Table:
    """`rows` and `lines` hold the head, by which the layout is judged; `rest` streams the others.

    Empty rows and comments are left out. `heading` holds the comments above the first row.
    """

    name: str
    rest: Iterator[Row]
    separator: str
    notes: list[str]
    heading: list[str] = field(default_factory=list)
    commented_header: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.hold(_HEAD)

    def hold(self, count: int | None = None) -> None:
        """Move so many rows, or all, from the stream into `rows`."""
        for line, cells in islice(self.rest, count):
            self.lines.append(line)
            self.rows.append(cells)

    def all_rows(self) -> Iterator[Row]:
        return chain(zip(self.lines, self.rows, strict=True), self.rest)

    def error(self, row: int, cause: str) -> ExplorerError:
        return self.error_on(self.lines[row], cause)

    def error_on(self, line: int, cause: str) -> ExplorerError:
        return ExplorerError(f"{self.name}, line {line}: {cause}")

    def drop_title(self, count: int) -> None:
        if count:
            first = " ".join(self.rows[0]).strip()[:60]
            self.notes.append(f"Title lines skipped: {count}, from {first!r}.")
            del self.rows[:count], self.lines[:count]


def trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells
