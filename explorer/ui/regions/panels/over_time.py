"""Stepping through the periods of the data, and who moved at each step."""

from html import escape

from explorer.ui.controls.slider import Slider
from explorer.ui.regions.panels.context import Context, column
from explorer.ui.regions.table_markup import moves_markup
from explorer.ui.style.text import Markup, counted, heading, link

_ENDS = ["within_noise", "before", "before_name", "after", "after_name"]


class OverTimePanel:
    def __init__(self, context: Context) -> None:
        self._regions, self._analyses = context.regions, context.analyses
        self._title = Markup(on_click=self._start)
        self._step = Slider("Period", self._step_to, shows_value=False)
        self._moves = Markup(scrolls=True)
        self._started_for: object = None
        self.layout = column(self._title, self._step, self._moves)

    @property
    def _periods(self) -> list[str | None]:
        """None stands for all of them together."""
        return [None, *self._regions.on_show.whole.dataset.periods]

    def show(self) -> None:
        regions, scene = self._regions, self._regions.on_show
        history, periods = scene.history, self._periods
        self._step.visible = self._moves.visible = history is not None
        if history is None:
            self._title.object = heading("Over time") + self._waiting()
            return
        at = periods.index(scene.choice.period)
        self._step.param.update(end=len(periods) - 1, value=at)
        moves = history.moves
        if at == 0:
            sentence = "The map shows the sum of all periods. Slide to see each on its own."
            self._title.object = heading(
                "All periods", f"· {counted(len(moves), 'move')}", sentence
            )
            self._moves.object = "".join(
                f"<p><b>{escape(period)}</b> {counted(count, 'region')}, "
                f"{counted(moved, 'place')} moved, {noise:,} within noise</p>"
                for period, count, moved, noise in history.overview.itertuples()
            )
            return
        moves = moves[moves["to_period"] == periods[at]]
        detail = f"· {counted(len(moves), 'place')} moved since {periods[at - 1]}"
        sentence = "A region keeps its number, its colour and any name that you gave it."
        if scene.focus is not None:
            sentence = "These are the moves between whole regions, not the parts on the map."
        self._title.object = heading(
            str(periods[at]), detail if at > 1 else "· the first period", sentence
        )
        self._moves.object = moves_markup(
            (
                f"<b>{before}. {escape(old)} → {after}. {escape(new)}</b>"
                + (" <i>within noise:</i>" if is_noise else ""),
                names.tolist(),
            )
            for (is_noise, before, old, after, new), names in moves.groupby(_ENDS)["name"]
        )
        self._started_for = regions.hierarchy

    def _waiting(self) -> str:
        regions = self._regions
        if not regions.is_finished:
            return self._analyses.waiting()
        if self._started_for is not regions.hierarchy:
            self._started_for = regions.hierarchy
            regions.track()
        if regions.is_busy:
            return "Each period is being fitted."
        return f"This was stopped. {link('on', 0, 'Carry on')}"

    def _start(self, *_: object) -> None:
        self._started_for = None
        self._regions.choose()
        self.show()

    def _step_to(self, at: int) -> None:
        self._regions.step_to(self._periods[at])
