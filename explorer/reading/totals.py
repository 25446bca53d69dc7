"""Detect nodes that are not places: totals, groups, and codes such as -8 for "does not apply"."""

import re
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.errors import Answer, Undecided, some
from explorer.reading.places.atlas import is_country, is_county

_TOTAL = re.compile(
    r"(grand |sub-?)?totals?( .*)?|.* total|sum|all|summe|(ins)?gesamt|totaal|totale|ensemble|"
    r"world|wld|w00|all (countries|areas|origins|destinations|states|regions)",
    re.IGNORECASE,
)
_GROUP_OF_COUNTRIES = re.compile(
    r"((north|south|east|west)(ern)? |central |latin |sub-saharan |south-eastern )?"
    r"(africa|asia|europe|americas?|oceania)|eu\d*(_\w+)?|n?ea\d+|efta|oecd|european union|"
    r"(rest of( the)? world)|others?|unknown|unk|.* countries|.* regions",
    re.IGNORECASE,
)
_NO_STATE = re.compile(r"(5[7-9]|[89]\d)\d{3}")
_NEGATIVE = re.compile(r"-\d+")
_NO_PLACE = re.compile(
    r"9{3,}|8{5,}|(all )?others?\b.*|unknown.*|elsewhere|rest of .*|no fixed .*|"
    r"not (stated|known|applicable|specified)|does not apply",
    re.IGNORECASE,
)
_MIN_PLACES = 5  # for a node on one side only to stand out
_MAX_LISTED = 30
_IS_TOTAL = "is a total"


def is_total_word(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text.rstrip(":")))


def find_totals(
    title: str,
    ids: Array,
    ends: tuple[Array, Array],
    weights: Floats | None,
    include: Collection[str],
) -> list[int]:
    """Return the nodes that are certainly totals, and ask the user about doubtful ones."""
    links = np.bincount(ends[0], minlength=len(ids)), np.bincount(ends[1], minlength=len(ids))
    nodes = [at for at in np.flatnonzero(links[0] + links[1]).tolist() if ids[at] not in include]
    doubts = _negative_codes(ids, nodes, links)
    totals: list[int] = []
    if weights is not None:
        weights = np.nan_to_num(weights)
        named = [at for at in nodes if is_total_word(ids[at])]
        for node in [*named, *_heaviest(ends, weights, nodes)]:
            others = [*totals, *(at for at in named if at != node)]
            verdict = _verdict(node, node in named, *_without(others, ends, weights))
            if verdict == _IS_TOTAL and node not in totals:
                totals.append(node)
            elif verdict and node not in totals:
                doubts[node] = verdict
        nodes = [at for at in nodes if at not in totals]
        doubts = (
            _groups_of_countries(ids, nodes)
            | _summary_county_codes(ids, nodes)
            | _one_sided(ids, nodes, links)
            | doubts
        )
    if doubts:
        raise _question(title, {ids[node]: reason for node, reason in doubts.items()})
    return totals


def _heaviest(ends: tuple[Array, Array], weights: Floats, nodes: list[int]) -> list[int]:
    """The nodes that send most and receive most, if that is enough for a total."""
    if len(weights) == 0 or weights.min() == weights.max():
        return []
    sums = [np.bincount(end, weights) for end in ends]
    heaviest = {int(own.argmax()) for own in sums if own.max() > 0.1 * own.sum()}
    return sorted(heaviest.intersection(nodes))


def _without(
    nodes: list[int], ends: tuple[Array, Array], weights: Floats
) -> tuple[Array, Array, Floats]:
    kept = ~(np.isin(ends[0], nodes) | np.isin(ends[1], nodes))
    return ends[0][kept], ends[1][kept], weights[kept]


class _Side(NamedTuple):
    """How a destination's flows compare with all other flows, origin by origin."""

    is_used: bool
    origins: int
    is_sum: bool
    has_summands: bool  # whether a sum is of more than one flow
    is_more: bool


def _verdict(
    node: int, is_named: bool, origins: Array, destinations: Array, weights: Floats
) -> str:
    """Return `_IS_TOTAL`, a reason to suspect a total, or "" for an ordinary node.

    A node that is named like a total needs less evidence.
    """
    sides = _side(node, origins, destinations, weights), _side(node, destinations, origins, weights)
    used = [side for side in sides if side.is_used]
    if is_named and used and all(side.is_sum and side.origins > 1 for side in used):
        return _IS_TOTAL
    sums = [side for side in used if side.is_sum and side.has_summands and side.origins > 2]
    if len(sums) == 2:
        return _IS_TOTAL
    if sums:
        return "has flows that equal the sum of the others"
    if not is_named and len(used) != 1:
        return ""
    min_origins = 2 if is_named else 5
    if any(side.is_more and side.origins >= min_origins for side in used):
        return "has as much flow as all others together"
    return ""


