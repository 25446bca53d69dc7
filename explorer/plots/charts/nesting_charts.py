"""Regions as bars in columns: an icicle of the scales, and an alluvial chart of any partitions."""

from collections.abc import Callable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from bokeh.models import (
    ColumnDataSource,
    FixedTicker,
    HoverTool,
    PanTool,
    PlainText,
    Range1d,
    TapTool,
    WheelZoomTool,
)
from bokeh.plotting import figure

from explorer.data.arrays import Array, Floats
from explorer.plots import palette
from explorer.plots.labels import BAR_COLUMNS, IN_PRINT, name_bars
from explorer.plots.maps.colouring import partition_colours, scale_colours
from explorer.plots.style import FONT, style_chart
from explorer.regions.hierarchy import Hierarchy
from explorer.regions.merges import SET_ASIDE
from explorer.regions.partitions.containment import share
from explorer.regions.partitions.overlaps import overlaps
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.scales import is_section, larger_region, scale_label
from explorer.regions.partitions.selection import Selection
from explorer.regions.periods.tracking import RegionHistory

Data = dict[str, Any]
_SIDES = ("left", "right", "start", "end")
_BAR_FIELDS = (*_SIDES, "number", "colour", "name", "places", "line")
_NAME_FIELDS = ("x", "y", "text", "ink", *BAR_COLUMNS, IN_PRINT)
_BAND_FIELDS = ("xs", "ys", "colour")
_BANDS = "A band holds the places that two regions share, and is as wide as their flow."
_ICICLE_REGIONS, _ALLUVIAL_REGIONS = 200, 12  # in the finest column, unless the cut has more
_MOST_NAMES = 300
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
        scales = [
            scale
            for scale in self.scales
            if scale.count <= max(most, partition.count) or scale is partition.parent
        ]
        return [
            Column(scale_label(scale), scale, colours)
            for scale, colours in zip(
                scales, scale_colours(scales, partition, self.neighbours), strict=True
            )
        ]

    def icicle(self, partition: Partition, selection: Selection | None) -> tuple[str, "Drawing"]:
        """A caption and a chart, zoomed to what holds a selection. Regions by rule are left out."""
        assert partition.hierarchy
        most, within, whole = _ICICLE_REGIONS, None, "all flow"
        region = selection.region if selection else 0
        if region and (larger := larger_region(partition, region, self.scales)):
            scale, region = larger
            within, whole = scale.numbers == region, f"the flow of {scale.names[region]}"
            finer = (own.count for own in self.scales if own.count > partition.count)
            most = max(most, min(finer, default=0))
        most = max(most, (partition.parent or partition).count)
        columns = [own for own in self.columns(partition, most) if is_section(own.regions)]
        caption = f"Each region splits into those on its right. Its height is its share of {whole}."
        columns = columns or self.columns(partition, 0)
        return caption, _icicle(columns, partition.hierarchy, self.letters, within)

    def alluvial(self, partition: Partition) -> tuple[str, "Drawing"]:
        assert partition.hierarchy
        columns = self.columns(partition, _ALLUVIAL_REGIONS)
        return _BANDS, _alluvial(columns, partition.hierarchy, self.letters)


def over_time(
    history: RegionHistory, neighbours: Array, letters: int = _LETTERS_ACROSS
) -> tuple[str, "Drawing"]:
    """A caption, and an alluvial chart with a column for each period."""
    first = next(iter(history.periods.values()))
    assert first.family and first.family.whole.hierarchy
    colours = partition_colours(first, neighbours)  # of all periods
    columns = [Column(period, own, colours) for period, own in history.periods.items()]
    return _BANDS, _alluvial(columns, first.family.whole.hierarchy, letters)


class _Bars(NamedTuple):
    """Each region's top and height by its number, on a scale that runs down from 0 to 1."""

    tops: Floats
    heights: Floats


class Drawing(NamedTuple):
    """What a `NestingFigure` shows: the `ends` of its axis, and the data of its layers."""

    columns: Sequence[Column]
    ends: tuple[float, float]
    bars: Sequence[Data]
    names: Sequence[Data]
    bands: Sequence[Data] = ()
    is_icicle: bool = False

    def plot(self) -> Any:
        figure = NestingFigure()
        figure.show(self)
        return figure.plot


