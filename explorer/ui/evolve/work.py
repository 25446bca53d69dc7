"""The drawings and the further scores of a run's best trees."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import pandas as pd

from explorer.data.dataset import Dataset
from explorer.data.network import Network
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.detours import best_links, worst_pairs
from explorer.trees.menus.advice import move_table, popular_table
from explorer.trees.optimum import known_optimum
from explorer.trees.scoring.criteria import COST, LOCAL_FITNESS, STRETCH, TOPICS, Criterion
from explorer.trees.scoring.scores import Score
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_name, baseline_tree
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request

Drawings = Mapping[Tree, Drawing]
_MOST_DRAWINGS, _MOST_DRAWN_NODES = 300, 1_000_000
_PAIRS_IN_A_JOB = 4_000_000
LISTS = {"detours": (worst_pairs, 10), "shortcuts": (best_links, 5)}  # with their most rows


def criteria_of(settings: Settings, network: Network) -> tuple[Criterion, ...]:
    """The criterion being optimised, then the others that are shown."""
    if network.is_weighted:
        return tuple(dict.fromkeys([settings.criterion, COST, STRETCH]))
    if settings.criterion in (TOPICS, COST):
        return settings.criterion, STRETCH
    return tuple(dict.fromkeys([settings.criterion, STRETCH, LOCAL_FITNESS]))


@dataclass(frozen=True)
class Draw(Request[Drawings]):
    """Drawings of a run's trees, among them `trees`."""

    dataset: Dataset
    settings: Settings
    trees: tuple[Tree, ...] = field(compare=False)

    most_kept: ClassVar[int] = 2

    def is_answered_by(self, result: Drawings) -> bool:
        return all(tree in result for tree in self.trees)

    def stream(self, job: Job, earlier: Drawings | None) -> Iterator[Drawings]:
        drawings = dict(earlier or {})
        for tree in self.trees:
            drawings[tree] = drawings.pop(tree) if tree in drawings else Drawing.of(tree, True)
        most = min(_MOST_DRAWINGS, _MOST_DRAWN_NODES // len(self.trees[0].parent))
        for old in list(drawings)[: -max(most, len(self.trees), 3)]:
            drawings.pop(old).tree.clear_cache()
        yield drawings


@dataclass(frozen=True)
class ListTravel(Request[pd.DataFrame]):
    """One of the `LISTS`."""

    tree: Tree
    name: str

    trails: ClassVar[bool] = True

    @property
    def label(self) -> str:
        return "Making the list" if len(self.tree.parent) ** 2 > _PAIRS_IN_A_JOB else ""

    def work(self, job: Job) -> pd.DataFrame:
        make, count = LISTS[self.name]
        return make(self.tree, count)


class Advice(NamedTuple):
    """There are `moves` only from a present menu."""

    moves: pd.DataFrame | None
    popular: pd.DataFrame


@dataclass(frozen=True)
class Advise(Request[Advice]):
    tree: Tree
    criterion: Criterion

    trails: ClassVar[bool] = True

    def work(self, job: Job) -> Advice:
        moves = move_table(self.tree, self.criterion) if self.tree.network.menu else None
        return Advice(moves, popular_table(self.tree))


class Scores(NamedTuple):
    """`optimum` is the best possible value of the run's criterion, where that is known."""

    optimum: float | None
    of_baseline: Mapping[Criterion, Score]
    of_trees: Mapping[tuple[Tree, Criterion], Score]
    baseline_name: str = "baseline"


@dataclass(frozen=True)
class ScoreTrees(Request[Scores]):
    """The baseline's scores first, and then those that are `due`, a few in each job."""

    dataset: Dataset
    settings: Settings
    network: Network = field(compare=False)
    due: tuple[tuple[Tree, Criterion], ...] = field(compare=False)
    drawn: Drawings = field(compare=False)

    trails: ClassVar[bool] = True
    most_kept: ClassVar[int] = 4

    def is_answered_by(self, result: Scores) -> bool:
        return all(task in result.of_trees for task in self.due)

    def stream(self, job: Job, earlier: Scores | None) -> Iterator[Scores]:
        if earlier is None:
            earlier = self._references()
            yield earlier
        missing = [task for task in self.due if task not in earlier.of_trees]
        scores = dict(earlier.of_trees)
        for tree, criterion in missing[: max(1, _PAIRS_IN_A_JOB // self.network.node_count**2)]:
            scores[tree, criterion] = criterion.reported(tree)
            if tree not in self.drawn:
                tree.clear_cache()
        yield earlier._replace(of_trees=scores)

    def _references(self) -> Scores:
        criterion, network = self.settings.criterion, self.network
        baseline, optimum = baseline_tree(network, criterion), known_optimum(network, criterion)
        of_baseline = {own: own.reported(baseline) for own in criteria_of(self.settings, network)}
        name = baseline_name(network, criterion)
        return Scores(criterion(optimum) if optimum else None, of_baseline, {}, name)
