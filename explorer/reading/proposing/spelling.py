"""Proposing which ids are one node, and which mean that an end is missing."""

import re
from collections.abc import Sequence
from itertools import chain, combinations, product

import numpy as np

from explorer.errors import Answer, Question, one_of, some
from explorer.reading.ids import loose_matches, number_spellings, spelled, stems
from explorer.reading.options import ReadOptions
from explorer.reading.places.atlas import countries_of
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.header import has_other_separator
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.columns import Columns
from explorer.reading.tables.listing import Applied

# How R, databases and spreadsheets write a missing value. NA is also Namibia.
_NULLS = ("NA", "N/A", "NULL", "null", "NaN", "nan", "None")
_FLOAT = re.compile(r"-?(\d(\.\d+)?[eE]\+\d\d|\d{16,}\.0)")
_MIN_CODES = 5
_MOST_COMPARED = 5_000
_AS_TEXT = (("ids", "text"),)


def propose_nulls(evidence: Evidence, proposal: Proposal) -> None:
    """A word such as NA is a missing end among codes, or in rows that have several of them."""
    columns, recipe = evidence.columns, proposal.recipe
    ends = (*columns.role("source", recipe), *columns.role("target", recipe))
    own = {at: columns.column(at) for at in ends}
    for null in [null for null in _NULLS if any(null in column.texts for column in own.values())]:
        others = {text for column in own.values() for text in column.texts} - {"", null}
        codes = sum(any(map(str.isdecimal, text)) for text in others)
        is_among_codes = codes >= 0.95 * len(others) and (codes >= _MIN_CODES or len(ends) > 2)
        has_null = np.any([column.passes(null.__eq__) for column in own.values()], axis=0)
        rows = evidence.table.rows(np.flatnonzero(has_null)[:100])
        is_missing = is_among_codes or all(row.count(null) > 2 for row in rows)
        if is_missing and null not in recipe.include:
            holding = [columns.reference(at) for at in ends if null in own[at].texts]
            proposal.add(("where", f"{name}!={null}") for name in holding)


def propose_ids(sources: Sequence[str], targets: Sequence[str], proposal: Proposal) -> None:
    """Numbers are one id however they are written. Any looser match needs a reason or an answer."""
    if proposal.given.ids is not None:
        return
    proposal.assume(ids="numbers")
    left, right = set(sources), set(targets)
    if rounded := next(filter(_is_rounded, left | right), None):
        proposal.ask(
            f"Ids such as {rounded} are floats, which have lost their last digits.",
            "Save the ids as text, or set the option ids to 'text' if they are right as they are.",
            [Answer("The ids are right as they are", _AS_TEXT)],
        )
    elif twice := _twice_in_a_column(sources, targets, left, right):
        proposal.ask(
            f"One column has both {twice[0]!r} and {twice[1]!r}.",
            "Set the option ids to 'numbers' if they are one place, or to 'text' if they are two.",
            [Answer("They are one place", (("ids", "numbers"),)), Answer("They are two", _AS_TEXT)],
        )
    elif (
        not _asks_about_lists(left, right - left, proposal) and len(left | right) <= _MOST_COMPARED
    ):
        met = {id_ for own in number_spellings(sources, targets) for id_ in own}
        _propose_loose(sorted(left - right - met), sorted(right - left - met), proposal)


def _asks_about_lists(origins: set[str], others: set[str], proposal: Proposal) -> bool:
    """Ask if most of the destinations that are no origins are lists of origins."""
    for mark in ",;|":
        marked = [id_ for id_ in others if mark in id_]
        lists = [id_ for id_ in marked if len(origins & set(map(str.strip, id_.split(mark)))) > 1]
        if 2 * len(lists) > len(others) and proposal.recipe.layout == "edges":
            proposal.ask(
                f"Destinations such as {some([min(lists)])} seem to list several nodes.",
                f"Set the option split_at to {mark!r} if they do, or ids to 'text'.",
                [Answer("They are lists", (("split_at", mark),)), Answer("Each is one", _AS_TEXT)],
                has_evidence=True,
            )
            return True
    return False


def _is_rounded(id_: str) -> bool:
    """Excel saves a number of twelve digits or more as it shows it: 1.23457E+11."""
    is_float = ("+" in id_ or id_[-2:] == ".0") and _FLOAT.fullmatch(id_)
    return bool(is_float) and abs(float(id_)) >= (1e11 if "E" in id_ else 2**53)


def _twice_in_a_column(
    sources: Sequence[str], targets: Sequence[str], *sides: set[str]
) -> list[str]:
    for own in number_spellings(sources, targets):
        for side in sides:
            if len(padded := sorted({id_.partition(".")[0] for id_ in own & side})) > 1:
                return padded
    return []


