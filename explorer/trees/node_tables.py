"""The settings that are tables: edges to keep, the present menu, and visits."""

import math
from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from explorer.data.menu_headers import is_count_first, is_parent_first
from explorer.errors import ExplorerError


class Rows(tuple[tuple[str, Any], ...]):
    """Pairs in a fixed order. `file` names their source, if any, for the command that is shown."""

    file: str = ""

    def __hash__(self) -> int:
        return len(self)  # settings are hashed at each frame of the app, and a table can be long

    @classmethod
    def of(cls, pairs: Iterable[tuple[str, Any]], file: str = "") -> "Rows":
        rows = cls(pairs)
        rows.file = file
        return rows


def kept_edges(given: Any) -> Rows | None:
    """Check (child, parent) pairs, and return them as text. None stands for no pair."""
    parent_of: dict[str, str] = {}
    for child, parent in _pairs("keep", "child and parent", given):
        if parent_of.setdefault(child, str(parent)) != str(parent):
            raise ExplorerError(
                f"keep gives {child!r} two parents: {parent_of[child]!r} and {str(parent)!r}."
            )
    return Rows.of(sorted(parent_of.items()), _file_of(given)) or None


def menu_entries(given: Any) -> Rows:
    """Check (child, parent) pairs, and return them as text in their order. A top has no parent."""

    def text_of(parent: Any) -> str:
        is_missing = not isinstance(parent, str) and str(parent) in ("None", "nan", "<NA>")
        return "" if is_missing else str(parent)

    rows = [(child, text_of(above)) for child, above in _pairs("menu", "child and parent", given)]
    if not rows:
        raise ExplorerError("menu has no rows.")
    return Rows.of(rows, _file_of(given))


def visit_counts(given: Any) -> Rows:
    """Check (node, count) pairs. The counts of a node that is listed several times add up."""
    counts: dict[str, list[float]] = {}
    for node, count in _pairs("visits", "node and count", given):
        try:
            number = float(count)
        except (TypeError, ValueError, OverflowError):
            number = math.nan
        if not 0 <= number <= 1e100:
            raise ExplorerError(
                f"visits must be numbers from 0 to 1e100, but {node!r} has {count!r}."
            )
        counts.setdefault(node, []).append(number)
    totals = sorted((node, math.fsum(own)) for node, own in counts.items())
    return Rows.of(totals, _file_of(given))


def _file_of(given: Any) -> str:
    return given.file if isinstance(given, Rows) else ""


def _pairs(setting: str, columns: str, given: Any) -> list[tuple[str, Any]]:
    """Take a mapping, a Series, a DataFrame of two columns, or pairs."""
    wanted = f"{setting} must be pairs of {columns}, a mapping or a table with those two columns"
    if isinstance(given, str | PathLike):
        raise ExplorerError(f"{wanted}. Read a file with pandas.read_csv(path, dtype=str).")
    if hasattr(given, "iter_rows"):  # of polars
        given = _in_order(setting, given.columns, given.iter_rows())
    elif hasattr(given, "itertuples"):
        given = _in_order(setting, list(given.columns), given.itertuples(index=False))
    elif isinstance(given, Mapping) or hasattr(given, "items"):
        given = given.items()
    try:
        rows = list(given)
        if not any(isinstance(row, str) for row in rows):
            return [(str(first), second) for first, second in rows]
    except (TypeError, ValueError):
        pass
    raise ExplorerError(f"{wanted}.")


def _in_order(setting: str, names: list[Any], rows: Iterable[Any]) -> Iterable[Any]:
    """Columns with names go by those, and others by their position."""
    if len(names) != 2 or not all(isinstance(name, str) for name in names):
        return rows
    is_reversed = is_count_first if setting == "visits" else is_parent_first
    return (row[::-1] for row in rows) if is_reversed(names, setting) else rows
