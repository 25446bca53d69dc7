"""Stepping through the periods of the data, and who moved at each step."""

from functools import partial
from html import escape

from explorer.data.arrays import Array
from explorer.exports.exporters import Exporters, picture_exporters
from explorer.exports.pictures import periods_picture
from explorer.plots.charts.nesting_charts import NestingFigure, over_time
from explorer.regions.periods.tracking import RegionHistory
from explorer.ui.controls.layout import column, figure_pane
from explorer.ui.controls.slider import Slider
from explorer.ui.controls.view import View
from explorer.ui.regions.map import RegionMap
from explorer.ui.regions.panels.nesting import LETTERS_ACROSS
from explorer.ui.regions.panels.panel import SidePanel
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.regions.state import Regions
from explorer.ui.regions.table_markup import moves_markup
from explorer.ui.state.state import State
from explorer.ui.style.text import Markup, counted, heading
from explorer.ui.updates import update, when_changed

_ENDS = ["within_noise", "before", "before_name", "after", "after_name"]


class OverTimePanel(SidePanel):
    def __init__(self, view: View[RegionsScene], main: RegionMap) -> None:
        super().__init__(view, main)
        self._title, self._moves = Markup(on_click=self.carry_on), Markup(scrolls=True)
        on_move = view.does_in_scene(_in_period, gesture="period")
        self._step = Slider("Period", on_move, shows_value=False)
        self._figure = NestingFigure(lambda bars, _: on_move(self._periods.index(bars.label)))
        self._chart = figure_pane(self._figure.plot)
        self.layout = column(self._title, self._step, self._chart, self._moves)

    def show(self, scene: RegionsScene, sliced: Sliced) -> None:
        history = sliced.history
        self._periods = periods = [None, *scene.dataset.periods]
        for part in (self._step, self._chart, self._moves):
            update(part, visible=history is not None)
        if history is None:
            title, moves = heading("Over time") + self.waiting(sliced), ""
        elif sliced.period is None:
            title, moves = _overview(history)
        else:
            title, moves = _moves_into(history, sliced.period, bool(sliced.drill))
        update(self._step, end=len(periods) - 1, value=periods.index(scene.regions.period))
        update(self._title, object=title)
        update(self._moves, object=moves)
        if history:
            self._draw(history, scene.basemap.neighbours)

    def exporters(self, scene: RegionsScene, sliced: Sliced) -> Exporters:
        history = sliced.history
        return picture_exporters(alluvial=partial(periods_picture, history)) if history else {}

    @when_changed
    def _draw(self, history: RegionHistory, neighbours: Array) -> None:
        self._figure.show(over_time(history, neighbours, LETTERS_ACROSS)[1])


def _in_period(state: State, scene: RegionsScene, at: int) -> State:
    """The first stop is the sum of all periods."""
    return state.changed(Regions, period=[None, *scene.dataset.periods][: at + 1][-1], drill=None)


def _overview(history: RegionHistory) -> tuple[str, str]:
    sentence = "The map shows their sum; slide to see each. A band that changes bars is a move."
    return heading("All periods", f"· {counted(len(history.moves), 'move')}", sentence), "".join(
        f"<p><b>{escape(period)}</b> {counted(count, 'region')}, "
        f"{counted(moved, 'place')} moved, {noise:,} within noise</p>"
        for period, count, moved, noise in history.overview.itertuples()
    )


def _moves_into(history: RegionHistory, period: str, is_drilled: bool) -> tuple[str, str]:
    periods, moves = list(history.periods), history.moves
    at, moves = periods.index(period), moves[moves["to_period"] == period]
    detail = f"· {counted(len(moves), 'place')} moved since {periods[at - 1]}"
    sentence = "A region keeps its number, its colour and any name that you gave it."
    if is_drilled:
        sentence = "These are the moves between whole regions, not the parts on the map."
    return heading(period, detail if at else "· the first period", sentence), moves_markup(
        (
            f"<b>{before}. {escape(old)} → {after}. {escape(new)}</b>"
            + (" <i>within noise:</i>" if is_noise else ""),
            names.tolist(),
        )
        for (is_noise, before, old, after, new), names in moves.groupby(_ENDS)["name"]
    )
