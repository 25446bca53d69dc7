"""A section of a hierarchy on its map, recoloured in place."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from bokeh.models import CDSView, ColumnDataSource, CustomJS, HoverTool, IndexFilter, TapTool

from explorer.data.arrays import Array
from explorer.data.dataset import Dataset
from explorer.plots import palette
from explorer.plots.labels import (
    OFF_THE_EDGE,
    SCREEN_ONLY,
    add_labels,
    hide_on_screen,
    hide_overlaps,
    place_labels,
)
from explorer.plots.maps.basemap import MOST_LABELLED, Basemap
from explorer.plots.maps.map_sheet import MOST_LISTED, marked_centres
from explorer.plots.maps.nesting import border_widths, coarser_outlines
from explorer.plots.node_colours import NodeColours
from explorer.plots.style import FONT, canvas, ring_hovered
from explorer.regions.partitions.partition import Partition

_NAMED = 12
_MOST_OUTLINED = 4_000
_MOST_NUMBERED = 60
_MOST_THICK_BORDERS = 150
_MOST_SITES = 1_500
_LEAST_PATCHED = 2_000
_MOST_RIMMED = 20_000
_NUMBER_ROOM = 0.04  # of the map's height
_LEAST_ROOM = 0.01
_LONGEST_CODE = 3
MOST_CODED = 60  # areas; a reader knows the codes of states, but not those of all countries


class RegionFigure:
    """A figure keeps its base map. Figures that share `hovered` outline the same place."""

    def __init__(self, basemap: Basemap, dataset: Dataset, small: bool, hovered: Any) -> None:
        self.basemap, self.dataset = basemap, dataset
        names, flow = dataset.names, dataset.flows.traffic
        self.plot = plot = canvas(0.02 if basemap.outlines or basemap.backdrop_names else 0.15)
        plot.min_border = 1  # Bokeh never clears the outermost pixels
        self.hovered = hovered
        count = len(names)
        self.places = ColumnDataSource(
            {
                "x": basemap.points[:, 0],
                "y": basemap.points[:, 1],
                "name": list(names),
                "region": ["none"] * count,
                "region_name": [""] * count,
                "colour": [palette.NO_DATA] * count,
                "alpha": np.ones(count),
            }
        )
        xs, ys = basemap.backdrop
        backdrop = ColumnDataSource({"xs": xs, "ys": ys, "name": list(basemap.backdrop_names)})
        beneath = plot.patches(
            "xs", "ys", source=backdrop, color=palette.NO_DATA, line_color="white"
        )
        if basemap.land[0]:
            plot.patches(
                *basemap.land, color=palette.NO_DATA, line_color="white", name="Land",
            ).tags = [OFF_THE_EDGE]  # fmt: skip
        self._borders = ColumnDataSource({"x": [], "y": []})
        self._border_line: Any = None
        self._bearings: Any = None
        self._image: Any = None
        self._coarser_lines: list[Any] = []
        if basemap.outlines:
            shown = self._draw_outlines(small)
            plot.add_tools(HoverTool(renderers=[beneath], tooltips="@name: no data", visible=False))
        else:
            shown = self._draw_points(flow, small)
        self._other_borders: ColumnDataSource | None = None
        self._differing = ColumnDataSource({"x": [], "y": []})
        self._centres: ColumnDataSource | None = None
        self._numbers = add_labels(plot) if basemap.is_crowded and not small else None
        ring = ring_hovered(self.hovered)
        tips = [("", "@name"), ("region", "@region @region_name")]
        plot.add_tools(
            HoverTool(renderers=[shown], tooltips=tips, limit=3, callback=ring, visible=False)
        )
        self.place_glyphs = shown
        shown.name = "Places"
        self._focus: Array | None = None
        self._is_faded = False
        self._extent = plot.scatter([], [], size=0, color=None)
        self._whole = [self._image or shown, beneath]
        plot.x_range.renderers = plot.y_range.renderers = self._whole
        # After a pan or a zoom, ranges follow their renderers again only once they are reset.
        plot.x_range.js_on_change(
            "renderers", CustomJS(args={"plot": plot}, code="setTimeout(() => plot.reset.emit())")
        )
        shown.selection_glyph = shown.nonselection_glyph = None
        if small:
            plot.toolbar.update(active_scroll=None, active_drag=None)
            plot.toolbar_location = None

    def show(
        self,
        regions: Array,
        colours: Sequence[str],
        focus: Array | None = None,
        names: Sequence[str] = (),
    ) -> None:
        """Give places their region's colour, and draw the borders. `focus` zooms to its places."""
        if not np.array_equal(np.asarray(focus), np.asarray(self._focus)):
            self._focus = focus
            self.zoom_to(focus)
        columns = {
            "region": ["none", *map(str, range(1, len(colours)))],
            "region_name": names or [""] * len(colours),
            "colour": colours,
            "ink": [palette.text_colour_on(colour) for colour in colours],
        }
        _send_changes(
            self.places,
            {
                name: np.array(column, object)[regions]
                for name, column in columns.items()
                if name in self.places.data
            },
        )
        if self._image and self.basemap.raster:
            rgba = b"".join(bytes.fromhex(f"{colour[1:]}ff") for colour in colours)
            of_place = np.append(np.frombuffer(rgba, np.uint32)[regions], np.uint32(0))
            self._image.data_source.data = {"image": [of_place[self.basemap.raster.places]]}
        if self._numbers:
            self._numbers.data = _region_numbers(self.basemap.points, regions)
        self._borders.data = self.borders_of(regions)

    def show_partition(
        self, partition: Partition, colours: Sequence[str], focus: Array | None = None
    ) -> None:
        """`show`, with the regions' names and any partition that is compared."""
        names = partition.names.reindex(range(len(colours)), fill_value="").tolist()
        self.show(partition.numbers, colours, focus, names)
        self._show_nesting(partition)
        self._mark_centres(partition)
        other = partition.compared
        if other is not None and self._other_borders is None:
            self._other_borders = self._draw_comparison(_border_width(self.basemap, other.numbers))
        if self._other_borders is not None:
            # The groups go on past the edge of a region that is drilled into.
            whole = (partition.parent or partition).compared
            groups = whole.numbers if whole else np.zeros_like(partition.numbers)
            inside = partition.numbers > 0 if partition.parent else None
            self._other_borders.data = self.borders_of(groups, inside)
            x, y = self.basemap.points[partition.differs & np.isfinite(self.basemap.points[:, 0])].T
            self._differing.data = {"x": x, "y": y}

    def _show_nesting(self, partition: Partition) -> None:
        if not self._coarser_lines:
            return
        outlines = coarser_outlines(partition)
        *widths, self._border_line.glyph.line_width = border_widths(partition, outlines)
        if self._bearings:  # most then lie beneath a region's border, and must show beside it
            self._bearings.glyph.line_width = 2 if partition.count > MOST_LISTED else 1.2
        for at, line in enumerate(self._coarser_lines):
            if at < len(outlines):
                line.data_source.data = self.borders_of(outlines[at].holders[partition.numbers])
                line.glyph.line_width = widths[at]
            else:
                line.data_source.data = {"x": [], "y": []}

    def _mark_centres(self, partition: Partition) -> None:
        centres = list(marked_centres(partition, self.basemap).values())
        if centres and self._centres is None:
            self._centres = ColumnDataSource({"x": [], "y": []})
            self.plot.scatter(
                "x", "y", source=self._centres, size=4.5, fill_color=palette.INK, name="Centres",
                line_color="white", line_width=0.7,
            )  # fmt: skip
        if self._centres is not None:
            x, y = self.basemap.points[centres].T
            self._centres.data = {"x": x, "y": y}

    def borders_of(self, regions: Array, touching: Array | None = None) -> dict[str, Any]:
        """The borders between regions: all, or those of the places that a mask marks."""
        first, second = self.basemap.neighbours.T
        x, y, pair = self.basemap.borders
        are_apart = regions[first] != regions[second]
        if touching is not None:
            are_apart &= touching[first] | touching[second]
        between = are_apart[pair.astype(int)]
        return {"x": x[between], "y": y[between]}

    def _draw_comparison(self, width: float) -> ColumnDataSource:
        """Add the layers of another partition, and return the source of its borders."""
        borders = ColumnDataSource({"x": [], "y": []})
        # The white edge shows the line on any colour.
        for colour, own_width in (("white", 2.2 * width), (palette.SELECTED, 1.1 * width)):
            self.plot.line(
                "x", "y", source=borders, color=colour, line_width=own_width, name="Compared",
                line_join="round", line_cap="round",
            )  # fmt: skip
        self.plot.scatter(
            "x", "y", source=self._differing, name="Differing", fill_color=palette.SELECTED,
            size=float(np.clip(130 / np.sqrt(len(self.basemap.points)), 2.5, 8)),
            line_color="white", line_width=0.6,
        )  # fmt: skip
        return borders

    def recolour(self, colours: NodeColours) -> None:
        """Colour the places by the caller's values. The borders of the regions stay."""
        colours.apply(self.plot, self.place_glyphs)
        if "ink" in self.places.data:
            self.places.data["ink"] = [palette.text_colour_on(colour) for colour in colours.colours]

    def fade(self, strength: Array | None) -> None:
        """Fade places whose strength is near 0. None restores them."""
        if strength is not None or self._is_faded:
            self._is_faded = strength is not None
            if strength is None:
                strength = np.ones(len(self.basemap.points))
            self.places.data["alpha"] = 0.25 + 0.75 * strength**2

    def on_tap(self, action: Callable[[int], object]) -> None:
        def tapped(attr: str, old: list[int], new: list[int]) -> None:
            if new:
                self.places.selected.indices = []
                action(new[0])

        self.plot.add_tools(TapTool(renderers=[self.place_glyphs], visible=False))
        self.places.selected.on_change("indices", tapped)

    def zoom_to(self, focus: Array | None, margin: float = 0.04) -> None:
        """Go to the places that a mask marks, or else to the whole map."""
        if focus is not None:
            lines = self.basemap.outlines or self.basemap.points.T[:, :, None]
            x, y = (
                np.concatenate([axis[place] for place in np.flatnonzero(focus)]) for axis in lines
            )
            room = margin * max(np.nanmax(x) - np.nanmin(x), np.nanmax(y) - np.nanmin(y))
            self._extent.data_source.data = {
                name: [np.nanmin(axis) - room, np.nanmax(axis) + room]
                for name, axis in (("x", x), ("y", y))
            }
        self.plot.x_range.renderers = self.plot.y_range.renderers = (
            self._whole if focus is None else [self._extent]
        )

    @property
    def place_names(self) -> Sequence[str]:
        """The places' short labels, unless those are mere codes."""
        are_codes = np.median([len(label) for label in self.basemap.labels]) <= _LONGEST_CODE
        return self.dataset.names if are_codes else self.basemap.labels

    def places_in_view(self) -> Array:
        """A mask of the places that the browser shows. Until it has said so, that is all."""
        basemap, across, up = self.basemap, self.plot.x_range, self.plot.y_range
        reach, is_out = np.nan_to_num(basemap.radii), np.zeros(len(basemap.points), bool)
        for axis, range_ in zip(basemap.points.T, (across, up), strict=True):
            is_out |= (axis + reach < range_.start) | (axis - reach > range_.end)
        return ~is_out & np.isfinite(basemap.points[:, 0]) if is_out.any() else ~is_out

    def _draw_outlines(self, small: bool) -> Any:
        plot, basemap = self.plot, self.basemap
        assert basemap.outlines
        self.places.data.update(xs=basemap.outlines[0], ys=basemap.outlines[1])
        # Lines around places of a few pixels would wash the colours out, and are slow to paint.
        is_fine = len(basemap.points) > (MOST_LABELLED if small else _MOST_OUTLINED)
        is_many = basemap.is_crowded or len(basemap.points) > MOST_CODED
        shown = plot.patches(
            "xs", "ys", source=self.places, fill_color="colour", fill_alpha="alpha",
            line_color=None if is_fine else "white",
            line_alpha=0.4 if basemap.is_crowded and not is_fine else "alpha",
            line_width=0.4 if small or is_many else 0.9,
        )  # fmt: skip
        if small and basemap.raster:  # a page paints its maps again whenever its layout changes
            hide_on_screen(shown)
            left, bottom, right, top = basemap.raster.bounds
            self._image = plot.image_rgba(
                "image", left, bottom, right - left, top - bottom, source={"image": []}
            )  # fmt: skip
            self._image.tags = [SCREEN_ONLY]
        if basemap.bearings.size and not small:
            self._bearings = plot.line(
                *basemap.bearings, color="#ffffff", line_width=1.2, name="Bearings"
            )
        if basemap.sites is not None and len(basemap.sites) <= _MOST_SITES and not small:
            sites = basemap.sites[np.isfinite(basemap.sites[:, 0])]
            plot.scatter(*sites.T, size=2, color=palette.BORDER, line_width=0, name="Points")
        style = {"color": palette.BORDER, "line_join": "round", "line_cap": "round"}
        self._border_line = plot.line(
            "x", "y", source=self._borders, name="Borders", line_width=0.6, **style
        )
        if not small:
            self._coarser_lines = [plot.line([], [], name="Coarser", **style) for _ in range(2)]
        plot.patches(
            "xs", "ys", source=self.places, view=CDSView(filter=self.hovered), fill_color=None,
            line_color="black", line_width=3,
        )  # fmt: skip
        if len(basemap.specks):
            plot.scatter(
                "x", "y", source=self.places, size=3.5 if small else 5 if is_many else 8,
                view=CDSView(filter=IndexFilter(indices=basemap.specks.tolist())),
                fill_color="colour", line_color=palette.BORDER, line_width=0.5,
            )  # fmt: skip
        if not small and not basemap.is_crowded:
            labels = self.place_names if is_many else basemap.labels
            width = np.array([max(len(label), 2) / (6.5 if is_many else 2) for label in labels])
            self.places.data["ink"] = [palette.INK] * len(width)
            self.places.data["label"] = np.where(
                basemap.clearance > _LEAST_ROOM * width, labels, ""
            ).tolist()
            names = plot.text(
                "x", "y", "label", source=self.places, anchor="center", text_color="ink",
                text_font={"value": FONT}, text_font_size="10px" if is_many else "12px",
                name="Names",
            )  # fmt: skip
            hide_overlaps(plot, names, ("x", "y", "label"))
        return shown

    def _draw_points(self, flow: Array, small: bool) -> Any:
        plot, basemap = self.plot, self.basemap
        (x0, y0), (x1, y1) = basemap.points[basemap.links].transpose(1, 2, 0)
        plot.segment(x0, y0, x1, y1, color=palette.EDGE, alpha=0.45, line_width=0.5 if small else 1)
        # Large dots with dark rims would bury a map of very many.
        is_dense = len(flow) > _MOST_RIMMED
        least, more = (1.5, 2) if is_dense else (np.clip(90 / np.sqrt(len(flow)), 3, 12), 16)
        sizes = least + more * np.sqrt(flow / flow.max())
        self.places.data["size"] = sizes * (0.45 if small else 1)
        shown = plot.scatter(
            "x", "y", size="size", source=self.places, fill_color="colour", fill_alpha="alpha",
            line_color=None if is_dense else palette.INK, line_width=0.3 if small else 0.6,
        )  # fmt: skip
        plot.scatter(
            "x", "y", size=14 if small else 28, source=self.places,
            view=CDSView(filter=self.hovered),
            fill_color=None, line_color="black", line_width=2,
        )  # fmt: skip
        if not small:
            is_placed = np.isfinite(basemap.points[:, 0])
            busiest = np.argsort(-flow, kind="stable")
            named = busiest[is_placed[busiest]][:_NAMED]
            width, height = np.ptp(basemap.points[is_placed], axis=0)
            labels = [basemap.labels[place] for place in named]
            scale = 450 / max(height, 0.6 * width, 1e-9)
            add_labels(plot).data = place_labels(basemap.points[named], labels, scale)
        return shown


