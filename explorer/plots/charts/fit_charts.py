"""How well a hierarchy fits, as HoloViews charts."""

from typing import Any

import holoviews as hv
import numpy as np

from explorer.plots import palette
from explorer.plots.charts.distributions import styled
from explorer.regions.checking.cross_validation import Check
from explorer.regions.hierarchy import Hierarchy

_LARGEST = 500
_MOST_POINTS = 4_000
_BOKEH = {"backend": "bokeh"}


def by_k_charts(check: Check) -> tuple[Any, Any]:
    return (
        _by_k_chart(check, "held_out", "held-out misfit"),
        _by_k_chart(check, "stability", "stability"),
    )


def _by_k_chart(check: Check, measure: str, label: str) -> Any:
    """A column of `Check.by_k` against k, with the suggestion as a line."""
    values = check.by_k[measure]
    if measure == "held_out" and values.iloc[0]:
        values = values / values.iloc[0]
    points = (values.index, values.to_numpy())
    layers = (
        hv.VLine(check.suggested_k).opts(
            color=palette.BASELINE, line_dash="dashed", line_width=2, **_BOKEH
        )
        * hv.Curve(points, "k", measure).opts(color=palette.BEST, line_width=2.5, **_BOKEH)
        * hv.Scatter(points, "k", measure).opts(color=palette.BEST, size=7, **_BOKEH)
    )
    most = values.index.max()
    ticks = [k for k in (1, 2, 5, 20, 50, *(10**power for power in range(1, 6))) if k <= most]
    return styled(layers).opts(
        logx=True,
        xticks=[(k, f"{k:,}") for k in sorted(ticks)],
        xlim=(0.9, 1.1 * most),
        xlabel="number of regions",
        ylabel=label,
        ylim=(0, 1.06 * max(1, values.max())),
    )


def sample_note(hierarchy: Hierarchy) -> str:
    """Which flows `observed_chart` shows, if it does not show them all."""
    count = hierarchy.dataset.flows.weights.nnz
    if count <= _MOST_POINTS:
        return ""
    return f"{_MOST_POINTS:,} of {count:,} flows: the {_LARGEST} largest, and a sample of the rest"


def observed_chart(hierarchy: Hierarchy) -> Any:
    """Observed against fitted flows: all that are not zero, or those that `sample_note` names."""
    flows = hierarchy.dataset.flows.weights.tocoo()
    shown = np.argsort(-flows.data, kind="stable")
    if flows.nnz > _MOST_POINTS:
        rest = np.linspace(_LARGEST, flows.nnz - 1, _MOST_POINTS - _LARGEST).astype(int)
        shown = shown[np.append(np.arange(_LARGEST), rest)]
    observed, fitted = (
        flows.data[shown],
        hierarchy.fitted_between(flows.row[shown], flows.col[shown]),
    )
    ends = [observed.min() / 1.5, observed.max() * 1.5]
    layers = hv.Scatter((fitted, observed), "fitted", "observed").opts(
        color=palette.BEST, size=3, alpha=0.4, **_BOKEH
    ) * hv.Curve((ends, ends), "fitted", "observed").opts(color=palette.INK, line_width=1, **_BOKEH)
    return styled(layers).opts(logx=True, logy=True, xlabel="fitted flow", ylabel="observed flow")


def decay_chart(hierarchy: Hierarchy) -> Any:
    """g(d), as a share of its value at the least distance."""
    model = hierarchy.distance_model
    assert model
    distances = np.geomspace(model.edges[0], model.edges[-1], 200)
    g = model.values(hierarchy.g_parameters, model.covariate_of(distances))
    places, own = hierarchy.dataset.places, hierarchy.dataset.own_distances
    label = "distance (km)" if own is None and places and not places.plane else "distance"
    return styled(hv.Curve((distances, g / g[0]), "distance", "g")).opts(
        logx=True,
        logy=True,
        xlabel=label,
        ylabel="g(d)",
        color=palette.BEST,
        line_width=2.5,
    )


def models_chart(check: Check) -> Any:
    """Each model's held-out deviance, as a share of that of strengths alone."""
    shares = check.models / (check.models.iloc[0] or 1)
    colours = [palette.BEST if name == "hierarchy" else palette.EDGE for name in shares.index]
    bars = hv.Bars(
        (shares.index[::-1], shares.to_numpy()[::-1], colours[::-1]), "model", ["share", "colour"]
    )
    return styled(bars).opts(
        invert_axes=True,
        color="colour",
        line_color=None,
        xlabel="",
        ylabel="held-out deviance (lower is better)",
    )
