"""The roles of an edge list's columns, and which of them is the weight."""

import re
from typing import NamedTuple

import numpy as np

from explorer.errors import Answer, ExplorerError, Undecided, some
from explorer.reading.options import ReadOptions
from explorer.reading.tables import names as words
from explorer.reading.tables.columns import Columns, End
from explorer.reading.tables.ends import choose_ends
from explorer.reading.tables.numbers import number_in

_DECORATED_NUMBER = re.compile(r"[$£€¥]\s?[\d.,]+|[\d.,]+(\s?[%$£€*]| [a-z]{1,2})")


class Roles(NamedTuple):
    """The columns' roles. `is_guessed` means that no option or known name identified the weight."""

    source: End
    target: End
    weight: int | None
    is_guessed: bool
    notes: list[str]

    @property
    def used(self) -> set[int | None]:
        return {*self.source, *self.target, self.weight}


def choose_roles(columns: Columns, options: ReadOptions) -> Roles:
    """Assign roles by the options, then by the columns' names, then by their values."""
    table, notes = columns.table, list[str]()
    if len(columns.names) < 2:
        only = (table.header or table.head[0] or [""])[0]
        where = table.name if table.header is not None else table.at(0)
        raise ExplorerError(f"{where}: a link needs two ends, but there is only {only!r}.")
    weight = None if options.weight in (None, "none") else columns.find("weight", options.weight)
    source = columns.find_end("source", options.source) if options.source else ()
    target = columns.find_end("target", options.target) if options.target else ()
    if not source or not target:
        source, target = choose_ends(columns, source, target, weight, notes)
    if source == target or weight in (*source, *target):
        raise ExplorerError(f"{table.name}: source, target and weight must be different columns.")
    is_guessed = False
    if options.weight is None:
        summed = {columns.find("sum_over", name) for name in options.sum_over}
        if options.period is not None:
            summed.add(columns.find("period", options.period))
        weight, is_guessed = _weight(columns, source, target, summed)
    if is_guessed and weight is not None:
        notes.append(f"Weights taken from {columns.names[weight]!r} (option: weight).")
    return Roles(source, target, weight, is_guessed, notes)


def _weight(
    columns: Columns, source: End, target: End, summed: set[int]
) -> tuple[int | None, bool]:
    """Return the weight column, and whether it is a guess."""
    names, title = columns.names, columns.table.name
    free = [at for at in range(len(names)) if at not in {*source, *target, *summed}]
    known = [at for at in free if words.plain(names[at]) in words.WEIGHT_NAMES]
    known = [at for at in known if any(columns.table.column(at).present())]
    numeric = [at for at in known if columns.is_numeric(at)]
    if len(numeric) == 1:
        return numeric[0], False
    twins = {at for pair in words.twin_columns(names) for at in pair}
    numeric = numeric or [at for at in free if at not in twins and _could_be_weight(columns, at)]
    if not numeric:
        return next(iter(known), None), False  # a known name's bad cells are reported later
    amounts = [at for at in numeric if not columns.holds_times(at)]
    if not amounts:
        cause = f"{title}: the numbers in {names[numeric[0]]!r} may be years or times, not weights."
        raise weight_question(columns, numeric, cause, counting_first=columns.table.header is None)
    are_records = _are_records(columns, amounts, source, target)
    if len(amounts) > 1:
        cause = f"{title}: any of {some([names[at] for at in amounts], 20)} could be the weight."
        raise weight_question(columns, amounts, cause, counting_first=are_records)
    if are_records:
        raise records_question(columns, amounts[0])
    return amounts[0], True


def _could_be_weight(columns: Columns, at: int) -> bool:
    if (
        words.cannot_be_weight(columns.names[at])
        or columns.is_row_number(at)
        or columns.is_time(at)
    ):
        return False
    if at == 0 and len(columns.table) > 8 and columns.counts_up(at):
        return False
    texts = columns.sample(at)
    decorated = sum(bool(_DECORATED_NUMBER.fullmatch(text)) for text in texts)
    return columns.is_numeric(at) or 2 * decorated > len(texts)


def _are_records(columns: Columns, amounts: list[int], source: End, target: End) -> bool:
    """Whether each row seems to be one trip or contact, with numbers that describe it."""
    names, head = columns.names, columns.table.head
    if sum(map(columns.holds_clock_times, range(len(names)))) > 1:  # a start and an end
        return True
    if columns.table.header is None and len(names) > 4:
        return True
    pairs = {tuple(row[at] for at in (*source, *target) if at < len(row)) for row in head}
    has_repeats = len(pairs) < len(head)
    if has_repeats and any(words.is_measure(names[at]) for at in amounts):
        return True
    values = np.array([number_in(row[amounts[0]]) for row in head if amounts[0] < len(row)])
    only_rise = (np.diff(values) >= 0).all() and len(set(values)) > 8  # as times do in a log
    return bool(only_rise) and (amounts[0] == 0 or (has_repeats and columns.table.header is None))


def records_question(columns: Columns, weight: int) -> Undecided:
    cause = (
        f"{columns.table.name} seems to have a row for each trip or contact, so "
        f"{columns.names[weight]!r} may not be a weight."
    )
    return weight_question(columns, [weight], cause, counting_first=True)


def weight_question(
    columns: Columns, candidates: list[int], cause: str, counting_first: bool = False
) -> Undecided:
    answers = [
        Answer(f"Weigh by {columns.names[at]}", (("weight", columns.reference(at)),))
        for at in candidates
    ]
    answers.insert(
        0 if counting_first else len(answers), Answer("Count each row as 1", (("weight", "none"),))
    )
    which = columns.quoted(candidates[0]) if len(candidates) == 1 else "one of them"
    return Undecided(
        f"{cause} Set the option weight to {which}, or to 'none' to count each row as 1.", answers
    )
