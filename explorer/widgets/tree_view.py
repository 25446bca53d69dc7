"""One tree, with its colouring, search, and the network beneath it."""

from typing import Any

import panel as pn
import panel_material_ui as pmui

from explorer.plots.backdrop import add_backdrop, no_image, shade_edges, viewport_of
from explorer.plots.tree_figure import Drawing, TreeFigure
from explorer.state.jobs import Jobs
from explorer.widgets.controls import NodeSearch, colour_choice, toolbar
from explorer.widgets.legends import tree_legend
from explorer.widgets.text import Markup


class TreeView(pn.viewable.Viewer):
    """The owner writes `title` and calls `show`."""

    def __init__(self, jobs: Jobs, **params: Any) -> None:
        super().__init__(**params)
        self._jobs = jobs
        self.figure = figure = TreeFigure()
        self.title = Markup()
        self._legend = Markup()
        self._colour = colour_choice()
        self._search = NodeSearch(figure)
        self._with_network = pmui.Switch(label="Show network", size="small", margin=(6, 10))
        self._backdrop = add_backdrop(figure.plot)
        self._shaded: object = None

        for widget in (self._colour, self._with_network):
            widget.param.watch(self._redraw, "value")
        for axis in (figure.plot.x_range, figure.plot.y_range):
            for end in ("start", "end"):
                axis.on_change(end, lambda attr, old, new: self._shade())

    def show(self, drawing: Drawing) -> None:
        network, measure = drawing.tree.network, self._colour.value
        self.figure.show(drawing, measure)
        self._search.offer(network.names)
        self._legend.object = tree_legend(network, measure, self._with_network.value)
        self._shade()

    def _redraw(self, *_: Any) -> None:
        if self.figure.drawing:
            self.show(self.figure.drawing)

    def _shade(self) -> None:
        """Bring the network's image up to date, one job at a time, so that it may trail."""
        drawing = self.figure.drawing
        if not (drawing and self._with_network.value):
            if self._shaded:
                self._jobs.drop(self)
                self._backdrop.data, self._shaded = no_image(), None
            return
        viewport = viewport_of(self.figure.plot)
        if self._jobs.is_running(self) or self._shaded == (drawing.tree, viewport):
            return
        is_first, self._shaded = self._shaded is None, (drawing.tree, viewport)

        def done(image: dict[str, list[Any]]) -> None:
            self._backdrop.data = image
            self._shade()

        self._jobs.start(
            self,
            lambda _: shade_edges(drawing.points, drawing.tree.network.edges, viewport),
            done,
            "Drawing the network" if is_first else "",
            stopped=lambda: setattr(self._with_network, "value", False),
        )

    def __panel__(self) -> Any:
        return pn.Column(
            self.title,
            pn.Row(
                pn.pane.Bokeh(self.figure.plot, sizing_mode="stretch_both", margin=0),
                sizing_mode="stretch_both",
            ),
            self._legend,
            toolbar(self._colour, self._search, self._with_network),
            sizing_mode="stretch_both",
            min_width=0,
        )
