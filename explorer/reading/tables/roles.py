"""Which columns of an edge list hold the two ends and the weight."""

from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np

from explorer.cached import cached
from explorer.errors import Answer, ExplorerError, Undecided, some
from explorer.reading.ids import number_key
from explorer.reading.options import ReadOptions
from explorer.reading.tables import names as words
from explorer.reading.tables.header import width_of
from explorer.reading.tables.numbers import is_number, is_weight, number_in
from explorer.reading.tables.table import Table

End = tuple[int, ...]  # the columns that together hold an id
_MOST_COMPARED = 40
_TIME_RANGES = ((1_900, 2_100), (3e8, 4e9), (3e11, 4e12))  # years; Unix seconds and milliseconds


class Roles(NamedTuple):
    """A weight `is_guessed` if neither an option nor its name says that it is one."""

    source: End
    target: End
    weight: int | None
    is_guessed: bool
    notes: list[str]

    @property
    def used(self) -> set[int | None]:
        return {*self.source, *self.target, self.weight}


@dataclass(frozen=True, eq=False)
class Columns:
    """The columns of a table whose titles and header have been taken off."""

    table: Table

    @cached
    def names(self) -> list[str]:
        if self.table.header is not None:
            return list(self.table.header)
        return [f"column {at + 1}" for at in range(width_of(self.table))]

    def find(self, option: str, given: str) -> int:
        found = words.locate(given, self.names)
        if len(found) == 1:
            return found[0]
        if found:
            numbers = " and ".join(str(at + 1) for at in found)
            raise ExplorerError(
                f"{self.table.name}: columns {numbers} are all called {given!r}. "
                f"Give the option {option} a column's number."
            )
        raise ExplorerError(
            f"{self.table.name} has no column {given!r} for the option {option}; "
            f"it has: {', '.join(self.names)}."
        )

    def find_end(self, option: str, given: str) -> End:
        parts = [given] if given in self.names else given.split("+")
        return tuple(self.find(option, part.strip()) for part in parts)

    def reference(self, *columns: int) -> str:
        return "+".join(words.reference(self.names, at) for at in columns)

    def quoted(self, *columns: int) -> str:
        return repr(self.reference(*columns))

    def sample(self, at: int) -> set[str]:
        """The distinct texts near the top of a column."""
        return {row[at] for row in self.table.head if at < len(row) and row[at]}

    def is_numeric(self, at: int) -> bool:
        texts = self.sample(at) or set(self.table.column(at).present())
        numbers = sum(map(is_number, texts))
        return numbers > 0 and numbers >= sum(not is_weight(text) for text in texts)

    def holds_times(self, at: int) -> bool:
        values = np.array([number_in(text) for text in self.sample(at) if is_number(text)])
        if len(values) == 0 or ((values % 1).any() and values.max() < _TIME_RANGES[1][0]):
            return False
        return any(low <= values.min() and values.max() <= high for low, high in _TIME_RANGES)

    def shared(self, first: int, second: int) -> float:
        """The share of the ids of the column with fewer that the other has too."""
        own, other = self._ids(first), self._ids(second)
        return len(own & other) / max(min(len(own), len(other)), 2)

    def _ids(self, at: int) -> set[str]:
        if at not in self._id_sets:
            texts = self.table.column(at).present()
            self._id_sets[at] = {number_key(text) for text in texts if text}
        return self._id_sets[at]

    @cached
    def _id_sets(self) -> dict[int, set[str]]:
        return {}