class NestingFigure:
    """It is redrawn in place. `on_tap` gets the column and the region of a clicked bar."""

    def __init__(self, on_tap: Callable[[Column, int], object] | None = None) -> None:
        down, zoom = Range1d(start=1, end=0, bounds=(0, 1)), WheelZoomTool(dimensions="height")
        zoom.maintain_focus = False
        tools = [zoom, PanTool(dimensions="height")]
        plot: Any = figure(x_range=Range1d(start=0, end=1), y_range=down, tools=tools)
        self.plot = plot
        style_chart(plot)
        plot.toolbar.update(active_scroll=zoom, active_drag=tools[1])
        plot.sizing_mode = "stretch_both"
        plot.grid.visible = plot.yaxis.visible = False
        plot.xaxis.ticker = FixedTicker(ticks=[])
        self._on_tap, self._columns, self._bars = on_tap, list[Column](), list[Any]()
        self._bands = plot.patches(
            "xs", "ys", source=_joined([], _BAND_FIELDS), fill_color="colour", fill_alpha=0.55,
            line_color=None, name="Bands",
        ).data_source  # fmt: skip
        self._chosen = plot.quad(
            *_SIDES, source=_joined([], _SIDES), fill_color=None, line_color=palette.INK,
            line_width=2,
        ).data_source  # fmt: skip
        names = plot.text(
            "x", "y", "text", source=_joined([], _NAME_FIELDS), anchor="center_left", name="Names",
            text_color="ink", text_font={"value": FONT}, text_font_size="11px",
        )  # fmt: skip
        name_bars(plot, names, _MOST_NAMES)
        self._names, self._above = names, list(plot.renderers)
        self._pointers = HoverTool(tooltips=[("", "@name"), ("places", "@places")]), TapTool()
        plot.add_tools(*self._pointers)

    def show(self, drawing: Drawing, selection: Selection | None = None) -> None:
        """The bars that hold the selection get an outline."""
        plot, self._columns = self.plot, list(drawing.columns)
        while len(self._bars) < len(drawing.bars):
            self._add_column()
        for bars, data in zip_longest(self._bars, drawing.bars):
            before, data = bars.data_source.data, data or _joined([], _BAR_FIELDS)
            if not all(np.array_equal(before[field], data[field]) for field in data):
                bars.data_source.data = data
        self._bands.data = _joined(drawing.bands, _BAND_FIELDS)
        self._names.data_source.data = _joined(drawing.names, _NAME_FIELDS)
        self._names.glyph.text_color = "ink" if drawing.is_icicle else palette.INK
        self._chosen.data = _joined([*_holding(drawing, selection)] if selection else [], _SIDES)
        plot.x_range.update(start=drawing.ends[0], end=drawing.ends[1])
        plot.y_range.update(start=1, end=0)
        ticks = range(0, len(self._columns), 1 + len(self._columns) // _MOST_TICKS)
        plot.xaxis[0].ticker.ticks = list(ticks)
        plot.xaxis.major_label_overrides = {at: _tick(self._columns[at].label) for at in ticks}

    def _add_column(self) -> None:
        at, source = len(self._bars), ColumnDataSource(_joined([], _BAR_FIELDS))
        bars = self.plot.quad(
            *_SIDES, source=source, name="Regions", fill_color="colour", line_color="white",
            line_width="line",
        )  # fmt: skip
        bars.nonselection_glyph = None
        self._bars.append(bars)
        self.plot.renderers = [*self._bars, *self._above]  # beneath outlines and names
        for tool in self._pointers:
            tool.renderers = list(self._bars)

        def tapped(attr: str, old: list[int], new: list[int]) -> None:
            if new and self._on_tap:
                source.selected.indices = []
                self._on_tap(self._columns[at], int(source.data["number"][new[0]]))

        source.selected.on_change("indices", tapped)


def _icicle(
    columns: Sequence[Column], hierarchy: Hierarchy, letters: int, within: Array | None
) -> Drawing:
    """The columns must be sections, from coarse to fine. A mask of places zooms in on those."""
    weights, bars, names = _weights(hierarchy), [], []
    if within is not None and weights[within].any():
        weights = weights * within / weights[within].sum()
    for at, column in enumerate(columns):
        stack = _stacked(column.regions.numbers, hierarchy, weights, gaps=0)
        bars.append(_bars(column, stack, (at - 0.495, at + 0.495)))
        names.append(_names(column, stack, at - 0.47, letters // len(columns), is_inside=True))
    return Drawing(columns, (-0.5, len(columns) - 0.5), bars, names, is_icicle=True)


def _alluvial(columns: Sequence[Column], hierarchy: Hierarchy, letters: int) -> Drawing:
    """A place has its flow in `hierarchy` in every column, so a band keeps its width."""
    last, weights, bars, names = len(columns) - 1, (1 - _GAPS) * _weights(hierarchy), [], []
    stacks = [_stacked(column.regions.numbers, hierarchy, weights, _GAPS) for column in columns]
    bands = [_bands(at, columns[at : at + 2], stacks[at : at + 2], weights) for at in range(last)]
    for at, (column, stack) in enumerate(zip(columns, stacks, strict=True)):
        bars.append(_bars(column, stack, (at - _BAR / 2, at + _BAR / 2)))
        if at == last or len(columns) <= _MOST_TICKS // 2:
            names.append(_names(column, stack, at + _BAR, letters // min(last + 2, 7), False))
    return Drawing(columns, (-0.04 * (last + 1), last + max(0.2 * last, 0.7)), bars, names, bands)


def _tick(label: str) -> Any:
    """Bokeh would typeset mathematics in a string, but a new model makes it walk the whole page."""
    return PlainText(text=label) if {"$", "\\"} & set(label) else label


def _joined(parts: Sequence[Data], fields: Sequence[str]) -> Data:
    return {field: [value for part in parts for value in part[field]] for field in fields}


def _holding(drawing: Drawing, selection: Selection) -> Iterator[Data]:
    for (_, scale, _), bars in zip(drawing.columns, drawing.bars, strict=True):
        if not (selection.is_region and _is_finer(scale, selection.partition)):
            is_it = bars["number"] == scale.numbers[selection.place]
            yield {side: bars[side][is_it] for side in _SIDES}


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


def _bars(column: Column, bars: _Bars, sides: tuple[float, float]) -> Data:
    regions = np.flatnonzero(bars.heights)
    return {
        "left": np.full(len(regions), sides[0]),
        "right": np.full(len(regions), sides[1]),
        "start": bars.tops[regions],
        "end": (bars.tops + bars.heights)[regions],
        "number": regions,
        "colour": [column.colours[region] for region in regions.tolist()],
        "name": column.regions.names[regions].tolist(),
        "places": np.bincount(column.regions.numbers)[regions],
        "line": np.full(len(regions), 0.5 if len(regions) <= 60 else 0),
    }


def _names(column: Column, bars: _Bars, x: float, letters: int, is_inside: bool) -> Data:
    """The largest regions get their names first. A name beside a bar may be taller than it."""
    regions = np.argsort(-bars.heights, kind="stable")[: np.count_nonzero(bars.heights)]
    middles, heights = (bars.tops + bars.heights / 2)[regions], bars.heights[regions]
    room, in_print = heights if is_inside else np.ones(len(regions)), np.zeros(len(regions), bool)
    for at in np.flatnonzero(room[:100] > 0.8 * _ROOM_FOR_A_NAME):
        in_print[at] = (np.abs(middles[in_print] - middles[at]) >= _ROOM_FOR_A_NAME).all()
    names = column.regions.names[regions].tolist()
    inks = [palette.text_colour_on(column.colours[region]) for region in regions.tolist()]
    return {
        "x": [x] * len(names),
        "y": middles.tolist(),
        "text": [name if len(name) <= letters else f"{name[: letters - 1]}…" for name in names],
        "ink": inks,
        "room_up": room.tolist(),
        "middle": middles.tolist(),
        "half": (heights / 2).tolist(),
        IN_PRINT: in_print.tolist(),
    }


def _bands(at: int, columns: Sequence[Column], bars: Sequence[_Bars], weights: Floats) -> Data:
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
    return {
        "xs": [[*x, *x[::-1]]] * len(widths),
        "ys": np.hstack([upper, upper[:, ::-1] + widths[:, None]]).tolist(),
        "colour": [columns[1].colours[region] for region in regions[1]],
    }
