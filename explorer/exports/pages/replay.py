"""One self-contained page that plays a run of trees."""

from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from explorer.data.network import Network
from explorer.exports.pages.embedding import as_base64, as_json, require_page_fits
from explorer.plots import palette
from explorer.plots.labels import shortened
from explorer.plots.trees.ground import faintness, ground_of, has_map
from explorer.plots.trees.traffic import load_widths
from explorer.plots.trees.tree_figure import Drawing
from explorer.reading.catalogue.entries import label_of
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import COST, STRETCH
from explorer.trees.starts import baseline_name
from explorer.writing import Content

_DRAWN_NODES = 750_000  # over all trees, at 8 bytes each or 11 as text
_MOST_TREES = 1_000


def replay_content(run: Run) -> Content:
    values, dataset, parts = _run(run), run.dataset, files("explorer.exports.pages")
    page = Template((parts / "replay.html").read_text("utf-8")).substitute(
        title=escape(label_of(dataset)),
        credit=escape(f"Data: {dataset.credit}. ") if dataset.credit else "",
        values=as_json(values),
        script=(parts / "run.js").read_text("utf-8"),
    )
    return Content(page.encode(), values["notice"])


def _run(run: Run) -> dict[str, Any]:
    network, criterion = run.network, run.settings.criterion
    require_page_fits(network.node_count)
    bests = [record.best for record in run.records]
    changes = [at for at, tree in enumerate(bests) if at == 0 or tree is not bests[at - 1]]
    room = min(len(changes), _MOST_TREES, _DRAWN_NODES // network.node_count)
    drawn = [changes[round(at)] for at in np.linspace(0, len(changes) - 1, room)]
    trees = []
    for generation in drawn:
        tree = bests[generation]
        drawing = Drawing.placed(tree)
        structure, parent = tree.structure, tree.shape.parent
        hubs = structure.navigation_hubs, structure.degree_hubs
        trees.append(
            {
                "generation": generation,
                "points": as_base64(np.round(drawing.points * 32_000), "<i2"),
                "parents": as_base64(
                    np.where(parent < 0, np.arange(len(parent)), parent),
                    "<u2" if len(parent) < 2**16 else "<u4",
                ),
                "shades": as_base64(
                    np.log10(np.clip(structure.betweenness, 1e-3, 1)) * 21 + 63, "u1"
                ),
                "widths": drawing.shows_loads
                and as_base64(10 * load_widths(network, tree.loads), "u1"),
                "hubs": [own[:12].tolist() for own in hubs if drawing.marks_hubs],
                "named": [
                    (node, shortened(network.names[node]))
                    for node in np.argsort(-structure.betweenness, kind="stable")[:5].tolist()
                ],
            }
        )
        tree.clear_cache()
    notice = ""
    if len(drawn) < len(changes):
        notice = f"{len(drawn):,} of the run's {len(changes):,} best trees are drawn."
    return {
        "method": run.settings.caption,
        "criterion": f"estimated {criterion.name}" if run.is_estimated else criterion.name,
        "better": criterion.better,
        "logarithmic": criterion in (STRETCH, COST),
        "baseline_name": baseline_name(network, criterion),
        "ground": _ground(network) if has_map(network) else None,
        "baseline": criterion(run.baseline),
        "history": run.history.to_numpy().round(6).tolist(),
        "names": network.names,
        "trees": trees,
        "shades": palette.CENTRALITY,
        "notice": notice,
    }


def _ground(network: Network) -> dict[str, Any]:
    """The land as an SVG path in the points' units, and the links."""
    ground, path = ground_of(network), list[str]()
    for xs, ys in zip(*ground.land, strict=True):
        corners = np.round(np.column_stack([xs, ys]) * 32_000)
        is_gap = np.isnan(corners[:, 0])
        pens = np.where(np.append(True, is_gap[:-1]), "M", "L")
        path += map("{}{:.0f},{:.0f}".format, pens[~is_gap], *corners[~is_gap].T)
    opacity = faintness(ground.points[ground.links])
    return {"land": "".join(path), "links": as_base64(ground.links, "<u4"), "opacity": opacity}
