"""From the state of the page Regions to all that it shows."""

from dataclasses import dataclass, replace

import pandas as pd

from explorer.data.dataset import Dataset
from explorer.plots.maps.basemap import Basemap
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.partitions.cut import Annotations, Cut
from explorer.regions.partitions.overlaps import are_same_places
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import scales_of
from explorer.regions.partitions.selection import Selection
from explorer.regions.settings import RegionSettings
from explorer.ui.regions.analyses import (
    CheckFit,
    CutAlike,
    Figures,
    FitPeriods,
    Review,
    ReviewRegions,
    paper_figures,
)
from explorer.ui.regions.searching import BuildStep, DrawMap, Search, Searched
from explorer.ui.regions.slicing import CutScales, Select, Slice, Sliced
from explorer.ui.regions.state import NO_FIT, SAVED, Regions, settings_with
from explorer.ui.state.belongings import Belongings
from explorer.ui.state.page import Scene
from explorer.ui.state.player import Timeline
from explorer.ui.state.results import Results
from explorer.ui.state.state import State


@dataclass(frozen=True, eq=False)
class RegionsScene(Scene):
    """Until the search has made a step, nothing is `sliced`, and the map has no colours.

    Attributes
    ----------
    regions : Regions
        The state, less what the data cannot serve.
    is_as_asked : bool
        Whether `sliced` is the state's, and no earlier step or cut.
    check, figures, other, alike, scales, review
        What the open panel needs: `other` is the fit to compare with, and `alike` its cut.
    """

    regions: Regions
    dataset: Dataset
    basemap: Basemap
    searched: Searched
    sliced: Sliced | None = None
    is_as_asked: bool = False
    has_next_step: bool = False
    check: Check | None = None
    figures: Figures = ()
    other: Hierarchy | None = None
    alike: Partition | None = None
    scales: tuple[Partition, ...] = ()
    review: Review | None = None
    selection: Selection | None = None

    @property
    def is_final(self) -> bool:
        return self.is_as_asked

    @property
    def timeline(self) -> Timeline | None:
        if self.sliced is None:
            return None
        step, last, made = self.sliced.asked.step, self.searched.last, len(self.searched.stages)
        if step is None:
            return Timeline(last or 0, last or 0, last or 0, 0)
        is_live = self.regions.step is None
        return Timeline(max(step, 0), max(made, 1), last, int(self.has_next_step), is_live)

    def keep_in(self, belongings: Belongings) -> None:
        if self.sliced and self.is_as_asked:
            belongings.latest = belongings.keep(self.sliced.asked.hierarchy, self.regions.cut)

    @property
    def partition(self) -> Partition:
        assert self.sliced
        return self.sliced.partition

    @property
    def section(self) -> pd.Series:
        """Each place's region on the map. After drilling, places outside have 0."""
        assert self.sliced
        return self.partition.section.rename(f"k{self.sliced.k}")


def regions_scene(state: State, results: Results) -> RegionsScene | None:
    dataset = state.of(Regions).data.loaded(results)
    if dataset is None:
        return None
    regions = served(state.of(Regions), dataset)
    searched, step, hierarchy = _step_of_search(regions, dataset, results)
    is_laid_out_by_fit = hierarchy and hierarchy.is_final and not dataset.places
    basemap = results.get(DrawMap(hierarchy if hierarchy and is_laid_out_by_fit else dataset))
    asked = sliced = None
    if hierarchy and basemap:
        asked = _slice(state.of(Annotations, dataset), regions, hierarchy, step, basemap, results)
        asked, sliced = _first_without_check(asked, results)
    sliced = sliced or _last_sliced(dataset, regions.settings, results)
    if sliced is None:
        basemap = basemap or results.peek(DrawMap(dataset))
        return RegionsScene(regions, dataset, basemap, searched) if basemap else None
    has_period = regions.period == sliced.period or not sliced.asked.hierarchy.is_final
    is_as_asked = sliced.asked == asked and step == _last_as_none(regions.step, searched)
    has_next_step = step is not None and _prepare_next_step(
        regions, dataset, searched, step, results
    )
    scene = RegionsScene(
        regions,
        dataset,
        sliced.basemap,
        searched,
        sliced,
        is_as_asked and has_period,
        has_next_step,
        selection=_selection(regions, sliced, results),
    )
    return _with_panel(scene, sliced, results)


def served(regions: Regions, dataset: Dataset) -> Regions:
    """The state without the choices that need distances, loops, places or periods, if none."""
    settings, cut, panel = regions.settings, regions.cut, regions.panel
    if settings.spatial and not dataset.has_distances:
        settings = replace(settings, spatial=False)
    if settings.loops and not dataset.flows.loops.any():
        settings = settings_with(settings, regions.method, loops=False)
    rule = cut.rule or regions.rule
    if rule.contiguous and not dataset.places:
        rule = replace(rule, contiguous=False, min_containment=rule.min_containment or 0)
    if panel == "over-time" and not dataset.periods:
        panel = "table"
    period = regions.period if regions.period in dataset.periods else None
    cut = Cut(rule=rule) if cut.rule else cut
    if regions.place is not None and regions.place not in dataset.flows.ids:
        regions = replace(regions, place=None, is_region=False)
    if regions.place is None:
        regions = replace(regions, picking="")
    return replace(regions, settings=settings, cut=cut, rule=rule, panel=panel, period=period)


