"""Random numbers in short kernels.

Handing a NumPy generator to a kernel takes longer than mutating a small tree. These kernels take
a seed from it instead, for numba's own generator, of which each thread has one.
"""

import numpy as np
from numba import njit


def kernel_seed(rng: np.random.Generator) -> int:
    return int(rng.bit_generator.random_raw()) >> 32


@njit(cache=True, nogil=True)
def below(count: int) -> int:
    return int(np.random.random() * count)
