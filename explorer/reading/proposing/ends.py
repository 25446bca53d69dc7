"""Proposing which columns of an edge list hold a link's two ends."""

from itertools import combinations

import numpy as np

from explorer.errors import Answer, ExplorerError, Question, some
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables import names as words
from explorer.reading.tables.columns import End
from explorer.reading.tables.listing import refined

Pair = tuple[int, int]
_MAX_COMPARED, _MAX_OFFERED = 40, 4


def propose_ends(evidence: Evidence, proposal: Proposal) -> None:
    """Go by the options, then by the columns' names, then by what they hold."""
    columns, names, given = evidence.columns, evidence.names, proposal.given
    if len(names) < 2:
        raise evidence.table.error(
            0, f"a link needs two ends, but there is only {_first(evidence)}."
        )
    source, target = (columns.role(end, given) for end in ("source", "target"))
    if source and target:
        return
    taken = (*columns.role("weight", given), *columns.of_lengths(given))
    free = [at for at in range(len(names)) if at not in taken and _could_be_an_end(evidence, at)]
    named = words.find_ends(names)
    twins = [pair for pair in words.twin_columns(names) if set(pair) <= set(free)]
    twins = [pair for pair in twins if not _holds_amounts(evidence, pair[0])]
    if source or target:
        known = [*twins, named or (), free if len(free) == 2 else ()]
        others = {at for pair in known if set(pair) & {*source, *target} for at in pair}
        others -= {*source, *target}
        if len(others) != len(source + target):
            return _ask(evidence, [], proposal)
        other = columns.reference(*sorted(others))
        return proposal.assume(source=other, target=other)

    # "Start" and "End" can be a trip's times, beside "Start station" and "End station".
    if named and not (twins and evidence.holds_clock_times(named[0])):
        pairs = [named]
    else:
        pairs = _of_one_thing(names, twins) or _by_content(evidence, free)
    if not (named or twins) and _holds_places(evidence):
        raise ExplorerError(
            f"{evidence.table.name} holds places, and no links or flows. Give it as the places "
            "(option: places), or else name a link's ends with the options source and target."
        )
    if len(pairs) != 1:
        return _ask(evidence, pairs, proposal)
    first, second = pairs[0]
    if better := _better_pairs(evidence, pairs[0], free, is_named=bool(named or twins)):
        ends = f"{columns.reference(first)!r} and {columns.reference(second)!r}"
        return _ask(evidence, better, proposal, f"The columns {ends} share few ids or none. ")
    note = (
        f"Links taken to run from {names[first]!r} to {names[second]!r} (options: source, target)."
    )
    is_usual = pairs == [named] or (evidence.table.header is None and second == 1)
    return proposal.assume(
        "" if is_usual else note, source=columns.reference(first), target=columns.reference(second)
    )


def _first(evidence: Evidence) -> str:
    return some(evidence.table.header or evidence.table.head[0])


def _holds_places(evidence: Evidence) -> bool:
    """Whether each row has one point, and an id of its own."""
    coordinates = sum(map(words.is_coordinate, evidence.names))
    return coordinates == 2 and len(evidence.sample(0)) == len(evidence.table.head)


def _could_be_an_end(evidence: Evidence, at: int) -> bool:
    name = evidence.names[at]
    if words.plain(name) in words.WEIGHT_NAMES or words.is_coordinate(name):
        return False
    is_time = evidence.is_time(at) or evidence.holds_clock_times(at)
    return not (is_time or evidence.is_row_number(at) or not evidence.sample(at))


def _of_one_thing(names: list[str], twins: list[Pair]) -> list[Pair]:
    """Of start_id with end_id and start_name with end_name, take the ids."""
    kinds = {*words.CODE_WORDS, "name"}
    stems = {tuple(own for own in words.words_of(names[at]) if own not in kinds) for at, _ in twins}
    coded = [pair for pair in twins if words.is_code(names[pair[0]])]
    return coded if len(stems) == len(coded) == 1 else twins


def _by_content(evidence: Evidence, free: list[int]) -> list[Pair]:
    """One pair is taken. Several are asked about, as are both orders of one in a wide table."""
    has_header = evidence.table.header is not None
    text = [at for at in free if not evidence.is_numeric(at)]
    if len(text) == 2 < len(free) and (has_header or evidence.overlap(*text) > 0):
        has_codes = _sharing(evidence, [at for at in free if at not in text])
        if not has_codes:
            return [_in_order(evidence, text[0], text[1])]
    if len(free) > 1 and (len(free) <= 3 or not has_header):
        return [_in_order(evidence, free[0], free[1])]
    pairs = _sharing(evidence, free)
    if len(pairs) == 1 and not _has_direction(evidence, pairs[0]):
        return [pairs[0], pairs[0][::-1]]
    return pairs


def _in_order(evidence: Evidence, first: int, second: int) -> Pair:
    """Swap two columns if their names say that the destination comes first."""
    sides = words.side_of(evidence.names[first]), words.side_of(evidence.names[second])
    return (second, first) if sides[0] > sides[1] else (first, second)


