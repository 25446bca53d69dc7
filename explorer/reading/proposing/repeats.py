"""Asking about pairs that are listed once for each year, sex or mode, before they are added up."""

import numpy as np
import pandas as pd

from explorer.data.arrays import Array
from explorer.errors import Answer, Question, one_of, some
from explorer.reading.column import Column
from explorer.reading.links import MOST_PERIODS, Links
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.proposing.weight import ask_weight
from explorer.reading.tables import names as words
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.listing import Applied, copied_rows, pair_keys, parts_of_total, refined
from explorer.reading.tables.numbers import is_number

_MAX_CODES = 200  # a column of more distinct numbers is a measurement, not a category
_MAX_OFFERED = 4
_FEWEST_COPIES = 20


def ask_about_repeats(evidence: Evidence, applied: Applied, proposal: Proposal) -> None:
    """Ask about each column that tells the rows of one pair apart, and is not added up over."""
    columns, links, recipe = evidence.columns, applied.links, proposal.recipe
    is_matrix = recipe.layout == "matrix"
    summed = [columns.find("sum_over", name) for name in recipe.sum_over]
    roles = columns.roles(recipe)
    taken = {*applied.listing.used, *(at for at in roles if roles[at] != "where")}
    free = [at for at in range(len(columns.names)) if at not in taken]
    if not is_matrix and (links.weights is None or (links.weights == 1).all()):
        return None
    rows = applied.rows
    if not is_matrix and len(applied.listing.rows) > len(columns.table):  # several links a row
        rows, firsts = np.unique(rows, return_index=True)
        links = links.take(firsts)
    keys = pair_keys(links, *(columns.column(at).take(rows) for at in summed))
    repeats = len(keys) - _distinct(keys)
    if repeats == 0:
        return None
    classes = {at: columns.column(at).take(rows) for at in free if _is_class(evidence, at, rows)}
    distinguishing = _distinguishing_columns(keys, classes)
    if len(distinguishing) > _MAX_OFFERED:
        return _ask_about_all(evidence, distinguishing, proposal)
    for at in distinguishing:
        _ask(evidence, at, classes[at], links, proposal)
    if distinguishing:
        return None
    if not is_matrix and recipe.copies is None and _are_copies(columns, rows, links, repeats):
        return proposal.ask(
            f"{repeats:,} rows repeat a pair, and nearly all are copies of an earlier row.",
            "Set the option copies to once, or to add if each is a flow of its own.",
            one_of("copies", ("once", "add")),
        )
    weight = applied.listing.used[-1]
    if is_matrix and set(summed).isdisjoint(columns.role("source", recipe)):
        _ask_about_labels(evidence, applied, keys, proposal)
    elif (
        not is_matrix
        and free
        and _may_be_no_weight(evidence, weight, proposal)
        and 2 * repeats >= _distinct(keys)
    ):
        cause = f"Pairs come again and again, so {columns.names[weight]!r} may not be a weight."
        ask_weight(evidence, [weight], cause, proposal, counts=True)
    return None


def _are_copies(columns: Columns, rows: Array, links: Links, repeats: int) -> bool:
    """Whether a part of the table seems to be there twice. Its weights vary too much for chance."""
    assert links.weights is not None
    if not max(_FEWEST_COPIES, len(rows) / 20) <= repeats <= len(rows) / 2:
        return False
    is_copy = copied_rows(columns)[rows]
    commonest = pd.Series(links.weights[is_copy]).value_counts().max()
    return bool(is_copy.sum() >= 0.9 * repeats and 2 * commonest < is_copy.sum())


def _may_be_no_weight(evidence: Evidence, at: int, proposal: Proposal) -> bool:
    is_open = proposal.given.weight is None and not proposal.questions
    return is_open and evidence.table.header is not None and not words.is_amount(evidence.names[at])


def _distinct(keys: Array) -> int:
    return len(pd.unique(keys))


