"""Finding nodes that are no places: totals, groups, and codes such as -8 for "does not apply"."""

from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.errors import Answer, some
from explorer.reading.column import Column, on_common_texts
from explorer.reading.links import Links
from explorer.reading.places.atlas import unplaced_among_placed
from explorer.reading.proposing.proposal import Proposal
from explorer.reading.tables.names import has_word, is_total_word

_RESTS = (
    "other ", "others ", "unknown ", "unspecified ", "elsewhere ", "rest of ", "no fixed ",
    "not stated ", "not known ", "not applicable ", "not specified ", "does not apply ",
)  # fmt: skip
_GROUP_WORDS = frozenset({
    "africa", "asia", "europe", "america", "americas", "oceania", "countries", "country", "regions",
    "income", "eu", "eu27", "eu28", "efta", "oecd", "unk", "various", "stateless", "other",
    "others", "unknown", "unspecified", "unidentified", "rest",
})  # fmt: skip
_MIN_PLACES = 5  # for a node to stand out
_MAX_LISTED, _MAX_TYPED = 12, 4
_MOST_IN_ORDER = 20_000


class Doubt(NamedTuple):
    """Why a node may be no place. A `certain` total is left out without a question."""

    reason: str
    is_likely: bool = True
    is_certain: bool = False


_TOTAL = Doubt("is a total", is_certain=True)


class _Flows:
    """The links between numbered nodes, and how many of them each node has on either side."""

    def __init__(self, links: Links) -> None:
        sources, targets = on_common_texts(links.sources, links.targets)
        self.ids, self.ends = sources.texts, (sources.codes, targets.codes)
        self.weights = np.zeros(len(links)) if links.weights is None else np.fmax(links.weights, 0)
        self.counts = [np.bincount(end, minlength=len(self.ids)) for end in self.ends]
        is_loop = np.flatnonzero(sources.codes == targets.codes)
        loops = np.bincount(sources.codes[is_loop], self.weights[is_loop], len(self.ids))
        self.sums = [np.bincount(end, self.weights, len(self.ids)) - loops for end in self.ends]
        self.nodes = np.flatnonzero(self.counts[0] + self.counts[1]).tolist()
        self.is_on_both_sides = (self.counts[0] > 0) & (self.counts[1] > 0)
        # A total is linked with most nodes of the other side.
        self.is_common = np.logical_or.reduce(
            [
                own >= max(np.count_nonzero(other) / 2, _MIN_PLACES)
                for own, other in (self.counts, self.counts[::-1])
            ]
        )


def without_totals(links: Links, kept: Links, proposal: Proposal) -> Links:
    """Leave out the nodes that are totals for certain, and ask about the doubtful ones.

    `links` still have the nodes that the user excluded from `kept`, since totals include them.
    """
    given = proposal.given
    if given.totals == "include" or len(links) == 0:
        return kept
    flows, is_matrix = _Flows(links), proposal.recipe.layout == "matrix"
    doubts, unplaced = _odd_codes(flows), list[int]()
    if links.weights is not None:
        doubts |= _named_rests(flows)
        doubts |= _margins(links, flows) if is_matrix and proposal.columns else {}
        doubts |= _sums(links, flows, is_matrix)
        unplaced = [
            flows.nodes[at] for at in unplaced_among_placed(flows.ids[flows.nodes].tolist())
        ]
        doubts = _groups(flows, unplaced) | doubts
    largest_first = sorted(doubts, key=lambda at: -flows.sums[0][at] - flows.sums[1][at])
    found = {flows.ids[at]: doubts[at] for at in largest_first}
    settled = {*given.include, *links.ids_of(given.exclude)}
    found = {id_: doubt for id_, doubt in found.items() if id_ not in settled}
    totals = [id_ for id_, doubt in found.items() if doubt.is_certain or given.totals == "exclude"]
    if (open_ := {x: own for x, own in found.items() if x not in totals}) and not given.only_placed:
        _ask(open_, sorted(set(flows.ids[unplaced]) - set(found) - settled), proposal)
    if not totals:
        return kept
    proposal.add(("exclude", id_) for id_ in totals)
    return kept.without(set(totals), f"as totals (option: include), {some(totals, _MAX_LISTED)}")