def _has_direction(evidence: Evidence, pair: Pair) -> bool:
    names = evidence.names
    is_named = words.side_of(names[pair[0]]) < words.side_of(names[pair[1]])
    return is_named or pair in words.twin_columns(names)


def _sharing(evidence: Evidence, free: list[int]) -> list[Pair]:
    """The pairs of columns that hold mostly the same values, and could both hold ids."""
    likely = [at for at in free[:_MAX_COMPARED] if not _holds_amounts(evidence, at)]
    likely = [at for at in likely if not evidence.holds_times(at)]
    return [
        _in_order(evidence, a, b)
        for a, b in combinations(likely, 2)
        if evidence.overlap(a, b) > 0.5 and not _are_copies(evidence, a, b)
    ]


def _are_copies(evidence: Evidence, first: int, second: int) -> bool:
    """As a name is with and without accents."""
    return bool(
        np.equal(*(np.array(evidence.cells(at), object) for at in (first, second))).mean() > 0.8
    )


def _holds_amounts(evidence: Evidence, at: int) -> bool:
    name = evidence.names[at]
    is_named = words.is_amount(name) or words.is_derived(name)
    return evidence.is_numeric(at) and (is_named or evidence.has_fractions(at))


def _better_pairs(evidence: Evidence, ends: Pair, free: list[int], is_named: bool) -> list[Pair]:
    """If the ends share so few ids that they may be the wrong columns, the pairs to ask about."""
    if len(evidence.names) == 2 or len(evidence.table) < 3:
        return []
    if evidence.overlap(*ends) > 0:
        if is_named or evidence.jaccard(*ends) >= 0.25:
            return []
        return [pair for pair in _sharing(evidence, free) if evidence.jaccard(*pair) > 0.8]
    # Two columns of small numbers are alike by chance, so those count only beside other codes.
    better = [
        pair
        for pair in _sharing(evidence, free)
        if len(free) > 3 or not evidence.is_numeric(pair[0]) or evidence.jaccard(*pair) > 0.6
    ]
    are_many = min(len(evidence.sample(at)) for at in ends) > 2
    are_unlike = evidence.is_numeric(ends[0]) != evidence.is_numeric(ends[1])
    is_odd = evidence.table.header is not None and are_unlike and are_many
    return better or ([ends] if is_odd else [])


def _ask(evidence: Evidence, pairs: list[Pair], proposal: Proposal, cause: str = "") -> None:
    cause += "Which columns are a link's two ends?"
    if not pairs:
        advice = "Set the options source and target, or layout to 'matrix' if it is one."
        matrix = Answer("It is a matrix", (("layout", "matrix"),))
        return proposal.questions.append(Question(cause, advice, [matrix]))
    offered = _offered(evidence, pairs)
    ends = [(evidence.columns.reference(*a), evidence.columns.reference(*b)) for a, b in offered]
    choices = ", or ".join(f"{a!r} and {b!r}" for a, b in ends)
    answers = [
        Answer(f"From {_label(a)} to {_label(b)}", (("source", a), ("target", b))) for a, b in ends
    ]
    best = offered[0][0][0], offered[0][1][0]
    is_named = [words.side_of(evidence.names[at]) for at in best] == [-1, 1]
    is_named |= best in words.twin_columns(evidence.names)
    has_evidence = is_named and _holds_ids(evidence, best) and evidence.overlap(*best) > 0
    advice = f"Set the options source and target to {choices}, or to others."
    return proposal.ask(cause, advice, answers, has_evidence)


def _label(reference: str) -> str:
    return f"column {reference}" if reference.isdecimal() else reference


def _holds_ids(evidence: Evidence, pair: Pair) -> bool:
    return not evidence.is_numeric(pair[0]) or words.is_code(evidence.names[pair[0]])


def _offered(evidence: Evidence, pairs: list[Pair]) -> list[tuple[End, End]]:
    """Put the finest ids first. Join codes that count within each other, as counties in states."""

    def count(*end: int) -> int:
        columns = [evidence.table.column(at) for at in end]
        return len(np.unique(refined(columns[0].codes, columns[1:])))

    def rank(pair: Pair) -> tuple[bool, bool, bool, int]:
        are_alike = evidence.names[pair[0]][:-1] == evidence.names[pair[1]][:-1]  # as bus0, bus1
        is_named = _has_direction(evidence, pair)
        return are_alike, _holds_ids(evidence, pair), is_named, min(map(count, pair))

    ranked: list[tuple[End, End]] = [((a,), (b,)) for a, b in sorted(pairs, key=rank, reverse=True)]
    twins = set(words.twin_columns(evidence.names)).intersection(pairs)
    codes = [
        pair
        for pair in sorted(twins)
        if evidence.is_numeric(pair[0]) and _holds_ids(evidence, pair)
    ]
    if len(codes) > 1:
        sources, targets = zip(*codes, strict=True)
        is_finer = any(count(*end) > max(map(count, end)) for end in (sources, targets))
        if is_finer and len({*sources, *targets}) == 2 * len(codes):
            return [(sources, targets)]
    return ranked[:_MAX_OFFERED]
