"""Levels on a scale of log odds, which is −log f.

On real flows most levels lie very near 0 or 1, where a plain scale could not tell them apart.
"""

from decimal import Decimal
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from explorer.data.arrays import Array, Floats
from explorer.regions.hierarchy import level_text

_MOST_TICKS = 8


class LevelScale(NamedTuple):
    """The ends, in log odds. They stand for the levels 0 and 1."""

    low: float
    high: float

    @classmethod
    def around(cls, levels: Array) -> "LevelScale":
        odds = logit(levels[(levels > 0) & (levels < 1)])
        low, high = (odds.min(), odds.max()) if len(odds) else (0.0, 0.0)
        room = max(0.07 * (high - low), 0.1)
        return cls(float(low - room), float(high + room))

    def position(self, levels: Array | float) -> Floats:
        return np.asarray(np.clip(logit(levels), self.low, self.high))

    def level(self, position: float) -> float:
        """The level at a position, to three decimals or, near 0 and 1, two significant ones."""
        if not self.low < position < self.high:
            return float(position >= self.high)
        distance_to_end = expit(-abs(position))
        decimals = max(3, 1 - Decimal(distance_to_end).adjusted())
        return round(float(expit(position)), decimals)

    def ticks(self) -> dict[float, str]:
        """Round levels by their positions: the finest set of them that is not crowded."""
        decades = 10.0 ** -np.arange(1, 13)
        for lower_half in (
            np.arange(1, 10) / 20,
            np.array([0.02, 0.05, 0.1, 0.2, 0.3, 0.4]),
            np.append(0.25, [*decades, *3 * decades[1:]]),
            decades,
            decades[1::2],
            decades[3::4],
        ):
            levels = np.concatenate([lower_half, [0.5], 1 - lower_half]).round(14)
            levels = levels[(logit(levels) > self.low) & (logit(levels) < self.high)]
            gaps = np.diff(np.sort(logit(levels)))
            least_gap = (self.high - self.low) / (2 * _MOST_TICKS)
            if len(levels) <= _MOST_TICKS and (gaps > least_gap).all():
                break
        return {float(logit(level)): level_text(level).rstrip("0") for level in levels}
