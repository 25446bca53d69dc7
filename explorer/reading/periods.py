"""Which values of a column are periods, and their order in time."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from explorer.errors import ExplorerError, some
from explorer.reading.links import MOST_PERIODS, Links
from explorer.reading.options import ReadOptions
from explorer.reading.tables.names import is_total_word

_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
# 12.2019, 01.20, 122019 and 31122019 look like numbers, but do not sort in time.
_YEAR_LAST = re.compile(r"\d\d?\.\d{4}|0\d\.\d\d|(?!(19|20)\d\d[01]\d)\d{1,4}(19|20)\d\d")
_ISO_DATE = re.compile(r"\d{4}(-(Q\d|W\d\d(-\d)?|\d\d(-\d\d([T ]\d\d:\d\d.*)?)?))?")
_SUMMARIES = {
    "year", "full year", "whole year", "both years", "annual", "overall", "tot", "_t", "mean",
    "average",
}  # fmt: skip


def in_periods(title: str, links: Links, options: ReadOptions) -> tuple[Links, list[str]]:
    """The links that belong to a period, and the periods in order. There may be none."""
    if options.period is None:
        if options.period_order:
            raise ExplorerError("The option period_order needs the option period.")
        return links, []
    if (column := links.periods) is None:
        raise ExplorerError(f"The option period needs a table of links, and {title} is not one.")
    labels = [label for label in column.present() if label]
    if not 1 < len(labels) <= MOST_PERIODS:
        raise ExplorerError(
            f"The option period needs 2 to {MOST_PERIODS} periods, and {options.period!r} in "
            f"{title} has {len(labels):,}."
        )
    named = _named(title, options.period_order, labels)
    reasons = {"": f"without a {options.period!r}"}
    for label in _totals(links, labels):
        if label not in named:
            reasons[label] = f"since {label!r} sums up other periods (option: period_order)"
    for label, reason in reasons.items():
        assert links.periods is not None
        if (rows := links.periods.passes(label.__eq__)).any():
            links = links.dropping(rows, reason)
    periods = _as_listed(links)
    periods = _sorted(periods) or periods
    return links, [*named, *(label for label in periods if label not in named)]


def _named(title: str, values: Sequence[str], labels: list[str]) -> list[str]:
    """The periods that the user names. A value is one period, or several between commas."""
    named = []
    for value in values:
        named += [value] if value in labels else [part.strip() for part in value.split(",")]
    if absent := [label for label in named if label not in labels]:
        raise ExplorerError(
            f"{title} has no period {absent[0]!r} for the option period_order; it has "
            f"{some(labels, 12)}."
        )
    return list(dict.fromkeys(named))


def _totals(links: Links, labels: list[str]) -> list[str]:
    """The labels that are named as totals, or one such as "2019 to 2021" with the others' flow."""
    named = [label for label in labels if is_total_word(label) or label.casefold() in _SUMMARIES]
    if named:
        return named if len(named) < len(labels) else []
    assert links.periods is not None
    weights = None if links.weights is None else np.nan_to_num(links.weights)
    sums = np.bincount(links.periods.codes, weights)
    largest = str(links.periods.texts[sums.argmax()])
    others = [label for label in labels if label != largest]
    # These sort with the others, yet are of another kind: 2019 among quarters, or 0 among years.
    is_unlike = largest == "9999" or all(abs(len(largest) - len(own)) > 1 for own in others)
    stands_out = len(others) > 1 and _sorted(others) and (is_unlike or not _sorted(labels))
    return [largest] if stands_out and np.isclose(2 * sums.max(), sums.sum(), rtol=1e-3) else []


def _sorted(labels: list[str]) -> list[str] | None:
    """Sort numbers or ISO dates. Other labels have no order that can be relied on.

    >>> _sorted(["10", "9"]), _sorted(["2020-01", "2019-12"]), _sorted(["Nov-19", "Dec-19"])
    (['9', '10'], ['2019-12', '2020-01'], None)
    """
    if all(map(_NUMBER.fullmatch, labels)):
        return None if _are_dates_in_digits(labels) else sorted(labels, key=float)
    return sorted(labels) if all(map(_ISO_DATE.fullmatch, labels)) else None


def _are_dates_in_digits(numbers: list[str]) -> bool:
    decades = {number[0] for number in numbers if len(number) == 2}
    if {"9", "0"} <= decades and "5" not in decades:  # 98, 99, 00, 01
        return True
    decimals = [number.partition(".")[2] for number in numbers]
    has_unpadded_months = "10" in decimals and any(len(own) == 1 for own in decimals)  # 2019.10
    return has_unpadded_months or any(map(_YEAR_LAST.fullmatch, numbers))


def _as_listed(links: Links) -> list[str]:
    """The periods in the file's order.

    In a file that is sorted by pair, the first pair may lack the first period. So the order
    within each pair's rows counts first, and then the order in which periods first appear.
    """
    assert links.periods is not None
    period, codes = pd.factorize(links.periods.codes)
    is_same_pair = (np.diff(links.sources.codes) == 0) & (np.diff(links.targets.codes) == 0)
    comes_before = np.zeros((len(codes), len(codes)), bool)
    comes_before[period[:-1][is_same_pair], period[1:][is_same_pair]] = True
    np.fill_diagonal(comes_before, False)
    order, waiting = [], list(range(len(codes)))
    while waiting:
        ready = [at for at in waiting if not comes_before[waiting, at].any()]
        order.append((ready or waiting)[0])
        waiting.remove(order[-1])
    return list(links.periods.texts[codes[order]])
