"""A place, or its whole region, with the others that it has most flow with."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array, Floats
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.card import MAIN_FLOWS, Exchange, largest_in_rows
from explorer.regions.partitions.partition import Partition


@dataclass(frozen=True, eq=False)
class Selection:
    """`partners` are positions of places, with the `amounts` of flow both ways.

    If the selection `is_region`, each partner is the centre of another region.
    """

    partition: Partition
    place: int
    is_region: bool
    exchange: Exchange
    partners: Array
    amounts: Floats

    @classmethod
    def of(cls, partition: Partition, place: int, is_region: bool) -> "Selection":
        numbers, region = partition.numbers, int(partition.numbers[place])
        is_region = is_region and region != SET_ASIDE
        places = partition.members[region] if is_region else np.array([place])
        exchange = Exchange.of(partition.dataset.flows, places)
        flows = exchange.others.sum(axis=0)
        if is_region:
            flows = np.bincount(numbers, flows)
            flows[[SET_ASIDE, region]] = 0
        [partners], [amounts] = largest_in_rows(sparse.csr_array(flows[None]), MAIN_FLOWS)
        partners, amounts = partners[amounts > 0], amounts[amounts > 0]
        if is_region:
            partners = np.array([partition.namesakes[own].centre for own in partners], int)
        return cls(partition, place, is_region, exchange, partners, amounts)

    @property
    def region(self) -> int:
        return int(self.partition.numbers[self.place])

    @property
    def members(self) -> Array:
        """The places of its region, or else the place alone."""
        return self.partition.members.get(self.region, np.array([self.place]))

    @property
    def centre(self) -> int:
        """The place from which its flows are drawn."""
        return self.partition.namesakes[self.region].centre if self.is_region else self.place

    @property
    def name(self) -> str:
        return self.name_at(self.place)

    def name_at(self, place: int) -> str:
        """The name of a place, or of its region if a region is selected."""
        if self.is_region:
            return str(self.partition.names[self.partition.numbers[place]])
        return self.partition.dataset.names[place]
