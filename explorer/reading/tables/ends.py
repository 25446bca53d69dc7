"""Which columns of an edge list hold a link's two ends."""

from itertools import combinations

import numpy as np

from explorer.errors import Answer, Undecided, some
from explorer.reading.tables import names as words
from explorer.reading.tables.columns import Columns, End

_MAX_COMPARED = 40


def choose_ends(
    columns: Columns, source: End, target: End, weight: int | None, notes: list[str]
) -> tuple[End, End]:
    """Find the ends that the options left open, by the columns' names or by what they hold."""
    names, given = columns.names, (*source, *target)
    free = [at for at in range(len(names)) if at != weight and _could_be_an_end(columns, at)]
    named = words.find_ends(names)
    twins = [pair for pair in words.twin_columns(names) if set(pair) <= set(free)]
    if given:
        pairs = list(twins)
        if named:
            pairs.append(named)
        if len(free) == 2:
            pairs.append((free[0], free[1]))
        others = {other for pair in pairs for own, other in (pair, pair[::-1]) if own in given}
        if len(others) == len(given):
            return source or tuple(sorted(others)), target or tuple(sorted(others))
        raise _question(columns, [])
    # "Start" and "End" can be a trip's times, beside "Start station" and "End station".
    if named and not (twins and columns.holds_clock_times(named[0])):
        first, second = named
    elif twins:
        first, second = _choose_twins(columns, twins)
    else:
        first, second = words.in_order(names, _by_content(columns, free))
    is_usual = (first, second) == named or (columns.table.header is None and second == 1)
    if not is_usual:
        notes.append(
            f"Links taken to run from {names[first]!r} to {names[second]!r} "
            "(options: source, target)."
        )
    _ask_if_disjoint(columns, (first, second), free, is_named=bool(named or twins))
    return (first,), (second,)


def _could_be_an_end(columns: Columns, at: int) -> bool:
    name = columns.names[at]
    if words.plain(name) in words.WEIGHT_NAMES or words.is_coordinate(name):
        return False
    return not (columns.is_row_number(at) or columns.is_time(at) or columns.holds_clock_times(at))


def _choose_twins(columns: Columns, twins: list[tuple[int, int]]) -> tuple[int, int]:
    """Choose among pairs such as start_id and end_id: the only pair, or the only pair of ids."""
    called = {pair: words.words_of(columns.names[pair[0]]) for pair in twins}
    coded = [pair for pair in twins if called[pair][-1] in words.CODE_WORDS]
    stems = {
        tuple(word for word in own if word not in {*words.CODE_WORDS, "name"})
        for own in called.values()
    }
    if len(twins) == 1:
        return twins[0]
    if len(stems) == 1 and len(coded) == 1:
        return coded[0]
    raise _question(columns, twins)


def _by_content(columns: Columns, free: list[int]) -> tuple[int, int]:
    """Choose the only two text columns among numeric ones, or else the first two columns."""
    has_header = columns.table.header is not None
    if len(free) < 2:
        raise _question(columns, [])
    text = [at for at in free if not columns.is_numeric(at)]
    numeric = [at for at in free if at not in text]
    has_codes = len(numeric) > 1 and any(
        columns.overlap(*pair) > 0.5 and not any(map(columns.holds_times, pair))
        for pair in combinations(numeric[:_MAX_COMPARED], 2)
    )
    if len(text) == 2 and numeric and not has_codes and (has_header or columns.overlap(*text) > 0):
        return text[0], text[1]
    if has_header and len(free) > 3:
        raise _question(columns, _sharing(columns, free))
    return free[0], free[1]


def _sharing(columns: Columns, free: list[int]) -> list[tuple[int, int]]:
    pairs = combinations([at for at in free if len(columns.sample(at)) > 1][:_MAX_COMPARED], 2)
    head = columns.table.head
    return [
        (a, b)
        for a, b in pairs
        if columns.overlap(a, b) > 0.5 and any(row[a : a + 1] != row[b : b + 1] for row in head)
    ]


