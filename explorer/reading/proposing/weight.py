"""Proposing which column of an edge list, or which attribute of a graph, is the weight."""

from collections.abc import Collection

import numpy as np

from explorer.errors import Answer, one_of, some
from explorer.reading.proposing.evidence import Evidence
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables import names as words
from explorer.reading.tables.numbers import is_number, number_in

USUAL_ATTRIBUTES = ("weight", "value")
_SAMPLE = 20_000
_WEAK_NAMES = ("n", "freq")  # often the size of a sample, beside the estimate
_COUNT = Answer("Count each row as 1", (("weight", "none"),))


def candidates(evidence: Evidence, proposal: Proposal) -> list[int]:
    """The columns without another role that could be the weight, with any known names first."""
    names, roles = evidence.names, evidence.columns.roles(proposal.recipe)
    taken = {at for at, role in roles.items() if role not in ("where", "weight")}
    twins = (at for pair in words.twin_columns(names) for at in pair)
    taken.update(at for at in twins if not words.is_amount(names[at]))
    found = [at for at in range(len(names)) if at not in taken and _could_be_weight(evidence, at)]
    return sorted(found, key=lambda at: not words.is_amount(names[at]))


def propose_weight(evidence: Evidence, proposal: Proposal) -> None:
    """Take a column only if no other could well be meant, and if it could well be a flow."""
    names, found = evidence.names, candidates(evidence, proposal)
    if all(words.is_length(names[at]) for at in found):
        lengths = some([names[at] for at in found])
        note = f"Each row counts 1, since {lengths} is a length or a time (option: weight)."
        return proposal.assume(note if found else "", weight="none")
    if evidence.columns.of_lengths(proposal.recipe) and not any(
        words.is_amount(names[at]) for at in found
    ):  # a road's other numbers, such as its lanes, are no flow
        note = "Each row counts 1, since no column is named as a flow (option: weight)."
        return proposal.assume(note, weight="none")
    likely = [at for at in found if words.is_amount(names[at]) or not evidence.holds_times(at)]
    likely = [at for at in likely if not words.is_length(names[at])]
    amounts = [at for at in likely if words.is_amount(names[at])]
    is_known = any(words.plain(names[at]) in words.WEIGHT_NAMES for at in amounts)
    if is_known and len(amounts) == 1 and words.plain(names[amounts[0]]) not in _WEAK_NAMES:
        return proposal.assume(weight=evidence.columns.reference(amounts[0]))
    if len(likely) > 1:
        likely = [at for at in likely if not _describes_an_end(evidence, at, proposal)] or likely
    if amounts:
        likely = [at for at in likely if not words.is_derived(names[at])]
    else:  # beside a trip's length, an unknown number may be the bicycle's
        likely = sorted({*likely, *(at for at in found if likely and words.is_length(names[at]))})
    is_unnamed = evidence.table.header is None and len(names) > 4
    are_records = not likely or (not is_known and _are_records(evidence, likely[0]))
    listed = some([evidence.columns.reference(at) for at in likely or found], 12)
    if len(likely) == 1 and not (are_records or is_unnamed):
        note = f"Weights taken from {listed} (option: weight)."
        return proposal.assume(note, weight=evidence.columns.reference(likely[0]))
    cause = f"The weight could be {listed}, or each row could count 1."
    if not likely:
        cause = f"The numbers in {listed} seem to be times or lengths."
    return ask_weight(evidence, likely or found, cause, proposal, are_records)


def propose_attribute(evidence: Evidence, proposal: Proposal) -> None:
    """A graph's format has its own word for the weight, and needs none beside lengths or times."""
    names, found = evidence.names, candidates(evidence, proposal)
    own = [names[at] for at in found if names[at].casefold() in USUAL_ATTRIBUTES]
    found = [at for at in found if not words.is_measure(names[at]) and not evidence.holds_times(at)]
    has_amount = any(words.is_amount(names[at]) for at in found)
    if own or not found or (evidence.columns.of_lengths(proposal.recipe) and not has_amount):
        proposal.assume(weight=max(own, key=str.casefold, default="none"))
    elif has_amount:
        propose_weight(evidence, proposal)
    else:
        cause = f"The edges have numbers in {some([names[at] for at in found], 12)}."
        ask_weight(evidence, found, cause, proposal)


def propose_distance(evidence: Evidence, proposal: Proposal) -> None:
    """Take the only column of numbers, or the only one that is named as a length or a time."""
    names, taken = evidence.names, evidence.columns.roles(proposal.recipe)
    free = [at for at in range(len(names)) if at not in taken and not evidence.is_row_number(at)]
    numeric = list(filter(evidence.is_numeric, free))
    found = [at for at in numeric if words.is_measure(names[at])] or numeric
    references = [evidence.columns.reference(at) for at in found]
    if len(found) > 1:
        cause = f"Any of {some(references)} could be the distance."
        proposal.ask(cause, "Set the option weight to one of them.", one_of("weight", references))
    else:
        proposal.assume(weight=[*references, "none"][0])


def ask_weight(
    evidence: Evidence, found: Collection[int], cause: str, proposal: Proposal, counts: bool = False
) -> None:
    """`counts` puts first the answer that each row counts 1."""
    references = [evidence.columns.reference(at) for at in found]
    answers = [Answer(f"Weigh by {name}", (("weight", name),)) for name in references]
    answers.insert(0 if counts else len(answers), _COUNT)
    which = repr(references[0]) if len(found) == 1 else "one of them"
    advice = f"Set the option weight to {which}, or to 'none' to count each row as 1."
    proposal.ask(cause, advice, answers)


def _could_be_weight(evidence: Evidence, at: int) -> bool:
    name, texts = evidence.names[at], evidence.sample(at)
    if words.plain(name) in words.WEIGHT_NAMES:  # its bad cells are asked about later
        return evidence.is_numeric(at) or (bool(texts) and len(evidence.names) == 3)
    if words.cannot_be_weight(name) or evidence.is_row_number(at) or evidence.is_time(at):
        return False
    if at == 0 and len(evidence.table) > 8 and evidence.counts_up(at):
        return False
    return evidence.is_numeric(at) or 2 * sum(map(_is_marked_number, texts)) > len(texts)


def _describes_an_end(evidence: Evidence, at: int, proposal: Proposal) -> bool:
    """Whether a column has one value for each origin or destination, as a code has."""
    rows, column = slice(_SAMPLE), evidence.columns.column
    for option in ("source", "target"):
        for end in evidence.columns.role(option, proposal.recipe)[-1:]:
            ids, values = column(end).codes[rows], column(at).codes[rows]
            count = len(set(ids.tolist()))
            is_repeated = 2 < count < len(ids) / 2 and len(column(at).texts) > 2
            if is_repeated and len(set(zip(ids.tolist(), values.tolist(), strict=True))) == count:
                return True
    return False


def _is_marked_number(text: str) -> bool:
    """Such as $12, 5% or 120 p."""
    number, _, flag = text.strip("$£€¥%* ").partition(" ")
    return is_number(number) and len(flag) <= 2


def _are_records(evidence: Evidence, at: int) -> bool:
    """Whether each row seems to be one trip or link, which this column only describes."""
    if sum(map(evidence.holds_clock_times, range(len(evidence.names)))) > 1:  # a start and an end
        return True
    values = np.array(list(map(number_in, evidence.cells(at))))
    only_rises = (np.diff(values) >= 0).all() and len(values) > 8 and len(set(values)) > 2
    return bool(only_rises) and not words.is_amount(evidence.names[at])  # as times and lines do
