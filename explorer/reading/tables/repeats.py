"""Detect pairs that are listed once for each year, sex or mode, and ask before adding them up."""

import re

import numpy as np
import pandas as pd

from explorer.data.arrays import Array, Floats
from explorer.errors import Answer, Undecided, some
from explorer.reading.column import Column
from explorer.reading.links import MOST_PERIODS
from explorer.reading.tables import names as words
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.numbers import is_number
from explorer.reading.tables.roles import Roles, records_question
from explorer.reading.totals import is_total_word

_MAX_CODES = 200  # a column of more distinct numbers is a measurement, not a category
_ALL = re.compile(r"_?t|tot|both( sexes)?|persons|(all|total)\b.*", re.IGNORECASE)


def ask_about_repeats(
    columns: Columns, roles: Roles, rows: Array, pairs: Array, weights: Floats, summed: list[int]
) -> None:
    """Ask the user if a column outside `summed` distinguishes the rows of one pair."""
    table = columns.table
    free = [at for at in range(len(columns.names)) if at not in roles.used and at not in summed]
    if roles.weight is None or not (free or roles.is_guessed) or (weights == 1).all():
        return
    keys = refined(pairs, [table.column(at).take(rows) for at in summed])
    repeats = len(keys) - _distinct(keys)
    if repeats == 0:
        return
    classes = {at: table.column(at).take(rows) for at in free if _is_categorical(columns, at, rows)}
    distinguishing = _distinguishing_columns(keys, classes)
    if distinguishing:
        raise _question(columns, {at: classes[at] for at in distinguishing}, keys, weights)
    if roles.is_guessed and table.header is not None and free and 2 * repeats >= _distinct(keys):
        raise records_question(columns, roles.weight)


def parts_of_totals(column: Column, pairs: Array, weights: Floats) -> tuple[str, Array] | None:
    """Find a value such as Total beside Male and Female, and the rows that it includes."""
    for text in column.present():
        if is_total_word(text) or _ALL.fullmatch(text):
            is_total = column.passes(text.__eq__)
            is_part = ~is_total & np.isin(pairs, pairs[is_total])
            if np.nansum(weights[is_total]) >= 0.3 * np.nansum(weights[is_part]) > 0:
                return text, is_part
    return None


def _distinct(keys: Array) -> int:
    return len(pd.unique(keys))


def refined(keys: Array, columns: list[Column]) -> Array:
    """Keys that also differ wherever one of the columns does."""
    for column in columns:
        keys = pd.factorize(keys)[0] * len(column.texts) + column.codes
    return keys


def _is_categorical(columns: Columns, at: int, rows: Array) -> bool:
    """Tell whether a column is categorical, and not a row number or a measurement."""
    name = columns.names[at]
    if columns.is_row_number(at) or words.is_coordinate(name):
        return False
    top = columns.table.take(rows[:5_000], slice(at, at + 1)).column(0).present()
    if len(top) > 4_000:  # avoids reading millions of trip ids and timestamps
        return False
    values = columns.table.column(at).take(rows).present()
    is_time = columns.is_time(at) or columns.holds_times(at)
    if len(values) < 2 or 2 * len(values) > len(rows):
        return is_time and len(values) > 1 and all(len(value) <= 7 for value in values)
    if is_time or not columns.is_numeric(at):
        return True
    are_codes = all(value.lstrip("-").isdecimal() for value in filter(is_number, values))
    return are_codes and len(values) <= _MAX_CODES and not words.is_error(name)


def _distinguishing_columns(keys: Array, classes: dict[int, Column]) -> list[int]:
    """Find a minimal set of columns that distinguishes the repeated rows."""
    chosen = sorted(classes, key=lambda at: len(classes[at].present()))
    alone, most = _distinct(keys), _distinct(refined(keys, list(classes.values())))
    if 2 * (most - alone) < len(keys) - alone:
        return []
    for at in chosen[::-1]:
        others = [classes[other] for other in chosen if other != at]
        if _distinct(refined(keys, others)) == most:
            chosen.remove(at)
    return chosen


def _question(
    columns: Columns, classes: dict[int, Column], keys: Array, weights: Floats
) -> Undecided:
    described, answers = [], []
    for at, column in classes.items():
        values = sorted(column.present(), key=lambda value: (len(value), value))
        described.append(f"{columns.names[at]!r} ({some(values)})")
        name = columns.reference(at)
        total = _total_among(columns, at, column, keys, weights)
        if total is not None:
            answers.append(Answer(f"Keep {name} = {total}", (("where", f"{name}={total}"),)))
            continue
        suggested = values[::-1] if len(values) <= 4 else [values[-1]]
        for value in suggested:
            answers.append(Answer(f"Keep {name} = {value}", (("where", f"{name}={value}"),)))
        answers.append(Answer(f"Add up over {name}", (("sum_over", name),)))
        if (columns.is_time(at) or columns.holds_times(at)) and len(values) <= MOST_PERIODS:
            answers.append(Answer(f"Step through {name}", (("period", name),)))
    advice = f"Keep some rows with the option where, such as {answers[0].options[0][1]!r}"
    if any(answer.options[0][0] == "sum_over" for answer in answers):
        advice += ", or add them up with the option sum_over"
    else:
        advice += ", which holds the totals of the others"
    if any(answer.options[0][0] == "period" for answer in answers):
        advice += ". To follow regions over time, set the option period"
    return Undecided(
        f"{columns.table.name} lists pairs more than once, in rows that differ in "
        f"{' and '.join(described)}. {advice}.",
        answers,
    )


def _total_among(
    columns: Columns, at: int, column: Column, keys: Array, weights: Floats
) -> str | None:
    """The value that is named as the total of the others, or whose flow is their sum."""
    if named := parts_of_totals(column, keys, weights):
        return named[0]
    sums = np.bincount(column.codes, np.nan_to_num(weights))
    is_time = columns.is_time(at) or columns.holds_times(at)
    if not is_time and (sums > 0).sum() > 2 and np.isclose(2 * sums.max(), sums.sum(), rtol=1e-3):
        return str(column.texts[sums.argmax()])
    return None