def choose_roles(columns: Columns, options: ReadOptions) -> Roles:
    """Go by the options, then by the columns' names, then by what they hold."""
    table, notes = columns.table, list[str]()
    if len(columns.names) < 2:
        only = (table.header or table.head[0] or [""])[0]
        where = table.name if table.header is not None else table.at(0)
        raise ExplorerError(f"{where}: a link needs two ends, but there is only {only!r}.")
    weight = None if options.weight in (None, "none") else columns.find("weight", options.weight)
    source = columns.find_end("source", options.source) if options.source else ()
    target = columns.find_end("target", options.target) if options.target else ()
    if not source or not target:
        source, target = _ends(columns, source, target, weight, notes)
    if source == target or weight in (*source, *target):
        raise ExplorerError(f"{table.name}: source, target and weight must be different columns.")
    is_guessed = False
    if options.weight is None:
        spoken_for = {columns.find("sum_over", name) for name in options.sum_over}
        weight, is_guessed = _weight(columns, {*source, *target, *spoken_for})
    if is_guessed and weight is not None:
        notes.append(f"Weights taken from {columns.names[weight]!r} (option: weight).")
    return Roles(source, target, weight, is_guessed, notes)


def _ends(
    columns: Columns, source: End, target: End, weight: int | None, notes: list[str]
) -> tuple[End, End]:
    names, given = columns.names, (*source, *target)
    free = [at for at, name in enumerate(names) if at != weight and _could_be_an_end(name)]
    named = words.find_ends(names)
    twins = [pair for pair in words.twin_columns(names) if set(pair) <= set(free)]
    if given:
        pairs = [named] if named else []
        pairs += [*twins, (free[0], free[1])] if len(free) == 2 else twins
        others = {other for pair in pairs for own, other in (pair, pair[::-1]) if own in given}
        if len(others) == len(given):
            return source or tuple(sorted(others)), target or tuple(sorted(others))
        raise _question(columns, [])
    if named and not _are_times(columns, named):
        first, second = named
    elif twins:
        first, second = _only_twins(columns, twins)
    else:
        first, second = _by_content(columns, free)
    is_usual = (first, second) == named or (columns.table.header is None and second == 1)
    if not is_usual:
        notes.append(
            f"Links taken to run from {names[first]!r} to {names[second]!r} "
            "(options: source, target)."
        )
    _ask_if_apart(columns, first, second, free)
    return (first,), (second,)


def _could_be_an_end(name: str) -> bool:
    is_weight_name = words.plain(name) in words.WEIGHT_NAMES
    return not (
        is_weight_name
        or words.is_row_number(name)
        or words.is_time(name)
        or words.is_coordinate(name)
    )


def _are_times(columns: Columns, pair: tuple[int, int]) -> bool:
    """ "Start" and "End" can be a trip's times, beside "Start station" and "End station"."""
    texts = columns.sample(pair[0])
    has_clock = all(":" in text and text[0].isdigit() for text in texts)
    return len(columns.names) > 3 and bool(texts) and has_clock


def _only_twins(columns: Columns, twins: list[tuple[int, int]]) -> tuple[int, int]:
    """One pair of columns, or the ids where the others are names or further facts about them."""
    twins = [pair for pair in twins if not _are_times(columns, pair)] or twins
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
    """Two columns of text among numbers, or else the first two."""
    has_header = columns.table.header is not None
    if len(free) < 2:
        raise _question(columns, [])
    text = [at for at in free if not columns.is_numeric(at)]
    numeric = [at for at in free if at not in text]
    has_codes = len(numeric) > 1 and any(
        columns.shared(*pair) > 0.5 and not any(map(columns.holds_times, pair))
        for pair in combinations(numeric[:_MOST_COMPARED], 2)
    )
    if len(text) == 2 and numeric and not has_codes and (has_header or columns.shared(*text) > 0):
        return text[0], text[1]
    if has_header and len(free) > 3:
        raise _question(columns, _sharing(columns, free))
    return free[0], free[1]


def _sharing(columns: Columns, free: list[int]) -> list[tuple[int, int]]:
    pairs = combinations([at for at in free if len(columns.sample(at)) > 1][:_MOST_COMPARED], 2)
    return [(a, b) for a, b in pairs if columns.shared(a, b) > 0.5]


