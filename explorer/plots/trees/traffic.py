"""An edge's width for the traffic that it carries, on one scale for all trees of a network."""

import numpy as np

from explorer.data.arrays import Array
from explorer.data.network import Network
from explorer.trees.starts import baseline_tree

_THINNEST, _WIDEST = 0.8, 8.0  # pixels


def busiest_load(network: Network) -> float:
    """The most traffic on an edge of the baseline, or without a demand on any edge of any tree."""
    if network.demand is None:
        return network.node_count**2 / 4
    if "busiest load" not in network.derived:
        network.derived["busiest load"] = baseline_tree(network).loads.max(keepdims=True)
    return float(network.derived["busiest load"][0])


def load_widths(network: Network, loads: Array) -> Array:
    """Widths grow with the square root, so that side roads still differ."""
    share = np.minimum(loads / busiest_load(network), 2)
    return np.round(_THINNEST + (_WIDEST - _THINNEST) * np.sqrt(share), 1)


def sample_loads(network: Network) -> Array:
    """Round loads for a legend, rising."""
    most = float(f"{busiest_load(network):.1g}")
    samples = most / np.array([100, 10, 1])
    return samples[samples >= min(most, 1)]
