"""Random numbers in short kernels.

Handing a NumPy generator to a kernel takes longer than mutating a small tree. These kernels take
a seed from it instead, for numba's own generator, of which each thread has one.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import njit
from numpy.random.bit_generator import ISeedSequence


class _CachedSeed(ISeedSequence):
    """The state that NumPy mixes from some words, ready for a PCG64."""

    def __init__(self, words: tuple[int, ...]) -> None:
        self._state = np.random.SeedSequence(words).generate_state(4, np.uint64)

    def generate_state(self, n_words: int, dtype: Any = np.uint64) -> Any:
        return self._state


_cached_seed: Any = lru_cache(maxsize=2**11)(_CachedSeed)  # one run's worth


def stream(*words: int) -> np.random.Generator:
    """The same as `default_rng(words)`, but with the slow seeding cached for repeated seeds."""
    return np.random.Generator(np.random.PCG64(_cached_seed(words)))


def kernel_seed(rng: np.random.Generator) -> int:
    return int(rng.bit_generator.random_raw()) >> 32


@njit(cache=True, nogil=True)
def random_index(count: int) -> int:
    return int(np.random.random() * count)
