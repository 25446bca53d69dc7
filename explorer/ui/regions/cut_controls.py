"""Sliders and boxes that cut a hierarchy, by number of regions, by level or by rule."""

from bisect import bisect_right
from typing import Any

import panel as pn

from explorer.data.dataset import Dataset
from explorer.declaring import declared
from explorer.plots.charts.level_scale import LevelScale
from explorer.regions.partitions.rule import PRESETS, VALUES, Rule
from explorer.ui.controls.choices import Segments, TickBox
from explorer.ui.controls.entry_box import EntryBox, count_box
from explorer.ui.controls.layout import toolbar
from explorer.ui.controls.slider import Slider
from explorer.ui.controls.view import View
from explorer.ui.regions.actions import cut_at, cut_by, cut_into, with_kind_of_rule, with_rule
from explorer.ui.regions.scene import RegionsScene
from explorer.ui.regions.slicing import Sliced
from explorer.ui.state.state import State
from explorer.ui.updates import update

_MOST_ON_SLIDER = 60
_LEVEL_STEPS = 500
_STEPS_IN_A_DECADE = (10, 15, 20, 25, 35, 50, 75)
_DECADES = 5  # that the slider of sizes spans, below the whole flow
_RULE = declared(Rule)
_KINDS = {"Flat": "flat", "Sliding": "sliding"} | dict(
    zip(_RULE["preset"].captions, PRESETS, strict=True)
)


class CutControls:
    """A slider reaches the usual cuts, and the box beside it takes any."""

    def __init__(self, view: View[RegionsScene], *beside: Any) -> None:
        ways = {f"By {way}": way for way in ("number", "level", "rule")}
        self._by = Segments(ways, view.does_in_scene(cut_by))
        self._count = Slider("Regions", view.does(cut_into, gesture="count"), start=1)
        self._count_box = count_box("k", 80, view.does(cut_into), start=1, align="center")
        self._level = _scale("Level h", view, _slid_to_level, end=_LEVEL_STEPS)
        self._level_box = _decimal_box("h", view.does_in_scene(cut_at), 1)
        self._share = _scale(_RULE["min_containment"].label, view, _slid_to_share, end=100)
        self._share_box = _decimal_box("Least share", view.does(with_rule, "min_containment"), 1)
        self._size = _scale(_RULE["min_size"].label, view, _slid_to_size)
        most = _RULE["min_size"].high
        self._size_box = _decimal_box("Least flow", view.does(with_rule, "min_size"), most)
        self._contiguous = TickBox(_RULE["contiguous"].label, view.does(with_rule, "contiguous"))
        self._search = TickBox(_RULE["search"].label, view.does(with_rule, "search"))
        self._kind = Segments(_KINDS, view.does(with_kind_of_rule))
        self._targets = {
            name: _decimal_box(_RULE[name].label, view.does(with_rule, name), _RULE[name].high)
            for name in ("target_containment", "target_size")
        }
        share_target, size_target = self._targets.values()
        self._by_way = {
            "number": _side_by_side(self._count, self._count_box),
            "level": _side_by_side(self._level, self._level_box),
            "rule": pn.Row(self._kind, self._contiguous, self._search, margin=0),
        }
        self.layout = toolbar(self._by, *beside, *self._by_way.values())
        self.of_rule = pn.Column(
            pn.Row(self._share, self._share_box, share_target, sizing_mode="stretch_width"),
            pn.Row(self._size, self._size_box, size_target, sizing_mode="stretch_width"),
            sizing_mode="stretch_width",
            margin=(0, 5, 4, 5),
        )

    def show(self, scene: RegionsScene) -> None:
        way = scene.regions.way
        self._by.display(way)
        for own, controls in self._by_way.items():
            update(controls, visible=own == way)
        update(self.of_rule, visible=way == "rule")
        if way == "rule":
            self._show_rule(scene.regions.rule, scene.dataset)
        elif scene.sliced:
            self._show_section(scene.sliced)
        else:
            count = scene.regions.cut.k or 1
            update(self._count, end=max(count, _MOST_ON_SLIDER), value=count)
            update(self._count_box, end=None, value=count)

    def _show_section(self, sliced: Sliced) -> None:
        count, most = sliced.partition.after_edits(0).count, len(sliced.cuts)
        scale = _level_scale(sliced)
        update(self._count, end=max(min(most, _MOST_ON_SLIDER), count, 2), value=count)
        update(self._count_box, end=most, value=count)
        share = (float(scale.position(sliced.level)) - scale.low) / (scale.high - scale.low)
        update(self._level, value=round(_LEVEL_STEPS * share))
        update(self._level_box, value=sliced.level)

    def _show_rule(self, rule: Rule, dataset: Dataset) -> None:
        share, size, sizes = rule.min_containment or 0, rule.min_size or 0, _round_sizes(dataset)
        update(self._share, value=round(100 * share))
        update(self._share_box, value=share)
        update(self._size, end=len(sizes) - 1, value=bisect_right(sizes, size) - 1)
        update(self._size_box, value=size)
        self._contiguous.display(rule.contiguous, disabled=dataset.places is None)
        self._search.display(rule.search)
        values = tuple(getattr(rule, name) for name in VALUES)
        presets = (name for name, own in PRESETS.items() if own == values)
        self._kind.display(next(presets, "sliding" if rule.is_sliding else "flat"))
        for name, box in self._targets.items():
            update(box, visible=rule.is_sliding, value=getattr(rule, name) or 0)


def _slid_to_level(state: State, scene: RegionsScene, step: int) -> State:
    if scene.sliced is None:
        return state
    scale, share = _level_scale(scene.sliced), step / _LEVEL_STEPS
    return cut_at(state, scene, scale.level(scale.low * (1 - share) + scale.high * share))


def _slid_to_share(state: State, scene: RegionsScene, step: int) -> State:
    return with_rule(state, "min_containment", step / 100)


def _slid_to_size(state: State, scene: RegionsScene, step: int) -> State:
    return with_rule(state, "min_size", _round_sizes(scene.dataset)[: step + 1][-1])


def _level_scale(sliced: Sliced) -> LevelScale:
    return LevelScale.around(sliced.shown.levels.to_numpy())


def _round_sizes(dataset: Dataset) -> list[float]:
    """0, and then round numbers up to the whole flow."""
    whole = float(dataset.flows.volume.sum()) / 2
    top = int(f"{whole:e}".partition("e")[2])
    powers = range(top - _DECADES, top)
    sizes = (float(f"{step}e{power}") for power in powers for step in _STEPS_IN_A_DECADE)
    return [0.0, *(size for size in sizes if size <= whole)]


def _scale(caption: str, view: View[RegionsScene], action: Any, **params: Any) -> Slider:
    """A slider whose steps stand for other values."""
    return Slider(caption, view.does_in_scene(action, gesture=caption), shows_value=False, **params)


def _decimal_box(caption: str, on_entry: Any, end: float | None) -> EntryBox:
    return EntryBox(caption, on_entry, kind="decimal", width=130, start=0, end=end, align="center")


def _side_by_side(slider: Slider, box: Any) -> Any:
    """A row that takes a line of its own where the slider would be too short."""
    return pn.Row(slider, box, sizing_mode="stretch_width", styles={"flex": "1 1 400px"})
