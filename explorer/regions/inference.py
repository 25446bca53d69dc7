"""From flows to a hierarchy."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from explorer.data.components import Components
from explorer.data.dataset import Dataset, require_dataset
from explorer.declaring import takes
from explorer.errors import ExplorerError, some
from explorer.regions.checking.held_out import no_hierarchy_note, shows_hierarchy
from explorer.regions.fitted import paper, search
from explorer.regions.fitted.free_strengths import free_stages
from explorer.regions.hierarchy import Hierarchy, Stage
from explorer.regions.modular import fit
from explorer.regions.settings import RegionSettings
from explorer.stopping import interruptible_steps, interruptibly

_MAX_PLACES = {"modular": fit.MAX_PLACES, "search": search.MAX_PLACES, "paper": paper.MAX_PLACES}
_MAX_TESTED_PAIRS = 30_000


@takes(RegionSettings)
def infer_regions(data: Dataset, **settings: Any) -> Hierarchy:
    """Find nested regions whose places exchange more than their sizes suggest.

    This fits the model of Sobolevsky, "Inferring hierarchical structure of spatial and generic
    complex networks through a modeling framework". Any flows give regions, even noise;
    `check_regions` tells whether they are real.

    Parameters
    ----------
    data : Dataset
        The flows, from `load`.
    **settings

    Returns
    -------
    Hierarchy
        Its `section(k)` gives each place's region.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> ex.infer_regions(data).section(k=5).nunique()
    5
    """
    return interruptibly(lambda: last_hierarchy(region_stages(data, **settings)))


def last_hierarchy(stages: Iterable[Stage]) -> Hierarchy:
    """Run a search to its end, and return the final hierarchy."""
    return deque(stages, maxlen=1)[0].hierarchy()


@takes(RegionSettings)
def region_stages(data: Dataset, **settings: Any) -> Iterator[Stage]:
    """Run the search of `infer_regions` one step at a time.

    Parameters
    ----------
    data : Dataset
        The flows, from `load`.
    **settings

    Returns
    -------
    iterator of Stage
        Each has `done`, the share of the work from 0 to 1, and `hierarchy()`, which builds the best
        hierarchy so far.

    Examples
    --------
    >>> import explorer as ex
    >>> data = ex.load("florentine")
    >>> *_, last = ex.region_stages(data)
    >>> last.hierarchy().is_final
    True
    """
    chosen = RegionSettings(**settings)
    _check_data(require_dataset(data), chosen)
    notes = Components.of(data.flows.weights).notes(data)
    if chosen.spatial and data.unplaced and data.own_distances is None:
        notes.append(
            "Nodes without a place, put at the centre of those that they have flow with: "
            f"{len(data.unplaced):,} ({some(data.unplaced, 12)})."
        )
    if not chosen.spatial and {"decay", "hold_decay"} & set(chosen.changes()):
        notes.append("The settings of g(d) have no effect, since the fit is not spatial.")
    if chosen.method != "modular":
        return interruptible_steps(free_stages(data, chosen, tuple(notes)))
    stages = fit.modular_stages(data, chosen, tuple(notes))
    return interruptible_steps(_with_significance_test(stages, data, chosen))


def max_places(settings: RegionSettings) -> int:
    most = _MAX_PLACES[settings.method]
    return min(most, fit.MAX_SPATIAL_PLACES) if settings.spatial else most


def _check_data(data: Dataset, settings: RegionSettings) -> None:
    if len(data.names) > max_places(settings):
        fit_name = f"the method {settings.method}"
        if settings.spatial:
            fit_name = f"a spatial fit by {fit_name}"
        raise ExplorerError(
            f"{data.title} has {len(data.names):,} places; "
            f"{fit_name} is limited to {max_places(settings):,}."
        )
    if data.flows.weights.nnz == 0:
        raise ExplorerError(f"{data.title} has no flow between two different places.")
    if settings.loops and not data.flows.loops.any():
        raise ExplorerError(f"{data.title} has no loops to fit.")
    if settings.spatial:
        data.require_distances()


def _with_significance_test(
    stages: Iterator[Stage], data: Dataset, settings: RegionSettings
) -> Iterator[Stage]:
    """Pass the stages on. On small data, add a warning if the final regions may be noise."""
    pairs = len(data.names) ** 2 if settings.spatial else data.flows.weights.nnz
    for stage in stages:
        if stage.done == 1 and pairs <= _MAX_TESTED_PAIRS and not shows_hierarchy(data, settings):
            stage = Stage(1.0, partial(_with_note, stage))
        yield stage


def _with_note(stage: Stage) -> Hierarchy:
    hierarchy = stage.hierarchy()
    return replace(hierarchy, notes=(no_hierarchy_note(hierarchy.settings), *hierarchy.notes))
