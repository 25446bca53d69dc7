"""Random numbers in short kernels.

Handing a NumPy generator to a kernel takes longer than mutating a small tree. These kernels take
a seed from it instead, for numba's own generator, of which each thread has one.
"""

import numpy as np
from numba import njit


def stream(*words: int) -> np.random.Generator:
    """`default_rng(words)`, which reads an array in half the time of a list."""
    return np.random.default_rng(np.array(words, np.uint32) if max(words) < 2**32 else words)


def kernel_seed(rng: np.random.Generator) -> int:
    return int(rng.bit_generator.random_raw()) >> 32


@njit(cache=True, nogil=True)
def below(count: int) -> int:
    return int(np.random.random() * count)
