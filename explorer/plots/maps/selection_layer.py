"""What the app draws over a map: the selection with its main flows, and names at any zoom."""

from typing import Any

import numpy as np
from bokeh.models import ColumnDataSource, HoverTool

from explorer.data.arrays import Array
from explorer.plots import palette
from explorer.plots.labels import SCREEN_ONLY, add_labels, hide_on_screen, hide_overlaps, shortened
from explorer.plots.legend import Key
from explorer.plots.maps.basemap import MOST_LABELLED
from explorer.plots.maps.map_sheet import map_names
from explorer.plots.maps.region_figure import MOST_CODED, RegionFigure
from explorer.plots.style import FONT
from explorer.regions.partitions.partition import Partition
from explorer.regions.partitions.selection import Selection

# These lie on the regions' colours, so the dark theme must not swap them.
_DARK, _LIGHT = "#111111", "#ffffff"
_MOST_IN_VIEW = 24  # names; more would hide the map
_MOST_NAMED, _OVERHANG = 20_000, 1.4  # places; how much wider than its place a name may be
_GAP = 11  # pixels around a region's name
_RISE = -14  # pixels from a dot to its name
_ALONG = np.linspace(0, 1, 13)[:, None]
_BEND = 0.15  # so that flows in one direction do not cover each other
_LEAST_IN_VIEW = 12  # places around a small region, for bearings


