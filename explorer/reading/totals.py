"""Nodes that are no places: totals, groups of places, and codes such as -8 for "does not apply"."""

import re
from collections.abc import Collection

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.errors import Answer, Undecided, some
from explorer.reading.places.atlas import is_country

_TOTAL = re.compile(
    r"(grand |sub-?)?totals?( .*)?|.* total|sum|all|summe|(ins)?gesamt|totaal|totale|ensemble|"
    r"world|wld|all (countries|areas|origins|destinations|states|regions)",
    re.IGNORECASE,
)
_GROUP_OF_COUNTRIES = re.compile(
    r"((north|south|east|west)(ern)? |central |latin |sub-saharan |south-eastern )?"
    r"(africa|asia|europe|americas?|oceania)|eu\d*(_\w+)?|n?ea\d+|efta|oecd|european union|"
    r"(rest of( the)? world)|others?|unknown|unk|.* countries|.* regions",
    re.IGNORECASE,
)
_NEGATIVE = re.compile(r"-\d+")
_NO_PLACE = re.compile(
    r"9{3,}|8{5,}|(all )?others?\b.*|unknown.*|elsewhere|rest of .*|no fixed .*|"
    r"not (stated|known|applicable|specified)|does not apply",
    re.IGNORECASE,
)
_FEWEST_PLACES = 10  # for a node on one side only to stand out
_MOST_LISTED = 30


def is_total_word(text: str) -> bool:
    return bool(_TOTAL.fullmatch(text.rstrip(":")))


def find_totals(
    title: str,
    ids: Array,
    ends: tuple[Array, Array],
    weights: Floats | None,
    include: Collection[str],
) -> list[int]:
    """The nodes that are surely totals. Those that only may be are asked about."""
    links = np.bincount(ends[0], minlength=len(ids)), np.bincount(ends[1], minlength=len(ids))
    nodes = [at for at in np.flatnonzero(links[0] + links[1]).tolist() if ids[at] not in include]
    doubts = _negative_codes(ids, nodes, links)
    totals = []
    if weights is not None:
        weights = np.nan_to_num(weights)
        totals = _named_totals(ids, nodes, ends, weights)
        if totals:
            kept = ~(np.isin(ends[0], totals) | np.isin(ends[1], totals))
            ends, weights = (ends[0][kept], ends[1][kept]), weights[kept]
            nodes = [at for at in nodes if at not in totals]
        by_column, by_row = _sum_of_others(*ends, weights), _sum_of_others(*ends[::-1], weights)
        if by_column == by_row and by_row in nodes:
            return [*totals, by_row]
        doubts |= _groups_of_countries(ids, nodes) | _one_sided(ids, nodes, links)
        for node in {by_column, by_row}.intersection(nodes):
            doubts = {node: "has flows that equal the sum of the others"} | doubts
    if doubts:
        raise _question(title, {ids[node]: reason for node, reason in doubts.items()})
    return totals


def _named_totals(
    ids: Array, nodes: list[int], ends: tuple[Array, Array], weights: Floats
) -> list[int]:
    """Ids that are named like a total, and carry as much as all other links together."""
    named = [at for at in nodes if is_total_word(ids[at])]
    if not named:
        return []
    theirs = np.isin(ends[0], named) | np.isin(ends[1], named)
    between_others = ~theirs & (ends[0] != ends[1])
    # Groups of places beside the total can hold the same flow several times over.
    has_groups = any(_GROUP_OF_COUNTRIES.fullmatch(ids[at]) for at in nodes)
    least = (0.2 if has_groups else 0.95) * weights[between_others].sum()
    return named if weights[theirs].sum() >= least > 0 else []


def _sum_of_others(origins: Array, destinations: Array, weights: Floats) -> int:
    """The destination that gets from nearly each origin what all others get together, or -1."""
    if len(weights) == 0 or weights.min() == weights.max():
        return -1
    received = np.bincount(destinations, weights)
    node = int(received.argmax())
    if received[node] < 0.01 * received.sum():
        return -1
    is_own, is_loop = destinations == node, origins == destinations
    own, whole, loops = (
        np.bincount(origins[rows], weights[rows], origins.max() + 1)
        for rows in (is_own, slice(None), is_loop & ~is_own)
    )
    is_sum = np.isclose(own, whole - own, rtol=2e-3) | np.isclose(
        own, whole - own - loops, rtol=2e-3
    )
    is_sum &= own > 0
    if is_sum.sum() < max(3, 0.9 * (whole > 0).sum()):
        return -1
    summands = np.bincount(origins[~is_own & (weights > 0)], minlength=len(own))
    return node if (summands[is_sum] > 1).any() else -1


def _groups_of_countries(ids: Array, nodes: list[int]) -> dict[int, str]:
    groups = [
        at for at in nodes if _GROUP_OF_COUNTRIES.fullmatch(ids[at]) or is_total_word(ids[at])
    ]
    groups = [at for at in groups if not is_country(ids[at])]
    if (
        not groups
        or len(nodes) > 1_000
        or 2 * sum(is_country(ids[at]) for at in nodes) < len(nodes)
    ):
        return {}
    return dict.fromkeys(groups, "is no country")


def _negative_codes(ids: Array, nodes: list[int], links: tuple[Array, Array]) -> dict[int, str]:
    negative = [at for at in nodes if ids[at][:1] == "-" and _NEGATIVE.fullmatch(ids[at])]
    if not 0 < len(negative) <= min(3, len(nodes) / 4):
        return {}
    are_codes = all(re.search(r"\d", ids[at]) for at in nodes[:100])
    odd = [at for at in negative if are_codes or not (links[0][at] and links[1][at])]
    return dict.fromkeys(odd, "is a negative code")


def _one_sided(ids: Array, nodes: list[int], links: tuple[Array, Array]) -> dict[int, str]:
    """Where places are origins and destinations alike, those on one side that look like codes.

    That is a name such as "other", or a run of codes after the last place's, as the IRS has.
    """
    is_both = (links[0] > 0) & (links[1] > 0)
    doubts: dict[int, str] = {}
    for side, role in enumerate(("an origin", "a destination")):
        alone = sorted(set(np.flatnonzero(links[1 - side] == 0).tolist()).intersection(nodes))
        if not alone or is_both.sum() < max(_FEWEST_PLACES, 2 * len(alone)):
            continue
        alone.sort(key=lambda at: -links[side][at])
        is_common = 2 * links[side] >= is_both.sum()
        odd = [at for at in alone if _NO_PLACE.fullmatch(ids[at])]
        odd = [at for at in odd if is_common[at] or not ids[at].isdecimal()]
        last = max(ids[is_both])
        later = [at for at in alone if ids[at].isdecimal() and len(last) == len(ids[at]) > 3]
        later = [at for at in later if ids[at] > last]
        if is_common[later].sum() > 1:
            odd += later
        doubts |= dict.fromkeys(odd, f"is only ever {role}")
    return doubts


def _question(title: str, doubts: dict[str, str]) -> Undecided:
    listed, first = some(list(doubts), _MOST_LISTED), next(iter(doubts))
    them = "it" if len(doubts) == 1 else "them"
    return Undecided(
        f"{title}: {first!r} {doubts[first]}, so it may be a total or a code, and no place. "
        f"Set the option exclude to {listed} to leave {them} out, "
        f"or the option include to keep {them}.",
        [
            Answer(f"Leave out {some(list(doubts), 3)}", tuple(("exclude", id_) for id_ in doubts)),
            Answer(f"Keep {them}", tuple(("include", id_) for id_ in doubts)),
        ],
    )
