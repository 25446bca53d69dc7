"""All that the map's page shows. It is worked out here, so that the page only draws."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from explorer.data.arrays import Array
from explorer.exports.pages.embedding import as_base64
from explorer.plots import palette
from explorer.plots.maps.basemap import Basemap, Lines, joined
from explorer.plots.maps.colouring import scale_colours
from explorer.plots.maps.map_sheet import map_names
from explorer.plots.maps.nesting import border_widths, coarser_outlines
from explorer.regions.checking.held_out import no_hierarchy_note
from explorer.regions.partitions.card import (
    MAIN_FLOWS,
    SENTENCES,
    Exchange,
    cards_of,
    largest_in_rows,
)
from explorer.regions.partitions.containment import share, sums_between
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import (
    holders,
    is_section,
    scale_above,
    scale_label,
    scales_of,
)

Values = dict[str, Any]
_GRID = 60_000  # steps across the map, so that a coordinate takes two bytes
_WHOLE = 10_000  # steps of a share


def map_values(partition: Partition, basemap: Basemap) -> Values:
    dataset, hierarchy, compared = partition.dataset, partition.hierarchy, partition.compared
    exchange = Exchange.of(dataset.flows, np.arange(len(dataset.names)))
    scales, neighbours = scales_of(partition), basemap.neighbours
    values = {
        "names": dataset.names,
        "ids": dataset.flows.ids if dataset.flows.ids != dataset.names else None,
        "towns": partition.towns,
        "totals": _packed(exchange.totals),
        "within": _shares(share(exchange.loops, exchange.totals)),
        "flows": _main_flows(exchange.others),
        "hasGaps": dataset.flows.gaps.nnz > 0,
        "sentences": list(SENTENCES.values()),
        "palette": {name.lower(): getattr(palette, name) for name in ("INK", "BORDER", "SELECTED")},
        "reading": "",
        "fit": "",
        "warning": "",
        "compared": compared and {"label": compared.label, **_regions(compared)},
        "start": scales.index(partition),
        "focus": bool(partition.parent),
        "scales": [],
    }
    for scale, colours in zip(scales, scale_colours(scales, partition, neighbours), strict=True):
        own = _regions(scale) | _nesting(scale, scales) | _cards(scale, exchange)
        values["scales"].append(own | {"colours": colours})
    if hierarchy:
        besides = " and distances" if hierarchy.settings.spatial else ""
        values["reading"] = (
            f"Places of one region exchange more than their sizes{besides} would suggest."
        )
        values["fit"] = f"The hierarchy {hierarchy.verdict}."
        if (doubt := no_hierarchy_note(hierarchy.settings)) in hierarchy.notes:
            values["warning"] = doubt
    return values | _geometry(basemap)


def _regions(scale: Partition) -> Values:
    """Each place's region, and each region's name by its number."""
    names = scale.names.reindex(range(scale.numbers.max() + 1), fill_value="")
    return {"regions": _packed(scale.numbers), "names": names.tolist()}


def _nesting(scale: Partition, scales: Sequence[Partition]) -> Values:
    """The borders' weights, and the scale above with the holder there of each region."""
    outlines = coarser_outlines(scale)
    *widths, own_width = border_widths(scale, outlines)
    parent = None
    if above := scale_above(scale, scales):
        held_by = holders(scale.numbers, above.numbers, scale.dataset.flows.volume)
        parent = {"scale": scales.index(above), "holders": _packed(held_by)}
    return {
        "label": scale_label(scale),
        "tick": f"{scale.count:,}" if is_section(scale) else _other_tick(scale),
        "description": scale.description,
        "notes": scale.notes,
        "nests": scale.cut.rule is None and not scale.edits,
        "parent": parent,
        "width": own_width,
        "outlines": [
            {"k": outline.k, "holders": _packed(outline.holders), "width": width}
            for outline, width in zip(outlines, widths, strict=True)
        ],
    }


