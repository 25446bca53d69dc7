"""One self-contained page that plays a run, or slices a hierarchy on its map."""

import base64
import json
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

import numpy as np

from explorer.data.arrays import Array
from explorer.errors import ExplorerError
from explorer.plots import palette
from explorer.plots.labels import shortened
from explorer.plots.maps.basemap import basemap_for
from explorer.plots.maps.colouring import section_colours
from explorer.plots.trees.tree_figure import Drawing
from explorer.reading.catalogue.entries import label_of
from explorer.region_calls import cut_regions
from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.hierarchy import Hierarchy
from explorer.trees.run import Run
from explorer.trees.scoring.criteria import STRETCH
from explorer.writing import Content

MOST_NODES = 200_000
_DRAWN_NODES = 750_000  # over all trees, at 8 bytes each or 11 as text
_MOST_TREES = 1_000
_MOST_REGIONS = 60
_NOT_BY_RULE = "The replay cuts the hierarchy by number, so its regions are not those of the rule."


def replay_content(result: Run | Hierarchy, k: int) -> Content:
    if isinstance(result, Run):
        kind, values = "run", _run(result)
    else:
        kind, values = "regions", _regions(result, k)
    dataset, parts = result.dataset, files("explorer.exports.pages")
    title, credit = label_of(dataset), f"Data: {dataset.credit}." if dataset.credit else ""
    if isinstance(result, Hierarchy):
        title = result.annotations.title or title
        credit = result.annotations.source_line or credit
    page = Template((parts / "replay.html").read_text("utf-8")).substitute(
        title=escape(title),
        credit=escape(f"{credit} ") if credit else "",
        # Escaping "<" keeps a name such as "</script>" from ending the script element.
        values=json.dumps(values, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        script=(parts / f"{kind}.js").read_text("utf-8"),
    )
    return Content(page.encode(), values.get("notice", ""))


def _refuse_above_limit(nodes: int) -> None:
    if nodes > MOST_NODES:
        raise ExplorerError(f"A replay is limited to {MOST_NODES:,} nodes.")


def _packed(values: Array, dtype: str) -> str:
    return base64.b64encode(values.astype(dtype).tobytes()).decode()


def _run(run: Run) -> dict[str, Any]:
    network, criterion = run.network, run.settings.criterion
    _refuse_above_limit(network.node_count)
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
                "points": _packed(np.round(drawing.points * 32_000), "<i2"),
                "parents": _packed(
                    np.where(parent < 0, np.arange(len(parent)), parent),
                    "<u2" if len(parent) < 2**16 else "<u4",
                ),
                "shades": _packed(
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


def _own_names(hierarchy: Hierarchy, k: int) -> dict[int, str]:
    """The names that the user gave, for those regions of a section that have one."""
    given = hierarchy.annotations.names
    if not given:
        return {}
    identities = cut_regions(hierarchy, k).named_after.items()
    return {region: given[own.main_place] for region, own in identities if own.main_place in given}


def _regions(hierarchy: Hierarchy, k: int) -> dict[str, Any]:
    _refuse_above_limit(len(hierarchy.ids))
    basemap = basemap_for(hierarchy)
    coordinates = [basemap.points.T]
    for xs, ys in (basemap.outlines or ([], []), basemap.backdrop):
        coordinates += [np.array(line) for line in zip(xs, ys, strict=True)]
    everything = np.hstack(coordinates)
    low, high = np.nanmin(everything, axis=1), np.nanmax(everything, axis=1)
    scale = 2_000 / max(*(high - low), 1e-9)

    def on_page(xs: Any, ys: Any) -> Array:
        return np.round(np.column_stack([xs - low[0], high[1] - ys]) * scale, 1)

    def path(xs: Any, ys: Any) -> str:
        corners = " ".join(f"{x:g},{y:g}" for x, y in on_page(np.array(xs), np.array(ys)))
        return "".join(f"M{part}" for part in corners.split("nan,nan") if part.strip())

    x, y, pair = basemap.borders
    starts = np.flatnonzero(np.diff(pair, prepend=-1))[1:]
    borders = zip(
        basemap.neighbours.tolist(), np.split(x, starts), np.split(y, starts), strict=False
    )
    k, merges = hierarchy.capped_k(k), hierarchy.merges
    counts = sorted({*range(1, hierarchy.capped_k(_MOST_REGIONS) + 1), k})
    colours = section_colours(hierarchy, counts[-1], basemap.neighbours)
    fit = f"The hierarchy {hierarchy.verdict}."
    if (warning := no_hierarchy_note(hierarchy.settings)) in hierarchy.notes:
        fit += f" {warning}"
    return {
        "size": ((high - low) * scale).tolist(),
        "names": hierarchy.dataset.names,
        "labels": list(map(shortened, basemap.labels)),
        "room": np.nan_to_num(basemap.clearance).round(4).tolist(),
        "traffic": hierarchy.dataset.flows.traffic.tolist(),
        "points": [None if np.isnan(at[0]) else at for at in on_page(*basemap.points.T).tolist()],
        "outlines": basemap.outlines
        and [path(*line) for line in zip(*basemap.outlines, strict=True)],
        "backdrop": "".join(path(*line) for line in zip(*basemap.backdrop, strict=True)),
        "borders": [(*places, path(xs, ys)) for places, xs, ys in borders],
        "links": basemap.links.tolist(),
        # The page derives coarser sections by merging each region into the one it split from.
        "regions": merges.cut(counts[-1]).tolist(),
        "split_from": merges.split_from(counts[-1]).tolist(),
        "cuts": [(count, hierarchy.describe_cut(count)) for count in counts],
        "own_names": [_own_names(hierarchy, count) for count in counts],
        "start": counts.index(k),
        "colours": [(colour, palette.text_colour_on(colour)) for colour in colours],
        "spatial": hierarchy.settings.spatial,
        "fit": fit,
        "notice": _NOT_BY_RULE if hierarchy.outputs.cut.rule else "",
    }