def _propose_loose(sources: list[str], targets: list[str], proposal: Proposal) -> None:
    """Compare the ids that are on one side only. Programs respell the labels of columns."""
    matches, origins = loose_matches(sources, targets), set(stems(sources).values())
    met = [id_ for id_ in targets if matches.get(id_, id_) in origins]
    if met and (proposal.recipe.layout == "matrix" or matches.keys() >= {*sources, *targets}):
        proposal.assume(ids="loose")
    elif 2 * len(met) > len(targets):
        proposal.ask(
            f"Destinations such as {met[0]!r} are nearly spelled as origins, such as "
            f"{matches.get(met[0], met[0])!r}.",
            "Set the option ids to 'loose' if they are the same nodes, or to 'text' if not.",
            [Answer("They are the same", (("ids", "loose"),)), Answer("They differ", _AS_TEXT)],
        )
    elif cut := _cut_to_meet(sources, targets):
        option, mark = cut
        proposal.ask(
            f"Origins and destinations, such as {sources[-1]!r} and {targets[-1]!r}, would meet "
            f"if ids were only what comes {option.removeprefix('id_')} {mark!r}.",
            f"Set the option {option} to {mark!r} if they are the same places, or ids to 'text'.",
            [Answer("They are the same places", (cut,)), Answer("They differ", _AS_TEXT)],
            has_evidence=True,
        )
    elif alike := _same_countries(sources, targets):
        aliases = [f"{old}={new}" for old, new in alike]
        proposal.ask(
            f"Origins and destinations name a country in two ways: {some(aliases, 12)}.",
            "Give each in the option alias, or set ids to 'text' if they differ.",
            [
                Answer("They are the same", tuple(("alias", one) for one in aliases)),
                Answer("They differ", _AS_TEXT),
            ],
            has_evidence=True,
        )


def _cut_to_meet(sources: Sequence[str], targets: Sequence[str]) -> tuple[str, str] | None:
    """A text that nearly all ids of a side contain, and before or after which the sides agree."""
    if min(len(sources), len(targets)) < 2:
        return None
    for mark, option in product([*_marks(sources), *_marks(targets)], ("id_before", "id_after")):
        recipe = ReadOptions.of([(option, mark)])
        left, right = ({spelled(id_, recipe) for id_ in side} for side in (sources, targets))
        are_apart = len(left) + len(right) >= 0.9 * (len(sources) + len(targets))
        if are_apart and len(left & right) > 0.7 * min(len(left), len(right)):
            return option, mark
    return None


def _marks(ids: Sequence[str]) -> list[str]:
    """The first runs of punctuation and whole words that nearly all ids contain, longest first."""
    one = ids[len(ids) // 2][:100]
    breaks = [at for at, letter in enumerate(f"{one} ") if not letter.isalnum()]
    longer = (one[start:stop].rstrip() for start, stop in combinations(breaks[:6], 2))
    runs = chain(sorted(longer, key=len, reverse=True), (one[at : at + 1].strip() for at in breaks))
    sample = ids[:: len(ids) // 50 + 1]
    return [run for run in runs if run and sum(run in id_ for id_ in sample) >= 0.8 * len(sample)]


def _same_countries(sources: Sequence[str], targets: Sequence[str]) -> list[tuple[str, str]]:
    origins = {country: id_ for id_, country in countries_of(sources).items()}
    return [(id_, origins[own]) for id_, own in countries_of(targets).items() if own in origins]


def ask_about_gaps(columns: Columns, applied: Applied, proposal: Proposal) -> None:
    """Ask if many rows lack an end, since a blank may mean "as above"."""
    table, recipe = columns.table, proposal.recipe
    rows = applied.listing.rows[applied.without_end]
    for row, cells in zip(rows[:100].tolist(), table.rows(rows[:100]), strict=True):
        if has_other_separator(cells, table):
            cause = (
                f"{cells[0]!r} on line {table.lines[row]} lacks the separator of the other rows."
            )
            advice = (
                "Mend the line, or set the option separator to 'space' if any blanks part cells."
            )
            proposal.questions.append(Question(cause, advice, one_of("separator", ["space"])))
            break
    count = len(rows) + len(applied.links)
    if len(rows) <= max(count / (2 if applied.weights is None else 4), 1):
        return
    ends = (*columns.role("source", recipe), *columns.role("target", recipe))
    blanks = {at: columns.column(at).take(rows).passes("".__eq__).sum() for at in ends}
    empty = [columns.reference(at) for at in ends if 4 * blanks[at] > len(rows)]
    answers = [
        Answer("A blank means the cell above", tuple(("fill_down", name) for name in empty)),
        Answer("Leave these rows out", tuple(("where", f"{name}!=") for name in empty)),
    ]
    if empty:
        proposal.ask(
            f"A link needs two ends, and {len(rows):,} of {count:,} rows lack one, first on line "
            f"{table.lines[rows[0]]}.",
            f"If a blank means the cell above, set the option fill_down to {some(empty)}. To leave "
            f"the rows out, set where to {some([f'{name}!=' for name in empty])}.",
            answers,
        )
