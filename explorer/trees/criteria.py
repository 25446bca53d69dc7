"""What makes one tree better than another."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from types import MappingProxyType
from typing import Literal

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.errors import ExplorerError
from explorer.trees.tree import Tree


@dataclass(frozen=True)
class Criterion:
    """A function from a tree to a number, and which way is better.

    Trees are scored on several threads at once only where `thread_safe` is set.

    >>> Criterion(lambda tree: tree.structure.diameter, "lower", name="diameter").better
    'lower'
    """

    function: Callable[[Tree], float]
    better: Literal["lower", "higher"]
    name: str = "custom"
    thread_safe: bool = False

    def __post_init__(self) -> None:
        if self.better not in ("lower", "higher"):
            raise ExplorerError(f"better must be 'lower' or 'higher', not {self.better!r}.")

    def __call__(self, tree: Tree) -> float:
        value = float(self.function(tree))
        if not math.isfinite(value):
            raise ExplorerError(f"The criterion {self.name!r} gave {value}, not a finite number.")
        return value

    @property
    def sign(self) -> int:
        """The factor that turns a score into a cost, of which less is better."""
        return 1 if self.better == "lower" else -1

    def ranking(self, scores: Floats) -> Array:
        """Positions from best to worst; among equals the earlier comes first."""
        return np.argsort(self.sign * scores, kind="stable")


STRETCH = Criterion(attrgetter("stretch"), "lower", "stretch", True)
LOCAL_FITNESS = Criterion(attrgetter("local_fitness"), "higher", "local-fitness", True)
TREE_STEP_FITNESS = Criterion(attrgetter("tree_step_fitness"), "higher", "tree-step-fitness", True)
CRITERIA = MappingProxyType(
    {criterion.name: criterion for criterion in (STRETCH, LOCAL_FITNESS, TREE_STEP_FITNESS)}
)