def _is_class(evidence: Evidence, at: int, rows: Array) -> bool:
    """Tell whether a column is categorical, and not a row number or a measurement."""
    name = evidence.names[at]
    if evidence.is_row_number(at) or words.is_coordinate(name):
        return False
    top = evidence.table.take(rows[:5_000], slice(at, at + 1)).column(0).present()
    if len(top) > 4_000:  # avoids reading millions of trip ids and timestamps
        return False
    values = evidence.columns.column(at).take(rows).present()
    is_time = evidence.is_time(at) or evidence.holds_times(at)
    are_few = len(values) <= _MAX_OFFERED and not evidence.is_numeric(at)
    if len(values) < 2 or (2 * len(values) > len(rows) and not are_few):
        return is_time and len(values) > 1 and all(len(value) <= 7 for value in values)
    if is_time or not evidence.is_numeric(at):
        return True
    are_codes = all(value.lstrip("-").isdecimal() for value in filter(is_number, values))
    is_measured = words.is_error(name) or words.is_amount(name) or words.is_length(name)
    return (
        are_codes and len(values) <= _MAX_CODES and not (is_measured and "age" not in name.lower())
    )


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


def _ask(evidence: Evidence, at: int, column: Column, links: Links, proposal: Proposal) -> None:
    name = evidence.columns.reference(at)
    values = sorted(column.present(), key=lambda value: (len(value), value))
    cause = f"Pairs come in several rows, which differ in {evidence.names[at]!r} ({some(values)})."
    is_time = evidence.is_time(at) or evidence.holds_times(at)
    total = _total_among(column, links, is_time)
    offered = values[::-1][:_MAX_OFFERED] if total is None else [total]
    answers = [Answer(f"Keep {name} = {own}", (("where", f"{name}={own}"),)) for own in offered]
    advice = f"Keep some with the option where, as in {f'{name}={offered[0]}'!r}"
    if total is not None:
        return proposal.ask(cause, f"{advice}, which holds the others.", answers, has_evidence=True)
    answers.append(Answer(f"Add up over {name}", (("sum_over", name),)))
    advice += f", or add them up by setting sum_over to {name!r}"
    if is_time and len(values) <= MOST_PERIODS:
        answers.append(Answer(f"Step through {name}", (("period", name),)))
        advice += ", or follow regions over time with the option period"
    return proposal.ask(cause, f"{advice}.", answers)


def _ask_about_all(evidence: Evidence, distinguishing: list[int], proposal: Proposal) -> None:
    """Rows that differ in so much are mostly records."""
    names = [evidence.columns.reference(at) for at in distinguishing]
    proposal.ask(
        f"Pairs come in several rows, which differ in {some(names, 12)}.",
        "Name each of those in the option where or sum_over.",
        [Answer("Add up over all of them", tuple(("sum_over", name) for name in names))],
    )


def _total_among(column: Column, links: Links, is_time: bool) -> str | None:
    """The value that is named as the total of the others, or whose flow is their sum."""
    if named := parts_of_total(column, links):
        return named[0]
    assert links.weights is not None
    sums = np.bincount(column.codes, np.nan_to_num(links.weights))
    if not is_time and (sums > 0).sum() > 2 and np.isclose(2 * sums.max(), sums.sum(), rtol=1e-3):
        return str(column.texts[sums.argmax()])
    return None


def _ask_about_labels(
    evidence: Evidence, applied: Applied, keys: Array, proposal: Proposal
) -> None:
    """A matrix has each label once on a side. A second one may begin another table."""
    again, rows = int(pd.Series(keys).duplicated().argmax()), applied.rows
    is_in_one_row = rows[np.argmax(keys == keys[again])] == rows[again]
    down, across = applied.links.sources, applied.links.targets
    if proposal.recipe.rows == "destinations":
        down, across = across, down
    label, lines = (across if is_in_one_row else down).text_at(again), evidence.table.lines
    cause, advice = (
        f"A second column is labelled {label!r}.",
        "Leave it out with the option exclude.",
    )
    answers = [Answer(f"Leave out {label}", (("exclude", label),))]
    if not is_in_one_row:
        last = lines[rows[again - 1]]
        cause = f"A second row is labelled {label!r}, on line {lines[rows[again]]}."
        advice = f"Set the option last_row to {last} if another table begins, or use exclude."
        answers.insert(0, Answer(f"The table ends on line {last}", (("last_row", str(last)),)))
    if labels := proposal.recipe.source:
        answers.append(Answer("Add up equal labels", (("sum_over", labels),)))
        advice += f" To add up equal labels, set sum_over to {labels!r}."
    proposal.questions.append(Question(cause, advice, answers))
