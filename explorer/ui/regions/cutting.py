"""Where the hierarchy on show is cut, and what its regions are called."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd
import param

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.errors import ExplorerError
from explorer.footprints import memory_needed
from explorer.plots.maps.basemap import Basemap
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Annotations, Cut
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.rule import Rule
from explorer.regions.periods.tracking import fit_periods
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.regions.scene import Choice, Drill, Order, Scene, make_scene, prepared_scene
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.readiness import Model

_PERIODS = "Fitting each period"
_PARTS_AT_FIRST = 3  # of a region that is drilled into


class RegionCutting(Model):
    """`scene` is all that is on show. Each method orders another, which may take a job to make.

    `k` and `level` follow the scene. Under a rule, they are those of as many regions by number.
    """

    hierarchy = param.ClassSelector(class_=Hierarchy, doc="That of the stage on show.")
    scene: param.Parameter[Scene | None] = param.Parameter(None)
    k = param.Integer(5, doc="The number of regions asked for, or that gives the parts.")
    level = param.Number(0.5)

    def __init__(self, jobs: Jobs, belongings: Belongings, **params: Any) -> None:
        super().__init__(**params)
        self.belongings, self._jobs = belongings, jobs
        self.choice = Choice()  # what was last asked for
        self._check: Check | None = None
        self._cutting, self._tracking = object(), object()

    @property
    def on_show(self) -> Scene:
        """The scene, for those who ask only once there is one."""
        assert self.scene
        return self.scene

    @property
    def partition(self) -> Partition:
        """The regions on the map. After drilling, they are the parts of one region."""
        return self.on_show.partition

    @property
    def shown(self) -> Hierarchy:
        """The hierarchy that those regions are cut from: that of the period on show, if any."""
        assert self.partition.hierarchy
        return self.partition.hierarchy

    @property
    def section(self) -> pd.Series:
        """Each place's region on the map. After drilling, places outside have 0."""
        return self.partition.section.rename(f"k{self.k}")

    @property
    def focus(self) -> Array | None:
        """A mask of the places drilled into, or None."""
        return self.on_show.focus

    @property
    def cuts(self) -> Array:
        """The k that first gives one region among the places in focus, then two, and so on."""
        return self.on_show.cuts

    @property
    def is_busy(self) -> bool:
        """Whether another scene is on its way."""
        return any(map(self._jobs.is_running, (self._cutting, self._tracking)))

    @property
    def basemap(self) -> Basemap:
        return self.on_show.basemap

    @property
    def colours(self) -> list[str]:
        """The colour of each region number of `section`."""
        return self.on_show.colours

    def cut(self, k: int | None = None, level: float | None = None) -> None:
        """Cut by a number of regions among all places, or by a level."""
        if self.scene is None:
            return
        if drill := self.scene.choice.drill:
            k = k or self.shown.count_at(level or 0)
            self.choose(drill=drill._replace(parts=int((self.cuts <= k).sum())))
        else:
            self.choose(cut=Cut(k, level))

    def cut_into(self, count: int) -> None:
        """Cut so that the map shows this many regions, or parts of the region drilled into."""
        if self.scene is not None:
            self.cut(k=int(self.cuts[:count][-1]))

    def cut_by_rule(self, rule: Rule) -> None:
        self.choose(cut=Cut(rule=rule), drill=None)

    def drill(self, place: int | None) -> None:
        """Look at the parts of a place's region alone, or with None at all places again."""
        if place is None:
            self.choose(drill=None)
            return
        members = self.partition.members.get(self.partition.numbers[place], ())
        if len(members) > 1:
            # A region by rule is no cluster, so no section narrows it down at first.
            at = 1 if self.partition.cut.rule else self.k
            self.choose(drill=Drill(self.shown.ids[place], at, _PARTS_AT_FIRST))

    def step_to(self, period: str | None) -> None:
        """Show one period, or with None all of them together."""
        self.choose(period=period, drill=None)

    def choose(self, **changes: Any) -> None:
        self.choice = self.choice._replace(**changes)
        self._update()

    def annotate(self, **changes: Any) -> None:
        """Change the names, captions or comparison. They stay with the data for the visit."""
        dataset = self.on_show.order.hierarchy.dataset
        if compared := self.annotations.compared:  # those of a saved run are listed nowhere else
            self.belongings.add_groups(dataset, compared)
        self.belongings.annotations[dataset] = replace(self.annotations, **changes)
        self._update()

    @property
    def annotations(self) -> Annotations:
        return self._annotations_of(self.on_show.whole.dataset)

    def _annotations_of(self, dataset: Dataset | None) -> Annotations:
        return (dataset and self.belongings.annotations.get(dataset)) or Annotations()

    def rename(self, region: int, name: str) -> None:
        try:
            current = replace(self.partition, annotations=self.annotations)
            names = current.renamed({region: name}).annotations.names
        except ExplorerError as error:
            self._jobs.error = str(error)
        else:
            self._jobs.error = ""
            self.annotate(names=names)

    def use_check(self, check: Check) -> None:
        """Give the table each region's stability."""
        if check is not self._check:
            self._check = check
            self._update()

    def track(self) -> None:
        """Fit each period, unless that is done or under way."""
        hierarchy = self.hierarchy
        if hierarchy is None or not hierarchy.dataset.periods:
            return
        is_done = self.belongings.analysis_of(hierarchy, _PERIODS) is not None
        if is_done or self._jobs.is_running(self._tracking):
            return

        def keep(fits: Mapping[str, Hierarchy]) -> None:
            self.belongings.add_analysis(hierarchy, _PERIODS, fits)
            self._update()

        self._jobs.start(
            self._tracking,
            lambda job: fit_periods(hierarchy, job.report),
            keep,
            _PERIODS,
            self._stay,
            memory=memory_needed(hierarchy.dataset, hierarchy.settings),
        )

    def _order(self, hierarchy: Hierarchy | None = None) -> Order:
        """All that decides the next scene, as values that a worker may read."""
        hierarchy = hierarchy or self.hierarchy
        assert hierarchy
        return Order(
            hierarchy,
            self.choice,
            self._annotations_of(hierarchy.dataset),
            self.belongings.analysis_of(hierarchy, _PERIODS),
            self._check,
        )

    def _update(self) -> None:
        """Bring the scene up to the last order. While a slider moves, each job runs to its end."""
        if self.scene is None or not self.is_ready:
            return
        order, basemap = self._order(), self.scene.basemap
        if order.choice.period is not None and order.hierarchy.is_final:
            self.track()
        if order == self.scene.order:
            self._jobs.drop(self._cutting)
        elif order.is_quick:
            self._jobs.drop(self._cutting)
            self._present(make_scene(order, basemap))
        elif not self._jobs.is_running(self._cutting):
            self._jobs.start(
                self._cutting,
                lambda _: prepared_scene(order, basemap),
                self._arrive,
                "Cutting",
                self._stay,
                is_brief=True,
            )

    def _arrive(self, scene: Scene) -> None:
        if scene.order.hierarchy is self.hierarchy:
            self._present(scene)
        self._update()

    def _present(self, scene: Scene, **more: Any) -> None:
        old = self.scene
        if old and old.focus is not None and scene.focus is not None:
            # The map zooms when it is given another mask.
            is_same = len(old.focus) == len(scene.focus) and (old.focus == scene.focus).all()
            scene = replace(scene, focus=old.focus) if is_same else scene
        self.belongings.cuts[scene.order.hierarchy] = scene.choice.cut
        partition = scene.partition
        assert partition.hierarchy
        k = partition.cut.k or partition.count
        level = partition.hierarchy.level_at(k) if partition.level is None else partition.level
        self.param.update(hierarchy=scene.order.hierarchy, scene=scene, k=k, level=level, **more)

    def _stay(self) -> None:
        """After a cancel or a refusal, ask for no more than is on show."""
        if self.scene:
            self.choice, order = self.scene.choice, self.scene.order
            self.belongings.annotations[order.hierarchy.dataset] = order.annotations
            self.scene = replace(self.scene, order=order._replace(choice=self.choice))
