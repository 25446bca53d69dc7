"""Naming regions after their main places, or their main towns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.data.flows import Flows
from explorer.errors import ExplorerError

NO_REGION = "In no region"
LONGEST_TEXT = 500
_NEARLY_AS_LARGE = 0.75  # a second place with this share of the first one's flow is named too
_LONGEST_PAIR = 32
_AND = " – "
_DRAWS_FAR_MORE = 1.5
_DRAWN: WeakKeyDictionary[Flows, tuple[Sequence[str], list[float]]] = WeakKeyDictionary()


class Identity(NamedTuple):
    """The id of a region's main place, and the name that the region has until it is renamed."""

    main_place: str
    name: str


class Namesake(NamedTuple):
    """The name that follows from a region's places, and the position of its central place."""

    name: str
    centre: int


@dataclass
class _Part:
    """A town's places in one region: the busiest, their flow, and what other towns send them."""

    town: str
    centre: int
    flow: float = 0
    drawn: float = 0


def namesakes(
    dataset: Dataset, members: Mapping[int, Array], towns: Sequence[str]
) -> dict[int, Namesake]:
    """Name each region. Its `members` go from most flow to least; `towns` has one a place, or none.

    A region is named after its main town, and its centre is its busiest place in that town. If
    another region has more of the town, the name starts with that place.
    """
    found = {region: _after_places(dataset, own) for region, own in members.items()}
    if not towns:
        return found
    volume, drawn = dataset.flows.volume.tolist(), _drawn_from_other_towns(dataset.flows, towns)
    parts: dict[int, dict[str, _Part]] = {}
    for region, own in members.items():
        for place in own.tolist():
            if town := towns[place]:
                part = parts.setdefault(region, {}).setdefault(town, _Part(town, place))
                part.flow += volume[place]
                part.drawn += drawn[place]
    largest: dict[str, _Part] = {}
    for own_parts in parts.values():
        for town, part in own_parts.items():
            largest[town] = max(largest.get(town, part), part, key=attrgetter("flow"))
    for region, own_parts in parts.items():
        main = _main_part(list(own_parts.values()))
        is_whole = largest[main.town] is main
        name = main.town if is_whole else _within(dataset.names[main.centre], main.town)
        found[region] = Namesake(name, main.centre)
    return found


def _main_part(parts: Sequence[_Part]) -> _Part:
    """The part with most flow, unless that is under half and another draws far more.

    How much flow a district has depends on how much land it was given. A city that is cut into
    boroughs would lose to a wide rural district, which draws few from outside.
    """
    largest, hub = (max(parts, key=attrgetter(measure)) for measure in ("flow", "drawn"))
    has_most = 2 * largest.flow >= sum(part.flow for part in parts)
    return hub if not has_most and hub.drawn > _DRAWS_FAR_MORE * largest.drawn else largest


def _drawn_from_other_towns(flows: Flows, towns: Sequence[str]) -> list[float]:
    """Each place's flow that comes from outside its town. Every cut needs it, so it is kept."""
    known = _DRAWN.get(flows)
    if known is None or known[0] != towns:
        codes, links = np.unique(towns, return_inverse=True)[1], flows.both_ways().tocoo()
        crossing = links.data * (codes[links.row] != codes[links.col])
        known = _DRAWN[flows] = towns, np.bincount(links.col, crossing, len(towns)).tolist()
    return known[1]


def _after_places(dataset: Dataset, members: Array) -> Namesake:
    first, volume = int(members[0]), dataset.flows.volume
    name = dataset.names[first]
    if len(members) > 1 and volume[members[1]] >= _NEARLY_AS_LARGE * volume[first]:
        pair = f"{name}{_AND}{dataset.names[members[1]]}"
        reads_as_a_range = name[-1:].isdigit()
        name = name if len(pair) > _LONGEST_PAIR or reads_as_a_range else pair
    return Namesake(name, first)


def _within(place: str, town: str) -> str:
    return place if town in place else f"{place}, {town}"


def still_fits(name: str, dataset: Dataset, members: Array, towns: Sequence[str]) -> bool:
    """Whether a region still has the places, or some of the town, that it is named after."""
    names = {dataset.names[at] for at in members.tolist()}
    for at in members.tolist() if towns else ():
        names |= {towns[at], _within(dataset.names[at], towns[at])}
    return name in names or names.issuperset(name.split(_AND))


def distinct_names(identities: Mapping[int, Identity], own: Mapping[str, str]) -> dict[int, str]:
    """The user's `own` names, or else the usual ones. A repeated name gets its main place's id."""
    names: dict[int, str] = {}
    taken: set[str] = set()
    for region in sorted(identities, key=lambda region: identities[region].main_place not in own):
        main_place, usual = identities[region]
        name = own.get(main_place, usual)
        while name in taken:
            name = f"{name} ({main_place})"
        names[region] = name
        taken.add(name)
    return dict(sorted(names.items()))


def one_line(what: str, text: object) -> str:
    """Return the user's text without line breaks and surplus spaces, or refuse it."""
    if not isinstance(text, str):
        raise ExplorerError(f"{what} must be text, not {text!r}.")
    if len(text) > LONGEST_TEXT:
        raise ExplorerError(f"{what} has {len(text):,} characters; the limit is {LONGEST_TEXT:,}.")
    return " ".join(text.split())