def _cards(scale: Partition, exchange: Exchange) -> Values:
    """The figures of each region, by its number, and of each place."""
    table = scale.table().reindex(range(scale.numbers.max() + 1))
    centres = np.zeros(len(table), int)
    centres[list(scale.namesakes)] = [own.centre for own in scale.namesakes.values()]
    between = sums_between(exchange.others, scale.numbers).tocoo()
    between.data[(between.row == between.col) | (between.col == 0)] = 0
    whole = set(scale.names)
    cards, stability = cards_of(scale, exchange), scale.place_stability
    return {
        "centres": _packed(centres),
        "shortNames": {at: own for at, own in map_names(scale).items() if own not in whole},
        "sizes": _packed(table["flow_from"].fillna(0).to_numpy()),
        "containment": _shares(table["self_containment"].to_numpy()),
        "flows": _main_flows(between.tocsr()),
        "own": _shares(cards.own_share),
        "rivals": _packed(np.maximum(cards.rivals, 0)),
        "rivalShares": _shares(cards.rival_shares),
        "verdicts": _packed(cards.verdicts),
        "stability": None if stability is None else _shares(stability),
    }


def _main_flows(table: sparse.csr_array) -> Values:
    partners, amounts = largest_in_rows(table, MAIN_FLOWS)
    return {"each": MAIN_FLOWS, "partners": _packed(partners), "amounts": _packed(amounts)}


def _geometry(basemap: Basemap) -> Values:
    """Coordinates on a grid whose origin is at the top left."""
    nothing: Lines = ([], [])
    lines = {
        "outlines": joined(basemap.outlines or nothing),
        "backdrop": joined(basemap.backdrop),
        "borders": basemap.borders,
    }
    corners = np.hstack([basemap.points.T, *(own[:2] for own in lines.values())])
    low, high = np.nanmin(corners, axis=1), np.nanmax(corners, axis=1)
    step = max(*(high - low), 1e-9) / _GRID

    def on_grid(x: Array, y: Array) -> Array:
        return np.round(np.column_stack([x - low[0], high[1] - y]) / step)

    def runs(x: Array, y: Array, owners: Array) -> Values:
        """The corners of all parts of lines, where each part starts among them, and its owner."""
        is_corner = np.isfinite(x)
        starts = np.flatnonzero(np.append(True, ~is_corner[:-1])[is_corner]) if len(x) else x
        return {
            "corners": _packed(on_grid(x[is_corner], y[is_corner])),
            "starts": _packed(np.append(starts, is_corner.sum())),
            "owners": _packed(owners[is_corner][starts.astype(int)]),
        }

    gaps = np.linalg.norm(np.diff(basemap.points[basemap.neighbours], axis=1), axis=2)
    ruler = None
    if basemap.scale and step * _GRID >= 1:  # places at one spot have no scale
        left, bottom, right, top = basemap.scale.bounds
        box = on_grid(np.array([left, right]), np.array([top, bottom])).ravel().tolist()
        ruler = {"metres": step, "note": basemap.scale.note, "boxes": [box]}
    lines |= {
        "land": joined(basemap.land),
        "bearings": np.vstack([basemap.bearings, np.zeros(basemap.bearings.shape[1])]),
    }
    return {name: runs(*own) for name, own in lines.items()} | {
        "specks": basemap.specks.tolist(),
        "size": ((high - low) / step).tolist(),
        "points": _packed(np.nan_to_num(on_grid(*basemap.points.T), nan=-1)),
        "neighbours": _packed(basemap.neighbours if basemap.outlines else np.empty(0)),
        "spacing": float(np.median(gaps) / step) if len(gaps) else _GRID,
        "links": _packed(basemap.links),
        "ruler": ruler,
    }


def _shares(shares: Array) -> str:
    """One that is not known is -1. They are cut off, so that only the page rounds them."""
    return _packed(np.nan_to_num(np.floor(shares * _WHOLE), nan=-1))


def _packed(values: Array) -> str:
    """The narrowest type that holds the values, and their bytes."""
    kind = "f8"
    if (values == np.floor(values)).all():
        low, high = values.min(initial=0), values.max(initial=0)
        fitting = (
            own
            for own in ("u1", "u2", "i2", "i4")
            if np.iinfo(own).min <= low <= high <= np.iinfo(own).max
        )
        kind = next(fitting, kind)
    return f"{kind}:{as_base64(values, f'<{kind}')}"


def _other_tick(scale: Partition) -> str:
    if scale.parent:
        return "parts"
    return "edited" if scale.edits and not scale.cut.rule else "rule"
