"""A run as far as it has been watched, with its scores and its rival."""

from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

import numpy as np
import pandas as pd

from explorer.cached import cached
from explorer.declaring import settings_text
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.scoring.scores import Score
from explorer.trees.settings import MAX_GENERATIONS, Settings
from explorer.trees.tree import Tree
from explorer.ui.evolve.work import (
    LISTS,
    Advice,
    Advise,
    Draw,
    Drawings,
    ListTravel,
    Scores,
    ScoreTrees,
    criteria_of,
)
from explorer.ui.state.address import in_address
from explorer.ui.state.belongings import Belongings, Listed
from explorer.ui.state.page import Scene
from explorer.ui.state.player import Timeline
from explorer.ui.state.results import Results
from explorer.ui.trees.breeding import SMALL_NETWORK, Breed
from explorer.ui.trees.watched import PINNED, UNLIMITED, TreeLooks, Watched

_MOST_CHARTED = 500
_LOOK_AHEAD = 2
_NO_SCORES = Scores(None, {}, {})


@dataclass(frozen=True)
class EvolveLooks(TreeLooks):
    """`side` names a list in place of the curves, whose `row` counts from 1."""

    side: str = in_address("show-list", "", choices=tuple(LISTS))
    row: int = in_address("show-row", 1, high=100)


class Rival(NamedTuple):
    """`curve` has its best score in each generation."""

    label: str
    curve: list[float]
    caption: str


@dataclass(frozen=True, eq=False)
class EvolveScene(Scene):
    """On the way to the generation that is asked for, `generation` is the newest that is drawn."""

    watched: Watched
    run: Run
    generation: int
    last: int | None
    drawing: Drawing
    drawings: Drawings
    at_hand: int
    scores: Scores
    rival: Rival | None
    listed: pd.DataFrame | None
    advice: Advice | None

    @property
    def is_final(self) -> bool:
        watched = self.watched
        return self.generation == watched.generation and self.reached >= watched.reached

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.generation, self.settings.generations, self.last, self.at_hand)

    def keep_in(self, belongings: Belongings) -> None:
        if self.reached > 0 or self.last == 0:
            belongings.latest = belongings.keep(self.run)
        else:
            known = belongings.listed.get((self.run.dataset, self.settings))
            belongings.latest = known or Listed(0, self.run)

    @property
    def settings(self) -> Settings:
        return self.run.settings

    @property
    def reached(self) -> int:
        return self.run.last_generation

    @property
    def tree(self) -> Tree:
        return self.drawing.tree

    def drawn_since(self, generation: int) -> dict[int, Drawing]:
        """The drawings that there are of the generations between that one and this."""
        trees = {at: self.run.records[at].best for at in range(generation + 1, self.generation)}
        return {at: self.drawings[tree] for at, tree in trees.items() if tree in self.drawings}

    def score(self, criterion: Criterion, generation: int) -> Score | None:
        """The score of a generation's best tree, once it is known."""
        best, scores = self.run.records[generation]
        if criterion in _trailing(self.run):
            return self.scores.of_trees.get((best, criterion))
        return Score(scores[0], None)

    def curve(self, criterion: Criterion) -> dict[int, tuple[float, float, float]]:
        """Best, mean and worst by generation. A trailing criterion has the best tree's thrice."""
        records = ((at, self.run.records[at]) for at in self._charted)
        if criterion == self.settings.criterion:
            return {at: (s[0], s.sum() / len(s), s[-1]) for at, (_, s) in records}
        known = ((at, self.scores.of_trees.get((record.best, criterion))) for at, record in records)
        return {at: (score.value, score.value, score.value) for at, score in known if score}

    @cached
    def _charted(self) -> list[int]:
        return _charted(self.reached, self.generation)


