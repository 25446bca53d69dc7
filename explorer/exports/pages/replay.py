"""One self-contained page that plays a run of trees."""

from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from explorer.exports.pages.embedding import as_base64, as_json, require_page_fits
from explorer.plots import palette
from explorer.plots.labels import shortened
from explorer.plots.trees.tree_figure import Drawing
from explorer.reading.catalogue.entries import label_of
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import STRETCH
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
        drawing = Drawing.of(tree)
        structure, parent = tree.structure, tree.shape.parent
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
                "hubs": [
                    structure.navigation_hubs[:12].tolist(),
                    structure.degree_hubs[:12].tolist(),
                ],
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
        "logarithmic": criterion == STRETCH,
        "baseline": criterion(run.baseline),
        "history": run.history.to_numpy().round(6).tolist(),
        "names": network.names,
        "trees": trees,
        "shades": palette.CENTRALITY,
        "notice": notice,
    }