def _send_changes(source: ColumnDataSource, columns: dict[str, Array]) -> None:
    """A step of the cut changes few of many places, and those alone are quicker to send."""
    rows = {name: np.flatnonzero(own != source.data[name]) for name, own in columns.items()}
    changed = [name for name in columns if len(rows[name])]
    count = len(source.data["x"])
    if count < _LEAST_PATCHED or any(4 * len(own) > count for own in rows.values()):
        source.data.update({name: columns[name].tolist() for name in changed})
    elif changed:
        source.patch(
            {name: [(row, columns[name][row]) for row in rows[name].tolist()] for name in changed}
        )


def _border_width(basemap: Basemap, regions: Array) -> float:
    """Thinner among many places, and among many regions."""
    if regions.max() > _MOST_THICK_BORDERS:
        return 0.6
    return 1.2 if len(basemap.points) > MOST_LABELLED else 1.8


def _region_numbers(points: Array, regions: Array) -> dict[str, list[Any]]:
    """Columns for `add_labels`: each region's number at its most central place, if it fits."""
    is_drawn = np.isfinite(points[:, 0]) & (regions > 0)
    points, regions = points[is_drawn], regions[is_drawn]
    columns: dict[str, list[Any]] = {key: [] for key in ("x", "y", "text", "dx", "dy")}
    if not 0 < regions.max(initial=0) <= _MOST_NUMBERED:
        return columns
    room = _NUMBER_ROOM * max(np.ptp(points, axis=0) / (1.75, 1))
    for region in np.unique(regions).tolist():
        own = points[regions == region]
        x, y = own[np.hypot(*(own - np.median(own, axis=0)).T).argmin()].tolist()
        if (np.hypot(np.subtract(columns["x"], x), np.subtract(columns["y"], y)) > room).all():
            for key, value in zip(columns, (x, y, str(region), 0, 0), strict=True):
                columns[key].append(value)
    return columns
