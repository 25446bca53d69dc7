"""The flow from, to and within regions, loops included, and their pieces on the map."""

from typing import Any, NamedTuple

import numpy as np
from numba.extending import register_jitable
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.data.arrays import Array, Floats
from explorer.data.dataset import Dataset
from explorer.data.geography.places import Places
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.rule import Limits, Rule

_ROUNDING = 1e-12  # sums of fractions differ by this much with their order
_TINY = 1e-300  # in place of a divisor of 0


# These three take arrays in Python, and single numbers in kernels.
@register_jitable
def interaction(starting: Any, ending: Any, within: Any) -> Any:
    """The supply side times the demand side."""
    return within / np.maximum(starting, _TINY) * (within / np.maximum(ending, _TINY))


@register_jitable
def least_containment(size: Any, limits: Limits) -> Any:
    """The rule's line: the criterion of Coombes and Bond (2008), solved for self-containment."""
    least, least_size, target, target_size = limits
    if target == least or target_size == least_size or least == 0:
        return least
    shortfall = np.maximum(target_size - np.maximum(size, least_size), 0.0)
    return least / (1 - (1 - least / target) * shortfall / (target_size - least_size))


@register_jitable
def attainment(starting: Any, ending: Any, within: Any, limits: Limits) -> Any:
    """How much of the rule a region meets: the product of two shares, each up to 1."""
    met = 1.0
    if limits.min_containment > 0:
        containment = within / np.maximum(np.maximum(starting, ending), _TINY)
        met = np.minimum(containment / least_containment(starting, limits) + _ROUNDING, 1.0)
    if limits.min_size > 0:
        met = met * np.minimum(starting / limits.min_size + _ROUNDING, 1.0)
    return met


class Totals(NamedTuple):
    """For each region, the flow that starts in it, that ends in it, and that does both."""

    starting: Floats
    ending: Floats
    within: Floats

    @classmethod
    def of(cls, between: sparse.csr_array) -> "Totals":
        return cls(between.sum(axis=1), between.sum(axis=0), between.diagonal())

    @property
    def containment(self) -> Floats:
        """The lower of the supply side and the demand side."""
        return share(self.within, np.maximum(self.starting, self.ending))

    @property
    def interaction(self) -> Floats:
        """Each region's part of the interaction index."""
        return np.asarray(interaction(*self))

    def attainment(self, rule: Rule, periods: int) -> Floats:
        """The totals may be the sum of some `periods`. A size is that in a mean period."""
        return np.ones(len(self.within)) * attainment(*self, rule.limits(periods))

    def meets(self, rule: Rule, periods: int) -> Array:
        return np.asarray(self.attainment(rule, periods) == 1)


class Bounds(NamedTuple):
    """The least and the most that a share can be, whatever the unknown flows are."""

    least: Floats
    most: Floats

    @classmethod
    def of(cls, part: Floats, whole: Floats, gaps_in_part: Floats, gaps: Floats) -> "Bounds":
        """From the known flow of a part and of the whole, and their numbers of unknown pairs."""
        known = np.where((whole == 0) & (gaps > 0), 0.0, share(part, whole))
        least = np.where(gaps > gaps_in_part, 0.0, known)
        return cls(least, np.where(gaps_in_part > 0, 1.0, known))

    @property
    def value(self) -> Floats:
        """The share, or NaN where it depends on an unknown flow."""
        return np.where(self.least == self.most, self.least, np.nan)

    def columns(self, name: str) -> dict[str, Floats]:
        return {f"{name}_at_least": self.least, f"{name}_at_most": self.most}


class Containment:
    """What is known of how self-contained regions are. Each array is by region number, from 0.

    `between` and `totals` sum the known flows. `gaps` and `unknown` count the unknown pairs.
    """

    def __init__(self, dataset: Dataset, regions: Array) -> None:
        self._periods = len(dataset.periods)
        self.between = sums_between(dataset.flows.with_loops, regions)
        self.gaps = sums_between(dataset.flows.gaps, regions)
        self.has_gaps = self.gaps.nnz > 0
        self.totals = known = Totals.of(self.between)
        self.unknown = gaps = Totals.of(self.gaps)
        self.unknown_pairs = (gaps.starting + gaps.ending - gaps.within).astype(int)
        self.supply = Bounds.of(known.within, known.starting, gaps.within, gaps.starting)
        self.demand = Bounds.of(known.within, known.ending, gaps.within, gaps.ending)
        self.lower_side = Bounds(*map(np.fmin, self.supply, self.demand))

    def meets_on_known_flows(self, rule: Rule) -> Array:
        return self.totals.meets(rule, self._periods)

    def meets(self, rule: Rule) -> Array:
        """Whether each region meets the rule whatever the unknown flows are.

        Unknown flow within a region can only help it, but any across its border could fail it.
        """
        is_closed = self.unknown_pairs == self.unknown.within
        return np.asarray(
            self.meets_on_known_flows(rule) & (is_closed | (not rule.min_containment))
        )


def share(part: Floats, whole: Floats) -> Floats:
    """NaN where the whole is 0."""
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def sums_between(pairs: sparse.csr_array, regions: Array) -> sparse.csr_array:
    """Sum a table of places from each region to each. The diagonal has the sums within."""
    places = np.arange(len(regions))
    members = sparse.csr_array((np.ones(len(regions)), (places, regions)))
    return sparse.csr_array(members.T.tocsr() @ (pairs @ members))


def connected_pieces(regions: Array, neighbours: Array) -> Array:
    """Number the places so that those which connect within one region share a number."""
    first, second = neighbours[regions[neighbours[:, 0]] == regions[neighbours[:, 1]]].T
    touching = sparse.coo_array((np.ones(len(first)), (first, second)), shape=(len(regions),) * 2)
    return np.asarray(connected_components(touching, directed=False)[1])


def is_torn(places: Places, regions: Array) -> Array:
    """For each region number, whether two of its pieces lie on the same land."""
    land = connected_pieces(regions != SET_ASIDE, places.neighbours)
    firsts = np.unique(connected_pieces(regions, places.neighbours), return_index=True)[1]
    on_land, pieces = np.unique([regions[firsts], land[firsts]], axis=1, return_counts=True)
    return np.isin(np.arange(regions.max() + 1), on_land[0, pieces > 1])


def count_pieces(places: Places, regions: Array) -> Array:
    """For each region number, its connected pieces on the map."""
    pieces = connected_pieces(regions, places.neighbours)[places.is_placed]
    firsts = np.unique(pieces, return_index=True)[1]
    return np.bincount(regions[places.is_placed][firsts], minlength=regions.max() + 1)
