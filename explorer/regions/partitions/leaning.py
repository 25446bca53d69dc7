"""The places that have more flow with another region than with the rest of their own."""

import numpy as np
import pandas as pd

from explorer.regions.partitions.card import VERDICTS, Exchange, cards_of
from explorer.regions.partitions.containment import share
from explorer.regions.partitions.partition import Partition


def leaning_places(regions: Partition) -> pd.DataFrame:
    """The table of `Partition.leaning`."""
    dataset = regions.dataset
    exchange = Exchange.of(dataset.flows, np.arange(len(dataset.names)))
    cards = cards_of(regions, exchange)
    verdicts, gap = np.array(VERDICTS)[cards.verdicts], cards.rival_shares[:, 0] - cards.own_share
    table = pd.DataFrame(
        {
            "name": dataset.names,
            "region": regions.numbers,
            "region_name": regions.place_labels.to_numpy(),
            "other_region": cards.rivals[:, 0],
            "other_name": regions.names.reindex(cards.rivals[:, 0]).to_numpy(),
            "within_place": share(exchange.loops, exchange.totals),
            "rest_of_region": cards.own_share,
            "with_other": cards.rival_shares[:, 0],
            "within_noise": verdicts == "within noise",
        },
        dataset.nodes,
    )
    leaning = np.flatnonzero((gap > 0) & ~np.isin(verdicts, ("no region", "alone")))
    return table.iloc[leaning[np.argsort(-gap[leaning], kind="stable")]]
