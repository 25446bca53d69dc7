"""A search for a hierarchy of places, and where the hierarchy on show is cut."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import param

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.footprints import memory_needed
from explorer.plots.colouring import region_colours, section_colours
from explorer.plots.ground import Ground, ground_for
from explorer.regions.hierarchy import Hierarchy, Stage
from explorer.regions.inference import region_stages
from explorer.regions.settings import RegionSettings
from explorer.ui.common.jobs import Job, Jobs
from explorer.ui.common.results import Results
from explorer.ui.common.timeline import Timeline

_PARTS_AT_FIRST = 3  # of a region that is drilled into


class Regions(param.Parameterized):
    """`k` and `level` describe the same cut; `cut` sets one and brings the other along.

    A new search is followed live, and its stages can then be played and scrubbed.
    """

    settings: param.Parameter[RegionSettings] = param.Parameter(RegionSettings())
    hierarchy = param.ClassSelector(class_=Hierarchy, doc="That of the stage on show.")
    k = param.Integer(5, doc="The number of regions asked for.")
    level = param.Number(0.5)
    focus: param.Parameter[Array | None] = param.Parameter(
        None, doc="A mask of the places drilled into, or None."
    )

    def __init__(self, jobs: Jobs, results: Results, **params: Any) -> None:
        super().__init__(**params)
        self.results = results
        self._ground: Ground | None = None
        self.timeline = Timeline(speed=5)
        self._jobs, self._searching, self._rooting = jobs, object(), object()
        self._asked: Dataset | None = None
        self._stages: list[Stage] = []
        self._final: Hierarchy | None = None
        self._is_following = False
        self._k_outside = self.k
        self._wished_k: int | None = None
        jobs.on_poll(self._tick)
        self.timeline.param.watch(lambda *_: setattr(jobs, "busy", True), ["wanted", "playing"])

    @property
    def shown(self) -> Hierarchy:
        """The hierarchy, for those who ask only once there is one."""
        assert self.hierarchy
        return self.hierarchy

    @property
    def ground(self) -> Ground:
        """Where the places of that hierarchy are drawn."""
        assert self._ground
        return self._ground

    @property
    def section(self) -> pd.Series:
        """Each place's region at the current cut. After drilling, places outside have 0."""
        section = self.shown.section(self.k)
        if self.focus is not None:
            section[~self.focus] = 0
            section[self.focus] = np.unique(section[self.focus], return_inverse=True)[1] + 1
        return section

    @property
    def colours(self) -> list[str]:
        """The colour of each region number of `section`."""
        if self.focus is None:
            return section_colours(self.shown.merges, self.k, self.ground.neighbours)
        return region_colours(self.section.to_numpy(), self.ground.neighbours)

    @property
    def is_finished(self) -> bool:
        return self.hierarchy is not None and self.hierarchy is self._final

    @property
    def cuts(self) -> Array:
        """The k that first gives one region among the places in focus, then two, and so on."""
        merges = self.shown.merges
        if self.focus is None:
            return np.arange(1, self.shown.most_regions + 1)
        is_inside = self.focus[merges.order[merges.starts[merges.parts[merges.splits]]]].all(axis=1)
        return np.append(1, 2 + np.flatnonzero(is_inside))

    def fit(self, dataset: Dataset | None = None, settings: RegionSettings | None = None) -> None:
        """Search in the background. Until its first stage is there, the last hierarchy stays."""
        self.settings = settings = settings or self.settings
        self._asked = dataset = dataset or self._asked
        if dataset is None:
            return
        stages: list[Stage] = []

        def work(job: Job) -> None:
            for stage in region_stages(dataset, **settings.describe()):
                job.report(stage.done)
                stages.append(stage)

        self._jobs.error = ""
        self._jobs.drop(self._rooting)
        self._stages, self._final, self._is_following = stages, None, True
        self.timeline.rewind(1)
        self.timeline.playing = True
        self._jobs.start(
            self._searching,
            work,
            lambda _: self._ended(),
            "Searching",
            self._stopped,
            memory=memory_needed(dataset, settings),
        )

    def open(self, hierarchy: Hierarchy) -> None:
        """Show a hierarchy. Playing searches again, to the same end."""
        self._jobs.drop(self._searching)
        self._asked, self._stages, self._final = hierarchy.dataset, [], None
        self.timeline.rewind(1)
        self.timeline.last = 0 if hierarchy.is_final else None
        self._jobs.start(
            self._rooting,
            lambda _: ground_for(hierarchy),
            lambda ground: self._show(hierarchy, ground, 0),
        )

    def turn_to(self, dataset: Dataset) -> None:
        """Fit other flows with the settings at hand, less those that the data cannot serve."""
        if dataset is not self._asked:
            spatial = self.settings.spatial and dataset.has_distances
            loops = self.settings.loops and bool(dataset.flows.loops.any())
            self.fit(dataset, replace(self.settings, spatial=spatial, loops=loops))

    def ask_for(self, k: int) -> None:
        """The number of regions at which to cut the next hierarchy."""
        self._wished_k = k

    def cut(self, k: int | None = None, level: float | None = None) -> None:
        """Cut by a number of regions, or by a level."""
        if self.hierarchy is None:
            return
        if k is not None:
            self.param.update(k=k, level=self.hierarchy.level_at(k))
        elif level is not None:
            self.param.update(k=self.hierarchy.count_at(level), level=level)

    def drill(self, place: int | None) -> None:
        """Look at the parts of a place's region alone, or with None at all places again."""
        with param.parameterized.batch_call_watchers(self):
            if place is None:
                self.focus = None
                self.cut(self._k_outside)
                return
            regions = self.section.to_numpy()
            if regions[place] and (regions == regions[place]).sum() > 1:
                self._k_outside = self.k if self.focus is None else self._k_outside
                self.focus = regions == regions[place]
                self.cut(int(self.cuts[:_PARTS_AT_FIRST][-1]))

    def _ended(self) -> None:
        self.timeline.last = len(self._stages) - 1

    def _stopped(self) -> None:
        """Keep the stages that there are, and the controls true to what is on show."""
        self.timeline.pause()
        self.timeline.horizon = max(len(self._stages) - 1, 0)
        if not self._stages and self.hierarchy:
            self.settings = self.hierarchy.settings

    def _tick(self) -> bool:
        timeline, is_searching = self.timeline, self._jobs.is_running(self._searching)
        if not self._stages:
            if timeline.playing and not is_searching:  # an opened result has no stages to play
                self.fit()
            return False
        # The final stage is shown only once the timeline knows that it is the last.
        newest = len(self._stages) - 1
        newest -= is_searching and self._stages[newest].done == 1
        self._advance(newest, is_searching)
        if timeline.playing and timeline.shown == newest and not is_searching:
            if timeline.last is None:  # playing on from a cancelled search begins it again
                self.fit()
                return True
            timeline.playing = False
        is_behind = timeline.shown != timeline.wanted
        if is_behind and timeline.wanted <= newest and not self._jobs.is_running(self._rooting):
            self._root(timeline.wanted)
        return timeline.playing

    def _advance(self, newest: int, is_searching: bool) -> None:
        timeline = self.timeline
        timeline.horizon = max(newest, 0)
        self._is_following &= timeline.playing
        timeline.tick()
        keeps_up = timeline.unpainted < 2 or not is_searching
        if (self._is_following and keeps_up) or (timeline.wanted > newest and not is_searching):
            timeline.wanted = max(newest, 0)

    def _root(self, index: int) -> None:
        stage, known, ground = self._stages[index], self._final, self._ground
        is_last, old = index == self.timeline.last, self.hierarchy and self.hierarchy.dataset

        def work(_: Job) -> tuple[Hierarchy, Ground]:
            hierarchy = known if is_last and known else stage.hierarchy()
            # Figures, and their zoom, stay for as long as the ground does.
            stays = hierarchy.dataset is old and (hierarchy.dataset.places or not is_last or known)
            return hierarchy, ground if ground and stays else ground_for(hierarchy)

        def give_up() -> None:
            self._jobs.drop(self._searching)
            self._stages = []
            self._stopped()

        self._jobs.start(
            self._rooting, work, lambda made: self._show(*made, index), stopped=give_up
        )

    def _show(self, hierarchy: Hierarchy, ground: Ground, index: int) -> None:
        is_last = index == self.timeline.last
        if is_last:
            self._final = hierarchy
            self.results.add_fit(hierarchy)
        k, self._wished_k = (
            self._wished_k or (self.k if self.focus is None else self._k_outside),
            None,
        )
        self._ground = ground
        self.timeline.arrive(index)
        self.param.update(
            hierarchy=hierarchy,
            settings=hierarchy.settings,
            focus=None,
            k=k,
            level=hierarchy.level_at(k),
        )
