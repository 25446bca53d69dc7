"""Regions as bars in columns: an icicle of the scales, and an alluvial chart of any partitions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from bokeh.models import ColumnDataSource, FixedTicker, HoverTool, PlainText, Range1d, TapTool
from bokeh.plotting import figure

from explorer.data.arrays import Array, Floats
from explorer.plots import palette
from explorer.plots.maps.colouring import scale_colours
from explorer.plots.style import FONT, style_chart
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.containment import share
from explorer.regions.partitions.overlaps import overlaps
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import scale_label
from explorer.regions.partitions.selection import Selection

_ROOM_FOR_A_NAME = 1 / 36  # of the chart's height
_LETTERS_ACROSS = 115
_GAPS = 0.15  # between all bars of an alluvial column, as a share of its height
_BAR = 0.05  # an alluvial bar's width, as a share of the step between columns
_MOST_TICKS = 10
_ALONG = np.linspace(0, 1, 17)
_CURVE = (1 - np.cos(np.pi * _ALONG)) / 2


class Column(NamedTuple):
    """`colours` has one for each region number."""

    label: str
    regions: Partition
    colours: Sequence[str]


class Scales(NamedTuple):
    """`scales_of` a partition, its map's `neighbours`, and the `letters` across a chart."""

    scales: Sequence[Partition]
    neighbours: Array
    letters: int = _LETTERS_ACROSS

    def columns(self, partition: Partition, most: int) -> list[Column]:
        """The scales up to so many regions, or up to the partition's own number."""
        return [
            Column(scale_label(scale), scale, scale_colours(scale, partition, self.neighbours))
            for scale in self.scales
            if scale.count <= max(most, partition.count) or scale is partition.parent
        ]


class _Bars(NamedTuple):
    """Each region's top and height by its number, on a scale that runs down from 0 to 1."""

    tops: Floats
    heights: Floats


