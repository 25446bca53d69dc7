"""Drawing one of a stream of moves in proportion to exp(−cost / temperature)."""

import numpy as np
from numba import njit

_NEGLIGIBLE = 12  # a move that costs this many temperatures more than the least is never drawn


@njit(cache=True, nogil=True, inline="always")
def heat_bath_step(
    cost: float, least: float, odds: float, temperature: float, rng: np.random.Generator
) -> tuple[bool, float, float]:
    """Whether this move replaces the one drawn so far, and the new `least` and `odds`.

    `odds` is the summed weight of the moves so far, relative to that of the `least` cost. At
    temperature 0 the cheapest wins.
    """
    chance = 0.0
    if cost < least:
        odds *= np.exp((cost - least) / temperature) if temperature else 0.0
        least, chance = cost, 1.0
    elif cost < least + _NEGLIGIBLE * temperature:
        chance = np.exp((least - cost) / temperature)
    odds += chance
    return chance > 0 and rng.random() * odds <= chance, least, odds
