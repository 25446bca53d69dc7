"""Small controls that several widgets share."""

from collections.abc import Callable
from typing import Any

import panel as pn

from explorer.plots.trees.tree_figure import MEASURES
from explorer.ui.controls.button import Button
from explorer.ui.controls.entry_box import EntryBox
from explorer.ui.private import answer_at_once
from explorer.ui.state.data import DataChoice
from explorer.ui.style.control_style import FIELD_STYLE, SEGMENTS_STYLE, TICK_STYLE
from explorer.ui.updates import batched

_MARGIN = (6, 5)


def on_value(widget: Any, action: Callable[[], object]) -> None:
    """Run an action whenever a control has another value."""
    answer_at_once(widget)
    widget.param.watch(batched()(lambda *_: action()), "value")


def bind(widget: Any, model: Any, name: str, change: Callable[[Any], object]) -> None:
    """Let a control show a parameter of a model, and call `change` when the user picks another."""

    def follow(*_: Any) -> None:
        widget.value = getattr(model, name)

    follow()
    model.param.watch(follow, name)
    on_input(widget, lambda: getattr(model, name), change)


def on_input(widget: Any, current: Callable[[], Any], change: Callable[[Any], object]) -> None:
    """A control that only follows its model has the `current` value, and changes nothing."""

    def take() -> None:
        if widget.value != current():
            change(widget.value)

    on_value(widget, take)


def toolbar(*controls: Any) -> Any:
    """Controls in a row that wraps.

    A `Row` would make the page as wide as all of them together, and a `FlexBox` is slow to draw.
    """
    for control in controls:
        control.align = "center"
    return pn.Column(
        *controls,
        sizing_mode="stretch_width",
        margin=(2, 5),
        styles={"flex-flow": "row wrap"},
        stylesheets=[".scroll-button { display: none; }"],
    )


def after_the_picture(bar: Any) -> Any:
    """Keep a toolbar's room, and fill it once the browser has drawn the page."""
    controls = bar.objects
    bar.param.update(objects=[], styles=bar.styles | {"min-height": "48px"})
    pn.state.onload(lambda: setattr(bar, "objects", controls))
    return bar


def unfold(label: str, bar: Any) -> Any:
    """A button that shows and hides further controls."""
    after_the_picture(bar).visible = False
    return Button(label, "more", lambda: setattr(bar, "visible", not bar.visible), variant="toggle")


def figure_pane(plot: Any = None, **layout: Any) -> Any:
    return pn.pane.Bokeh(plot, sizing_mode="stretch_both", margin=0, **layout)


def side_column(*parts: Any) -> Any:
    """What stands to the right of a page's main picture."""
    return pn.Column(
        *parts,
        sizing_mode="stretch_both",
        styles={"flex": "0 0 max(41%, min(470px, 47%))"},
        min_width=0,
        min_height=0,
    )


def pixels_for(text: str) -> int:
    """About how wide a text is in a field."""
    return round(7.5 * len(text))


def select(label: str, options: Any, width: int | None, **params: Any) -> Any:
    usual = {"margin": _MARGIN, "stylesheets": [FIELD_STYLE]}
    return pn.widgets.Select(label=label, options=options, width=width, **usual | params)


def text_box(label: str, width: int | None) -> Any:
    return EntryBox(caption=label, width=width, margin=_MARGIN)


def tick_box(label: str, **params: Any) -> Any:
    """Its value is empty unless ticked. A `Checkbox` would ignore clicks on its label."""
    return pn.widgets.CheckBoxGroup(
        options=[label], margin=(6, 10), stylesheets=[TICK_STYLE], **params
    )


def number(label: str, value: float, width: int = 110, **params: Any) -> Any:
    kind = "whole" if isinstance(value, int) else "decimal"
    return EntryBox(caption=label, value=value, kind=kind, width=width, margin=_MARGIN, **params)


def segmented(options: Any, **params: Any) -> Any:
    return pn.widgets.RadioButtonGroup(
        options=options, margin=_MARGIN, stylesheets=[SEGMENTS_STYLE], **params
    )


def colour_choice() -> Any:
    return select("Colour by", {measure.capitalize(): measure for measure in MEASURES}, 150)


def data_select(label: str, choice: DataChoice) -> Any:
    """A list of data sets, which follows a choice both ways."""
    widget = select(label, {}, 170)

    def follow(*_: Any) -> None:
        options = choice.options()
        shown = next(text for text, source in options.items() if source == choice.source)
        width = min(max(170, pixels_for(shown) + 55), 380)
        widget.param.update(options=options, value=choice.source, width=width)

    follow()
    on_input(widget, lambda: choice.source, lambda source: setattr(choice, "source", source))
    choice.param.watch(follow, ["source", "dataset", "offered"])
    return widget
