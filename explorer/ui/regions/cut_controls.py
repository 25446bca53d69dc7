"""Sliders and boxes that cut a hierarchy, by number of regions or by level."""

from explorer.plots.level_scale import LevelScale
from explorer.ui.common.controls import number, on_input, on_value, segmented
from explorer.ui.common.slider import Slider
from explorer.ui.regions.model import Regions

_MOST_ON_SLIDER = 60
_LEVEL_STEPS = 500


class CutControls:
    """A slider reaches the usual cuts, and the box beside it takes any."""

    def __init__(self, regions: Regions) -> None:
        self._regions, self._scale = regions, LevelScale(0, 1)
        self._by = segmented({"By number": True, "By level": False})
        self._count = Slider("Regions", regions.cut_into, start=1)
        self._count_box = number("k", 1, 80, start=1, align="center")
        self._level = Slider("Level h", self._slide_to_level, end=_LEVEL_STEPS, shows_value=False)
        self._level_box = number("h", 0.5, 130, start=0, end=1, align="center")
        self.widgets = [self._by, self._count, self._count_box, self._level, self._level_box]
        on_input(self._count_box, lambda: self._count.value, regions.cut_into)
        on_input(self._level_box, lambda: regions.level, lambda level: regions.cut(level=level))
        on_value(self._by, self._switch)
        self._switch()

    def show(self, count: int) -> None:
        """`count` is the number of regions on the map."""
        regions = self._regions
        self._scale = low, high = LevelScale.around(regions.shown.levels.to_numpy())
        end = max(min(len(regions.cuts), _MOST_ON_SLIDER), count, 2)
        self._count.param.update(end=end, value=count)
        share = (float(self._scale.position(regions.level)) - low) / (high - low)
        self._level.value = round(_LEVEL_STEPS * share)
        self._count_box.value, self._level_box.value = count, regions.level

    def _slide_to_level(self, step: int) -> None:
        (low, high), share = self._scale, step / _LEVEL_STEPS
        self._regions.cut(level=self._scale.level(low * (1 - share) + high * share))

    def _switch(self) -> None:
        by_number = self._by.value
        self._count.visible = self._count_box.visible = by_number
        self._level.visible = self._level_box.visible = not by_number