def _ask_if_apart(columns: Columns, first: int, second: int, free: list[int]) -> None:
    """Ends that share no id are two kinds of things, or else the wrong columns."""
    if columns.shared(first, second) > 0:
        return
    is_numeric = columns.is_numeric(first), columns.is_numeric(second)
    has_header = columns.table.header is not None
    # Two columns of small numbers are alike by chance, so those count only beside other codes.
    better = [
        pair for pair in _sharing(columns, free) if len(free) > 3 or not columns.is_numeric(pair[0])
    ]
    are_many = min(len(columns.sample(at)) for at in (first, second)) > 2
    if better or (has_header and are_many and is_numeric[0] != is_numeric[1]):
        examples = " and ".join(some(sorted(columns.sample(at)), 2) for at in (first, second))
        cause = (
            f"the columns {columns.quoted(first)} and {columns.quoted(second)} share no id "
            f"({examples}). "
        )
        raise _question(columns, better or [(first, second)], cause)


def _question(columns: Columns, pairs: list[tuple[int, int]], cause: str = "") -> Undecided:
    ends = _suggestions(columns, pairs)[:4]
    if ends:
        choices = ", or ".join(f"{columns.quoted(*a)} and {columns.quoted(*b)}" for a, b in ends)
        advice = f"Set the options source and target to {choices}, or to others."
    else:
        advice = f"Set the options source and target to two of {some(columns.names, 20)}."
    question = "Which columns are a link's two ends?"
    answers = [
        Answer(
            f"From {columns.reference(*a)} to {columns.reference(*b)}",
            (("source", columns.reference(*a)), ("target", columns.reference(*b))),
        )
        for a, b in ends
    ]
    opening = f"{cause}{question}" if cause else question.replace("W", "w")
    return Undecided(f"{columns.table.name}: {opening} {advice}", answers)


def _suggestions(columns: Columns, pairs: list[tuple[int, int]]) -> list[tuple[End, End]]:
    """Those with the most ids first. Codes that tell places apart only together are joined."""
    table = columns.table
    counts = {pair: len(table.column(pair[0]).present()) for pair in pairs}
    twins = words.twin_columns(columns.names)
    codes = [pair for pair in pairs if pair in twins and all(map(columns.is_numeric, pair))]
    if len(codes) > 1:
        sources, targets = zip(*codes, strict=True)
        stacked = np.column_stack([table.column(at).codes for at in sources])
        is_finer = len(np.unique(stacked, axis=0)) > max(map(counts.__getitem__, codes))
        if is_finer and len({*sources, *targets}) == 2 * len(codes):
            return [(sources, targets)]
    return [((a,), (b,)) for a, b in sorted(pairs, key=lambda pair: -counts[pair])]


def _weight(columns: Columns, taken: set[int]) -> tuple[int | None, bool]:
    """The column, and whether it is a guess."""
    names, name = columns.names, columns.table.name
    free = [at for at in range(len(names)) if at not in taken]
    known = [at for at in free if words.plain(names[at]) in words.WEIGHT_NAMES]
    known = [at for at in known if any(columns.table.column(at).present())]
    numeric_known = [at for at in known if columns.is_numeric(at)]
    if len(numeric_known) == 1:
        return numeric_known[0], False
    twins = {at for pair in words.twin_columns(names) for at in pair}
    numeric = numeric_known or [
        at
        for at in free
        if at not in twins and not words.cannot_be_weight(names[at]) and columns.is_numeric(at)
    ]
    if known and not numeric:
        return known[0], False  # its cells will be refused
    amounts = numeric_known or [at for at in numeric if not columns.holds_times(at)]
    if len(amounts) == 1 or not numeric:
        return next(iter(amounts), None), True
    if amounts:
        listed = some([names[at] for at in amounts], 20)
        raise weight_question(columns, amounts, f"{name}: any of {listed} could be the weight.")
    cause = f"{name}: the numbers in {names[numeric[0]]!r} look like years or times, not weights."
    raise weight_question(columns, numeric, cause, counting_first=True)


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
