"""A log of the operators' moves, kept only when a mating is traced."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from explorer.compiling import inner
from explorer.data.arrays import Array


class Kind(IntEnum):
    ROOT = 0  # both mates are rooted at `node`
    ATTEMPT = 1  # the paths between `node` and `other` are to be exchanged
    HOST = 2  # what follows is done to mate number `node`
    INJECTION = 3  # `node` gets the parent `other`
    CYCLE = 4  # giving `node` the parent `other` closes a cycle, which cancels the attempt
    MUTATION = 5  # `node` gets the parent `other`
    NEIGHBOURHOOD = 6  # the `other` nodes nearest to `node` take the other mate's edges
    OWN_CROSSOVER = 7  # the user's crossover turns the mates into `children`
    OWN_MUTATION = 8  # the user's mutation turns mate number `node` into `children[0]`


class Move(NamedTuple):
    kind: Kind
    node: int
    other: int = -1
    children: tuple[Array, ...] = ()  # each as an array of parents


def new_log(capacity: int) -> Array:
    """Allocate a log for a kernel's moves. Its first row holds their number."""
    return np.zeros((capacity + 1, 3), np.int32)


def read_log(log: Array) -> list[Move]:
    return [Move(Kind(kind), node, other) for kind, node, other in log[1 : log[0, 0] + 1].tolist()]


@inner
def log_move(log: Array | None, kind: int, node: int, other: int) -> None:
    """Append a move to the log. With no log, numba compiles this to nothing."""
    if log is not None:
        log[0, 0] += 1
        row = log[0, 0]
        log[row, 0], log[row, 1], log[row, 2] = kind, node, other