def _ask_if_disjoint(
    columns: Columns, ends: tuple[int, int], free: list[int], is_named: bool
) -> None:
    """Ask the user if the chosen ends share so few ids that they may be the wrong columns."""
    first, second = ends
    if len(columns.names) == 2 or len(columns.table) < 3:
        better = []
    elif columns.overlap(first, second) == 0:
        # Two columns of small numbers are alike by chance, so those count only beside other codes.
        better = [
            pair
            for pair in _sharing(columns, free)
            if len(free) > 3 or not columns.is_numeric(pair[0]) or columns.jaccard(*pair) > 0.6
        ]
    elif not is_named and len(free) > 2 and columns.jaccard(first, second) < 0.25:
        better = [pair for pair in _sharing(columns, free) if columns.jaccard(*pair) > 0.8]
    else:
        return
    are_many = min(len(columns.sample(at)) for at in ends) > 2
    are_unlike = columns.is_numeric(first) != columns.is_numeric(second)
    is_odd = columns.table.header is not None and are_unlike and are_many
    if better or (is_odd and columns.overlap(first, second) == 0):
        examples = " and ".join(some(sorted(columns.sample(at)), 2) for at in ends)
        few = "few ids" if columns.overlap(first, second) else "no id"
        cause = (
            f"the columns {columns.quoted(first)} and {columns.quoted(second)} share {few} "
            f"({examples}). "
        )
        raise _question(columns, better or [ends], cause)


def _question(columns: Columns, pairs: list[tuple[int, int]], cause: str = "") -> Undecided:
    names = columns.names
    ends = _suggestions(columns, [words.in_order(names, pair) for pair in pairs])[:4]
    if ends:
        choices = ", or ".join(f"{columns.quoted(*a)} and {columns.quoted(*b)}" for a, b in ends)
        advice = f"Say so with the options source and target: {choices}, or others."
    else:
        advice = f"Set the options source and target to two of {some(columns.names, 20)}."
    answers = [
        Answer(
            f"From {columns.reference(*a)} to {columns.reference(*b)}",
            (("source", columns.reference(*a)), ("target", columns.reference(*b))),
        )
        for a, b in ends
    ]
    is_numeric = [columns.is_numeric(at) for at in range(min(len(names), _MAX_COMPARED))]
    has_a_row_each = len(columns.table.column(0).present()) == len(columns.table)
    if len(names) > 2 and has_a_row_each and all(is_numeric[1:]) and not is_numeric[0]:
        advice += " If the file is a matrix, set the option layout to 'matrix'."
        answers.insert(0, Answer("It is a matrix", (("layout", "matrix"),)))
    question = "columns are a link's two ends?"
    opening = f"{cause}Which {question}" if cause else f"which {question}"
    return Undecided(f"{columns.table.name}: {opening} {advice}", answers)


def _suggestions(columns: Columns, pairs: list[tuple[int, int]]) -> list[tuple[End, End]]:
    """Order candidate ends by their number of ids. Join codes such as state and county."""
    table = columns.table
    counts = {pair: len(table.column(pair[0]).present()) for pair in pairs}
    twins = words.twin_columns(columns.names)
    codes = [pair for pair in pairs if pair in twins and all(map(columns.is_numeric, pair))]
    if len(codes) > 1:
        sources, targets = zip(*codes, strict=True)
        stacked = np.column_stack([table.column(at).codes for at in sources])
        is_finer = len(np.unique(stacked, axis=0)) > max(map(counts.__getitem__, codes))
        is_finer |= "state" in columns.names[sources[0]].casefold()  # counties count within it
        if is_finer and len({*sources, *targets}) == 2 * len(codes):
            return [(sources, targets)]
    return [((a,), (b,)) for a, b in sorted(pairs, key=lambda pair: -counts[pair])]
