"""The look that all figures share."""

from typing import Any

import numpy as np
from bokeh.models import (
    CustomJS,
    CustomJSTickFormatter,
    DataRange1d,
    FixedTicker,
    PanTool,
    ResetTool,
    WheelZoomTool,
)
from bokeh.plotting import figure

from explorer.plots import palette

MIDDLE = np.array([[-0.1, -0.1], [0.1, 0.1]])
# The page shows through, whatever its theme.
_CLEAR: dict[str, Any] = {
    "background_fill_color": None,
    "border_fill_color": None,
    "outline_line_color": None,
}
FONT = "Helvetica, Arial, sans-serif"
# The wider the ratio between the ends of a logarithmic axis, the fewer ticks fit into a decade.
_STEPS_IN_A_DECADE = ((2000, (1,)), (100, (1, 3)), (12, (1, 2, 5)), (0, (1, 1.5, 2, 3, 5, 7)))


def canvas(padding: float = 0.08) -> Any:
    """A figure without axes and with square units, to pan and zoom in."""
    zoom = WheelZoomTool()
    plot = figure(
        tools=[PanTool(), zoom, ResetTool()],
        active_scroll=zoom,
        toolbar_location="right",
        x_range=DataRange1d(range_padding=padding),
        y_range=DataRange1d(range_padding=padding),
        match_aspect=True,
        sizing_mode="stretch_both",
        min_border=0,
        x_axis_location=None,
        y_axis_location=None,
        lod_threshold=None,
        **_CLEAR,
    )
    plot.grid.visible = False
    plot.toolbar.update(logo=None, autohide=True)
    return plot


def fit_ranges_to(plot: Any, renderer: Any) -> Any:
    """Fit a canvas to one renderer, and to two invisible corners whose source is returned.

    Without the corners, Bokeh would warn and repaint until the first data comes.
    """
    corners = plot.scatter(*MIDDLE.T, size=0, color=None)
    plot.x_range.renderers = plot.y_range.renderers = [renderer, corners]
    return corners.data_source


def drop_unused_glyphs(plot: Any, selectable: Any = None) -> None:
    """Drop Bokeh's muted and unselected copy of each glyph, since they slow the page."""
    for renderer in plot.renderers:
        renderer.muted_glyph = None
        if renderer is not selectable:
            renderer.nonselection_glyph = None


def style_chart(plot: Any) -> None:
    """Give a chart pale axes, and type that is large enough for a projector."""
    plot.update(toolbar_location=None, output_backend="canvas", **_CLEAR)
    plot.toolbar.update(active_drag=None, active_scroll=None)
    plot.grid.grid_line_color = palette.GRID
    for axis in plot.axis:
        axis.update(
            axis_line_color=palette.EDGE,
            major_tick_line_color=palette.EDGE,
            minor_tick_line_color=None,
            axis_label_text_font=FONT,
            axis_label_text_font_style="normal",
            axis_label_text_font_size="13px",
            axis_label_standoff=3,
            axis_label_text_color=palette.MUTED,
            major_label_text_color=palette.MUTED,
            major_label_text_font=FONT,
            major_label_text_font_size="12px",
        )


def axis_label(name: str, logarithmic: bool) -> str:
    return f"{name} (log)" if logarithmic else name


def padded_limits(low: float, high: float, logarithmic: bool) -> tuple[float, float]:
    """The ends of an axis that shows these two values with a margin."""
    if logarithmic:
        room = max(high / low, 1.01) ** 0.07
        return low / room, high * room
    room = 0.07 * ((high - low) or abs(high) or 1)
    return low - room, high + room


def plain_log_ticks(axis: Any, low: float, high: float) -> None:
    """Label a logarithmic axis with round numbers, as many as its span has room for."""
    ratio = high / low
    if ratio < 2.5:
        spacings = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, high)
        spacing = next(spacing for spacing in spacings if high - low < 6 * spacing)
        ticks = [spacing * step for step in range(int(low / spacing), int(high / spacing) + 2)]
    else:
        steps = next(steps for least_ratio, steps in _STEPS_IN_A_DECADE if ratio > least_ratio)
        ticks = [step * 10.0**power for power in range(-6, 8) for step in steps]
    if not isinstance(axis.ticker, FixedTicker):
        axis.update(
            ticker=FixedTicker(),
            formatter=CustomJSTickFormatter(code="return String(+tick.toPrecision(4))"),
        )
    axis.ticker.ticks = ticks


def ring_hovered(ring: Any) -> Any:
    """A hover tool's callback that puts what is under the pointer into an `IndexFilter`."""
    return CustomJS(args={"ring": ring}, code="ring.indices = cb_data.index.indices.slice(0, 1)")