def icicle_chart(
    columns: Sequence[Column], hierarchy: Hierarchy, letters: int, within: Array | None = None
) -> Any:
    """The columns must be sections, from coarse to fine. A mask of places zooms in on those."""
    plot, weights = _frame(columns, (-0.5, len(columns) - 0.5)), _weights(hierarchy)
    if within is not None and weights[within].any():
        weights = weights * within / weights[within].sum()
    for at, column in enumerate(columns):
        bars = _stacked(column.regions.numbers, hierarchy, weights, gaps=0)
        _draw_bars(plot, column, bars, (at - 0.495, at + 0.495))
        _draw_names(plot, column, bars, at - 0.47, letters // len(columns), is_inside=True)
    return plot


def alluvial_chart(
    columns: Sequence[Column], hierarchy: Hierarchy, letters: int = _LETTERS_ACROSS
) -> Any:
    """A place has its flow in `hierarchy` in every column, so a band keeps its width."""
    last, weights = len(columns) - 1, (1 - _GAPS) * _weights(hierarchy)
    plot = _frame(columns, (-0.04 * (last + 1), last + max(0.2 * last, 0.7)))
    stacks = [_stacked(column.regions.numbers, hierarchy, weights, _GAPS) for column in columns]
    for at in range(last):
        _draw_bands(plot, at, columns[at : at + 2], stacks[at : at + 2], weights)
    for at, (column, bars) in enumerate(zip(columns, stacks, strict=True)):
        _draw_bars(plot, column, bars, (at - _BAR / 2, at + _BAR / 2))
        if at == last or len(columns) <= _MOST_TICKS // 2:
            _draw_names(plot, column, bars, at + _BAR, letters // min(last + 2, 7), False)
    return plot


def select_bars(
    plot: Any,
    scales: Sequence[Partition],
    selection: Selection | None,
    on_tap: Callable[[Partition, int], object],
) -> None:
    """Outline the bars that hold a selection, and report the scale and region of a clicked one."""

    def tapped(scale: Partition, regions: Array, attr: str, old: Any, new: list[int]) -> None:
        if new:
            on_tap(scale, int(regions[new[0]]))

    by_label = {scale_label(scale): scale for scale in scales}
    columns = [own for own in plot.renderers if own.name == "Regions"]
    plot.add_tools(TapTool(renderers=columns))
    for bars in columns:
        scale, source = by_label[bars.tags[0]], bars.data_source
        bars.nonselection_glyph = None
        source.selected.on_change("indices", partial(tapped, scale, source.data["number"]))
        if selection is None or (selection.is_region and _is_finer(scale, selection.partition)):
            continue
        is_it = source.data["number"] == scale.numbers[selection.place]
        plot.quad(
            left=bars.glyph.left, right=bars.glyph.right, top=source.data["start"][is_it],
            bottom=source.data["end"][is_it], fill_color=None, line_color=palette.INK, line_width=2,
        )  # fmt: skip


def _is_finer(scale: Partition, partition: Partition) -> bool:
    return scale.count > (partition.cut.k or partition.count)


def _weights(hierarchy: Hierarchy) -> Floats:
    volume = hierarchy.dataset.flows.volume * (hierarchy.merges.cut(1) != SET_ASIDE)
    return np.asarray(volume / volume.sum())


def _stacked(regions: Array, hierarchy: Hierarchy, weights: Floats, gaps: float) -> _Bars:
    """Regions go in the order of the hierarchy's leaves, in which a part lies beside its whole."""
    weights = weights * (regions != SET_ASIDE)
    heights: Array = np.bincount(regions, weights)
    positions: Array = np.bincount(regions, weights * hierarchy.merges.starts[: len(regions)])
    order = np.argsort(share(positions, heights), kind="stable")[: np.count_nonzero(heights)]
    gap = gaps / max(len(order), 1)
    tops = np.zeros(len(heights))
    tops[order] = np.cumsum(heights[order] + gap) - heights[order] - gap / 2
    return _Bars(tops, heights)


def _frame(columns: Sequence[Column], ends: tuple[float, float]) -> Any:
    across, down = Range1d(start=ends[0], end=ends[1]), Range1d(start=1, end=0)
    plot = figure(x_range=across, y_range=down, tools=[])
    style_chart(plot)
    plot.grid.visible = plot.yaxis.visible = False
    ticks = range(0, len(columns), 1 + len(columns) // _MOST_TICKS)
    plot.xaxis.ticker = FixedTicker(ticks=list(ticks))
    plot.xaxis.major_label_overrides = {at: PlainText(text=columns[at].label) for at in ticks}
    return plot


def _draw_bars(plot: Any, column: Column, bars: _Bars, sides: tuple[float, float]) -> None:
    regions = np.flatnonzero(bars.heights)
    source = ColumnDataSource(
        {
            "number": regions,
            "start": bars.tops[regions],
            "end": (bars.tops + bars.heights)[regions],
            "colour": [column.colours[region] for region in regions.tolist()],
            "name": column.regions.names[regions].tolist(),
            "places": np.bincount(column.regions.numbers)[regions],
        }
    )
    drawn = plot.quad(
        left=sides[0], right=sides[1], top="start", bottom="end", source=source, name="Regions",
        fill_color="colour", line_color="white", line_width=0.5 if len(regions) <= 60 else 0,
    )  # fmt: skip
    drawn.tags = [column.label]
    plot.add_tools(HoverTool(renderers=[drawn], tooltips=[("", "@name"), ("places", "@places")]))


def _draw_names(
    plot: Any, column: Column, bars: _Bars, x: float, letters: int, is_inside: bool
) -> None:
    """The largest regions get their names first. A name beside a bar may be taller than it."""
    middles, named = bars.tops + bars.heights / 2, list[int]()
    least = 0.8 * _ROOM_FOR_A_NAME if is_inside else 0
    for region in np.argsort(-bars.heights, kind="stable")[:100].tolist():
        is_clear = (np.abs(middles[named] - middles[region]) >= _ROOM_FOR_A_NAME).all()
        if bars.heights[region] > least and is_clear:
            named.append(region)
    names = column.regions.names[named]
    inks = [palette.text_colour_on(column.colours[region]) for region in named]
    source = ColumnDataSource(
        {
            "y": middles[named],
            "text": [name if len(name) <= letters else f"{name[: letters - 1]}…" for name in names],
            "ink": inks,
        }
    )
    plot.text(
        x, "y", "text", source=source, anchor="center_left", name="Names",
        text_color="ink" if is_inside else palette.INK, text_font={"value": FONT},
        text_font_size="11px",
    )  # fmt: skip


def _draw_bands(
    plot: Any, at: int, columns: Sequence[Column], bars: Sequence[_Bars], weights: Floats
) -> None:
    first, second = (column.regions.numbers for column in columns)
    table = overlaps(first, second, weights * (first != SET_ASIDE) * (second != SET_ASIDE))
    table.eliminate_zeros()
    regions, widths = table.tocoo().coords, table.tocoo().data
    ends = []
    for side in (0, 1):
        # Bands leave a bar in the order of their other ends, so that they do not cross there.
        tops, free = np.zeros(len(widths)), bars[side].tops.copy()
        for band in np.argsort(bars[1 - side].tops[regions[1 - side]], kind="stable"):
            tops[band] = free[regions[side][band]]
            free[regions[side][band]] += widths[band]
        ends.append(tops)
    upper = ends[0][:, None] + (ends[1] - ends[0])[:, None] * _CURVE
    x = at + _BAR / 2 + (1 - _BAR) * _ALONG
    plot.patches(
        [[*x, *x[::-1]]] * len(widths),
        np.hstack([upper, upper[:, ::-1] + widths[:, None]]).tolist(),
        fill_color=[columns[1].colours[region] for region in regions[1]],
        fill_alpha=0.55, line_color=None, name="Bands",
    )  # fmt: skip
