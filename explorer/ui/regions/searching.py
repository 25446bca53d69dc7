"""The search for a hierarchy, and the map that its steps are drawn on."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

from explorer.data.dataset import Dataset
from explorer.footprints import memory_needed
from explorer.plots.maps.basemap import Basemap, basemap_for, basemap_of_data
from explorer.regions.hierarchy import Hierarchy, Stage
from explorer.regions.inference import region_stages
from explorer.regions.settings import RegionSettings
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.state.results import Results

_MOST_PLACES_WITH_TABLES = 1_500


class Searched(NamedTuple):
    """The steps so far, and the end if that is known. A fit that was opened has no steps."""

    stages: tuple[Stage, ...]
    fit: Hierarchy | None

    @property
    def last(self) -> int | None:
        return len(self.stages) - 1 if self.stages and self.stages[-1].done == 1 else None


@dataclass(frozen=True)
class Search(Request[Searched]):
    """The search as far as a step, or else its end. Once begun, it goes on to the end."""

    dataset: Dataset
    settings: RegionSettings
    step: int | None = field(default=None, compare=False)

    label = "Searching"
    outlasts_tab: ClassVar[bool] = True
    most_kept: ClassVar[int] = 3

    @property
    def memory(self) -> int:
        return memory_needed(self.dataset, self.settings)

    def is_answered_by(self, result: Searched) -> bool:
        if self.step is None:
            return result.fit is not None
        return self.step < len(result.stages) or result.last is not None

    def stream(self, job: Job, earlier: Searched | None) -> Iterator[Searched]:
        known, stages = earlier or Searched((), None), list[Stage]()
        for stage in region_stages(self.dataset, **self.settings.describe()):
            job.report(stage.done)
            stages.append(stage)
            if stage.done < 1 and len(stages) > len(known.stages):
                yield Searched(tuple(stages), known.fit)
        if self._has_heavy_stages and job.request.step is None:
            stages = []
        # A fit that is known stays, with its checks. One that was saved may differ from today's.
        yield Searched(tuple(stages), known.fit or stage.hierarchy())

    @property
    def _has_heavy_stages(self) -> bool:
        """Stages that hold tables of all pairs take too much memory to keep for scrubbing."""
        has_tables = self.settings.spatial or self.settings.method != "modular"
        return has_tables and len(self.dataset.names) > _MOST_PLACES_WITH_TABLES

    def searched(self, results: Results) -> Searched:
        """Ask for the search. Its end is the visitor's own fit, if there is one."""
        known = results.belongings.result_of(self.dataset, self.settings)
        cached = results.peek(self) or Searched((), None)
        if known and known.is_final and cached.fit is not known:
            results.put(self, cached._replace(fit=known))
        return results.get(self) or cached


@dataclass(frozen=True)
class BuildStep(Request[Hierarchy]):
    dataset: Dataset
    settings: RegionSettings
    step: int
    stage: Stage = field(compare=False)

    most_kept: ClassVar[int] = 3

    def work(self, job: Job) -> Hierarchy:
        return self.stage.hierarchy()


@dataclass(frozen=True)
class DrawMap(Request[Basemap]):
    """Data without places is laid out by its finished hierarchy, or until then by its flows."""

    subject: Dataset | Hierarchy

    most_kept: ClassVar[int] = 3

    def work(self, job: Job) -> Basemap:
        if isinstance(self.subject, Hierarchy):
            return basemap_for(self.subject)
        return basemap_of_data(self.subject)