def evolve_scene(watched: Watched, side: str, results: Results) -> EvolveScene | None:
    dataset, settings = watched.data.loaded(results), watched.settings
    if dataset is None:
        return None
    drawings = results.peek(Draw(dataset, settings, ())) or {}
    ahead = (
        results.ahead if len(dataset.names) <= SMALL_NETWORK else min(results.ahead, _LOOK_AHEAD)
    )
    goal = max(watched.reached, watched.generation + max(ahead, _LOOK_AHEAD if drawings else 0))
    bred = Breed(dataset, settings, goal, since=watched.reached).bred(results)
    if bred is None:
        return None
    wanted = min(watched.generation, bred.newest)
    coming = range(wanted + 1, min(wanted + ahead, bred.newest) + 1)
    trees = dict.fromkeys(bred.records[at].best for at in (wanted, *coming))
    results.get(Draw(dataset, settings, tuple(trees)))
    shown: int | None = wanted
    if watched.generation > watched.reached + 1:  # a skip shows what it passes
        passed = range(wanted, watched.reached - 1, -1)
        shown = next((at for at in passed if bred.records[at].best in drawings), None)
    if shown is None or bred.records[shown].best not in drawings:
        return None
    run, drawing = bred.up_to(max(watched.reached, shown)), drawings[bred.records[shown].best]
    last = bred.newest if bred.has_ended else None
    drawn_in_a_row = list(takewhile(lambda at: bred.records[at].best in drawings, coming))
    has_advice = watched.outline and (settings.menu or settings.visits)
    return EvolveScene(
        watched,
        run,
        shown,
        last,
        drawing,
        drawings,
        len(drawn_in_a_row),
        _scores(run, shown, drawings, results),
        _rival(watched, run, run.last_generation == last, results) if watched.rival else None,
        results.get(ListTravel(drawing.tree, side)) if side and run.network.is_weighted else None,
        results.get(Advise(drawing.tree, settings.criterion)) if has_advice else None,
    )


def _charted(reached: int, shown: int) -> list[int]:
    """The generations on the curves: all, or of a long run every second, fourth, and so on."""
    stride = 1 << (reached // _MOST_CHARTED).bit_length()
    return sorted({*range(0, reached, stride), reached, shown})


def _trailing(run: Run) -> tuple[Criterion, ...]:
    """On a sampled network even the optimised criterion is scored again, on unseen nodes."""
    criteria = criteria_of(run.settings, run.network)
    return criteria if run.network.is_estimated else criteria[1:]


def _scores(run: Run, shown: int, drawings: Drawings, results: Results) -> Scores:
    """Those of the tree on show come first, and then the rest from the start."""
    generations = [shown, *_charted(run.last_generation, shown)]
    trees, criteria = dict.fromkeys(run.records[at].best for at in generations), _trailing(run)
    due = tuple((tree, criterion) for tree in trees for criterion in criteria)
    request = ScoreTrees(run.dataset, run.settings, run.network, due, drawings)
    return results.get(request) or _NO_SCORES


def _rival(watched: Watched, run: Run, has_ended: bool, results: Results) -> Rival | None:
    """It keeps pace with the run, and goes on alone once that has ended."""
    settings, reached = watched.rival_settings, run.last_generation
    goal = MAX_GENERATIONS if has_ended else reached
    request = Breed(run.dataset, settings, goal, "Breeding the rival", True, since=reached)
    bred = request.bred(results)
    if bred is None:
        return None
    theirs = bred.up_to(goal)
    curve, label = [record.scores[0] for record in theirs.records], _label(watched, run, theirs)
    best = curve[settings.criterion.ranking(np.array(curve))[0]]
    caption = f"{label}, best {'about ' if run.network.is_estimated else ''}{best:,.4f}"
    if not (bred.has_ended and bred.newest <= goal):
        caption += f" by generation {theirs.last_generation:,} of {settings.generations:,}"
    return Rival(label, curve, caption)


def _label(watched: Watched, run: Run, rival: Run) -> str:
    """The rival's name, with all in which it differs from the run."""
    own, theirs, label = run.settings, rival.settings, watched.rival
    lacks = {name: "none" for name in own.constraints if name not in theirs.constraints}
    if label != UNLIMITED:
        if theirs.method == own.method:
            usual = own.describe()
            values = {n: value for n, value in theirs.describe().items() if value != usual.get(n)}
            label += f" ({settings_text(values | lacks) or 'the same as these'})"
        elif label == PINNED:
            label += f" ({settings_text(theirs.changes() | lacks)})"
        elif lacks:
            label += " (no constraints)"
    if theirs.visits != own.visits:
        label += ", with its own visits" if theirs.visits else ", without visits"
    if rival.network.ids != run.network.ids:
        label += f", on {rival.network.node_count:,} nodes"
    return label
