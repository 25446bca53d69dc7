"""From flows to a hierarchy."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse.csgraph import connected_components

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset, require_dataset
from explorer.errors import ExplorerError
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import Merges
from explorer.regions.model import Problem
from explorer.regions.objectives import OBJECTIVES
from explorer.regions.paper import MAX_PLACES, paper_search
from explorer.regions.rooting import apply_root_rule
from explorer.regions.settings import RegionSettings


def infer_regions(
    data: Dataset, *, on_step: Callable[[], object] | None = None, **settings: Any
) -> Hierarchy:
    """Fit Sobolevsky's model, and root it where places hang at the most nearly equal depth.

    `settings` are the fields of `RegionSettings`. `on_step` is called after each step of the
    search, and may raise to stop it. Parts with no flow between them are fitted apart and join
    at h = 1.

    >>> import explorer as ex
    >>> ex.infer_regions(ex.load("us-state-flights")).section(k=5).nunique()
    5
    """
    checked, flows = RegionSettings(**settings), require_dataset(data).flows
    count = len(flows.ids)
    if count > MAX_PLACES:
        raise ExplorerError(
            f"{data.title} has {count:,} places; the paper's search is limited to {MAX_PLACES:,}."
        )
    components, notes = _connected_parts(data)
    # The search sees flows of mean size 1, so that their unit cannot matter.
    unit, objective = flows.weights.data.mean(), OBJECTIVES[checked.objective]
    observed = flows.observed()
    whole = Problem(observed / unit, flows.known(), objective)

    w_out, w_in, fits = np.zeros(count), np.zeros(count), []
    for number, places in enumerate(components):
        rng = np.random.default_rng([checked.seed, number])
        for step in paper_search(whole.among(places), rng):
            fit = step
            if on_step:
                on_step()
        fits.append((places, apply_root_rule(fit)))
    merges = Merges.of(fits, count)
    affinity = merges.affinity()
    for places, fit in fits:
        strengths = whole.among(places).fit_strengths(affinity[np.ix_(places, places)], fit.w_in)
        w_out[places], w_in[places] = np.sqrt(unit) * np.array(strengths)

    return Hierarchy(
        dataset=data,
        settings=checked,
        merges=merges,
        w_out=w_out,
        w_in=w_in,
        objective_value=objective.value(observed, whole.fitted(affinity, w_out, w_in)),
        baseline_value=objective.value(observed, whole.fitted(unit, *whole.fit_strengths(1.0))),
        notes=tuple(notes),
    )


def _connected_parts(data: Dataset) -> tuple[list[Array], list[str]]:
    """The groups of places that flows connect, the largest first."""
    _, labels = connected_components(data.flows.weights, directed=False)
    sizes = np.bincount(labels)
    parts = [np.flatnonzero(labels == label) for label in np.flatnonzero(sizes > 1)]
    if not parts:
        raise ExplorerError(f"{data.title} has no flow between two different places.")
    notes = []
    if len(parts) > 1:
        notes.append(f"{len(parts):,} parts have no flow between them, and join at h = 1.")
    if idle := int((sizes == 1).sum()):
        notes.append(f"Places without flow, which get region 0 and are not counted in k: {idle:,}.")
    return sorted(parts, key=len, reverse=True), notes
