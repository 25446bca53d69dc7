"""What makes one tree better than another."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.errors import ExplorerError
from explorer.trees.scores import Score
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
    def is_built_in(self) -> bool:
        return isinstance(self.function, _SearchScore)

    @property
    def label(self) -> str:
        """The name as a heading shows it."""
        return " ".join(self.name.capitalize().rsplit("-", 1)) if self.is_built_in else self.name

    def reported(self, tree: Tree) -> Score:
        """The score to show: on a sampled network, from the sample that no search sees."""
        if self.is_built_in:
            return tree.score(self.name)
        return Score(self(tree), None)

    @property
    def sign(self) -> int:
        """The factor that turns a score into a cost, of which less is better."""
        return 1 if self.better == "lower" else -1

    def ranking(self, scores: Floats) -> Array:
        """Positions from best to worst; among equals the earlier comes first."""
        return np.argsort(self.sign * scores, kind="stable")


@dataclass(frozen=True)
class _SearchScore:
    """A class, so that a criterion still equals itself after a trip to another process."""

    name: str

    def __call__(self, tree: Tree) -> float:
        return tree.score(self.name, in_search=True).value


def _built_in(name: str, better: Literal["lower", "higher"]) -> Criterion:
    return Criterion(_SearchScore(name), better, name, True)


STRETCH = _built_in("stretch", "lower")
LOCAL_FITNESS = _built_in("local-fitness", "higher")
TREE_STEP_FITNESS = _built_in("tree-step-fitness", "higher")
CRITERIA = MappingProxyType(
    {criterion.name: criterion for criterion in (STRETCH, LOCAL_FITNESS, TREE_STEP_FITNESS)}
)
