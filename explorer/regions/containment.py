"""The flow from, to and within regions, loops included, and their pieces on the map."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from explorer.data.arrays import Array, Floats
from explorer.data.flows import Flows
from explorer.data.places import Places
from explorer.regions.rule import Rule

_ROUNDING = 1e-12  # sums of fractions differ by this much with their order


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

    def attainment(self, rule: Rule) -> Floats:
        """How much of the rule each region meets: the product of two shares, each up to 1."""
        met = np.ones(len(self.within))
        for value, least in (
            (np.nan_to_num(self.containment), rule.min_containment),
            (self.starting, rule.min_size),
        ):
            if least:
                met *= np.minimum(value / least + _ROUNDING, 1)
        return met

    def meets(self, rule: Rule) -> Array:
        return np.asarray(self.attainment(rule) == 1)


def share(part: Floats, whole: Floats) -> Floats:
    """NaN where the whole is 0."""
    return np.asarray(part / np.where(whole > 0, whole, np.nan))


def flows_between(flows: Flows, regions: Array) -> sparse.csr_array:
    """The flow from each region to each, by their numbers. The diagonal has the flow within."""
    places = np.arange(len(regions))
    members = sparse.csr_array((np.ones(len(regions)), (places, regions)))
    return sparse.csr_array(members.T.tocsr() @ (flows.with_loops @ members))


def connected_pieces(regions: Array, neighbours: Array) -> Array:
    """Number the places so that those which connect within one region share a number."""
    first, second = neighbours[regions[neighbours[:, 0]] == regions[neighbours[:, 1]]].T
    touching = sparse.coo_array((np.ones(len(first)), (first, second)), shape=(len(regions),) * 2)
    return np.asarray(connected_components(touching, directed=False)[1])


def count_pieces(places: Places, regions: Array) -> Array:
    """For each region number, its connected pieces on the map."""
    pieces = connected_pieces(regions, places.neighbours)[places.is_placed]
    firsts = np.unique(pieces, return_index=True)[1]
    return np.bincount(regions[places.is_placed][firsts], minlength=regions.max() + 1)
