"""One tree, with its colouring, search, and the network beneath it."""

from collections.abc import Sequence
from typing import Any

import panel as pn

from explorer.exports.exporters import (
    Exporters,
    drawing_exporters,
    menu_exporters,
    picture_exporters,
)
from explorer.exports.pictures import structure_picture, tree_caption
from explorer.plots.backdrop import (
    Image,
    Viewport,
    add_backdrop,
    no_image,
    on_zoom,
    shade_edges,
)
from explorer.plots.legend import Key, Picture, tree_keys
from explorer.plots.trees.tree_figure import Drawing, TreeFigure
from explorer.ui.controls.layout import (
    after_the_picture,
    colour_choice,
    figure_pane,
    on_value,
    tick_box,
    toolbar,
)
from explorer.ui.controls.name_search import node_search
from explorer.ui.controls.shading import Shading
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup


class TreeView(pn.viewable.Viewer):
    """The owner writes `title` and calls `show`."""

    def __init__(self, jobs: Jobs, with_search: bool = True, **params: Any) -> None:
        super().__init__(**params)
        self.figure = figure = TreeFigure()
        self.title = Markup()
        self._legend = Markup()
        self._colour = colour_choice()
        self._search = node_search(figure, upwards=True)
        self._controls = [self._colour, self._search] if with_search else [self._colour]
        self._with_network = tick_box("Show network")
        self.looks = {"colour": self._colour, "network": self._with_network}
        self._backdrop = add_backdrop(figure.plot)
        self._shading = Shading(
            jobs,
            "Drawing the links",
            self._shade,
            lambda: setattr(self._with_network, "value", []),
        )

        for widget in (self._colour, self._with_network):
            on_value(widget, self._redraw)
        on_zoom(figure.plot, self._shade)

    @property
    def _has_network(self) -> bool:
        return bool(self._with_network.value)

    def display(self, drawing: Drawing) -> None:
        network, measure = drawing.tree.network, self._colour.value
        self.figure.show(drawing, measure)
        self._shading.forget()
        self._search.offer(network.names, network.ids)
        self._legend.object = legend(tree_keys(network, measure, self._has_network))
        self._shade()

    def exporters(
        self, title: str = "A spanning tree", further_keys: Sequence[Key] = ()
    ) -> Exporters:
        drawing = self.figure.drawing
        if drawing is None:
            return {}
        keys = [
            *tree_keys(drawing.tree.network, self._colour.value, self._has_network),
            *further_keys,
        ]
        return (
            picture_exporters(
                tree=lambda: Picture(title, [(tree_caption(drawing.tree), self.figure.plot)], keys),
                structure=lambda: structure_picture(title, {"": drawing.tree}),
            )
            | drawing_exporters(lambda: drawing)
            | menu_exporters(drawing.tree)
        )

    def _redraw(self, *_: Any) -> None:
        if self.figure.drawing:
            self.display(self.figure.drawing)

    def _shade(self) -> None:
        """Bring the images up to date with the zoom."""
        drawing, with_network = self.figure.drawing, self._has_network
        if not with_network and self._backdrop.data["image"]:
            self._backdrop.data = no_image()
        if not drawing or not (with_network or drawing.image):
            return

        def draw(viewport: Viewport) -> tuple[Image | None, Image | None]:
            edges = drawing.tree.network.edges
            faintest = min(40_000 // len(edges), 170)  # few links can each be strong
            opacity = faintest, max(faintest, 150)
            network = (
                shade_edges(drawing.points, edges, viewport, opacity=opacity)
                if with_network
                else None
            )
            return network, drawing.shade(viewport) if drawing.image else None

        def show(images: tuple[Image | None, Image | None], viewport: Viewport) -> None:
            if images[0]:
                self._backdrop.data = images[0]
            if images[1] and drawing is self.figure.drawing:
                self.figure.show_detail(images[1], viewport)

        self._shading.update(self.figure.plot, draw, show)

    def __panel__(self) -> Any:
        return pn.Column(
            self.title,
            pn.Row(
                figure_pane(self.figure.plot),
                sizing_mode="stretch_both",
            ),
            self._legend,
            after_the_picture(toolbar(*self._controls, self._with_network)),
            sizing_mode="stretch_both",
            min_width=0,
        )
