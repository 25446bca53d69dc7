"""A picture with its title, axes and legend, as a HoloViews overlay or layout."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

import holoviews as hv
import holoviews.plotting.bokeh  # registers the backend without touching a notebook's page
import numpy as np
from bokeh import models
from bokeh.models.annotations import ColorBar, Span
from bokeh.models.renderers import GlyphRenderer

from explorer.exports.printing.elements import to_element
from explorer.exports.printing.glyph_values import as_bokeh, depth_of, fixed_ticks, shown_glyphs
from explorer.plots.labels import OFF_THE_EDGE
from explorer.plots.legend import SCALE_MARKS, Key, Picture

_MATHEMATICS = re.compile(r"\$(?=\$)|\\(?=[\[(])")
_WORD_JOINER = "\u2060"
_LEGEND_ROW = 26  # pixels
_NOWHERE = [(np.nan, np.nan)]


def to_holoviews(picture: Picture) -> Any:
    """An overlay for a picture of one panel, and otherwise a layout of overlays."""
    count = len(picture.panels)
    columns = min(picture.columns, count)
    width = {1: 600, 2: 380}.get(columns, 280)
    chart_height = 340 if count == 1 else 260
    overlays = []
    for number, (caption, panel) in enumerate(picture.panels, 1):
        plot = as_bokeh(panel)
        height = width * 4 // 5 if plot.match_aspect else chart_height
        title = f"{picture.title}\n{caption}".strip() if count == 1 else caption
        keys = picture.keys if number == columns else ()  # at the end of the first row
        frame = {"title": _title(title), "frame_width": width, "frame_height": height}
        overlays.append(_overlay(plot, keys, frame))
    if count == 1:
        return overlays[0]
    # Bokeh shows the title of a layout as HTML.
    title = _title(escape(picture.title))
    return hv.Layout(overlays).opts(backend="bokeh", title=title).cols(columns)


def _literal(text: str) -> str:
    """Break the delimiters of mathematics with an invisible character, so text stays text."""
    return _MATHEMATICS.sub(rf"\g<0>{_WORD_JOINER}", text)


def _title(text: str) -> str:
    """HoloViews takes a title for a format string."""
    return _literal(text).replace("{", "{{").replace("}", "}}")


def _overlay(plot: Any, keys: Sequence[Key], frame: dict[str, Any]) -> Any:
    """Each layer carries the frame's options, since `*` drops those of an overlay."""
    scales = [key.text for key in keys if key.mark in SCALE_MARKS]
    scales += [bar.title for bar in plot.select(ColorBar)]
    layers = _layers(plot, scales[0] if scales else None)
    entries = [_legend_entry(key) for key in keys if key.mark not in SCALE_MARKS]
    options = frame | _axis_options(plot, "x") | _axis_options(plot, "y")
    options["fontsize"] = {"title": "10pt", "legend": "9pt"}
    if plot.match_aspect:
        options |= {"data_aspect": 1, "padding": plot.x_range.range_padding, "show_frame": False}
    else:
        options |= {"padding": 0, "show_grid": plot.xgrid[0].visible or plot.ygrid[0].visible}
    dimensions = {name: _dimension(plot, name) for name in "xy"}
    framed = [
        layer.redim(**dimensions).opts(
            backend="bokeh", axiswise=True, show_legend=bool(layer.label), **options
        )
        for layer in [*layers, *entries]
    ]
    legend_columns = 1 + len(entries) * _LEGEND_ROW // frame["frame_height"]
    return hv.Overlay(framed).opts(
        backend="bokeh", axiswise=True, legend_position="right", legend_cols=legend_columns
    )


def _layers(plot: Any, scale_label: str | None) -> list[Any]:
    """The elements from back to front. A renderer's name becomes its element's group."""
    tooltips = {
        renderer: tool.tooltips
        for tool in plot.tools
        if isinstance(tool, models.HoverTool) and tool.renderers != "auto"
        for renderer in tool.renderers
    }
    layers = []
    for position, part in enumerate([*plot.renderers, *plot.center]):
        if isinstance(part, Span) and part.visible and part.location is not None:
            layers.append((position, _rule(part)))
        elif isinstance(part, GlyphRenderer) and (glyphs := shown_glyphs(part, plot)):
            element = to_element(glyphs, tooltips.get(part))
            if scale_label and "clim" in element.opts.get("plot", backend="bokeh").kwargs:
                element.opts(
                    backend="bokeh",
                    colorbar=True,
                    colorbar_position="bottom",
                    clabel=_literal(scale_label),
                    colorbar_opts={"height": 10},
                )
            if OFF_THE_EDGE in part.tags:
                element.opts(backend="bokeh", apply_ranges=False)
            if part.name:
                element = element.relabel(group=part.name)
            layers.append((depth_of(part, position), element))
    return [element for _, element in sorted(layers, key=lambda layer: layer[0])]


def _rule(span: Any) -> Any:
    kind = hv.HLine if span.dimension == "width" else hv.VLine
    return kind(span.location).opts(
        backend="bokeh",
        color=span.line_color,
        line_width=span.line_width,
        line_dash=list(span.line_dash) or "solid",
    )


def _dimension(plot: Any, name: str) -> Any:
    """The limits are soft, so that the axes grow to hold whatever is laid over the picture."""
    range_ = getattr(plot, f"{name}_range")
    if isinstance(range_, models.FactorRange):
        return hv.Dimension(name, soft_range=(0, len(range_.factors)))
    if isinstance(range_, models.Range1d):
        return hv.Dimension(name, soft_range=tuple(sorted((range_.start, range_.end))))
    return hv.Dimension(name)


def _axis_options(plot: Any, name: str) -> dict[str, Any]:
    axes, range_ = getattr(plot, f"{name}axis"), getattr(plot, f"{name}_range")
    if not axes or not axes[0].visible:
        return {f"{name}axis": None}
    is_inverted = range_.start > range_.end  # the ends of a range that fits its data are NaN
    options = {
        f"{name}label": _literal(axes[0].axis_label or ""),
        f"log{name}": isinstance(getattr(plot, f"{name}_scale"), models.LogScale),
        f"invert_{name}axis": bool(is_inverted),
    }
    ticks = fixed_ticks(axes[0], range_)
    if ticks:
        options[f"{name}ticks"] = [(tick, _literal(label)) for tick, label in ticks.items()]
    elif ticks is not None:
        options[f"{name}ticks"] = 0
    return options


def _legend_entry(key: Key) -> Any:
    """An element that draws nothing, and shows only in the legend."""
    label = _literal(key.text)
    if key.mark == "line":
        return hv.Curve(_NOWHERE, label=label, group="Legend").opts(
            backend="bokeh",
            color=key.colour,
            line_width=key.width,
            line_dash=list(key.dashes) or "solid",
        )
    is_hollow = key.mark in ("diamond", "square")
    return hv.Points(_NOWHERE, label=label, group="Legend").opts(
        backend="bokeh",
        marker=key.mark if key.mark in ("circle", "diamond") else "square",
        legend_position="right",
        size=12,
        line_width=2,
        line_color=key.colour if is_hollow else None,
        fill_color=key.colour if key.colour and not is_hollow else None,
        fill_alpha=0.3 if key.mark == "band" else 1,
    )
