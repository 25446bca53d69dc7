"""The tests of the option `where`. They are parsed, and never run as code."""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array
from explorer.errors import ExplorerError, some
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.numbers import is_number, number_in

_OPERATOR = re.compile(r"!=|<=|>=|==|[<>=]")
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_DATE = re.compile(r"\d{4}-\d\d")


class Test(NamedTuple):
    text: str
    column: int
    passed: Array


def apply_test(columns: Columns, text: str) -> Test:
    """Which rows pass COLUMN=A,B, COLUMN!=A,B, COLUMN<N or COLUMN>N."""
    signs = list(_OPERATOR.finditer(text))
    if not signs:
        raise ExplorerError(
            f"The option where takes COLUMN=A,B, COLUMN!=A,B, COLUMN<N or COLUMN>N, not {text!r}."
        )
    sign = next((one for one in signs if text[: one.start()].strip() in columns.names), signs[0])
    at, value = columns.find("where", text[: sign.start()].strip()), text[sign.end() :].strip()
    column = columns.table.column(at)
    if sign[0] in _ORDERS:
        return Test(text, at, column.passes(_comparison(text, _ORDERS[sign[0]], value)))
    present = column.present()
    # A value can hold a comma itself, as "Korea, Rep." does.
    values = [value] if value in present else [part.strip() for part in value.split(",")]
    equal = np.zeros(len(column.codes), bool)
    for one in values:
        found = column.passes(_equality(one))
        if sign[0] != "!=" and not found.any():
            raise ExplorerError(
                f"{columns.table.name}: no row has {one!r} in {columns.names[at]!r}, which holds "
                f"{some(present, 12)} (option: where)."
            )
        equal |= found
    return Test(text, at, ~equal if sign[0] == "!=" else equal)


def _equality(value: str) -> Callable[[str], bool]:
    number = number_in(value)
    if np.isnan(number) or abs(number) > 2**53:
        return value.__eq__
    return lambda cell: number_in(cell) == number


def _comparison(text: str, order: Callable[..., bool], bound: str) -> Callable[[str], bool]:
    if _DATE.match(bound):
        return lambda cell: bool(_DATE.match(cell)) and order(cell[: len(bound)], bound)
    if not is_number(bound):
        raise ExplorerError(
            f"The option where needs a number, or a date such as 2021-10-31, to end {text!r}."
        )
    number = number_in(bound)
    return lambda cell: order(number_in(cell), number)
