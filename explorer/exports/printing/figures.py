"""A picture with its title, axes and legend, as SVG, PNG or PDF."""

import io
import re
import textwrap
import threading
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from bokeh import models
from bokeh.core.enums import RenderLevel
from bokeh.models.annotations import ColorBar, Span
from bokeh.models.renderers import GlyphRenderer
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullLocator

from explorer.exports.printing.fonts import set_fonts
from explorer.exports.printing.glyph_values import as_bokeh, fixed_ticks
from explorer.exports.printing.glyphs import (
    MARKERS,
    POINTS_PER_PIXEL,
    colour_scale,
    dash_style,
    draw_renderer,
)
from explorer.exports.printing.map_page import lay_out
from explorer.plots import palette
from explorer.plots.labels import OFF_THE_EDGE
from explorer.plots.legend import SCALE_MARKS, Key, Picture
from explorer.writing import Content

_SAVING = threading.Lock()  # matplotlib's settings and fonts are shared by all threads
_SETTINGS: dict[Any, Any] = {
    "svg.fonttype": "none", "svg.hashsalt": "0", "pdf.fonttype": 42, "text.usetex": False,
}  # fmt: skip
_TITLE_LETTERS_AN_INCH, _LETTERS_AN_INCH = 9.5, 10
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")


class _NotebookFigure(Figure):
    """A figure that notebooks show even if pyplot has never been used."""

    def _repr_png_(self) -> bytes:
        return picture_content(self, "png", dpi=90).data


def to_matplotlib(picture: Picture) -> Figure:
    """Copy what the figures show now. Call it on the thread that changes them."""
    return copied(picture)()


def copied(picture: Picture) -> Callable[[], Figure]:
    """`to_matplotlib` in two steps. The second lays a map's page out, and can run on any thread."""
    if picture.sheet is None:
        figure = _panels(picture)
        return lambda: figure
    figure = _NotebookFigure(dpi=288, facecolor="white")  # where text is measured finely
    axes, plot = figure.add_subplot(), picture.panels[0][1]
    _draw(axes, plot, least_margins=(0.015, plot.y_range.range_padding / 2))

    def laid_out() -> Figure:
        with _SAVING:  # measuring text uses the shared fonts
            lay_out(figure, axes, picture, [_handle(key) for key in picture.keys])
        figure.set_dpi(100)
        return figure

    return laid_out


def _panels(picture: Picture) -> Figure:
    plots = [as_bokeh(plot) for _, plot in picture.panels]
    columns = min(picture.columns, len(plots))
    rows = [plots[at : at + columns] for at in range(0, len(plots), columns)]
    width = 9 if columns == 1 else 12
    heights = [_height(row, width / columns, len(rows)) for row in rows]
    figure = _NotebookFigure((width, sum(heights) + 0.9), layout="constrained", facecolor="white")
    figure.suptitle(
        _wrapped(picture.title, width * _TITLE_LETTERS_AN_INCH),
        x=0.01,
        ha="left",
        weight="bold",
        size=12,
        color=palette.INK,
        parse_math=False,
    )
    grid = figure.add_gridspec(len(rows), columns, height_ratios=heights)
    for at, ((caption, _), plot) in enumerate(zip(picture.panels, plots, strict=True)):
        axes = figure.add_subplot(grid[divmod(at, columns)])
        caption = _wrapped(caption, width / columns * _LETTERS_AN_INCH)
        axes.set_title(caption, loc="left", size=10.5, color=palette.INK, parse_math=False)
        axes.set_anchor("N" if columns > 1 else "C")
        _draw(axes, plot)
    for axes, plot in zip(figure.axes, plots, strict=True):
        for bar in plot.select(ColorBar):
            _add_scale(figure, [axes], bar.color_mapper, bar.title)
    _add_legend(figure, picture.keys)
    with _SAVING:
        set_fonts(figure)
    return figure


def _wrapped(text: str, letters: float) -> str:
    return "\n".join(textwrap.fill(line, int(letters)) for line in text.splitlines())


def picture_content(figure: Figure, format_: str, dpi: int = 200) -> Content:
    written = io.BytesIO()
    with _SAVING, mpl.rc_context(_SETTINGS), warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        undated = _UNDATED.get(format_)
        figure.savefig(written, format=format_, dpi=dpi, metadata=undated)
    if format_ == "svg":
        return Content(_CONTROLS.sub("\ufffd", written.getvalue().decode()).encode())
    lacks_letters = any("missing from font" in str(warning.message) for warning in heard)
    notice = "No installed font has some letters; SVG has them." if lacks_letters else ""
    return Content(written.getvalue(), notice)


def _height(row: list[Any], width: float, rows: int) -> float:
    if row[0].match_aspect:
        return width * 0.72
    return min(width * 0.75, 4.6 if rows == 1 else 3.2)


def _draw(axes: Axes, plot: Any, least_margins: tuple[float, float] = (0.04, 0.05)) -> None:
    if plot.match_aspect:
        axes.set_aspect("equal")
        axes.set_axis_off()
        axes.margins(
            np.clip(1.5 * plot.x_range.range_padding, least_margins[0], 0.2), least_margins[1]
        )
        axes.use_sticky_edges = False
    levels = list(RenderLevel)  # from the bottom up
    parts = sorted([*plot.renderers, *plot.center], key=lambda part: levels.index(part.level))
    for order, part in enumerate(parts, 1):
        if isinstance(part, GlyphRenderer):
            extent = axes.dataLim.frozen()
            draw_renderer(axes, part, plot, order)
            if OFF_THE_EDGE in part.tags:
                axes.dataLim.set(extent)
        elif isinstance(part, Span) and part.visible and part.location is not None:
            _draw_span(axes, part, order)
    is_flat = axes.dataLim.height < 0.1 * axes.dataLim.width
    if plot.match_aspect and is_flat:  # a tree that is one straight path still needs some height
        axes.update_datalim(axes.dataLim.padded(0, 0.1 * axes.dataLim.width).corners())
    axes.autoscale_view()
    for name in "xy":
        shown = getattr(plot, f"{name}axis")
        if shown:
            _style_axis(getattr(axes, f"{name}axis"), shown[0], plot, name)
        limits = _limits(getattr(plot, f"{name}_range"), getattr(axes, f"get_{name}lim")())
        getattr(axes, f"set_{name}lim")(limits)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set_color(palette.EDGE)


