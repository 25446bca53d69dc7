"""Heat-bath sampling: draw one move from a stream, in proportion to exp(−cost / temperature)."""

import numpy as np

from explorer.compiling import inlined

_NEGLIGIBLE = 12  # a move that costs this many temperatures more than the least is never drawn


@inlined
def heat_bath_step(
    cost: float, least: float, total_weight: float, temperature: float, rng: np.random.Generator
) -> tuple[bool, float, float]:
    """Consider one more move. Return whether it replaces the current choice, and the new state.

    The state is the least cost so far, and the total weight of the moves so far relative to the
    weight of that cost. At temperature 0 the cheapest move wins.
    """
    chance = 0.0
    if cost < least:
        total_weight *= np.exp((cost - least) / temperature) if temperature else 0.0
        least, chance = cost, 1.0
    elif cost < least + _NEGLIGIBLE * temperature:
        chance = np.exp((least - cost) / temperature)
    total_weight += chance
    return chance > 0 and rng.random() * total_weight <= chance, least, total_weight
