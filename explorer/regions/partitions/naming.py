"""Naming regions after their main places."""

from collections.abc import Mapping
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


def named_after(dataset: Dataset, members: Array) -> Identity:
    """`members` are a region's places, from most flow to least."""
    first, volume = int(members[0]), dataset.flows.volume
    name = dataset.names[first]
    if len(members) > 1 and volume[members[1]] >= _NEARLY_AS_LARGE * volume[first]:
        pair = f"{name}{_AND}{dataset.names[members[1]]}"
        reads_as_a_range = name[-1:].isdigit()
        name = name if len(pair) > _LONGEST_PAIR or reads_as_a_range else pair
    return Identity(dataset.flows.ids[first], name)


def still_true(identity: Identity, dataset: Dataset, members: Array) -> Identity:
    """The same identity, with a new name if the region has lost a place that it is named after."""
    names = {dataset.names[at] for at in members.tolist()}
    if identity.name in names or names.issuperset(identity.name.split(_AND)):
        return identity
    return identity._replace(name=named_after(dataset, members).name)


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