def _draw_span(axes: Axes, span: Any, order: int) -> None:
    draw = axes.axhline if span.dimension == "width" else axes.axvline
    draw(
        span.location,
        color=span.line_color,
        linewidth=span.line_width * POINTS_PER_PIXEL,
        linestyle=dash_style(span.line_dash, span.line_width),
        zorder=order,
    )


def _limits(range_: Any, fitted: tuple[float, float]) -> tuple[Any, Any]:
    """The ends of an axis. One that fits its data keeps any zoom that a browser has reported."""
    if isinstance(range_, models.FactorRange):
        return 0, len(range_.factors)
    if isinstance(range_, models.Range1d):
        return range_.start, range_.end
    low, high = np.fmax(range_.start, fitted[0]), np.fmin(range_.end, fitted[1])
    return (low, high) if low < high else fitted


def _style_axis(axis: Axis, shown: Any, plot: Any, name: str) -> None:
    is_log = isinstance(getattr(plot, f"{name}_scale"), models.LogScale)
    if is_log:
        getattr(axis.axes, f"set_{name}scale")("log")
    axis.set_major_formatter(FuncFormatter(lambda tick, _: f"{tick:,.6g}"))
    axis.set_minor_locator(NullLocator())
    ticks = fixed_ticks(shown, getattr(plot, f"{name}_range"))
    if ticks is not None:
        axis.set_ticks(list(ticks), list(ticks.values()), parse_math=False)
    elif not is_log:
        axis.set_major_locator(
            MaxNLocator(
                6, steps=[1, 2, 5, 10], integer=getattr(shown.ticker, "min_interval", 0) >= 1
            )
        )
    axis.set_label_text(shown.axis_label or "", color=palette.MUTED, parse_math=False)
    axis.set_tick_params(color=palette.EDGE, labelcolor=palette.MUTED, labelsize=9)
    axis.set_visible(shown.visible)
    if getattr(plot, f"{name}grid")[0].visible:
        axis.grid(color=palette.GRID)
        axis.set_zorder(0)


def _add_scale(figure: Figure, beneath: list[Axes], mapper: Any, label: str) -> None:
    bar = figure.colorbar(
        ScalarMappable(**colour_scale(mapper)), ax=beneath, location="bottom", shrink=0.4,
        aspect=30, pad=0.02, panchor=False,
    )  # fmt: skip
    low, high = mapper.low, mapper.high
    if isinstance(mapper, models.LogColorMapper):
        ticks = _log_scale_ticks(low, high)
        bar.set_ticks(ticks, labels=[_two_digits(tick) for tick in ticks])
    else:
        bar.locator = MaxNLocator(4)
    bar.set_label(label, parse_math=False)
    bar.ax.spines["outline"].set_visible(False)
    bar.minorticks_off()


def _log_scale_ticks(low: float, high: float) -> list[float]:
    if low >= 1:  # degrees: the two ends
        count = 2
    elif high == 1:  # betweenness: each power of ten
        count = 4
    else:  # ratios: the ends, and 1 between them
        count = 3
    return np.geomspace(low, high, count).tolist()


def _two_digits(value: float) -> str:
    return np.format_float_positional(value, precision=2, fractional=False, trim="-")


def _add_legend(figure: Figure, keys: Sequence[Key]) -> None:
    for key in keys:
        low, high = key.ends
        if key.mark == "scale":
            log = models.LogColorMapper(palette=palette.CENTRALITY, low=low, high=high)
            _add_scale(figure, figure.axes, log, key.text)
        elif key.mark == "linear scale":
            linear = models.LinearColorMapper(palette=palette.VALUES, low=low, high=high)
            _add_scale(figure, figure.axes, linear, key.text)
    keys = [key for key in keys if key.mark not in SCALE_MARKS]
    if keys:
        longest = max(len(key.text) for key in keys) + 7
        legend = figure.legend(
            [_handle(key) for key in keys], [key.text for key in keys], loc="outside lower center",
            ncols=max(1, min(len(keys), int(figure.get_figwidth() * 13 / longest))), frameon=False,
            fontsize=9.5,
        )  # fmt: skip
        for text in legend.get_texts():
            text.set(parse_math=False, color=palette.INK)


def _handle(key: Key) -> Any:
    if key.mark in ("box", "band", ""):
        return Patch(
            color=key.colour or "none", alpha=0.3 if key.mark == "band" else None, linewidth=0
        )
    if key.mark == "line":
        dashes = dash_style(key.dashes, key.width)
        return Line2D(
            [], [], color=key.colour, linewidth=key.width * POINTS_PER_PIXEL, linestyle=dashes
        )
    fill = key.colour if key.mark == "circle" else "none"
    return Line2D(
        [],
        [],
        color=key.colour,
        linewidth=0,
        marker=MARKERS[key.mark],
        markersize=8,
        markerfacecolor=fill,
        markeredgewidth=1.8,
    )
