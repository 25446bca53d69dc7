"""The four maps of the paper."""

import numpy as np
import panel as pn

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.plots.legend import Key, Picture
from explorer.plots.maps.colouring import USUAL_COLOURS
from explorer.regions.partitions.who_moved import renumbered_like
from explorer.ui.controls.layout import column
from explorer.ui.controls.view import View
from explorer.ui.regions.map import RegionMap, SmallMap
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.style.text import Markup, heading
from explorer.ui.updates import update, when_changed

_TITLE = "The paper’s four figures"
_SAME_COLOUR = (
    Key("", "", "Neighbours of one colour are one region, but colours repeat. Grey: no data."),
)


class FiguresPanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._title = Markup(on_click=self.carry_on)
        self._cells = [(Markup(), SmallMap(main.hovered)) for _ in range(4)]
        self._columns = [column(title, small.pane) for title, small in self._cells]
        rows = (pn.Row(*self._columns[at : at + 2], sizing_mode="stretch_both") for at in (0, 2))
        self.layout = column(self._title, *rows)

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        sentence = "A hierarchy gives any resolution. Without distance, far places can join."
        update(
            self._title,
            object=heading(_TITLE) + (sentence if _has_all(scene) else self.waiting(sliced)),
        )
        made = tuple(section is not None for _, section in scene.figures)
        self._draw(sliced.shown, scene.basemap, made)

    @when_changed
    def _draw(self, *_: object) -> None:
        scene = self.view.tab.scene
        for at, cell in enumerate(self._columns):
            cell.visible = at < len(scene.figures)
        coarse = dict(scene.figures).get("Hierarchy")
        for (name, section), (title, small) in zip(scene.figures, self._cells, strict=False):
            if section is None:
                title.object = f"<b>{name}</b>: to come"
                small.show(scene, np.zeros(len(scene.dataset.names), int))
            else:
                title.object = f"<b>{name}</b>: {section.max()} regions"
                alike = section if coarse is None else renumbered_like(section, coarse)
                small.show(scene, alike.to_numpy(), USUAL_COLOURS)

    def exporters(self, scene: RegionsScene, sliced: Sliced) -> Exporters:
        if not _has_all(scene):
            return {}
        panels = [
            (f"{name}: {section.max()} regions", small.pane.object)
            for (name, section), (_, small) in zip(scene.figures, self._cells, strict=False)
            if section is not None
        ]
        return picture_exporters(four_figures=lambda: Picture(_TITLE, panels, _SAME_COLOUR, 2))


def _has_all(scene: RegionsScene) -> bool:
    return bool(scene.figures) and all(section is not None for _, section in scene.figures)
