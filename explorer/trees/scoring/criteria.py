"""The criteria by which trees are compared."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

import numpy as np

from explorer.data.arrays import Array, Floats
from explorer.errors import ExplorerError
from explorer.trees.scoring.scores import Score
from explorer.trees.tree import Tree


@dataclass(frozen=True)
class Criterion:
    """What makes one tree better than another: a score, and which way is better.

    Parameters
    ----------
    function : callable
        Takes a `Tree` and returns a finite number.
    better : {"lower", "higher"}
        Which scores are better.
    name : str
        What tables and pictures call the score.
    thread_safe : bool
        Whether several threads may call the function at once.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> narrow = ex.Criterion(lambda tree: tree.structure.diameter, "lower", name="diameter")
    >>> narrow(ex.evolve(data, criterion=narrow, generations=2).best) <= 6
    True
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
        """Whether it is stretch, cost, local fitness, tree-step fitness or topics."""
        return isinstance(self.function, _SearchScore)

    @property
    def label(self) -> str:
        """The name as a heading shows it."""
        return " ".join(self.name.capitalize().rsplit("-", 1)) if self.is_built_in else self.name

    def reported(self, tree: Tree) -> Score:
        """Score a tree for a report.

        Above 12,000 nodes, a built-in criterion uses a sample that the search has not seen.

        Parameters
        ----------
        tree : Tree
            The tree to score.

        Returns
        -------
        Score
            Its `value`, and its standard `error` if it is an estimate.

        Examples
        --------
        >>> import explorer as ex
        >>> tree = ex.baseline(ex.load("florentine"))
        >>> ex.Criterion(lambda tree: len(tree.edges()), "lower").reported(tree).value
        14.0
        """
        if self.is_built_in:
            return tree.score(self.name)
        return Score(self(tree), None)

    @property
    def sign(self) -> int:
        """The factor that turns a score into a cost, of which less is better."""
        return 1 if self.better == "lower" else -1

    def ranking(self, scores: Floats) -> Array:
        """Order scores from best to worst. Among equal scores the earlier comes first.

        Parameters
        ----------
        scores : numpy.ndarray
            Scores by this criterion.

        Returns
        -------
        numpy.ndarray
            Positions in `scores`.

        Examples
        --------
        >>> import numpy as np
        >>> import explorer as ex
        >>> leafy = ex.Criterion(lambda tree: tree.structure.leaf_share, "higher")
        >>> leafy.ranking(np.array([0.2, 0.9, 0.5])).tolist()
        [1, 2, 0]
        """
        return np.argsort(self.sign * scores, kind="stable")


@dataclass(frozen=True)
class _SearchScore:
    """A built-in score. Unlike a closure, it still compares equal after pickling."""

    name: str

    def __call__(self, tree: Tree) -> float:
        return tree.score(self.name, in_search=True).value


def _built_in(name: str, better: Literal["lower", "higher"]) -> Criterion:
    return Criterion(_SearchScore(name), better, name, True)


STRETCH = _built_in("stretch", "lower")
COST = _built_in("cost", "lower")
LOCAL_FITNESS = _built_in("local-fitness", "higher")
TREE_STEP_FITNESS = _built_in("tree-step-fitness", "higher")
TOPICS = _built_in("topics", "lower")
CRITERIA = MappingProxyType(
    {one.name: one for one in (STRETCH, COST, LOCAL_FITNESS, TREE_STEP_FITNESS, TOPICS)}
)