class SelectionLayer:
    def __init__(self, figure: RegionFigure) -> None:
        self._figure, plot = figure, figure.plot
        self._border, self._rings = (ColumnDataSource({"x": [], "y": []}) for _ in range(2))
        self._dots = ColumnDataSource({"x": [], "y": [], "fill": [], "size": [], "tip": []})
        self._arcs = ColumnDataSource({"x0": [], "y0": [], "x1": [], "y1": [], "width": []})
        for colour, width in ((_LIGHT, 4.5), (_DARK, 2.2)):
            plot.line(
                "x", "y", source=self._border, color=colour, line_width=width, line_join="round",
                line_cap="round",
            )  # fmt: skip
        plot.scatter("x", "y", source=self._rings, size=7, color=_DARK, line_color=_LIGHT)
        plot.segment(
            "x0", "y0", "x1", "y1", source=self._arcs, line_width="width", line_cap="round",
            color=palette.BORDER if figure.basemap.outlines else palette.MUTED,
        )  # fmt: skip
        dots = plot.scatter(
            "x",
            "y",
            source=self._dots,
            size="size",
            fill_color="fill",
            line_color=_LIGHT,
            level="annotation",
        )
        plot.add_tools(HoverTool(renderers=[dots], tooltips="@tip", limit=1, visible=False))
        # A few areas each have their own label. Any other map gets its names from here.
        self._names_all = not figure.basemap.outlines or len(figure.basemap.points) > MOST_CODED
        self._names_all |= figure.basemap.is_crowded
        for renderer in plot.renderers:
            if self._names_all and renderer.name == "Names":
                hide_on_screen(renderer)
        self._names = add_labels(plot, _MOST_IN_VIEW)
        plot.renderers[-1].tags = [SCREEN_ONLY]  # only a browser can tell which have room
        if self._names_all and figure.basemap.outlines:
            self._name_places(after=plot.renderers[-1])

    def _name_places(self, after: Any) -> None:
        """A place shows its name once it is wide enough."""
        figure, basemap = self._figure, self._figure.basemap
        busiest = np.argsort(-figure.dataset.flows.traffic, kind="stable")[:_MOST_NAMED]
        labels, (x, y) = figure.place_names, basemap.points[busiest].T
        source = {"x": x, "y": y, "text": [shortened(labels[place]) for place in busiest]}
        radii = np.nan_to_num(basemap.radii[busiest])
        if basemap.is_crowded:  # or a few deserts would be named long before any town
            radii = np.minimum(radii, np.quantile(radii, 0.9))
        source["room_across"] = _OVERHANG * 2 * radii
        names = figure.plot.text(
            "x", "y", "text", source=source, anchor="center", text_font={"value": FONT},
            text_font_size="11px", text_color=_DARK,
        )  # fmt: skip
        names.tags = [SCREEN_ONLY]
        hide_overlaps(figure.plot, names, ("x", "y", "text"), spare=16, most=80, after=after)

    def show(self, partition: Partition | None, selection: Selection | None) -> None:
        self._names.data = self._names_of(partition, selection)
        if selection is None:
            for source in (self._border, self._rings, self._dots, self._arcs):
                if any(map(len, source.data.values())):
                    source.data = {name: [] for name in source.data}
            return
        points, partners = self._figure.basemap.points, selection.partners
        is_inside = np.isin(np.arange(len(points)), selection.members)
        if self._figure.basemap.outlines:
            self._border.data = self._figure.borders_of(is_inside)
        else:
            self._rings.data = dict(zip("xy", points[is_inside].T, strict=True))
        x, y = points[[*partners, selection.centre]].T
        tips = [
            f"{selection.name_at(partner)}: {amount:,.6g} both ways"
            for partner, amount in zip(partners, selection.amounts, strict=True)
        ]
        self._dots.data = {
            "x": x,
            "y": y,
            "fill": [palette.BORDER] * len(partners) + [palette.SELECTED],
            "size": [7] * len(partners) + [12],
            "tip": [*tips, selection.name],
        }
        self._arcs.data = _arcs(points[selection.centre], points[partners], selection.amounts)

    def go_to(self, selection: Selection) -> None:
        """Zoom to the selection's region, and to the places nearest to it."""
        points = self._figure.basemap.points
        distances = np.hypot(*(points - points[selection.centre]).T)
        nearest = np.argsort(distances)[:_LEAST_IN_VIEW]
        if len(points) <= MOST_LABELLED:  # a small map has room for its flows too
            nearest = np.append(nearest, selection.partners)
        in_view = np.isin(np.arange(len(points)), [*selection.members, *nearest])
        if np.isfinite(distances).any():  # else it is not on the map
            self._figure.zoom_to(in_view & np.isfinite(distances), margin=0.15)

    def _names_of(self, partition: Partition | None, selection: Selection | None) -> dict[str, Any]:
        """The first names have the first claim to room: the selection's, then large regions'."""
        basemap, dataset, names = self._figure.basemap, self._figure.dataset, dict[int, str]()
        if selection:
            names[selection.centre] = selection.name
            for place in selection.partners.tolist():
                names[place] = (
                    selection.name_at(place) if self._names_all else basemap.labels[place]
                )
        dots = len(names)
        if not basemap.outlines and len(basemap.points) <= MOST_LABELLED:
            for place in np.argsort(-dataset.flows.traffic, kind="stable").tolist():
                names.setdefault(place, basemap.labels[place])
        elif partition and self._names_all:
            sizes = np.bincount(partition.numbers, dataset.flows.volume)
            short = map_names(partition)
            for region in sorted(short, key=lambda region: -sizes[region]):
                names.setdefault(partition.namesakes[region].centre, short[region])
        x, y = basemap.points[list(names)].T
        dx, gap, dy = np.zeros(len(names)), np.zeros(len(names)), np.full(len(names), _RISE)
        if not self._names_all:
            dy[1:] = 0  # in place of the labels that the dots cover
        elif basemap.outlines:
            gap[dots:] = _GAP
            if not (partition and partition.towns):
                dy[dots:] = 0  # these have no dot to stand above
        texts = [shortened(name) for name in names.values()]
        return {"x": x, "y": y, "text": texts, "dx": dx, "dy": dy, "gap": gap}


def selection_keys(selection: Selection) -> list[Key]:
    return [
        Key("circle", palette.SELECTED, shortened(selection.name)),
        Key("line", palette.BORDER, "its main flows: heavier is more", 3),
    ]


def _arcs(start: Array, ends: Array, amounts: Array) -> dict[str, Array]:
    """Columns of short segments, which bend from one point to each of several."""
    straight = (ends - start)[:, None]
    across = straight[..., ::-1] * (1, -1)
    curves = start + straight * _ALONG + across * 4 * _BEND * _ALONG * (1 - _ALONG)
    (x0, y0), (x1, y1) = curves[:, :-1].reshape(-1, 2).T, curves[:, 1:].reshape(-1, 2).T
    widths = 1 + 4.5 * amounts / amounts.max(initial=0)
    return {"x0": x0, "y0": y0, "x1": x1, "y1": y1, "width": widths.repeat(len(_ALONG) - 1)}
