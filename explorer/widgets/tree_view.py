"""One tree, with its colouring, search, and the network beneath it."""

from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.plots.backdrop import Image, add_backdrop, no_image, on_zoom, shade_edges, viewport_of
from explorer.plots.tree_figure import Drawing, TreeFigure
from explorer.state.jobs import Jobs
from explorer.widgets.controls import colour_choice, toolbar
from explorer.widgets.legends import tree_legend
from explorer.widgets.name_search import node_search
from explorer.widgets.text import Markup


class TreeView(pn.viewable.Viewer):
    """The owner writes `title` and calls `show`."""

    def __init__(self, jobs: Jobs, with_search: bool = True, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs
        self.figure = figure = TreeFigure()
        self.title = Markup()
        self._legend = Markup()
        self._colour = colour_choice()
        self._search = node_search(figure, upwards=True)
        self._controls = [self._colour, *[self._search] * with_search]
        self._with_network = pmui.Switch(label="Show network", size="small", margin=(6, 10))
        self._backdrop = add_backdrop(figure.plot)
        self._shaded: object = None
        self._has_shaded = False

        for widget in (self._colour, self._with_network):
            widget.param.watch(self._redraw, "value")
        on_zoom(figure.plot, self._shade)

    def show(self, drawing: Drawing) -> None:
        network, measure = drawing.tree.network, self._colour.value
        self.figure.show(drawing, measure)
        self._shaded = None
        self._search.offer(network.names)
        self._legend.object = tree_legend(network, measure, self._with_network.value)
        self._shade()

    def _redraw(self, *_: Any) -> None:
        if self.figure.drawing:
            self.show(self.figure.drawing)

    def _shade(self) -> None:
        """Bring the images up to date with the zoom, one job at a time, so that they may trail."""
        drawing, with_network = self.figure.drawing, self._with_network.value
        if not with_network and self._backdrop.data["image"]:
            self._backdrop.data = no_image()
        if not drawing or not (with_network or drawing.image):
            return
        viewport = viewport_of(self.figure.plot)
        if self._jobs.is_running(self) or self._shaded == viewport:
            return
        self._shaded = viewport

        def work(_: object) -> tuple[Image | None, Image | None]:
            edges = drawing.tree.network.edges
            network = shade_edges(drawing.points, edges, viewport) if with_network else None
            return network, drawing.shade(viewport) if drawing.image else None

        def done(images: tuple[Image | None, Image | None]) -> None:
            self._has_shaded = True
            if images[0]:
                self._backdrop.data = images[0]
            if images[1] and drawing is self.figure.drawing:
                self.figure.show_detail(images[1], viewport)
            self._shade()

        # The first image waits for datashader to compile.
        label = "" if self._has_shaded else "Drawing the links"
        self._jobs.start(
            self, work, done, label, lambda: setattr(self._with_network, "value", False)
        )

    def __panel__(self) -> Any:
        return pn.Column(
            self.title,
            pn.Row(
                pn.pane.Bokeh(self.figure.plot, sizing_mode="stretch_both", margin=0),
                sizing_mode="stretch_both",
            ),
            self._legend,
            toolbar(*self._controls, self._with_network),
            sizing_mode="stretch_both",
            min_width=0,
        )
