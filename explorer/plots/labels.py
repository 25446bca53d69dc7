"""Names beside points, placed so that they cover neither each other nor the points."""

from collections.abc import Sequence
from typing import Any

from bokeh.models import CDSView, ColumnDataSource, CustomJS, CustomJSFilter

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.style import FONT

SCREEN_ONLY = "screen only"  # the tag of a layer that no file has
OFF_THE_EDGE = "off the edge"  # the tag of a layer that a picture is not framed to hold
IN_PRINT = "in_print"  # a column that marks which names have room in a picture without zoom
BAR_COLUMNS = ("room_up", "middle", "half")
_LONGEST = 26
_LETTER, _LINE, _GAP = 7.2, 19, 13  # pixels
_WITH_ROOM = """
const { x_range: across, y_range: up } = plot, { data } = source
const taken = this.taken = [...(earlier?.taken ?? [])], before = taken.length
const size = parseFloat(glyph.text_font_size.value ?? glyph.text_font_size)
const pen = (globalThis.labelPen ??= document.createElement("canvas").getContext("2d"))
pen.font = `${size}px ${glyph.text_font.value}`
const isLaidOut = !plot.properties.inner_height.is_unset && !plot.properties.inner_width.is_unset
  && plot.inner_width > 0 && across.end > across.start
if (!isLaidOut) return [...data[text]].map(() => !most)
const xScale = plot.inner_width / (across.end - across.start)
const yScale = plot.inner_height / (up.start - up.end)
return [...data[text]].map((words, at) => {
  if (!words) return !most
  const isInView = across.start < data[x][at] && data[x][at] < across.end
    && (up.start - data[y][at]) * (up.end - data[y][at]) < 0
  if (most && (!isInView || taken.length >= before + most)) return false
  if (data.room_up?.[at] * Math.abs(yScale) < size) return false
  if (data.room_across?.[at] * xScale < 2 * size) return false
  const sides = [pen.measureText(words).width, 0.8 * size]
  if (data.room_across?.[at] * xScale < sides[0]) return false
  const [width, height] = is_upright ? sides.reverse() : sides
  const left = data[x][at] * xScale + (data.dx?.[at] ?? 0)
  const top = data[y][at] * yScale + (data.dy?.[at] ?? 0)
  const gap = 2 * (data.gap?.[at] ?? 0)
  const isCovered = taken.some(([a, b, w, h]) =>
    2 * Math.abs(a - left) < w + width + gap && 2 * Math.abs(b - top) < h + height + spare + gap)
  return !isCovered && taken.push([left, top, width, height]) > 0
})
"""
_AMID_THE_VIEW = """
const { data } = source, [low, high] = [up.start, up.end].sort((a, b) => a - b)
data.middle.forEach((middle, at) => {
  const from = Math.max(middle - data.half[at], low), to = Math.min(middle + data.half[at], high)
  data.y[at] = from < to ? (from + to) / 2 : middle
})
source.change.emit()
"""


def name_bars(plot: Any, names: Any, most: int) -> None:
    """Show the names that have room, each amid as much of its bar as is in view.

    The source has the `BAR_COLUMNS`: the room for a name, and its bar's middle and half height.
    """
    amid = CustomJS(args={"source": names.data_source, "up": plot.y_range}, code=_AMID_THE_VIEW)
    for end in ("start", "end"):
        plot.y_range.js_on_change(end, amid)
    hide_overlaps(plot, names, ("x", "y", "text"), spare=3, most=most)


def hide_overlaps(
    plot: Any,
    names: Any,
    columns: tuple[str, str, str],
    is_upright: bool = False,
    spare: int = 0,
    most: int = 0,
    after: Any = None,
) -> None:
    """Let the browser hide each name that would cover an earlier one.

    Only it knows the figure's size, the zoom and the size of type. `columns` hold x, y and text.
    With `most`, it shows no more than so many of those in view. A column "gap" has the
    pixels that each name keeps from earlier ones, and "room_across" or "room_up" the length in the
    data that it must fit. It also keeps clear of the layer of names that it comes `after`.
    """
    given: dict[str, Any] = dict(zip(("x", "y", "text"), columns, strict=True))
    given |= {"plot": plot, "glyph": names.glyph, "is_upright": is_upright, "spare": spare}
    given["earlier"] = after and after.view.filter
    with_room = CustomJSFilter(args=given | {"most": most}, code=_WITH_ROOM)
    names.view = CDSView(filter=with_room)
    again = CustomJS(args={"filter": with_room}, code="filter.change.emit()")
    for model, name in (
        (plot, "inner_width"), (plot, "inner_height"), (plot.x_range, "end"),
        (plot.y_range, "end"), (names.glyph, "text_font_size"),
    ):  # fmt: skip
        model.js_on_change(name, again)
    if after:
        after.data_source.js_on_change("data", again)


def add_labels(plot: Any, most: int = 0) -> Any:
    """Add an empty layer of labels, and return its source."""
    source = ColumnDataSource({key: [] for key in ("x", "y", "text", "dx", "dy")})
    names = plot.text(
        "x", "y", "text", source=source, x_offset="dx", y_offset="dy", anchor="center",
        text_font={"value": FONT}, text_font_size="13px", text_color=palette.INK,
        background_fill_color="white", background_fill_alpha=0.85, padding=(3, 1), border_radius=3,
        level="annotation", name="Names",
    )  # fmt: skip
    hide_overlaps(plot, names, ("x", "y", "text"), spare=3, most=most)
    return source


def hide_on_screen(names: Any) -> None:
    """Only a browser runs this filter, so files still have the layer."""
    names.view = CDSView(filter=CustomJSFilter(code="return []"))


def place_labels(points: Array, names: Sequence[str], scale: float) -> dict[str, list[Any]]:
    """Columns for `add_labels`, at `scale` pixels per unit. Names without room are left out."""
    columns: dict[str, list[Any]] = {key: [] for key in ("x", "y", "text", "dx", "dy")}
    taken = [(x * scale, y * scale, _GAP / 2, _GAP / 2) for x, y in points.tolist()]
    for (x, y), name in zip(points.tolist(), names, strict=True):
        text = shortened(name)
        half = (len(text) * _LETTER + 6) / 2
        # A label points away from the middle, except near the edges, where it would be cut off.
        goes_left = x > 0.5 or -0.5 < x < 0
        side = -(half + _GAP) if goes_left else half + _GAP
        rise = _LINE / 2 + _GAP
        for dx, dy in ((side, 0), (0, rise), (0, -rise), (-side, 0), (side, rise), (side, -rise)):
            box = (x * scale + dx, y * scale + dy, half, _LINE / 2)
            if not any(_overlap(box, other) for other in taken):
                taken.append(box)
                for key, value in zip(columns, (x, y, text, dx, -dy), strict=True):
                    columns[key].append(value)
                break
    return columns


def _overlap(first: Sequence[float], second: Sequence[float]) -> bool:
    """Each box is the x and y of its centre, half its width and half its height."""
    x, y, half_width, half_height = first
    other_x, other_y, other_half_width, other_half_height = second
    return (
        abs(x - other_x) < half_width + other_half_width
        and abs(y - other_y) < half_height + other_half_height
    )


def shortened(name: str, longest: int = _LONGEST) -> str:
    if len(name) <= longest:
        return name
    if name.startswith(("http://", "https://", "/")):  # a site's pages differ at the end
        return "…" + name[1 - longest :]
    return name[: longest - 1] + "…"
