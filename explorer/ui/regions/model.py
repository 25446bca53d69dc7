"""A search for a hierarchy of places."""

from dataclasses import replace
from enum import Enum
from typing import Any

import numpy as np
import param

from explorer.data.dataset import Dataset
from explorer.footprints import memory_needed
from explorer.plots.maps.basemap import basemap_for
from explorer.regions.hierarchy import Hierarchy, Stage
from explorer.regions.inference import region_stages
from explorer.regions.partitions.cut import Annotations, Cut
from explorer.regions.settings import RegionSettings
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.regions.cutting import RegionCutting
from explorer.ui.regions.scene import Choice, Order, Scene, prepared_scene
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.player import Timeline
from explorer.ui.state.readiness import Readiness

_MOST_PLACES_WITH_TABLES = 1_500


class Panel(Enum):
    TABLE = "Table"
    DENDROGRAM = "Dendrogram"
    FIGURES = "Four figures"
    HOW_MANY = "How many?"
    FIT = "Fit"
    COMPARE = "Compare"
    OVER_TIME = "Over time"


def panels_for(dataset: Dataset | None) -> list[Panel]:
    return [own for own in Panel if own is not Panel.OVER_TIME or (dataset and dataset.periods)]


class Regions(RegionCutting):
    """A new search is followed live, and its stages can then be played and scrubbed."""

    settings: param.Parameter[RegionSettings] = param.Parameter(RegionSettings())
    panel = param.Parameter(Panel.TABLE, doc="The panel beside the map.")

    def __init__(self, jobs: Jobs, belongings: Belongings, **params: Any) -> None:
        super().__init__(jobs, belongings, **params)
        self.timeline = Timeline(speed=5)
        self._searching, self._rooting = object(), object()
        self._asked: Dataset | None = None
        self._stages: list[Stage] = []
        self._final: Hierarchy | None = None
        self._is_following = False
        self._wished_step: int | None = None
        jobs.on_poll(self._tick)
        self.timeline.param.watch(lambda *_: setattr(jobs, "busy", True), ["wanted", "playing"])

    @property
    def is_finished(self) -> bool:
        return self.hierarchy is not None and self.hierarchy is self._final

    @property
    def has_stages(self) -> bool:
        """A result that was opened has none, and so no step's number."""
        return bool(self._stages)

    @property
    def step(self) -> int | None:
        """The stage on show, if the visitor has stopped at one before the last."""
        is_resting = bool(self._stages) and not self.timeline.playing and self.timeline.shown >= 0
        return self.timeline.shown if is_resting and not self.timeline.at_end else None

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
        self._jobs.drop(self._rooting, self._cutting, self._tracking)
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
        self._jobs.drop(self._searching, self._cutting, self._tracking)
        self._asked, self._stages, self._final = hierarchy.dataset, [], None
        self.param.update(settings=hierarchy.settings, readiness=Readiness.WORKING)
        self.belongings.add_fit(hierarchy)
        self.timeline.rewind(1)
        self.timeline.last = 0 if hierarchy.is_final else None
        order = self._order(hierarchy)
        self._jobs.start(
            self._rooting,
            lambda _: prepared_scene(order, basemap_for(hierarchy)),
            lambda scene: self._show(scene, 0),
            stopped=lambda: setattr(self, "readiness", Readiness.STOPPED),
        )

    def reopen(self, hierarchy: Hierarchy) -> None:
        """Show a hierarchy with the cut, names and comparison that it last had, if any."""
        cut = self.belongings.cut_of(hierarchy)
        if cut and hierarchy is not self.hierarchy:
            self.choice = Choice(cut)
        elif hierarchy.dataset is not self._asked:
            self._leave_data()
        if hierarchy.annotations != Annotations():
            self.belongings.annotations.setdefault(hierarchy.dataset, hierarchy.annotations)
        self.open(hierarchy)

    def _leave_data(self) -> None:
        """Of the choices for one data set, only a number of regions suits the next."""
        cut = self.choice.cut
        if cut.level is not None and self.scene:
            cut = Cut(self.scene.whole.count)
        self.choice = Choice(cut) if cut.k else Choice()

    def turn_to(self, dataset: Dataset) -> None:
        """Fit other flows with the settings at hand, less those that the data cannot serve."""
        if dataset is not self._asked:
            spatial = self.settings.spatial and dataset.has_distances
            loops = self.settings.loops and bool(dataset.flows.loops.any())
            old = self._asked
            if not (old and old.title == dataset.title and old.checksum == dataset.checksum):
                self._leave_data()
            self.show_fit(dataset, replace(self.settings, spatial=spatial, loops=loops))

    def show_fit(self, dataset: Dataset, settings: RegionSettings) -> None:
        """Open the visitor's fit with these settings, or else make it."""
        if earlier := self.belongings.fit_of(dataset, settings):
            self.open(earlier)
        else:
            self.fit(dataset, settings)

    def show_step(self, dataset: Dataset, settings: RegionSettings, step: int) -> None:
        """Go to a stage of the search at hand, or else search as far as `wish_for` has said."""
        is_same = dataset is self._asked and settings == self.settings
        if is_same and self.is_ready and step < len(self._stages):
            self._wished_step = None
            self.timeline.seek(step)
            self._update()
        else:
            self.fit(dataset, settings)

    def try_again(self) -> None:
        self.fit()

    def wish_for(self, choice: Choice, step: int | None) -> None:
        """Say how to show the next hierarchy. Without a step, its search is followed to the end."""
        self.choice, self._wished_step = choice, step

    def _ended(self) -> None:
        self.timeline.last = len(self._stages) - 1

    def _stopped(self) -> None:
        """Keep the stages that there are, and the controls true to what is on show."""
        self.timeline.pause()
        if self._stages:
            if self.is_ready and self.hierarchy:
                self.belongings.add_fit(self.hierarchy)
            return
        if self.hierarchy and self.hierarchy.dataset is self._asked:
            self.open(self.hierarchy)
        else:
            self.readiness = Readiness.STOPPED

    def _tick(self) -> bool:
        timeline, is_searching = self.timeline, self._jobs.is_running(self._searching)
        if not is_searching and self._wants_missing_stages():
            plays_again = not self._stages and timeline.wanted <= max(timeline.shown, 0)
            self.fit()
            self._is_following = not plays_again
            return True
        if not self._stages:
            return False
        # The final stage is shown only once the timeline knows that it is the last.
        newest = len(self._stages) - 1
        newest -= is_searching and self._stages[newest].done == 1
        self._advance(newest, is_searching)
        if timeline.playing and timeline.shown == timeline.wanted == newest and not is_searching:
            timeline.playing = timeline.last is None  # a cancelled search begins again
        self._is_following &= timeline.playing  # or the next Play would jump to the end
        is_waiting = self._wished_step is not None and timeline.playing
        is_behind = timeline.shown != timeline.wanted and not is_waiting
        if is_behind and timeline.wanted <= newest and not self._jobs.is_running(self._rooting):
            self._root(timeline.wanted)
        is_at_rest = not (is_searching or timeline.playing or timeline.shown != timeline.wanted)
        if is_at_rest and self.is_ready and self.hierarchy and _has_heavy_stages(self.hierarchy):
            self.open(self.hierarchy)
        return timeline.playing

    def _wants_missing_stages(self) -> bool:
        """An opened result has no stages, and a cancelled search lacks its last ones."""
        timeline, newest = self.timeline, len(self._stages) - 1
        if not self._stages:
            return timeline.playing or timeline.wanted > max(timeline.shown, 0)
        plays_on = timeline.playing and timeline.shown == timeline.wanted == newest
        return timeline.last is None and (plays_on or timeline.wanted > newest)

    def _advance(self, newest: int, is_searching: bool) -> None:
        timeline = self.timeline
        was_cancelled = timeline.last is None and not is_searching
        timeline.horizon = max(newest, 0) + was_cancelled  # so that End can go on
        self._is_following &= timeline.playing
        step = self._wished_step
        if step is not None and self._is_following:  # wait for the stage that an address names
            if step <= newest or not is_searching:
                timeline.seek(min(step, newest))
            return
        timeline.tick()
        keeps_up = timeline.unpainted < 2 or not is_searching
        if (self._is_following and keeps_up) or (timeline.wanted > newest and not is_searching):
            timeline.wanted = max(newest, 0)

    def _root(self, index: int) -> None:
        stage, known, basemap = self._stages[index], self._final, self.scene and self.basemap
        is_last, old = index == self.timeline.last, self.hierarchy and self.hierarchy.dataset

        choice, annotations = self.choice, self._annotations_of(self._asked)
        earlier = self._asked and self.belongings.fit_of(self._asked, self.settings)

        def work(_: Job) -> Scene:
            hierarchy = known if is_last and known else stage.hierarchy()
            if is_last and earlier and _are_the_same_fit(earlier, hierarchy):
                hierarchy = earlier  # its checks and the fits of its periods still hold
            # Figures, and their zoom, stay for as long as the basemap does.
            stays = hierarchy.dataset is old and (hierarchy.dataset.places or not is_last or known)
            order = Order(hierarchy, choice, annotations, None, None)
            return prepared_scene(order, basemap if basemap and stays else basemap_for(hierarchy))

        def give_up() -> None:
            self._jobs.drop(self._searching)
            self._stages = []
            self._stopped()

        self._jobs.start(
            self._rooting, work, lambda scene: self._show(scene, index), stopped=give_up
        )

    def _show(self, scene: Scene, index: int) -> None:
        hierarchy = scene.order.hierarchy
        if index == self.timeline.last:
            self._final = hierarchy
            self.belongings.add_fit(hierarchy)
        self._wished_step = None
        with param.parameterized.batch_call_watchers(self):
            if self.panel not in panels_for(hierarchy.dataset):
                self.panel = Panel.TABLE
            self._present(scene, settings=hierarchy.settings, readiness=Readiness.READY)
            self._update()  # the visitor may have chosen anew meanwhile
        self.timeline.arrive(index)


def _are_the_same_fit(one: Hierarchy, other: Hierarchy) -> bool:
    """A fit that another release saved can differ from today's, whatever its settings."""
    is_same_tree = np.array_equal(one.merges.parts, other.merges.parts)
    return is_same_tree and one.objective_value == other.objective_value


def _has_heavy_stages(hierarchy: Hierarchy) -> bool:
    """Stages that hold tables of all pairs take too much memory to keep for scrubbing."""
    has_tables = hierarchy.settings.spatial or hierarchy.settings.method != "modular"
    return has_tables and len(hierarchy.ids) > _MOST_PLACES_WITH_TABLES
