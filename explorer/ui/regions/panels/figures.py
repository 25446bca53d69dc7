"""The four maps of the paper."""

import panel as pn

from explorer.exports.exporters import Exporters, picture_exporters
from explorer.plots.legend import Key, Picture
from explorer.plots.maps.colouring import USUAL_COLOURS
from explorer.regions.partitions.who_moved import renumbered_like
from explorer.ui.regions.map import SmallMap
from explorer.ui.regions.panels.context import Context, column
from explorer.ui.style.text import Markup, heading

_SAME_COLOUR = (Key("", "", "Places of one colour are one region. Grey: no data."),)


class FiguresPanel:
    def __init__(self, context: Context) -> None:
        self._analyses, self._title = context.analyses, Markup(on_click=context.analyses.carry_on)
        self._cells = [(Markup(), SmallMap(context.map)) for _ in range(4)]
        self._columns = [column(title, small.pane) for title, small in self._cells]
        rows = (pn.Row(*self._columns[at : at + 2], sizing_mode="stretch_both") for at in (0, 2))
        self.layout = column(self._title, *rows)
        self._shown: object = self

    def show(self) -> None:
        figures = self._analyses.figures()
        sentence = "A hierarchy gives any resolution. Without distance, far places can join."
        self._title.object = heading("The paper’s four figures") + (
            sentence if figures else self._analyses.waiting()
        )
        if figures is self._shown:
            return
        self._shown = figures
        for at, cell in enumerate(self._columns):
            cell.visible = at < len(figures or ())
        for (name, section), (title, small) in zip(
            (figures or {}).items(), self._cells, strict=False
        ):
            assert figures
            title.object = f"<b>{name}</b>: {section.max()} regions"
            small.show(renumbered_like(section, figures["Hierarchy"]).to_numpy(), USUAL_COLOURS)

    def exporters(self) -> Exporters:
        figures = self._analyses.figures() or {}
        panels = [
            (f"{name}: {section.max()} regions", small.pane.object)
            for (name, section), (_, small) in zip(figures.items(), self._cells, strict=False)
        ]
        picture = Picture("The paper’s four figures", panels, _SAME_COLOUR, 2)
        return picture_exporters(four_figures=lambda: picture) if panels else {}
