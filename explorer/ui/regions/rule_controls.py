"""Sliders and boxes for a cut by rule."""

from bisect import bisect_right
from dataclasses import replace
from typing import Any

import panel as pn

from explorer.declaring import declared
from explorer.regions.partitions.rule import Rule
from explorer.ui.controls.layout import number, on_input, tick_box
from explorer.ui.controls.slider import Slider
from explorer.ui.regions.model import Regions

_STEPS_IN_A_DECADE = (10, 15, 20, 25, 35, 50, 75)
_DECADES = 5  # that the slider of sizes spans, below the whole flow


class RuleControls:
    """`rule` is the last one that was on show, and the one to start from."""

    def __init__(self, regions: Regions) -> None:
        self._regions, self._sizes = regions, [0.0]
        self.rule = Rule(min_containment=0.5)
        share, size, contiguous = (own.label for own in declared(Rule).values())
        self._share = Slider(
            share, lambda step: self._change(min_containment=step / 100), end=100, shows_value=False
        )
        self._size = Slider(
            size, lambda step: self._change(min_size=self._sizes[step]), shows_value=False
        )
        self._share_box = number("Least share", 0.0, 130, start=0, end=1, align="center")
        most = declared(Rule)["min_size"].high
        self._size_box = number("Least flow", 0.0, 130, start=0, end=most, align="center")
        self.contiguous = tick_box(contiguous, align="center")
        self.layout = pn.Column(
            pn.Row(self._share, self._share_box, sizing_mode="stretch_width"),
            pn.Row(self._size, self._size_box, sizing_mode="stretch_width"),
            sizing_mode="stretch_width",
            margin=(0, 5, 4, 5),
        )
        for box, name in ((self._share_box, "min_containment"), (self._size_box, "min_size")):
            self._follow(box, name)
        on_input(
            self.contiguous, self._ticked, lambda ticked: self._change(contiguous=bool(ticked))
        )

    def show(self) -> None:
        """Show the rule that was last asked for: the map may still be on its way to it."""
        dataset = self._regions.shown.dataset
        rule = self._regions.choice.cut.rule or self.rule
        self.rule = rule = replace(rule, contiguous=rule.contiguous and bool(dataset.places))
        self._sizes = _round_sizes(float(dataset.flows.volume.sum()) / 2)
        share, size = rule.min_containment or 0, rule.min_size or 0
        self._share.value, self._share_box.value = round(100 * share), share
        self._size.param.update(end=len(self._sizes) - 1, value=bisect_right(self._sizes, size) - 1)
        self._size_box.value = size
        self.contiguous.param.update(value=self._ticked(), disabled=dataset.places is None)

    def apply(self) -> None:
        self._change()

    def _ticked(self) -> list[str]:
        return list(self.contiguous.options) if self.rule.contiguous else []

    def _follow(self, box: Any, name: str) -> None:
        on_input(
            box, lambda: getattr(self.rule, name) or 0, lambda value: self._change(**{name: value})
        )

    def _change(self, **changes: Any) -> None:
        rule = replace(self.rule, **changes)
        # A self-containment of 0 still makes it a rule, where a size of 0 only adds words.
        self.rule = Rule(rule.min_containment or 0, rule.min_size or None, rule.contiguous)
        self._regions.cut_by_rule(self.rule)


def _round_sizes(whole: float) -> list[float]:
    """0, and then round numbers up to the whole flow."""
    top = int(f"{whole:e}".partition("e")[2])
    powers = range(top - _DECADES, top)
    sizes = (float(f"{step}e{power}") for power in powers for step in _STEPS_IN_A_DECADE)
    return [0.0, *(size for size in sizes if size <= whole)]
