"""The tests of the option `where`. They are parsed, and never run as code."""

import operator
import re
from collections.abc import Callable

import numpy as np

from explorer.data.arrays import Array
from explorer.errors import ExplorerError, some
from explorer.reading.options import ReadOptions
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.numbers import is_number, number_in

_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
_DATE = re.compile(r"\d{4}-\d\d")


def passing_all(columns: Columns, recipe: ReadOptions) -> Array:
    every = np.ones(len(columns.table), bool)
    return np.logical_and.reduce([every, *(passing(columns, test) for test in recipe.where)])


def passing(columns: Columns, test: str) -> Array:
    """Which rows pass a test such as year=2019,2020, flow>5 or name!~Total."""
    at, sign, value = columns.tested(test)
    column = columns.column(at)
    if "~" in sign:
        return column.passes(lambda cell: (value in cell) == (sign == "~"))
    if sign in _ORDERS:
        return column.passes(_comparison(test, _ORDERS[sign], value))
    present = column.present()
    # A value can hold a comma itself, as "Korea, Rep." does.
    values = [value] if value in present else [part.strip() for part in value.split(",")]
    equal = np.zeros(len(column.codes), bool)
    for one in values:
        found = column.passes(_equality(one))
        if sign != "!=" and not found.any():
            raise ExplorerError(
                f"{columns.table.name}: no row has {one!r} in {columns.names[at]!r}, which holds "
                f"{some(present, 12)} (option: where)."
            )
        equal |= found
    return ~equal if sign == "!=" else equal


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
