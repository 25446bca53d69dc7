"""Naming regions after their main places, or their main towns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError

NO_REGION = "In no region"
LONGEST_TEXT = 500
_NEARLY_AS_LARGE = 0.75  # a second place with this share of the first one's flow is named too
_LONGEST_PAIR = 32
_AND = " – "


class Identity(NamedTuple):
    """The id of a region's main place, and the name that the region has until it is renamed."""

    main_place: str
    name: str


class Namesake(NamedTuple):
    """The name that follows from a region's places, and the position of its central place."""

    name: str
    centre: int


def namesakes(
    dataset: Dataset, members: Mapping[int, Array], towns: Sequence[str]
) -> dict[int, Namesake]:
    """Name each region. Its `members` go from most flow to least; `towns` has one a place, or none.

    A region is named after the town with most of its flow, and its centre is its busiest place in
    that town. If another region has more of the town, the name starts with that place.
    """
    found = {region: _after_places(dataset, own) for region, own in members.items()}
    if not towns:
        return found
    volume = dataset.flows.volume.tolist()
    flow: Counter[tuple[int, str]] = Counter()
    centres: dict[tuple[int, str], int] = {}
    for region, own in members.items():
        for place in own.tolist():
            if town := towns[place]:
                flow[region, town] += volume[place]
                centres.setdefault((region, town), place)
    main_town: dict[int, str] = {}
    main_region: dict[str, int] = {}
    for (region, town), _ in flow.most_common():
        main_town.setdefault(region, town)
        main_region.setdefault(town, region)
    for region, town in main_town.items():
        centre = centres[region, town]
        name = town if main_region[town] == region else _within(dataset.names[centre], town)
        found[region] = Namesake(name, centre)
    return found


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