def _sums(links: Links, flows: _Flows, is_matrix: bool) -> dict[int, Doubt]:
    """The nodes whose flows are the sum of all others, or of their neighbours in the file."""
    ids, doubts = flows.ids, {}
    named = [at for at in flows.nodes if is_total_word(ids[at])]
    if flows.is_common.any() and len(ids) <= _MOST_IN_ORDER:
        number = dict(zip(ids, range(len(ids)), strict=True))
        for end, other in ((links.sources, links.targets), (links.targets, links.sources)):
            for at in map(number.__getitem__, _subtotals(end, other, flows.weights)):
                doubts[at] = _TOTAL if at in named else Doubt("is the sum of those beside it")
    heaviest = [int(own.argmax()) for own in flows.sums if own.max() > 0.1 * own.sum()]
    lasts = [end.texts[end.codes.max()] for end in (links.sources, links.targets) if is_matrix]
    for node in dict.fromkeys(
        named[:_MAX_LISTED] + (heaviest if flows.weights.min() < flows.weights.max() else [])
    ):
        others = [at for at in (*named, *doubts) if at != node]
        kept = ~(np.isin(flows.ends[0], others) | np.isin(flows.ends[1], others))
        own = flows.ends[0][kept], flows.ends[1][kept], flows.weights[kept]
        if doubt := _verdict(node, node in named, ids[node] in lasts, *own):
            doubts[node] = max(doubt, doubts.get(node, doubt), key=lambda one: one.is_certain)
    common = [at for at in named if flows.is_common[at] or doubts]
    return dict.fromkeys(common, Doubt("is named like a total")) | doubts


def _subtotals(end: Column, other: Column, weights: Floats) -> list[str]:
    """The ids whose flows are exactly those of the ids just before them together, or just after.

    A random projection makes one number of each node's flows, and keeps their sums.
    """
    factors = 1 + np.random.default_rng(0).random(len(other.texts))
    marks = np.bincount(end.codes, weights * factors[other.codes], len(end.texts))
    order, tolerance, best = np.flatnonzero(marks).tolist(), 1e-12 * marks.sum(), list[int]()
    for nodes in (order, order[::-1]):
        sums, found, groups = [0.0], [], 0
        for node in nodes:
            start = sums[-1] - marks[node]
            at = bisect_left(sums, start - tolerance)
            is_sum = at < len(sums) - 1 and sums[at] <= start + tolerance
            if is_sum and len(np.unique(weights[end.codes == node])) >= _MIN_PLACES:
                found.append(node)
                groups += at < len(sums) - 2  # one node alone may equal another by chance
            else:
                sums.append(sums[-1] + marks[node])
            if len(sums) > 1_000 and not groups:
                break
        best = max(best, found if groups else [], key=len)
    return list(end.texts[best])


class _Side(NamedTuple):
    """How a destination's flows compare with all other flows, origin by origin."""

    origins: int
    is_sum: bool
    has_summands: bool  # whether a sum is of more than one flow
    is_more: bool


def _verdict(
    node: int, is_named: bool, is_last: bool, origins: Array, destinations: Array, weights: Floats
) -> Doubt | None:
    """A node needs less evidence if it is named like a total, or is a matrix's last."""
    used = [
        _side(node, own, other, weights)
        for own, other in ((origins, destinations), (destinations, origins))
        if (other[own != node] == node).any()
    ]
    if is_named and used and all(side.is_sum and side.origins > 1 for side in used):
        return _TOTAL
    sums = [side for side in used if side.is_sum and side.has_summands and side.origins > 2]
    corner = weights[(origins == node) & (destinations == node)].sum()
    has_grand_total = corner >= 0.95 * weights[(origins != node) & (destinations == node)].sum() > 0
    if sums and len(sums) == len(used) and (is_last or has_grand_total):
        return _TOTAL
    if sums:  # a few small numbers add up by chance
        is_likely = len(np.unique(weights[(origins == node) | (destinations == node)])) > 7
        return Doubt("has flows that equal the sum of the others", is_likely)
    least = 2 if is_named else _MIN_PLACES
    is_more = any(side.is_more and side.origins >= least for side in used)
    if is_more and (is_named or len(used) == 1 or has_grand_total):
        return Doubt("has as much flow as all others together", is_named)
    return None


def _side(node: int, origins: Array, destinations: Array, weights: Floats) -> _Side:
    count = int(max(node, origins.max(initial=0), destinations.max(initial=0))) + 1
    is_own = (destinations == node) & (origins != node)
    is_other = (destinations != node) & (origins != node) & (weights > 0)
    own, others, loops = (
        np.bincount(origins[rows], weights[rows], count)
        for rows in (is_own, is_other, is_other & (origins == destinations))
    )
    # A total may count the flow within a place, or not.
    is_sum = np.isclose(own, others, 2e-3, 0) | np.isclose(own, others - loops, 2e-3, 0)
    is_more = own >= 0.95 * (others - loops)
    compared = others - loops > 0
    largest = np.zeros(count)
    np.maximum.at(largest, origins[is_other], weights[is_other])
    return _Side(
        int(compared.sum()),
        bool(is_sum[compared].sum() >= 0.9 * compared.sum()),
        bool((others > 1.01 * largest)[compared & is_sum].any()),
        bool(is_more[compared].sum() >= 0.9 * compared.sum()),
    )


