"""A search for a hierarchy of places, and where the hierarchy on show is cut."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import param

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.footprints import memory_needed
from explorer.plots.basemap import Basemap, basemap_for
from explorer.plots.colouring import region_colours, section_colours
from explorer.regions.hierarchy import Hierarchy, Stage
from explorer.regions.inference import region_stages
from explorer.regions.settings import RegionSettings
from explorer.ui.common.belongings import Belongings
from explorer.ui.common.jobs import Job, Jobs
from explorer.ui.common.readiness import Model, Readiness
from explorer.ui.common.timeline import Timeline

_MOST_PLACES_WITH_TABLES = 1_500
_PARTS_AT_FIRST = 3  # of a region that is drilled into


class Drill(NamedTuple):
    """The region that holds a place when there are `at` regions, in so many parts."""

    place: str
    at: int
    parts: int


class Wish(NamedTuple):
    """How to show the next hierarchy. Without a step, its search is followed to the end."""

    k: int
    level: float | None = None
    drill: Drill | None = None
    step: int | None = None


class Regions(Model):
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

    def __init__(self, jobs: Jobs, belongings: Belongings, **params: Any) -> None:
        super().__init__(**params)
        self.belongings = belongings
        self._basemap: Basemap | None = None
        self.timeline = Timeline(speed=5)
        self._jobs, self._searching, self._rooting = jobs, object(), object()
        self._asked: Dataset | None = None
        self._stages: list[Stage] = []
        self._final: Hierarchy | None = None
        self._is_following = False
        self._k_outside = self.k
        self._drilled_at = "", 1
        self._wish: Wish | None = None
        jobs.on_poll(self._tick)
        self.timeline.param.watch(lambda *_: setattr(jobs, "busy", True), ["wanted", "playing"])

    @property
    def shown(self) -> Hierarchy:
        """The hierarchy, for those who ask only once there is one."""
        assert self.hierarchy
        return self.hierarchy

    @property
    def basemap(self) -> Basemap:
        """Where the places of that hierarchy are drawn."""
        assert self._basemap
        return self._basemap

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
            return section_colours(self.shown.merges, self.k, self.basemap.neighbours)
        return region_colours(self.section.to_numpy(), self.basemap.neighbours)

    @property
    def is_finished(self) -> bool:
        return self.hierarchy is not None and self.hierarchy is self._final

    @property
    def outer_k(self) -> int:
        """The number of regions among all places, to which drilling goes back."""
        return self.k if self.focus is None else self._k_outside

    @property
    def drilled(self) -> Drill | None:
        if self.focus is None:
            return None
        return Drill(*self._drilled_at, int((self.cuts <= self.k).sum()))

    @property
    def step(self) -> int | None:
        """The stage on show, if the visitor has stopped at one before the last."""
        is_resting = bool(self._stages) and not self.timeline.playing and self.timeline.shown >= 0
        return self.timeline.shown if is_resting and not self.timeline.at_end else None

    @property
    def cuts(self) -> Array:
        """The k that first gives one region among the places in focus, then two, and so on."""
        merges = self.shown.merges
        if self.focus is None:
            return np.arange(1, self.shown.most_regions + 1)
        is_inside = self.focus[merges.order[merges.starts[merges.parts[merges.splits]]]].all(axis=1)
        return np.append(1, 2 + np.flatnonzero(is_inside))

    def fit(self, dataset: Dataset | None = None, settings: RegionSettings | None = None) -> None:
        """Search in the background. Its stages are shown as they come."""
        self.settings = settings = settings or self.settings
        self._asked = dataset = dataset or self._asked
        if dataset is None:
            return
        stages: list[Stage] = []

        def work(job: Job) -> None:
            for stage in region_stages(dataset, **settings.describe()):
                job.report(stage.done)
                stages.append(stage)

        self._jobs.error, self.readiness = "", Readiness.WORKING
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
        self.param.update(settings=hierarchy.settings, readiness=Readiness.WORKING)
        self.belongings.add_fit(hierarchy)
        if hierarchy.outputs.k and hierarchy is not self.hierarchy:
            self._wish = Wish(hierarchy.outputs.k[0])
        self.timeline.rewind(1)
        self.timeline.last = 0 if hierarchy.is_final else None
        self._jobs.start(
            self._rooting,
            lambda _: basemap_for(hierarchy),
            lambda basemap: self._show(hierarchy, basemap, 0),
            stopped=lambda: setattr(self, "readiness", Readiness.STOPPED),
        )

    def turn_to(self, dataset: Dataset) -> None:
        """Fit other flows with the settings at hand, less those that the data cannot serve."""
        if dataset is not self._asked:
            spatial = self.settings.spatial and dataset.has_distances
            loops = self.settings.loops and bool(dataset.flows.loops.any())
            self.show_fit(dataset, replace(self.settings, spatial=spatial, loops=loops))

    def show_fit(self, dataset: Dataset, settings: RegionSettings) -> None:
        """Open the visitor's fit with these settings, or else make it."""
        if earlier := self.belongings.fit_of(dataset, settings):
            self.open(earlier)
        else:
            self.fit(dataset, settings)

    def try_again(self) -> None:
        self.fit()

    def wish_for(self, wish: Wish) -> None:
        self._wish = wish

    def cut_into(self, count: int) -> None:
        """Cut so that the map shows this many regions, or parts of the region drilled into."""
        if self.hierarchy is not None:
            self.cut(k=int(self.cuts[:count][-1]))

    def cut(self, k: int | None = None, level: float | None = None) -> None:
        """Cut by a number of regions, or by a level."""
        if self.hierarchy is None:
            return
        self._wish = None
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
                self._k_outside, self._drilled_at = self.outer_k, (self.shown.ids[place], self.k)
                self.focus = regions == regions[place]
                self.cut_into(_PARTS_AT_FIRST)

    def _ended(self) -> None:
        self.timeline.last = len(self._stages) - 1

    def _stopped(self) -> None:
        """Keep the stages that there are, and the controls true to what is on show."""
        self.timeline.pause()
        self.timeline.horizon = max(len(self._stages) - 1, 0)
        if self._stages:
            return
        if self.hierarchy and self.hierarchy.dataset is self._asked:
            self.open(self.hierarchy)
        else:
            self.readiness = Readiness.STOPPED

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
        is_waiting = self._wish is not None and self._wish.step is not None and timeline.playing
        is_behind = timeline.shown != timeline.wanted and not is_waiting
        if is_behind and timeline.wanted <= newest and not self._jobs.is_running(self._rooting):
            self._root(timeline.wanted)
        is_at_rest = not (is_searching or timeline.playing or timeline.shown != timeline.wanted)
        if is_at_rest and self.is_ready and _has_heavy_stages(self.shown):
            self.open(self.shown)
        return timeline.playing

    def _advance(self, newest: int, is_searching: bool) -> None:
        timeline = self.timeline
        timeline.horizon = max(newest, 0)
        self._is_following &= timeline.playing
        step = self._wish.step if self._wish else None
        if step is not None and self._is_following:  # wait for the stage that an address names
            if step <= newest or not is_searching:
                timeline.seek(min(step, newest))
            return
        timeline.tick()
        keeps_up = timeline.unpainted < 2 or not is_searching
        if (self._is_following and keeps_up) or (timeline.wanted > newest and not is_searching):
            timeline.wanted = max(newest, 0)

    def _root(self, index: int) -> None:
        stage, known, basemap = self._stages[index], self._final, self._basemap
        is_last, old = index == self.timeline.last, self.hierarchy and self.hierarchy.dataset

        def work(_: Job) -> tuple[Hierarchy, Basemap]:
            hierarchy = known if is_last and known else stage.hierarchy()
            # Figures, and their zoom, stay for as long as the basemap does.
            stays = hierarchy.dataset is old and (hierarchy.dataset.places or not is_last or known)
            return hierarchy, basemap if basemap and stays else basemap_for(hierarchy)

        def give_up() -> None:
            self._jobs.drop(self._searching)
            self._stages = []
            self._stopped()

        self._jobs.start(
            self._rooting, work, lambda made: self._show(*made, index), stopped=give_up
        )

    def _show(self, hierarchy: Hierarchy, basemap: Basemap, index: int) -> None:
        is_last = index == self.timeline.last
        if is_last:
            self._final = hierarchy
            self.belongings.add_fit(hierarchy)
        wish = self._wish or Wish(self.outer_k)
        self._basemap = basemap
        with param.parameterized.batch_call_watchers(self):
            self.param.update(
                hierarchy=hierarchy,
                settings=hierarchy.settings,
                focus=None,
                readiness=Readiness.READY,
            )
            self._grant(wish)
        # A search moves on from stage to stage, and the wish is for the one where it rests.
        if (wish.drill or wish.level is not None) and self.timeline.playing and not is_last:
            self._wish = wish
        self.timeline.arrive(index)

    def _grant(self, wish: Wish) -> None:
        if wish.level is None:
            self.cut(wish.k)
        else:
            self.cut(level=wish.level)
        if wish.drill and wish.drill.place in self.shown.ids:
            self.cut(wish.drill.at)
            self.drill(self.shown.ids.get_loc(wish.drill.place))
            self._k_outside = wish.k
            self.cut_into(wish.drill.parts)


def _has_heavy_stages(hierarchy: Hierarchy) -> bool:
    """Stages that hold tables of all pairs take too much memory to keep for scrubbing."""
    has_tables = hierarchy.settings.spatial or hierarchy.settings.method != "modular"
    return has_tables and len(hierarchy.ids) > _MOST_PLACES_WITH_TABLES
