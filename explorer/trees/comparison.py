"""The good, the bad and the ugly (the paper's figure 7)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from explorer.errors import ExplorerError
from explorer.trees.run import Run
from explorer.trees.tree import Tree


class Choice(NamedTuple):
    """Where a tree is found: its run, its generation, and its rank there (0 is the best)."""

    run: Run
    generation: int
    rank: int

    @property
    def tree(self) -> Tree:
        return self.run.tree(self.generation, self.rank)


class GoodBadUgly(NamedTuple):
    good: Choice
    bad: Choice
    ugly: Choice


def good_bad_ugly(runs: Sequence[Run]) -> GoodBadUgly:
    """Pick three trees from several runs, as figure 7 of John et al. does.

    The good is the best tree of all. Among the worst trees of the runs' last generations, the bad
    is the median (the better of two middle ones), and the ugly is the worst.

    Parameters
    ----------
    runs : sequence of Run
        Runs on the same data, with the same criterion.

    Returns
    -------
    GoodBadUgly
        `good`, `bad` and `ugly`, each with its `tree`, `run`, `generation` and `rank`.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> runs = [ex.evolve(data, method="paper", generations=3, seed=seed) for seed in range(3)]
    >>> good, bad, ugly = ex.good_bad_ugly(runs)
    >>> good.tree.stretch < bad.tree.stretch <= ugly.tree.stretch
    True
    """
    if not runs or any(run.settings.criterion != runs[0].settings.criterion for run in runs):
        raise ExplorerError("A comparison needs at least one run, and one criterion for all.")
    if len({run.dataset.checksum for run in runs}) > 1:
        raise ExplorerError("Only runs on the same data can be compared.")
    if len({(run.network.ids, run.settings.visits) for run in runs}) > 1:
        raise ExplorerError(
            "Only runs that span the same nodes, with equal visits, can be compared."
        )
    criterion = runs[0].settings.criterion
    bests = np.array([run.records[run.best_generation].scores[0] for run in runs])
    winner = runs[criterion.ranking(bests)[0]]
    order = criterion.ranking(np.array([run.records[-1].scores[-1] for run in runs]))
    return GoodBadUgly(
        good=Choice(winner, winner.best_generation, 0),
        bad=_worst_final_tree(runs[order[(len(runs) - 1) // 2]]),
        ugly=_worst_final_tree(runs[order[-1]]),
    )


def is_comparable(run: Run) -> bool:
    """Whether its trees span the data's own network, and are scored as any other tree of that."""
    return run.network.visits is None and run.network.ids == run.dataset.network.ids


def _worst_final_tree(run: Run) -> Choice:
    return Choice(run, run.last_generation, run.settings.population - 1)
