"""Further work on a finished hierarchy, done when a panel first asks for it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd
import param

from explorer.footprints import memory_needed
from explorer.regions.checking.cross_validation import Check, check_regions
from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import max_places, region_stages
from explorer.regions.partitions.overlaps import modularity_section
from explorer.ui.jobs.jobs import Job, Jobs
from explorer.ui.regions.model import Regions
from explorer.ui.style.text import link


class RegionAnalyses(param.Parameterized):
    """Each method returns None until its result is there, and `arrived` then fires."""

    arrived = param.Event()

    def __init__(self, regions: Regions, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._regions, self._jobs = regions, jobs
        self._under_way: tuple[Hierarchy, str] | None = None
        self._stopped: set[tuple[Hierarchy, str]] = set()
        # A new search makes the work on the last fit moot.
        regions.timeline.param.watch(lambda _: jobs.drop(self), "last")

    def check(self, start: bool = True) -> Check | None:
        return self._result(
            "Refitting with pairs held out",
            lambda h, job: check_regions(h, on_step=job.report),
            lambda h: memory_needed(h.dataset, h.settings, check=True),
            start,
        )

    def figures(self) -> dict[str, pd.Series] | None:
        """The sections of the paper's four figures, by title."""
        return self._result("Fitting the paper’s figures", _paper_figures, _figures_memory, True)

    def waiting(self) -> str:
        """Why a result is not there, as markup. A click on its link should `carry_on`."""
        if not self._regions.is_finished:
            return "This needs the search to be at its end."
        if self._stopped and not self._jobs.is_running(self):
            return f"This was stopped. {link('on', 0, 'Carry on')}"
        return "This is being worked out."

    def carry_on(self, *_: Any) -> None:
        self._stopped.clear()
        self.param.trigger("arrived")

    def _result(
        self,
        label: str,
        work: Callable[[Hierarchy, Job], Any],
        memory: Callable[[Hierarchy], int],
        start: bool,
    ) -> Any:
        hierarchy = self._regions.shown
        key, belongings = (hierarchy, label), self._regions.belongings
        known = belongings.analysis_of(hierarchy, label)
        is_under_way = key == self._under_way and self._jobs.is_running(self)
        is_due = not (is_under_way or known is not None or key in self._stopped)
        if start and is_due and self._regions.is_finished:

            def stopped() -> None:
                self._stopped = {other for other in self._stopped if other[0] is hierarchy} | {key}
                self.param.trigger("arrived")

            def keep(result: Any) -> None:
                belongings.add_analysis(hierarchy, label, result)
                self.param.trigger("arrived")

            self._under_way = key
            self._jobs.start(
                self,
                lambda job: work(hierarchy, job),
                keep,
                label,
                stopped,
                memory=memory(hierarchy),
            )
        return known


def _figures_memory(hierarchy: Hierarchy) -> int:
    """The figures need one more fit: with distance if this one is without, and the reverse."""
    data, settings = hierarchy.dataset, hierarchy.settings
    if not data.has_distances:
        return 0
    return memory_needed(data, replace(settings, spatial=not settings.spatial))


def _paper_figures(hierarchy: Hierarchy, job: Job) -> dict[str, pd.Series]:
    data, settings = hierarchy.dataset, hierarchy.settings

    def fitted(spatial: bool) -> Hierarchy:
        if spatial == settings.spatial:
            return hierarchy
        as_in_the_paper = {"spatial": spatial, "decay": "bins"}
        for stage in region_stages(data, **settings.describe() | as_in_the_paper):
            job.report(stage.done)
        return stage.hierarchy()

    plain = fitted(False)
    figures = {
        "Modularity": modularity_section(data),
        "Hierarchy": plain.section(5),
        "Finer": plain.section(12),
    }
    if data.has_distances and len(data.names) <= max_places(replace(settings, spatial=True)):
        spatial = fitted(True)
        is_doubtful = no_hierarchy_note(spatial.settings) in spatial.notes
        title = "Space-independent, maybe chance" if is_doubtful else "Space-independent"
        figures[title] = spatial.section(5)
    return figures
