"""Further work on a finished hierarchy, which a panel asks for while it is open."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import pandas as pd

from explorer.data.dataset import Dataset
from explorer.footprints import memory_needed
from explorer.region_calls import cut_regions
from explorer.regions.checking.cross_validation import Check, check_regions
from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.inference import max_places, region_stages
from explorer.regions.partitions.edits import edit_outcomes
from explorer.regions.partitions.overlaps import modularity_section
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.review import review_sentences
from explorer.regions.partitions.rule import Rule
from explorer.regions.periods.tracking import fit_periods
from explorer.regions.settings import RegionSettings
from explorer.ui.jobs.jobs import Job
from explorer.ui.jobs.request import Request
from explorer.ui.regions.slicing import Sliced
from explorer.ui.state.results import Results

Figures = tuple[tuple[str, pd.Series | None], ...]  # sections by title; None is on its way
_FIGURES = "Fitting the paper’s figures"


@dataclass(frozen=True)
class CheckFit(Request[Check]):
    hierarchy: Hierarchy

    label = "Refitting with pairs held out"
    outlasts_tab: ClassVar[bool] = True
    most_kept: ClassVar[int] = 20

    @property
    def memory(self) -> int:
        return memory_needed(self.hierarchy.dataset, self.hierarchy.settings, check=True)

    def work(self, job: Job) -> Check:
        return check_regions(self.hierarchy, on_step=job.report)


class Review(NamedTuple):
    """`leaning` also has each place's position, as `at`."""

    sentences: list[str]
    outcomes: list[str]
    leaning: pd.DataFrame


@dataclass(frozen=True)
class ReviewRegions(Request[Review]):
    """The edits are told of for the `whole`, to which they were made."""

    regions: Partition
    whole: Partition

    most_kept: ClassVar[int] = 2

    def work(self, job: Job) -> Review:
        leaning = self.regions.leaning()
        leaning = leaning.assign(at=self.regions.dataset.nodes.get_indexer(leaning.index))
        return Review(review_sentences(self.regions), edit_outcomes(self.whole), leaning)


@dataclass(frozen=True)
class FitPeriods(Request[Mapping[str, Hierarchy]]):
    """The hierarchy keeps the fits."""

    hierarchy: Hierarchy

    label = "Fitting each period"

    @property
    def is_instant(self) -> bool:
        return len(self.hierarchy.period_fits) == len(self.hierarchy.dataset.periods)

    @property
    def memory(self) -> int:
        return memory_needed(self.hierarchy.dataset, self.hierarchy.settings)

    def work(self, job: Job) -> Mapping[str, Hierarchy]:
        return fit_periods(self.hierarchy, job.report)


@dataclass(frozen=True)
class FitFigure(Request[Hierarchy]):
    dataset: Dataset
    settings: RegionSettings

    label = _FIGURES
    outlasts_tab: ClassVar[bool] = True

    @property
    def memory(self) -> int:
        return memory_needed(self.dataset, self.settings)

    def work(self, job: Job) -> Hierarchy:
        for stage in region_stages(self.dataset, **self.settings.describe()):
            job.report(stage.done)
        return stage.hierarchy()


@dataclass(frozen=True)
class Modularity(Request[pd.Series]):
    dataset: Dataset

    label = _FIGURES
    outlasts_tab: ClassVar[bool] = True

    def work(self, job: Job) -> pd.Series:
        return modularity_section(self.dataset)


def paper_figures(hierarchy: Hierarchy, results: Results) -> Figures:
    """They have their own form of g(d), and so do not depend on the settings of distance."""
    data, usual = hierarchy.dataset, RegionSettings()
    plain = replace(hierarchy.settings, spatial=False, decay=usual.decay, hold_decay=False)
    spatial = replace(plain, spatial=True, decay="bins")

    def fitted(settings: RegionSettings) -> Hierarchy | None:
        return (
            hierarchy if settings == hierarchy.settings else results.get(FitFigure(data, settings))
        )

    fit = fitted(plain)
    figures = [
        ("Modularity", results.get(Modularity(data))),
        ("Hierarchy", fit.section(5) if fit else None),
        ("Finer", fit.section(12) if fit else None),
    ]
    if data.has_distances and len(data.names) <= max_places(spatial):
        fit = fitted(spatial)
        is_doubtful = fit and no_hierarchy_note(spatial) in fit.notes
        title = "Space-independent, maybe chance" if is_doubtful else "Space-independent"
        figures.append((title, fit.section(5) if fit else None))
    return tuple(figures)


@dataclass(frozen=True)
class CutAlike(Request[Partition]):
    """Another fit, cut by the same rule, into as many regions, or into as many `parts`."""

    other: Hierarchy
    rule: Rule | None
    k: int
    parts: Partition | None

    @classmethod
    def like(cls, other: Hierarchy, sliced: Sliced) -> "CutAlike":
        parts = sliced.partition if sliced.drill else None
        return cls(other, sliced.partition.cut.rule, sliced.k, parts)

    @property
    def is_instant(self) -> bool:
        return self.rule is None

    def work(self, job: Job) -> Partition:
        if self.parts:
            places = self.parts.dataset.nodes[self.parts.numbers > 0]
            return _parts_among(self.other, places, self.parts.count)
        if self.rule is None:
            return cut_regions(self.other, self.k)
        contiguous = self.rule.contiguous and bool(self.other.dataset.places)
        least = self.rule.min_containment or 0
        possible = replace(self.rule, contiguous=contiguous, min_containment=least)
        return cut_regions(self.other, **vars(possible))


def _parts_among(hierarchy: Hierarchy, places: pd.Index, count: int) -> Partition:
    """The coarsest section of some places that has `count` parts, or else the finest."""
    is_among = hierarchy.nodes.isin(places)

    def section(k: int) -> pd.Series:
        return hierarchy.section(k).where(is_among, 0)

    cuts = range(1, hierarchy.most_regions + 1)
    k = 1 + bisect_left(cuts, count, key=lambda k: len(set(section(k)) - {0}))
    return Partition(hierarchy.dataset, section(k).to_numpy())
