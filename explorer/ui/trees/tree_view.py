"""One tree, with its colouring, search, and the network beneath it."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import panel as pn

from explorer.exports.exporters import (
    Exporters,
    drawing_exporters,
    menu_exporters,
    picture_exporters,
    travel_exporters,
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
from explorer.trees.scoring.criteria import Criterion
from explorer.trees.tree import Tree
from explorer.ui.controls.choices import TickBox
from explorer.ui.controls.layout import figure_pane, toolbar
from explorer.ui.controls.name_search import node_search
from explorer.ui.controls.shading import Shading
from explorer.ui.controls.view import View
from explorer.ui.style.legends import legend
from explorer.ui.style.text import Markup
from explorer.ui.trees.run_controls import colour_select, layout_switch
from explorer.ui.trees.watched import TreeLooks
from explorer.ui.updates import update, when_changed


class TreeView:
    """The owner writes `title` and calls `show`. `kind` is the part of the state with its looks."""

    def __init__(self, view: View[Any], kind: type[TreeLooks], with_search: bool = True) -> None:
        self.figure = figure = TreeFigure()
        self.title, self._legend = Markup(), Markup()
        self._colour = colour_select(view.sets(kind, "colour"))
        self._search = node_search(figure, upwards=True, visible=with_search)
        self._with_network = TickBox("Show network", view.sets(kind, "network"))
        self._layouts = layout_switch(view.sets(kind, "springs"))
        self._drawing: Drawing | None = None
        self._backdrop = add_backdrop(figure.plot)
        untick = partial(view.sets(kind, "network"), False)
        self._shading = Shading(view.tab.jobs, "Drawing the links", self._shade, untick)
        on_zoom(figure.plot, self._shade)
        self.tools = toolbar(self._layouts, self._colour, self._search, self._with_network)
        self.layout = pn.Column(
            self.title,
            pn.Row(figure_pane(figure.plot), sizing_mode="stretch_both"),
            self._legend,
            self.tools,
            sizing_mode="stretch_both",
            min_width=0,
        )

    def show(self, drawing: Drawing, looks: TreeLooks) -> None:
        self._colour.display(looks.colour)
        self._layouts.display(looks.springs, visible=drawing.on_map is not None)
        self._drawing, shown = drawing, self.shown(drawing)
        has_links = bool(shown.ground and len(shown.ground.links))
        self._with_network.display(looks.network and not has_links, visible=not has_links)
        self._draw(shown, looks.colour, self._with_network.value)

    def shown(self, drawing: Drawing) -> Drawing:
        """A drawing in the layout that is on show."""
        return drawing.in_layout(self._layouts.value)

    @when_changed
    def _draw(self, drawing: Drawing, measure: str, with_network: bool) -> None:
        network = drawing.tree.network
        self.figure.show(drawing, measure)
        self._shading.forget()
        self._search.offer(network.names, network.ids)
        update(self._legend, object=legend(tree_keys(drawing, measure, with_network)))
        self._shade()

    def exporters(
        self,
        title: str = "A spanning tree",
        further_keys: Sequence[Key] = (),
        criterion: Criterion | None = None,
    ) -> Exporters:
        drawing = self._drawing
        assert drawing
        keys = tree_keys(self.shown(drawing), self._colour.value, self._with_network.value)
        panels = [(tree_caption(drawing.tree, criterion), self.figure.plot)]
        pictures = picture_exporters(
            tree=lambda: Picture(title, panels, [*keys, *further_keys]),
            structure=lambda: structure_picture(title, {"": drawing.tree}),
        )
        tables = menu_exporters(drawing.tree) | travel_exporters(drawing.tree)
        return pictures | drawing_exporters(lambda: drawing) | tables

    def _shade(self) -> None:
        """Bring the images up to date with the zoom."""
        drawing, with_network = self.figure.drawing, self._with_network.value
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
            if images[0] and self._with_network.value:
                self._backdrop.data = images[0]
            if images[1] and drawing is self.figure.drawing:
                self.figure.show_detail(images[1], viewport)

        self._shading.update(self.figure.plot, draw, show)


def facts(tree: Tree) -> str:
    """A tree's measures, as markup."""
    structure = tree.structure
    if tree.network.is_weighted:
        second = {"cost": f"{tree.cost:.4f}"}
    else:
        second = {"local fitness": f"{tree.local_fitness:.3f}"}
    cells = {
        "stretch": f"{tree.stretch:,.2f}" if tree.stretch >= 2 else f"{tree.stretch:.4f}",
        **second,
        "diameter": f"{structure.diameter:,}",
        "leaves": f"{structure.leaf_share:.0%}",
        "nav. hubs": f"{len(structure.navigation_hubs):,}",
        "degree hubs": f"{len(structure.degree_hubs):,}",
    }
    if tree.network.is_estimated:
        scores = {f"estimated {name}": cells.pop(name) for name in ("stretch", "local fitness")}
        cells = scores | cells
    shown = "".join(f"<span><b>{value}</b>{name}</span>" for name, value in cells.items())
    return f'<div class="facts">{shown}</div>'