def comparable_fits(belongings: Belongings, own: Hierarchy) -> list[Hierarchy]:
    """The visitor's other fits of the same places, the latest first."""
    return [
        fit
        for fit in reversed(belongings.results(Hierarchy))
        if (fit.dataset, fit.settings) != (own.dataset, own.settings)
        and are_same_places(fit.ids, own.ids)
    ]


def _last_as_none(step: int | None, searched: Searched) -> int | None:
    return (
        None if step is not None and searched.last is not None and step >= searched.last else step
    )


def _step_of_search(
    regions: Regions, dataset: Dataset, results: Results
) -> tuple[Searched, int | None, Hierarchy | None]:
    """The step that is asked for with its hierarchy, or else the newest that is at hand."""
    settings, step = regions.settings, regions.step
    if step == SAVED:
        saved = results.belongings.result_of(dataset, settings)
        if saved and not saved.is_final:
            return Searched((), None), SAVED, saved
        step = None
    goal = step + 1 if step is not None and results.ahead else step
    searched = Search(dataset, settings, goal).searched(results)
    step = _last_as_none(step, searched)
    if step is None and searched.fit:
        return searched, None, searched.fit
    if searched.stages:
        step = len(searched.stages) - 1 if step is None else min(step, len(searched.stages) - 1)
        if hierarchy := results.get(BuildStep(dataset, settings, step, searched.stages[step])):
            return searched, step, hierarchy
        for built, hierarchy in results.latest(BuildStep):
            if (built.dataset, built.settings) == (dataset, settings) and regions.step is None:
                return searched, built.step, hierarchy
    return searched, None, None


def _prepare_next_step(
    regions: Regions, dataset: Dataset, searched: Searched, step: int, results: Results
) -> bool:
    """Whether Play could move on."""
    if step == SAVED or step + 1 == searched.last:
        return True
    if not results.ahead or step + 1 >= len(searched.stages):
        return False
    request = BuildStep(dataset, regions.settings, step + 1, searched.stages[step + 1])
    return results.get(request) is not None


def _slice(
    annotations: Annotations,
    regions: Regions,
    hierarchy: Hierarchy,
    step: int | None,
    basemap: Basemap,
    results: Results,
) -> Slice:
    fits = None
    if hierarchy.is_final and hierarchy.dataset.periods:
        periods = FitPeriods(hierarchy)
        if periods.is_instant or regions.period or regions.panel == "over-time":
            fits = results.get(periods)
    shown = fits[regions.period] if fits and regions.period else hierarchy
    check = results.peek(CheckFit(shown))
    return Slice(
        hierarchy, step, basemap, regions.cut, regions.period, regions.drill, bool(fits), check,
        annotations,
    )  # fmt: skip


def _first_without_check(asked: Slice, results: Results) -> tuple[Slice, Sliced | None]:
    """A rule is searched for again in each refit, and the map does not wait for that."""
    if not (asked.check and asked.cut.rule):
        return asked, results.get(asked)
    plain = replace(asked, check=None)
    sliced = results.get(plain)
    checked = results.get(asked) if sliced else None
    return (asked, checked) if checked else (plain, sliced)


def _last_sliced(dataset: Dataset, settings: RegionSettings, results: Results) -> Sliced | None:
    """What stands in while a step or a cut of the same search is on its way."""
    for asked, sliced in results.latest(Slice):
        if asked.hierarchy.dataset is dataset and asked.hierarchy.settings == settings:
            return sliced
    return None


def _selection(regions: Regions, sliced: Sliced, results: Results) -> Selection | None:
    if regions.place is None:
        return None
    place = sliced.shown.ids.get_loc(regions.place)
    if sliced.focus is not None and not sliced.focus[place]:
        return None
    # A card is of one place, also while its whole region is selected.
    is_region = regions.is_region and regions.panel != "place"
    return results.get(Select(sliced.partition, place, is_region))


def _with_panel(scene: RegionsScene, sliced: Sliced, results: Results) -> RegionsScene:
    panel, shown = scene.regions.panel, sliced.shown
    if panel == "compare" and not sliced.asked.annotations.compared:
        fits, number = comparable_fits(results.belongings, shown), scene.regions.other
        chosen = [fit for fit in fits if results.belongings.number_of(fit) == number] or fits
        if chosen and number != NO_FIT:
            alike = results.get(CutAlike.like(chosen[0], sliced))
            scene = replace(scene, other=chosen[0], alike=alike)
    if panel == "nesting" or (panel == "place" and scene.selection):
        usual = results.get(CutScales(shown, sliced.asked.annotations))
        if usual is not None:
            scene = replace(scene, scales=tuple(scales_of(sliced.partition, usual)))
    if panel == "review":
        scene = replace(scene, review=results.get(ReviewRegions(sliced.partition, sliced.whole)))
    if not shown.is_final:
        return scene
    if panel == "figures":
        scene = replace(scene, figures=paper_figures(shown, results))
    ask = results.get if panel in ("how-many", "fit") else results.peek
    return replace(scene, check=ask(CheckFit(shown)))
