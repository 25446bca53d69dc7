"""A population's chances of being drawn as a mate."""

import numpy as np
from bokeh.models import BasicTicker, ColumnDataSource, HoverTool, Range1d
from bokeh.plotting import figure

from explorer.plots import palette
from explorer.plots.legend import Key
from explorer.plots.style import FONT, style_chart
from explorer.trees.genetic.mating import Mating

POPULATION_KEYS = (
    Key("box", palette.OPTIMUM, "elite: passes unchanged"),
    Key("box", palette.SPREAD, "the others"),
    Key("", "", "• drawn as a mate"),
)
_COLUMNS = ("rank", "share", "score", "colour", "drawn")


class Population:
    def __init__(self) -> None:
        self.plot = plot = figure(
            x_range=Range1d(start=0, end=1),
            y_range=Range1d(start=1, end=0),
            tools="",
            sizing_mode="stretch_both",
            x_axis_label="chance at each draw (%)",
            y_axis_label="rank",
        )
        style_chart(plot)
        plot.ygrid.visible = False
        plot.yaxis.ticker = BasicTicker(min_interval=1)
        self._source = source = ColumnDataSource({column: [] for column in _COLUMNS})
        bars = plot.hbar("rank", 0.8, "share", source=source, color="colour")
        plot.text(
            "share", "rank", "drawn", source=source, anchor="center_left", x_offset=4,
            text_font={"value": FONT}, text_font_size="14px", text_color=palette.INK,
        )  # fmt: skip
        tips = [("rank", "@rank"), ("score", "@score{0.0000}"), ("chance", "@share{0.0}%")]
        plot.add_tools(HoverTool(renderers=[bars], tooltips=tips))

    def show(self, mating: Mating, elite: int) -> None:
        count = len(mating.shares)
        drawn = ["•" * times for times in np.bincount(mating.drawn, minlength=count)]
        for rank, letter in zip(mating.ranks, "AB", strict=False):
            drawn[rank] += f" ← {letter}"
        colours = [palette.OPTIMUM if rank < elite else palette.SPREAD for rank in range(count)]
        columns = (
            np.arange(count) + 1.0,
            100 * mating.shares,
            mating.parents.scores,
            colours,
            drawn,
        )
        self._source.data = dict(zip(_COLUMNS, columns, strict=True))
        self.plot.x_range.update(end=165 * mating.shares.max())
        self.plot.y_range.update(start=count + 0.7, end=0.3)
