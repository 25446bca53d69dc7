"""Quantiles of so many numbers that one call of NumPy could not be stopped for seconds."""

from collections.abc import Sequence

import numpy as np

from explorer.data.arrays import Array, Floats


def quantiles(blocks: Sequence[Floats], shares: Floats) -> Floats:
    """Exactly `numpy.quantile` of all the blocks together. Each is sorted and positive.

    >>> quantiles([np.array([1.0, 4.0]), np.array([2.0, 8.0])], np.array([0, 0.5, 1])).tolist()
    [1.0, 3.0, 8.0]
    """
    ranks = (sum(map(len, blocks)) - 1) * shares
    below, above = _at_ranks(blocks, np.array([np.floor(ranks), np.ceil(ranks)]))
    spans = zip(below, above, ranks % 1, strict=True)
    return np.array([np.quantile([low, high], share) for low, high, share in spans])


def _at_ranks(blocks: Sequence[Floats], ranks: Array) -> Floats:
    """Bisect the numbers' bits, which as integers have the same order."""
    low = np.zeros(ranks.shape, np.int64)
    high = np.full(ranks.shape, np.inf).view(np.int64)
    while (low < high).any():
        middle = low + (high - low) // 2
        counts = sum(block.searchsorted(middle.view(float), "right") for block in blocks)
        is_enough = counts > ranks
        low, high = np.where(is_enough, low, middle + 1), np.where(is_enough, middle, high)
    return low.view(float)
