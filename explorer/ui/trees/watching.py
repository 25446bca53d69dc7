"""A run of the genetic algorithm that is stepped, played and scrubbed."""

import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.declaring import settings_text
from explorer.errors import require_choice
from explorer.footprints import memory_needed
from explorer.plots.trees.tree_figure import Drawing
from explorer.trees.menus.constraining import network_for
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import LOCAL_FITNESS, STRETCH, TOPICS, Criterion
from explorer.trees.scoring.scores import Score
from explorer.trees.settings import MAX_GENERATIONS, Settings
from explorer.trees.tree import Tree
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.state.address import switch, under_prefix, whole_number, with_prefix
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.player import Timeline
from explorer.ui.state.readiness import Model, Readiness
from explorer.ui.trees.breeding import Progress
from explorer.ui.trees.presets import PRESETS, preset
from explorer.ui.trees.settings_address import address_values, settings_in

PINNED, UNLIMITED = "earlier settings", "without limits"
_LOOK_AHEAD = 2
_MAX_STRIDE = 20
_MOST_CHARTED = 500
_SMALL_NETWORK = 600
_MOST_DRAWN_NODES = 1_000_000
_TRAILING_SHARE = 0.12  # of the time, while playing


class Evolution(Model):
    """Breeding, layout and the scores that are not being optimised each run as their own job."""

    dataset = param.ClassSelector(class_=Dataset)
    settings: param.Parameter[Settings] = param.Parameter(Settings())
    drawing = param.ClassSelector(class_=Drawing, doc="The best tree of the generation on show.")
    rival = param.String("", doc="What runs alongside: a preset, `PINNED`, `UNLIMITED` or nothing.")
    shows_outline = param.Boolean(False, doc="Whether the outline stands in place of the curves.")
    scored = param.Event(doc="Fires when a trailing score has come in.")
    kept = param.ClassSelector(class_=Run, doc="This run, when it was last paused, left or ended.")

    def __init__(
        self, jobs: Jobs, settings: Settings, belongings: Belongings, **params: Any
    ) -> None:
        super().__init__(settings=settings, **params)
        self.timeline = Timeline()
        self._jobs, self.belongings = jobs, belongings
        self._go_back_to: int | None = None  # once the generation that is wanted has been shown
        self._now: Progress | None = None
        self._slots = [object() for _ in range(5)]
        self._breeding, self._laying_out, self._scoring, self._racing, self._trying = self._slots
        self._rival: Progress | None = None
        self._pinned = settings
        jobs.on_poll(self._tick)
        self._halted, self._may_breed = False, True
        self._score_after = 0.0
        self._ticked_at: float | None = None  # while playing
        self.passed: dict[int, Drawing] = {}  # generations that play went by to reach this one
        self.timeline.param.watch(self._moved, ["wanted", "playing"])
        self.timeline.param.watch(lambda _: self._keep(), "playing")

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        """The criterion being optimised, then those that trail."""
        if self.settings.criterion == TOPICS:
            return TOPICS, STRETCH
        return tuple(dict.fromkeys([self.settings.criterion, STRETCH, LOCAL_FITNESS]))

    @property
    def run(self) -> Run | None:
        """The run, as far as it has been shown."""
        now, furthest = self._now, self.timeline.furthest
        if now is None or self.timeline.shown < 0:
            return None
        return now.run_up_to(furthest)

    @property
    def wanted(self) -> int:
        """The generation to come to rest at."""
        return self.timeline.wanted if self._go_back_to is None else self._go_back_to

    def open(self, run: Run) -> None:
        """Show a run at its last generation. One that was stopped can be played on."""
        self.restart(run.dataset, run.settings)
        assert self._now
        self._now.records = list(run.records)
        self._now.recent.extend([run.final] if run.final else [])
        last = run.last_generation
        self.timeline.param.update(last=last if run.has_ended else None, wanted=last)

    def address(self) -> dict[str, Any]:
        """The settings, the generation and the rival."""
        timeline = self.timeline
        values = address_values(self.settings, self.belongings)
        is_arriving = timeline.shown < 0
        values["generation"] = self.wanted if is_arriving else timeline.shown
        reached = timeline.wanted if is_arriving else timeline.furthest
        if reached > values["generation"]:
            values["reached"] = reached
        if self.rival:
            values["rival"] = self.rival
        if self.rival == PINNED:
            values |= with_prefix("rival", address_values(self._pinned, self.belongings))
        if self.shows_outline:
            values["outline"] = "on"
        return values

    def opener(self, values: Mapping[str, str]) -> Callable[[Dataset], None]:
        """Check the values of an address, and return what shows them once the data is loaded."""
        settings = settings_in(values, self.belongings)
        pinned = settings_in(under_prefix("rival", values), self.belongings)
        shows_outline = "outline" in values and switch(values, "outline")
        rival = values.get("rival", "")
        if rival:
            require_choice("rival", rival, [*PRESETS, PINNED, UNLIMITED])
        generation = whole_number(values, "generation", 0, 0, MAX_GENERATIONS)
        reached = whole_number(values, "reached", generation, generation, MAX_GENERATIONS)

        def show(dataset: Dataset) -> None:
            timeline = self.timeline
            is_same = (dataset, settings, rival) == (self.dataset, self.settings, self.rival)
            is_there = (timeline.shown, timeline.furthest) == (generation, reached)
            if is_same and is_there and (rival != PINNED or pinned == self._pinned):
                self.shows_outline = shows_outline
                timeline.pause()
                return
            self._keep()
            self._pinned, self.rival, self.shows_outline = pinned, rival, shows_outline
            if earlier := self.belongings.run_of(dataset, settings):
                self.open(earlier)
            else:
                self.restart(dataset, settings)
            timeline.seek(min(reached, settings.generations))
            self._go_back_to = generation

        return show

    def restart(self, dataset: Dataset | None = None, settings: Settings | None = None) -> None:
        """Go back to the starting population, perhaps with other data or settings."""
        self._keep()
        self._jobs.drop(*self._slots)
        if settings is None and dataset and self.dataset and dataset is not self.dataset:
            # These name the nodes of the other data.
            settings = replace(self.settings, root=None, keep=None, visits=None)
            self._pinned = replace(self._pinned, root=None, keep=None, visits=None)
        dataset, settings = dataset or self.dataset, settings or self.settings
        self._now = Progress(dataset, settings) if dataset else None
        self._rival = self._rival_on(dataset, settings)
        self.timeline.rewind(settings.generations)
        self._go_back_to = None
        self.param.update(
            dataset=dataset, settings=settings, kept=None, readiness=Readiness.WORKING
        )
        self._wake()

    def restart_if_feasible(self, settings: Settings, to_end: bool = False) -> None:
        """Restart once the constraints are known to hold together. A refusal changes nothing."""
        dataset = self.dataset
        assert dataset

        def start(_: object) -> None:
            self.restart(settings=settings)
            if to_end:
                self.timeline.seek(settings.generations)

        self._jobs.error = ""
        self._jobs.start(self._trying, lambda _: network_for(dataset, settings), start)

    def try_again(self) -> None:
        self._jobs.error, wanted = "", self.timeline.wanted
        self.restart()
        self.timeline.seek(wanted)

    def race(self, rival: str) -> None:
        """Run a preset alongside, or with `PINNED` the present settings from now on."""
        self._jobs.drop(self._racing)
        self._pinned, self.rival = self.settings, rival
        self._rival = self._rival_on(self.dataset, self.settings)
        self.param.trigger("scored")
        self._wake()

    def _rival_on(self, dataset: Dataset | None, own: Settings) -> Progress | None:
        """A rival has the same data and criterion, and a preset the same seed too."""
        if not (self.rival and dataset):
            return None
        if self.rival == UNLIMITED:
            return Progress(dataset, replace(own, max_children=None, follow_links=False, keep=None))
        rival = preset(self.rival, own) if self.rival in PRESETS else self._pinned
        return Progress(dataset, rival.changed("criterion", own.criterion))

    @property
    def rival_label(self) -> str:
        """The rival's name, with all in which it differs from this run."""
        if self._rival is None:
            return ""
        label = self._rival_name(self._rival.settings)
        if self._rival.settings.visits != self.settings.visits:
            label += ", with its own visits" if self._rival.settings.visits else ", without visits"
        if self._now and self._now.records and self._rival.records:
            theirs = self._rival.network
            if theirs.ids != self._now.network.ids:
                label += f", on {theirs.node_count:,} nodes"
        return label

    def _rival_name(self, theirs: Settings) -> str:
        own = self.settings.describe()
        lacks = {n: "none" for n in self.settings.constraints if n not in theirs.constraints}
        if self.rival == UNLIMITED:
            return self.rival
        if theirs.method == self.settings.method:
            values = {n: value for n, value in theirs.describe().items() if value != own.get(n)}
        elif self.rival == PINNED:
            values = theirs.changes()
        else:
            return f"{self.rival} (no constraints)" if lacks else self.rival
        values |= lacks
        return f"{self.rival} ({settings_text(values) or 'the same as these'})"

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

    def score(self, criterion: Criterion, generation: int) -> Score | None:
        """The score of a generation's best tree, once it is known."""
        assert self._now
        best, scores = self._now.records[generation]
        if criterion not in self._trailing:
            return Score(scores[0], None)
        return self._now.scores.get((best, criterion))

    @property
    def tree(self) -> Tree:
        """The best tree of the generation on show."""
        assert self.drawing
        return self.drawing.tree

    @property
    def is_sampled(self) -> bool:
        """Whether the network is so large that its scores are estimates."""
        return bool(self._now and self._now.records and self._now.network.is_sampled)

    @property
    def _trailing(self) -> tuple[Criterion, ...]:
        """On a sampled network even the optimised criterion is scored again, on unseen nodes."""
        return self.criteria if self.is_sampled else self.criteria[1:]

    def curve(self, criterion: Criterion) -> dict[int, tuple[float, float, float]]:
        """Best, mean and worst by generation. A trailing criterion has the best tree's thrice."""
        if self._now is None:
            return {}
        records = ((at, self._now.records[at]) for at in self._charted())
        if criterion == self.settings.criterion:
            return {at: (s[0], s.sum() / len(s), s[-1]) for at, (_, s) in records}
        known = ((at, self._now.scores.get((record.best, criterion))) for at, record in records)
        return {at: (score.value, score.value, score.value) for at, score in known if score}

    def _charted(self) -> list[int]:
        """The generations on the curves: all, or of a long run every second, fourth, and so on."""
        furthest, shown = self.timeline.furthest, self.timeline.shown
        stride = 1 << (furthest // _MOST_CHARTED).bit_length()
        return sorted({*range(0, furthest, stride), furthest, max(shown, 0)})

    def baseline(self, criterion: Criterion) -> Score | None:
        now = self._now
        return now.scores.get((now.baseline, criterion)) if now and now.baseline else None

    def set_aside(self) -> None:
        """Pause, and offer the run so far to other pages."""
        if self.timeline.shown >= 0:  # else an address has just asked for a generation
            self.timeline.pause()
        self.timeline.playing = False
        self._keep()

    def store_run(self) -> Run | None:
        """Add the run so far to the visitor's, if it is past its start. No parameter changes."""
        run = self.run if self.timeline.furthest > 0 else None
        if run:
            self.belongings.add_runs(run)
        return run

    def _keep(self) -> None:
        if run := self.store_run():
            self.kept = run

    def _moved(self, *_: Any) -> None:
        self._go_back_to = None
        self._wake()

    def _wake(self) -> None:
        if self.readiness is Readiness.STOPPED:
            self.readiness = Readiness.WORKING
        self._halted, self._may_breed = False, True
        self._jobs.busy = True

    def _tick(self) -> bool:
        now, timeline = self._now, self.timeline
        if now is None or self._halted:
            return False
        stride = self._stride()
        at_hand = self._drawn_from(timeline.shown + 1, stride) if stride > 1 else {}
        timeline.tick(max(len(at_hand), 1))
        # The start is shown before anything more is bred, unless it is also the end.
        is_opening = timeline.shown < 0 and timeline.wanted == 0 and now.settings.generations > 0
        now.goal = 0 if is_opening else timeline.wanted + _LOOK_AHEAD * stride + stride // 2
        if self._may_breed and timeline.last is None and len(now.records) <= now.goal:
            self._start(
                self._breeding,
                lambda job: now.breed(job),
                lambda _: self._bred(now),
                "Breeding trees",
                now.goal < len(now.records) + 10 * stride and self._is_small,
                memory_needed(now.dataset, now.settings),
            )
        # A generation is shown once it is known whether it is the last.
        ready = len(now.records) - (timeline.last is None and not is_opening)
        is_behind = timeline.shown != timeline.wanted
        if is_behind and timeline.wanted < ready and (drawing := self._drawing(timeline.wanted)):
            self.passed = {at: own for at, own in at_hand.items() if at < timeline.wanted}
            with param.parameterized.batch_call_watchers(self):
                self.param.update(drawing=drawing, readiness=Readiness.READY)
                timeline.arrive(timeline.wanted)
            if self._go_back_to is not None:
                self._keep()
                earlier, self._go_back_to = self._go_back_to, None
                timeline.wanted = min(earlier, timeline.shown)
            if timeline.at_end:
                self._keep()
        is_next_ready = timeline.wanted + 1 < ready
        if timeline.playing and timeline.shown == timeline.wanted and is_next_ready:
            self._lay_out(range(timeline.wanted + 1, min(timeline.wanted + 2 * stride, ready)))
        if timeline.shown >= 0:
            self._score_next(now)
        if timeline.shown >= 0 and self._may_breed:
            self._race_on()
        return is_opening or timeline.playing or timeline.shown != timeline.wanted

    @property
    def _is_small(self) -> bool:
        return self.dataset is not None and len(self.dataset.names) <= _SMALL_NETWORK

    def _stride(self) -> int:
        """The generations that fell due since the last poll: several only on a crowded server."""
        before, self._ticked_at = self._ticked_at, None
        if not (self.timeline.playing and self._is_small):
            return 1
        self._ticked_at = time.monotonic()
        due = round((self._ticked_at - before) * self.timeline.speed) if before else 1
        return min(max(due, 1), _MAX_STRIDE)

    def _drawn_from(self, first: int, most: int) -> dict[int, Drawing]:
        """The generations from `first` on that could be shown at once."""
        assert self._now
        records, drawings = self._now.records, {}
        for at in range(first, min(first + most, len(records) - (self.timeline.last is None))):
            if records[at].best not in self._now.drawings:
                break
            drawings[at] = self._now.drawings[records[at].best]
        return drawings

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
                self._racing, lambda job: rival.breed(job), lambda _: self.param.trigger("scored")
            )

    def _start(
        self,
        slot: object,
        work: Any,
        done: Any,
        label: str = "",
        is_brief: bool = False,
        memory: int = 0,
    ) -> None:
        if not self._jobs.is_running(slot):
            self._jobs.start(slot, work, done, label, self._stopped, is_brief, memory)

    def _stopped(self) -> None:
        """After a failure or a cancel, keep what is there and wait to be asked again."""
        self._jobs.drop(*self._slots)
        self._now = self._now and self._now.detached()
        self._rival = self._rival and self._rival.detached()
        timeline, last_whole = self.timeline, len(self._now.records) - 2 if self._now else -1
        was_skipping = self._may_breed and not timeline.playing and timeline.shown >= 0
        if was_skipping and timeline.furthest < last_whole < timeline.wanted:
            timeline.seek(last_whole)  # or what was bred would be neither seen nor saved
            self._may_breed, self._go_back_to = False, last_whole
            return
        timeline.pause()
        self._halted, self._go_back_to = True, None
        if timeline.shown < 0:
            self.readiness = Readiness.STOPPED

    def _bred(self, now: Progress) -> None:
        if now.has_ended:
            self.timeline.last = len(now.records) - 1

    def _drawing(self, index: int) -> Drawing | None:
        """The drawing of a generation's best tree, or None while it is being laid out."""
        assert self._now
        self._lay_out([index])
        return self._now.drawings.get(self._now.records[index].best)

    def _lay_out(self, generations: Iterable[int]) -> None:
        assert self._now
        drawings, records = self._now.drawings, self._now.records
        bests = dict.fromkeys(records[at].best for at in generations)
        trees = [tree for tree in bests if tree not in drawings]

        def keep(made: list[Drawing]) -> None:
            for drawing in made:
                if len(drawings) >= min(300, max(3, _MOST_DRAWN_NODES // len(drawing.points))):
                    drawings.pop(next(iter(drawings))).tree.clear_cache()
                drawings[drawing.tree] = drawing

        if trees:
            self._start(self._laying_out, lambda _: list(map(Drawing.of, trees)), keep)

    def _score_next(self, now: Progress) -> None:
        """Score the baseline first, then the tree on show, then the rest from the start."""
        started = time.monotonic()
        resting = self.timeline.playing and started < self._score_after
        if resting or self._jobs.is_running(self._scoring):
            return
        if now.baseline is None:
            self._start(self._scoring, lambda _: now.find_references(), lambda _: None)
            return
        trees = [self.tree, *(now.records[at].best for at in self._charted())]
        due = [(now.baseline, criterion) for criterion in self.criteria]
        due += [(tree, criterion) for tree in dict.fromkeys(trees) for criterion in self._trailing]
        due = [task for task in due if task not in now.scores]
        if due := due[: max(1, 4_000_000 // len(now.baseline.parent) ** 2)]:

            def keep(scores: list[Score]) -> None:
                self._score_after = started + (time.monotonic() - started) / _TRAILING_SHARE
                now.scores.update(zip(due, scores, strict=True))
                for tree in {tree for tree, _ in due} - set(now.drawings):
                    tree.clear_cache()
                self.param.trigger("scored")

            self._start(
                self._scoring, lambda _: [criterion.reported(tree) for tree, criterion in due], keep
            )