def _side(node: int, origins: Array, destinations: Array, weights: Floats) -> _Side:
    count = int(max(node, origins.max(initial=0), destinations.max(initial=0))) + 1
    is_own = (destinations == node) & (origins != node)
    is_other = (destinations != node) & (origins != node) & (weights > 0)
    own, others, loops = (
        np.bincount(origins[rows], weights[rows], count)
        for rows in (is_own, is_other, is_other & (origins == destinations))
    )
    # A total may count the flow within a place, or not.
    is_sum = np.isclose(own, others, rtol=2e-3) | np.isclose(own, others - loops, rtol=2e-3)
    is_more = own >= 0.95 * (others - loops)
    compared = others - loops > 0
    summands = np.bincount(origins[is_other], minlength=count)
    return _Side(
        bool(own.any()),
        int(compared.sum()),
        bool(is_sum[compared].sum() >= 0.9 * compared.sum()),
        bool((summands[compared & is_sum] > 1).any()),
        bool(is_more[compared].sum() >= 0.9 * compared.sum()),
    )


def _groups_of_countries(ids: Array, nodes: list[int]) -> dict[int, str]:
    if len(nodes) > 1_000:
        return {}
    groups = [
        at for at in nodes if _GROUP_OF_COUNTRIES.fullmatch(ids[at]) or is_total_word(ids[at])
    ]
    if not groups or 2 * sum(is_country(ids[at]) for at in nodes) < len(nodes):
        return {}
    return {at: "is not a country" for at in groups if not is_country(ids[at])}


def _summary_county_codes(ids: Array, nodes: list[int]) -> dict[int, str]:
    """Among US counties, flag codes of states that do not exist. They mark summary rows."""
    codes = [at for at in nodes if _NO_STATE.fullmatch(ids[at])]
    if (
        not 0 < len(codes) < len(nodes)
        or len(nodes) > 4_000
        or 2 * sum(is_county(ids[at]) for at in nodes) < len(nodes) - len(codes)
    ):
        return {}
    return dict.fromkeys(codes, "is not a county")


def _negative_codes(ids: Array, nodes: list[int], links: tuple[Array, Array]) -> dict[int, str]:
    negative = [at for at in nodes if ids[at][:1] == "-" and _NEGATIVE.fullmatch(ids[at])]
    if not 0 < len(negative) <= min(3, len(nodes) / 4):
        return {}
    are_codes = all(re.search(r"\d", ids[at]) for at in nodes[:100])
    odd = [at for at in negative if are_codes or not (links[0][at] and links[1][at])]
    return dict.fromkeys(odd, "is a negative code")


def _one_sided(ids: Array, nodes: list[int], links: tuple[Array, Array]) -> dict[int, str]:
    """Flag code-like ids that occur on one side only, where most places occur on both.

    That is a name such as "other", or a run of codes after the last place's, as the IRS has.
    """
    is_both = (links[0] > 0) & (links[1] > 0)
    doubts: dict[int, str] = {}
    for side, role in enumerate(("an origin", "a destination")):
        alone = sorted(set(np.flatnonzero(links[1 - side] == 0).tolist()).intersection(nodes))
        if not alone or is_both.sum() < max(_MIN_PLACES, 2 * len(alone)):
            continue
        alone.sort(key=lambda at: -links[side][at])
        is_common = 2 * links[side] >= is_both.sum()
        odd = [at for at in alone if _NO_PLACE.fullmatch(ids[at])]
        odd = [at for at in odd if is_common[at] or not ids[at].isdecimal()]
        later = _later_codes(ids[is_both], {at: ids[at] for at in alone})
        if is_common[later].sum() > 1:
            odd += later
        doubts |= dict.fromkeys(odd, f"is only ever {role}")
    return doubts


def _later_codes(places: Array, others: dict[int, str]) -> list[int]:
    """Find codes well above all places' codes, and not just the next numbers in sequence."""
    if not all(id_.isdecimal() and len(id_) < 19 for id_ in places):
        return []
    last = max(map(int, places))
    numbers = {at: int(id_) for at, id_ in others.items() if id_.isdecimal() and len(id_) < 19}
    later = [at for at, number in numbers.items() if number > last]
    return later if max(numbers.values(), default=0) > last + 2 * len(later) + 5 else []


def _question(title: str, doubts: dict[str, str]) -> Undecided:
    listed, first = some(list(doubts), _MAX_LISTED), next(iter(doubts))
    them = "it" if len(doubts) == 1 else "them"
    return Undecided(
        f"{title}: {first!r} {doubts[first]}, so it may be a total or a code, not a place. "
        f"Set the option exclude to {listed} to leave {them} out, "
        f"or the option include to keep {them}.",
        [
            Answer(f"Leave out {some(list(doubts), 3)}", tuple(("exclude", id_) for id_ in doubts)),
            Answer(f"Keep {them}", tuple(("include", id_) for id_ in doubts)),
        ],
    )
