"""Why a place is in its region: where its flow goes, and how clear that is."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from explorer.data.arrays import Array, Floats
from explorer.data.flows import Flows
from explorer.regions.lookup import place_position
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.containment import share
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import scale_label, scales_of

# A place gets the first verdict that holds. Its first sentence is for a place with a runner-up,
# whose name takes the braces, and its last for a place without.
SENTENCES = {
    "no region": ("It is in no region.",),
    "alone": ("It is a region by itself.",),
    "within noise": (
        "Within noise: chance could decide whether it has more flow with the rest of its region or "
        "with {}.",
        "Within noise: it has too little flow to tell.",
    ),
    "leans elsewhere": (
        "It leans elsewhere: it has more flow with {} than with the rest of its own region.",
    ),
    "narrow": ("Narrow: the rest of its region leads {}, but by less than two to one.",),
    "clear": (
        "Clear: it has at least twice as much flow with the rest of its region as with {}.",
        "Clear: it has no flow with any other region.",
    ),
}
VERDICTS = tuple(SENTENCES)
RUNNERS_UP = ("runner_up", "third")
MAIN_FLOWS = 6  # that a card lists
_CLEAR_LEAD = 2  # times the flow with the runner-up
_NOISE = 2  # standard deviations of the difference between two counts


class Exchange(NamedTuple):
    """The known flow of some `places`, in and out: with each other place, and their `loops`."""

    places: Array
    others: sparse.csr_array
    loops: Floats

    @classmethod
    def of(cls, flows: Flows, places: Array) -> "Exchange":
        weights, loops = flows.both_ways(), flows.loops[places]
        if not flows.directed:
            return cls(places, weights[places], loops)
        # A loop both starts and ends in its place, so it counts twice, as in self-containment.
        return cls(places, sparse.csr_array(weights[places] + weights[:, places].T), 2 * loops)

    @property
    def totals(self) -> Floats:
        return np.asarray(self.others.sum(axis=1) + self.loops)


class Cards(NamedTuple):
    """A row for each of some places, at one scale. Shares are of all the place's flow.

    `rivals` has the numbers of the two runners-up, or -1. `verdicts` has positions in `VERDICTS`.
    """

    own_share: Floats
    rivals: Array
    rival_shares: Floats
    verdicts: Array


def cards_of(partition: Partition, exchange: Exchange) -> Cards:
    numbers = partition.numbers
    regions = numbers[exchange.places]
    members = sparse.csr_array((np.ones(len(numbers)), (np.arange(len(numbers)), numbers)))
    table = (exchange.others @ members).tocoo()
    is_own = table.col == regions[table.row]
    own = np.bincount(table.row[is_own], table.data[is_own], len(regions)).astype(float)
    table.data[is_own | (table.col == SET_ASIDE)] = 0
    rivals, flows = largest_in_rows(table.tocsr(), len(RUNNERS_UP))
    second = flows[:, 0]
    are_counts = (own == np.floor(own)) & (second == np.floor(second))
    conditions = [
        regions == SET_ASIDE,
        np.bincount(numbers)[regions] == 1,
        are_counts & (np.abs(own - second) <= _NOISE * np.sqrt(own + second)),
        own < second,
        own < _CLEAR_LEAD * second,
    ]
    verdicts = np.select(conditions, list(range(len(conditions))), len(conditions))
    totals = exchange.totals
    return Cards(share(own, totals), rivals, share(flows, totals[:, None]), verdicts)


def largest_in_rows(table: sparse.csr_array, count: int) -> tuple[Array, Floats]:
    """The columns and values of each row's largest positive entries, filled up with -1 and 0."""
    table = table.sorted_indices()  # a copy, in which the first column wins a tie
    lengths, left = np.diff(table.indptr), table.data
    rows = np.repeat(np.arange(len(lengths)), lengths)
    columns, values = np.full((len(lengths), count), -1), np.zeros((len(lengths), count))
    for rank in range(count if table.nnz else 0):
        values[lengths > 0, rank] = np.maximum.reduceat(left, table.indptr[:-1][lengths > 0])
        entries = np.flatnonzero((left == values[rows, rank]) & (left > 0))
        entries = entries[np.diff(rows[entries], prepend=-1) > 0]
        columns[rows[entries], rank] = table.indices[entries]
        left[entries] = 0
    return columns, values


def place_card(regions: Partition, place: Hashable) -> pd.DataFrame:
    """Say which region a place is in at each scale, why, and how sure that is.

    Shares are of the place's known flow, in and out together.

    Parameters
    ----------
    regions : Partition
        The regions, from `cut_regions` or `partition`.
    place : hashable
        A node, or its name.

    Returns
    -------
    pandas.DataFrame
        A row for each scale, from coarse to fine; regions by rule come last. It has the `region`,
        its `name` and its number of `places`. Then come the shares of flow `within_place` and with
        the `rest_of_region`; the `runner_up` and the `third` region by name, each with its share;
        and the `verdict`. That is "clear" if the rest of the region has at least twice the flow of
        the runner-up, "narrow" if it leads by less, and "leans elsewhere" if it is behind. It is
        "within noise" if two counts differ by no more than two standard deviations, and otherwise
        may be "alone" or "no region". After a check, there is also the place's `stability`.

    Examples
    --------
    >>> import explorer as ex
    >>> regions = ex.cut_regions(ex.infer_regions(ex.load("karate")), k=2)
    >>> ex.place_card(regions, "0").at["2 regions", "verdict"]
    'clear'
    """
    if not isinstance(regions, Partition):
        raise TypeError(
            f"Expected a Partition, not {type(regions).__name__}: call explorer.cut_regions first."
        )
    at = place_position(regions.dataset, place)
    exchange, rows = Exchange.of(regions.dataset.flows, np.array([at])), {}
    for scale in scales_of(regions):
        cards, region = cards_of(scale, exchange), int(scale.numbers[at])
        row = {
            "region": region,
            "name": scale.names.get(region, ""),
            "places": len(scale.members.get(region, ())),
            "within_place": share(exchange.loops, exchange.totals)[0],
            "rest_of_region": cards.own_share[0] if region != SET_ASIDE else np.nan,
        }
        for title, rival, own in zip(
            RUNNERS_UP, cards.rivals[0], cards.rival_shares[0], strict=True
        ):
            row |= {title: scale.names.get(rival, ""), f"{title}_share": own}
        row["verdict"] = VERDICTS[cards.verdicts[0]]
        if scale.place_stability is not None:
            row["stability"] = scale.place_stability[at]
        rows[scale_label(scale)] = row
    return pd.DataFrame.from_dict(rows, "index").rename_axis("scale")
