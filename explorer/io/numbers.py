"""Weights as people spell them: 1234.5, 1,234.5, 1.234,5 or 1 234,5."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from explorer.data.arrays import Floats
from explorer.errors import ExplorerError

UNKNOWN_WORDS = frozenset({"n/a", "#n/a", "na", "n.a.", "nan", "null", "none", "?", "(x)", ".."})
_NOTHING = frozenset({"-", "–", "\u2014"})  # how spreadsheets and statistics offices write zero
_GROUP_MARKS = " '’\u00a0\u202f\u2009"


def _spelling(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?:[{thousands}{_GROUP_MARKS}]\d{{2,3}})*"
    whole = rf"(?:\d+|{grouped}[{thousands}{_GROUP_MARKS}]\d{{3}})"
    number = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return re.compile(rf"[-+−]?{number}(?:[eE][-+]?\d+)?", re.ASCII)


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}


def is_number(cell: str) -> bool:
    return any(spelling.fullmatch(cell) for spelling in _SPELLINGS.values())


def is_weight(cell: str) -> bool:
    """Whether a cell is a number, or stands in for one."""
    return not cell or is_number(cell) or cell in _NOTHING or cell.casefold() in UNKNOWN_WORDS


def parse_weights(
    cells: Sequence[str],
    empty: float,
    separator: str,
    decimal: str | None,
    error: Callable[[int, str], ExplorerError],
    notes: list[str],
) -> Floats:
    """Read cells with one decimal mark for all. Unknown weights become NaN.

    `error` makes the refusal for the cell at a position.

    >>> parse_weights(["1,204,500", "930", "N/A"], 1, ",", None, None, []).tolist()
    [1204500.0, 930.0, nan]
    """

    def refuse(cell: str, cause: str) -> ExplorerError:
        return error(cells.index(cell), f"the weight {cell!r} {cause}")

    values = dict.fromkeys(cells, np.nan)
    for cell in values:
        if not is_weight(cell):
            raise refuse(cell, "is not a number.")
    numbers = [cell for cell in values if is_number(cell)]
    decimal = decimal or _find_decimal(numbers, separator, refuse, notes)
    marks = _GROUP_MARKS + {".": ",", ",": "."}[decimal]
    plain = str.maketrans(decimal + "−", ".-", marks)
    for cell in numbers:
        if not _SPELLINGS[decimal].fullmatch(cell):
            raise refuse(cell, f"does not fit the file's decimal mark, {decimal!r}.")
        values[cell] = float(cell.translate(plain))
        if values[cell] < 0:
            raise refuse(cell, "is negative.")
    values |= dict.fromkeys(_NOTHING, 0.0) | {"": empty}
    return np.fromiter(map(values.__getitem__, cells), float, len(cells))


def _find_decimal(
    numbers: list[str],
    separator: str,
    refuse: Callable[[str, str], ExplorerError],
    notes: list[str],
) -> str:
    marked = [cell for cell in numbers if "," in cell or "." in cell]
    for cell in marked:
        fitting = [mark for mark, spelling in _SPELLINGS.items() if spelling.fullmatch(cell)]
        if len(fitting) == 1:
            return fitting[0]
    if not marked:
        return "."
    # Every mark has three digits after it. Commas between columns settle it, and so do points
    # in every cell, unless semicolons speak of a place where points group thousands.
    only_points = not any("," in cell for cell in marked) and len(marked) == len(numbers)
    if separator == "," or (only_points and separator != ";"):
        notes.append(f"Numbers such as {marked[0]} have '.' as decimal mark (option: decimal).")
        return "."
    raise refuse(
        marked[0], "could have a decimal mark or a thousands mark. Set the option decimal."
    )
