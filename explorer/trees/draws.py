"""Seeded random numbers for trees and for short numba kernels.

Passing a NumPy generator to a kernel takes longer than mutating a small tree. Short kernels
therefore get a seed from it, and use numba's own generator, of which each thread has one.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

from explorer.compiling import inner


class _CachedSeed(ISeedSequence):
    """A seed sequence whose PCG64 state is computed once, so that it can be cached."""

    def __init__(self, words: tuple[int, ...]) -> None:
        self._state = np.random.SeedSequence(words).generate_state(4, np.uint64)

    def generate_state(self, n_words: int, dtype: Any = np.uint64) -> Any:
        return self._state


_cached_seed: Any = lru_cache(maxsize=2**11)(_CachedSeed)  # one run's worth


def seeded_generator(*words: int) -> np.random.Generator:
    """Return `default_rng(words)`, but faster for seeds that were used before."""
    return np.random.Generator(np.random.PCG64(_cached_seed(words)))


def kernel_seed(rng: np.random.Generator) -> int:
    """Draw a 32-bit seed for numba's generator."""
    return int(rng.bit_generator.random_raw()) >> 32


@inner
def random_index(count: int) -> int:
    """Draw a whole number from 0 to `count` − 1."""
    return int(np.random.random() * count)
