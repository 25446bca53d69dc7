"""A run of the genetic algorithm that is stepped, played and scrubbed."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.plots.tree_figure import Drawing
from explorer.state.jobs import Job, Jobs
from explorer.state.timeline import Timeline
from explorer.trees.criteria import LOCAL_FITNESS, STRETCH, Criterion
from explorer.trees.evolution import Generation, breed
from explorer.trees.optimum import known_optimum
from explorer.trees.run import Record, Run
from explorer.trees.scores import Score
from explorer.trees.settings import Settings
from explorer.trees.starts import baseline_tree
from explorer.trees.tree import Tree

_LOOK_AHEAD = 2
_MOST_DRAWINGS = 300
_TRAILING_SHARE = 0.2  # of the time, while playing


@dataclass(eq=False)
class _Progress:
    """What is known of one run. Only one breeding job at a time touches `source` and `records`."""

    dataset: Dataset
    settings: Settings
    records: list[Record] = field(default_factory=list)
    source: Iterator[Generation] | None = None
    latest: Generation | None = None
    baseline: Tree | None = None
    optimum: float | None = None
    goal: int = 0
    has_ended: bool = False
    drawings: dict[Tree, Drawing] = field(default_factory=dict)
    scores: dict[tuple[Tree, Criterion], Score] = field(default_factory=dict)


class Evolution(param.Parameterized):
    """Breeding, layout and the scores that are not being optimised each run as their own job."""

    dataset = param.Parameter(None)
    settings = param.Parameter(None)
    drawing = param.Parameter(None, doc="The best tree of the generation on show.")
    scored = param.Event(doc="Fires when a trailing score has come in.")
    kept = param.Parameter(None, doc="The last run that ended, or was left after it had begun.")

    def __init__(self, jobs: Jobs, settings: Settings, **params: Any) -> None:
        super().__init__(settings=settings, **params)
        self.timeline = Timeline()
        self._jobs = jobs
        self._now: _Progress | None = None
        self._slots = [object() for _ in range(4)]
        self._breeding, self._laying_out, self._scoring, self._racing = self._slots
        self._rival: _Progress | None = None
        jobs.on_poll(self._tick)
        self._halted = False
        self._score_after = 0.0
        self.timeline.param.watch(lambda *_: self._wake(), ["wanted", "playing"])

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The criterion being optimised, then those that trail."""
        return tuple(dict.fromkeys([self.settings.criterion, STRETCH, LOCAL_FITNESS]))

    @property
    def run(self) -> Run | None:
        """The run, as far as it has been shown."""
        now, furthest = self._now, self.timeline.furthest
        if now is None or self.timeline.shown < 0:
            return None
        final = now.latest if now.latest and now.latest.index == furthest else None
        return Run(now.dataset, now.settings, tuple(now.records[: furthest + 1]), final)

    def open(self, run: Run) -> None:
        """Show a finished run, at its end."""
        self.restart(run.dataset, run.settings)
        assert self._now
        self._now.records, self._now.latest = list(run.records), run.final
        self.timeline.param.update(last=run.last_generation, wanted=run.last_generation)

    def restart(self, dataset: Dataset | None = None, settings: Settings | None = None) -> None:
        """Go back to the starting population, perhaps with other data or settings."""
        self._keep()
        self._jobs.drop(*self._slots)
        dataset, settings = dataset or self.dataset, settings or self.settings
        self._now = _Progress(dataset, settings) if dataset else None
        self._rival = self._rival and self._rival_on(dataset, self._rival.settings, settings)
        self.timeline.rewind(settings.generations)
        self.param.update(dataset=dataset, settings=settings)
        self._wake()

    def race(self, rival: Settings | None) -> None:
        """Run other settings alongside, on the same data and for the same criterion."""
        self._jobs.drop(self._racing)
        self._rival = self._rival_on(self.dataset, rival, self.settings) if rival else None
        self.param.trigger("scored")
        self._wake()

    @staticmethod
    def _rival_on(dataset: Dataset, rival: Settings, own: Settings) -> _Progress:
        return _Progress(dataset, replace(rival, criterion=own.criterion))

    def rival_curve(self) -> list[float]:
        """The rival's best score by generation; it goes on alone once this run has ended."""
        return (
            [r.scores[0] for r in self._rival.records[: self._rival.goal + 1]]
            if self._rival
            else []
        )

    @property
    def optimum(self) -> float | None:
        """The best possible score, where that is known."""
        return self._now.optimum if self._now else None

    def score(self, criterion: Criterion) -> Score | None:
        """The score of the tree on show, once it is known."""
        assert self._now
        if criterion not in self._trailing:
            return Score(self._now.records[self.timeline.shown].scores[0], None)
        return self._now.scores.get((self.drawing.tree, criterion))

    @property
    def _trailing(self) -> tuple[Criterion, ...]:
        """On a sampled network even the optimised criterion is scored again, on unseen nodes."""
        return self.criteria[0 if self.dataset.network.is_sampled else 1 :]

    def curve(self, criterion: Criterion) -> dict[int, tuple[float, float, float]]:
        """Best, mean and worst by generation. A trailing criterion has the best tree's thrice."""
        if self._now is None:
            return {}
        records = enumerate(self._now.records[: self.timeline.furthest + 1])
        if criterion == self.settings.criterion:
            return {at: (scores[0], scores.mean(), scores[-1]) for at, (_, scores) in records}
        known = ((at, self._now.scores.get((record.best, criterion))) for at, record in records)
        return {at: (score.value, score.value, score.value) for at, score in known if score}

    def baseline(self, criterion: Criterion) -> Score | None:
        now = self._now
        return now.scores.get((now.baseline, criterion)) if now and now.baseline else None

    def set_aside(self) -> None:
        """Pause, and offer the run so far to other pages."""
        self.timeline.pause()
        self._keep()

    def _keep(self) -> None:
        if self.timeline.furthest > 0:
            self.kept = self.run

    def _wake(self) -> None:
        self._halted = False
        self._jobs.busy = True

    def _tick(self) -> bool:
        now, timeline = self._now, self.timeline
        if now is None or self._halted:
            return False
        timeline.tick()
        now.goal = timeline.wanted + _LOOK_AHEAD
        if timeline.last is None and len(now.records) <= now.goal:
            self._start(
                self._breeding,
                lambda job: _breed(now, job),
                lambda _: self._bred(now),
                "Breeding trees",
            )
        # A generation is shown once the next is bred too, or it is known to be the last.
        ready = len(now.records) - (timeline.last is None)
        if timeline.shown != timeline.wanted < ready and (
            drawing := self._drawing(timeline.wanted)
        ):
            with param.parameterized.batch_call_watchers(self):
                self.drawing = drawing
                timeline.arrive(timeline.wanted)
            if timeline.at_end:
                self._keep()
        if timeline.playing and timeline.shown == timeline.wanted < ready - 1:
            self._drawing(timeline.wanted + 1)
        if timeline.shown >= 0:
            self._score_next(now)
            self._race_on()
        return timeline.playing or timeline.shown != timeline.wanted

    def _race_on(self) -> None:
        rival, timeline = self._rival, self.timeline
        if rival is None or rival.has_ended or self._jobs.is_running(self._racing):
            return
        has_ended = timeline.furthest == timeline.last
        rival.goal = (
            min(rival.settings.generations, len(rival.records) + 4)
            if has_ended
            else timeline.furthest
        )
        if len(rival.records) <= rival.goal:
            self._start(
                self._racing, lambda job: _breed(rival, job), lambda _: self.param.trigger("scored")
            )

    def _start(self, slot: object, work: Any, done: Any, label: str = "") -> None:
        if not self._jobs.is_running(slot):
            self._jobs.start(slot, work, done, label, stopped=self._stopped)

    def _stopped(self) -> None:
        """After a failure or a cancel, keep what is there and wait to be asked again."""
        self._jobs.drop(*self._slots)
        # A job may still hold the generator, so going on breeds the records again.
        self._now = self._now and replace(self._now, records=list(self._now.records), source=None)
        self._rival = self._rival and _Progress(self._rival.dataset, self._rival.settings)
        self.timeline.pause()
        self._halted = True

    def _bred(self, now: _Progress) -> None:
        if now.has_ended:
            self.timeline.last = len(now.records) - 1

    def _drawing(self, index: int) -> Drawing | None:
        """The drawing of a generation's best tree, or None while it is being laid out."""
        assert self._now
        drawings, tree, shown = self._now.drawings, self._now.records[index].best, self.drawing
        if tree not in drawings:
            like = shown if drawings and shown and shown.tree.network is tree.network else None

            def keep(drawing: Drawing) -> None:
                if len(drawings) >= _MOST_DRAWINGS:
                    del drawings[next(iter(drawings))]
                drawings[tree] = drawing

            self._start(self._laying_out, lambda _: Drawing.of(tree, like), keep)
        return drawings.get(tree)

    def _score_next(self, now: _Progress) -> None:
        """Score the baseline first, then the tree on show, then the rest from the start."""
        started = time.monotonic()
        resting = self.timeline.playing and started < self._score_after
        if resting or self._jobs.is_running(self._scoring):
            return
        if now.baseline is None:
            self._start(self._scoring, lambda _: _find_references(now), lambda _: None)
            return
        trees = [self.drawing.tree, *(r.best for r in now.records[: self.timeline.furthest + 1])]
        due = [(now.baseline, criterion) for criterion in self.criteria]
        due += [(tree, criterion) for tree in dict.fromkeys(trees) for criterion in self._trailing]
        due = [task for task in due if task not in now.scores]
        if due := due[: max(1, 4_000_000 // len(now.baseline.parent) ** 2)]:

            def keep(scores: list[Score]) -> None:
                self._score_after = started + (time.monotonic() - started) / _TRAILING_SHARE
                now.scores.update(zip(due, scores, strict=True))
                self.param.trigger("scored")

            self._start(
                self._scoring, lambda _: [criterion.reported(tree) for tree, criterion in due], keep
            )


def _find_references(now: _Progress) -> None:
    network, criterion = now.dataset.network, now.settings.criterion
    optimum = known_optimum(network, criterion)
    now.optimum = criterion(optimum) if optimum else None
    now.baseline = baseline_tree(network)


def _breed(now: _Progress, job: Job) -> None:
    """Breed up to the goal, or to the run's end."""
    now.source = now.source or breed(now.dataset.network, now.settings)
    for generation in now.source:
        if generation.index == len(now.records):
            now.records.append(Record(generation.best, generation.scores))
            now.latest = generation
        job.report(generation.index / max(now.settings.generations, 1))
        if generation.index >= now.goal:
            return
    now.has_ended = True
