"""Sliders and boxes that cut a hierarchy, by number of regions, by level or by rule."""

from typing import Any

import panel as pn

from explorer.plots.charts.level_scale import LevelScale
from explorer.ui.controls.layout import number, on_input, segmented, toolbar
from explorer.ui.controls.slider import Slider
from explorer.ui.regions.model import Regions
from explorer.ui.regions.rule_controls import RuleControls

_MOST_ON_SLIDER = 60
_LEVEL_STEPS = 500


class CutControls:
    """A slider reaches the usual cuts, and the box beside it takes any."""

    def __init__(self, regions: Regions, *beside: Any) -> None:
        self._regions, self._scale = regions, LevelScale(0, 1)
        self._by = segmented({f"By {way}": way for way in ("number", "level", "rule")})
        self._count = Slider("Regions", regions.cut_into, start=1)
        self._count_box = number("k", 1, 80, start=1, align="center")
        self._level = Slider("Level h", self._slide_to_level, end=_LEVEL_STEPS, shows_value=False)
        self._level_box = number("h", 0.5, 130, start=0, end=1, align="center")
        self.rule = RuleControls(regions)
        self._by_way = {
            "number": _side_by_side(self._count, self._count_box),
            "level": _side_by_side(self._level, self._level_box),
            "rule": self.rule.contiguous,
        }
        self.layout = toolbar(self._by, *beside, *self._by_way.values())
        on_input(self._count_box, lambda: self._count.value, regions.cut_into)
        on_input(self._level_box, lambda: regions.level, lambda level: regions.cut(level=level))
        on_input(self._by, lambda: self._way, self._switch)
        self._show_way("number" if regions.choice.cut.level is None else "level")

    @property
    def is_by_rule(self) -> bool:
        """The parts of a region are cut by number or level, also under a rule."""
        choice = self._regions.choice
        return choice.cut.rule is not None and choice.drill is None

    def show(self, count: int) -> None:
        """`count` is the number of regions on the map."""
        regions = self._regions
        if regions.choice.cut.rule:  # also while drilled in, to go back to
            self.rule.show()
        if self.is_by_rule:
            self._show_way("rule")
            return
        self._show_way("number" if self._way == "rule" else self._way)
        self._scale = low, high = LevelScale.around(regions.shown.levels.to_numpy())
        end = max(min(len(regions.cuts), _MOST_ON_SLIDER), count, 2)
        self._count.param.update(end=end, value=count)
        share = (float(self._scale.position(regions.level)) - low) / (high - low)
        self._level.value = round(_LEVEL_STEPS * share)
        self._count_box.param.update(end=len(regions.cuts), value=count)
        self._level_box.value = regions.level

    def _slide_to_level(self, step: int) -> None:
        (low, high), share = self._scale, step / _LEVEL_STEPS
        self._regions.cut(level=self._scale.level(low * (1 - share) + high * share))

    def _switch(self, way: str) -> None:
        regions, was_by_rule = self._regions, self.is_by_rule
        if regions.scene is None:
            return
        self._show_way(way)
        if way == "rule":
            self.rule.apply()
            self.rule.show()
        elif was_by_rule:
            regions.cut(k=regions.partition.count)

    def _show_way(self, way: str) -> None:
        self._way = self._by.value = way
        for own, controls in self._by_way.items():
            controls.visible = own == way
        self.rule.layout.visible = way == "rule"


def _side_by_side(slider: Slider, box: Any) -> Any:
    """A row that takes a line of its own where the slider would be too short."""
    return pn.Row(slider, box, sizing_mode="stretch_width", styles={"flex": "1 1 400px"})
