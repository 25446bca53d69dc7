"""Laying out a map as a page of a report: title, map, scale bar, legend and source line.

Everything is measured in inches and fixed, since labels are placed for the map's final size.
"""

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.patches import Rectangle
from matplotlib.text import Annotation

from explorer.exports.printing.fonts import set_fonts, text_width
from explorer.exports.printing.map_labels import label_regions
from explorer.plots import palette
from explorer.plots.legend import MapSheet, Picture

PAGE_WIDTH = 9.0
_MARGIN = 0.3
_INNER = PAGE_WIDTH - 2 * _MARGIN
_MAP_HEIGHTS = (2.5, 6.0, 8.6)  # the least, the most above a long legend, and the most
_MAP_AND_LEGEND = 10.6  # what is left of a page as tall for its width as A4
_MOST_COLUMNS = 8
_SCALE_BAR = 0.4  # the height of its strip
_KEY = 3.0  # the width of a legend's mark and gaps, in font sizes


def lay_out(figure: Figure, axes: Axes, picture: Picture, handles: Sequence[Any]) -> None:
    """Arrange a page around axes that hold the map. `handles` draw the picture's keys."""
    assert picture.sheet
    with warnings.catch_warnings(action="ignore"):  # missing letters are reported on saving
        _lay_out(figure, axes, picture, picture.sheet, handles)
    set_fonts(figure)


def _lay_out(
    figure: Figure, axes: Axes, picture: Picture, sheet: MapSheet, handles: Sequence[Any]
) -> None:
    title, subtitle = _wrapped(picture.title, 15, "bold"), _wrapped(picture.panels[0][0], 10.5)
    source_line = _wrapped(sheet.source_line, 8)
    legend = _legend(figure, [key.text for key in picture.keys], handles)
    set_fonts(figure)
    legend_height = legend.get_window_extent().height / figure.dpi
    map_height = np.clip(
        _INNER * np.ptp(axes.get_ylim()) / np.ptp(axes.get_xlim()),
        _MAP_HEIGHTS[0],
        np.clip(_MAP_AND_LEGEND - legend_height, *_MAP_HEIGHTS[1:]),
    )
    heights = [
        _MARGIN,
        _height(title, 15) + 0.03,
        _height(subtitle, 10.5) + 0.08,
        map_height,
        0.1 if sheet.scale is None else _SCALE_BAR,
        1.04 * legend_height + 0.12,
        _height(source_line, 8) + _height("", 8) + _MARGIN,
    ]
    page = sum(heights)
    figure.set_size_inches(PAGE_WIDTH, page)
    at_title, at_subtitle, _, at_scale, at_legend, *_ = 1 - np.cumsum(heights) / page
    left = _MARGIN / PAGE_WIDTH
    style: dict[str, Any] = {"ha": "left", "va": "top", "parse_math": False}
    figure.suptitle(title, x=left, y=at_title, size=15, weight="bold", color=palette.INK, **style)
    figure.text(left, at_subtitle, subtitle, size=10.5, color=palette.MUTED, **style)

    axes.set_position((left, at_scale, 1 - 2 * left, map_height / page))
    _fill(axes, map_height / _INNER)
    for text in [] if sheet.keeps_place_names else list(axes.texts):
        text.remove()
    notes = list(sheet.notes)
    if unlabelled := label_regions(axes, sheet):
        notes.append(f"Regions without room for a label: {unlabelled:,}.")
    if sheet.scale is not None:
        note = sheet.scale.note_for(axes.get_xlim(), axes.get_ylim())
        _scale_bar(figure, np.ptp(axes.get_xlim()) / _INNER, at_scale * page, note)
    legend.set_bbox_to_anchor((left, at_legend))
    footer = f"{source_line}\n{' '.join(notes)}".strip()
    # It hangs from the legend, whose height differs a little from format to format.
    figure.add_artist(
        Annotation(
            footer, (0, 0), (0, -9), legend, "offset points", annotation_clip=False, size=8,
            color=palette.MUTED, **style,
        )
    )  # fmt: skip


def _fill(axes: Axes, shape: float) -> None:
    """Widen one range, so that the axes have this height over width at equal scales."""
    width = max(np.ptp(axes.get_xlim()), np.ptp(axes.get_ylim()) / shape)
    x, y = np.mean(axes.get_xlim()), np.mean(axes.get_ylim())
    axes.set_xlim(x - width / 2, x + width / 2)
    axes.set_ylim(y - shape * width / 2, y + shape * width / 2)


def _legend(figure: Figure, texts: Sequence[str], handles: Sequence[Any]) -> Legend:
    """The more entries, the smaller the type. It has as many columns as fit the page."""
    size = float(np.interp(len(texts), [20, 50, 100], [9, 7.5, 6.2]))
    widths = np.array([text_width(text, size) + _KEY * size for text in texts])
    fitting = [
        count
        for count in range(1, min(len(texts), _MOST_COLUMNS) + 1)
        if sum(column.max() for column in np.array_split(widths, count)) <= 72 * _INNER
    ]
    legend = figure.legend(
        handles, texts, loc="upper left", ncols=max(fitting, default=1), frameon=False,
        fontsize=size, borderpad=0, borderaxespad=0, labelspacing=0.3, handlelength=1.3,
        handletextpad=0.5, columnspacing=1.2, markerscale=0.55,
    )  # fmt: skip
    for text in legend.get_texts():
        text.set(parse_math=False, color=palette.INK)
    return legend


def _scale_bar(figure: Figure, metres_an_inch: float, top: float, note: str) -> None:
    """Draw a bar of a round length, of up to a fifth of the page, below `top`."""
    most = metres_an_inch * _INNER / 5
    power = 10 ** math.floor(math.log10(most))
    metres = max(step * power for step in (1, 2, 5) if step * power <= most)
    length, y = metres / metres_an_inch, top - 0.2
    for half, colour in enumerate((palette.INK, "white")):
        figure.add_artist(
            Rectangle(
                (_MARGIN + half * length / 2, y), length / 2, 0.055, facecolor=colour,
                edgecolor=palette.INK, linewidth=0.6, transform=figure.dpi_scale_trans,
                gid=f"scale-bar-{half}",
            )
        )  # fmt: skip
    words = f"{metres / 1000:,g} km" if metres >= 1000 else f"{metres:g} m"
    figure.text(
        _MARGIN + length + 0.07, y + 0.02, f"{words}  {note}".strip(), size=8, color=palette.INK,
        va="center", transform=figure.dpi_scale_trans,
    )  # fmt: skip


def _wrapped(text: str, size: float, weight: str = "normal") -> str:
    lines = [""]
    for word in text.split():
        longer = f"{lines[-1]} {word}".strip()
        if lines[-1] and text_width(longer, size, weight) > 72 * _INNER:
            lines.append(word)
        else:
            lines[-1] = longer
    return "\n".join(lines)


def _height(text: str, size: float) -> float:
    return 1.25 * size * (text.count("\n") + 1) / 72