def _odd_codes(flows: _Flows) -> dict[int, Doubt]:
    """A few negative numbers among other ids, or words on one side only among plain numbers."""
    ids, most = flows.ids, min(3, len(flows.nodes) / 4)
    others = [at for at in flows.nodes if not ids[at].isdecimal()]
    odd = [at for at in others if ids[at][:1] == "-" and ids[at][1:].isdecimal()]
    are_codes = all(any(map(str.isdecimal, ids[at])) for at in flows.nodes[:100])
    odd = [at for at in odd if are_codes or not flows.is_on_both_sides[at]]
    if len(others) <= most:
        odd += [at for at in others if ids[at].isalpha() and not flows.is_on_both_sides[at]]
    return dict.fromkeys(odd if len(odd) <= most else [], Doubt("is unlike the other ids"))


def _named_rests(flows: _Flows) -> dict[int, Doubt]:
    """Ids such as "Other" or 999999, which most places have flow with."""
    if 3 * flows.is_on_both_sides.sum() < 2 * len(flows.nodes):
        return {}
    found = {}
    for at in np.flatnonzero(flows.is_common).tolist():
        id_ = flows.ids[at].casefold()
        is_code = len(id_) > 2 and set(id_) in ({"8"}, {"9"}) and not flows.is_on_both_sides[at]
        if is_code or f"{id_} ".removeprefix("all ").startswith(_RESTS):
            found[at] = Doubt("is named like all that is left over")
    return found


def _margins(links: Links, flows: _Flows) -> dict[int, Doubt]:
    """The labels before and after a matrix's places on one side, such as Population."""
    nodes, found = set(links.nodes), set[str]()
    sides = [[x for x in end.texts if x in nodes] for end in (links.sources, links.targets)]
    for labels, others in (sides, sides[::-1]):
        shared = np.flatnonzero(np.isin(labels, others))
        is_sorted = labels == sorted(labels, key=lambda x: x.zfill(20) if x.isdecimal() else x)
        is_one_block = len(shared) > 2 and shared[-1] - shared[0] < len(shared)
        if is_one_block and 3 * len(shared) >= len(labels) and not is_sorted:
            found.update(labels[: shared[0]], labels[shared[-1] + 1 :])
    doubt = Doubt("is on the edge of the matrix, on one side only", is_likely=False)
    return {at: doubt for at in flows.nodes if flows.ids[at] in found}


def _groups(flows: _Flows, unplaced: list[int]) -> dict[int, Doubt]:
    """Of the ids that a map of the others lacks, those that are larger than all, or named so."""
    ids, placed = flows.ids, sorted(set(flows.nodes) - set(unplaced))
    is_large = np.zeros(len(ids), bool)
    for own in flows.sums:
        if np.count_nonzero(own[placed]):  # else that side has places of another kind
            is_large |= own > own[placed].max()
    odd = [
        at
        for at in unplaced
        if (is_large[at] and len(placed) >= _MIN_PLACES)
        or is_total_word(ids[at])
        or has_word(ids[at], _GROUP_WORDS)
    ]
    # Codes on one side only belong with them. Such a name may be a country's former one.
    codes = [
        at for at in unplaced if odd and ids[at].isdecimal() and not flows.is_on_both_sides[at]
    ]
    return dict.fromkeys([*odd, *codes], Doubt("is not on the map, unlike most"))


def _ask(doubts: dict[str, Doubt], unplaced: list[str], proposal: Proposal) -> None:
    """`unplaced` are the ids against which there is no more than that the map lacks them."""
    ids = list(doubts)
    cause = f"{ids[0]!r} {doubts[ids[0]].reason}, so it may be a total or a code, and no place."
    advice = "Name it in the option exclude or include."
    if ids[1:]:
        cause += f" So may {some(ids[1:], _MAX_LISTED)}."
        advice = "Set the option totals to 'exclude' or 'include', or name each in those options."
    labels = {"exclude": f"Leave out {some(ids, 3)}", "include": f"Keep {some(ids, 3)}"}
    answers = [
        Answer(label, tuple((option, id_) for id_ in ids))
        if len(ids) <= _MAX_TYPED
        else Answer(label, (("totals", option),))
        for option, label in labels.items()
    ]
    if unplaced:
        cause += f" The map also lacks {some(unplaced, _MAX_LISTED)}."
        advice += " The option only_placed leaves out all that the map lacks."
        answers.append(Answer("Keep only what is on the map", (("only_placed", "True"),)))
    is_likely = not unplaced and all(doubt.is_likely for doubt in doubts.values())
    proposal.ask(cause, advice, answers, is_likely)
