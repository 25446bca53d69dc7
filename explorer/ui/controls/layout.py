"""Rows of controls, and the columns of a page."""

from collections.abc import Callable
from typing import Any

import panel as pn

from explorer.ui.controls.button import Button
from explorer.ui.updates import batched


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


def after_the_picture(*bars: Any, then: Callable[[], None]) -> None:
    """Keep the room of toolbars, and fill them once the browser has drawn the page.

    All goes in one batch, since Bokeh walks through the whole page after each.
    """
    controls = [bar.objects for bar in bars]
    for bar in bars:
        bar.param.update(objects=[], styles=bar.styles | {"min-height": "48px"})

    def fill() -> None:
        with batched(freeze=True):
            for bar, own in zip(bars, controls, strict=True):
                bar.objects = own
            then()

    pn.state.onload(fill)


def unfold(label: str, bar: Any) -> Any:
    """A button that shows and hides further controls."""
    bar.visible = False
    return Button(label, "more", lambda: setattr(bar, "visible", not bar.visible), variant="toggle")


def figure_pane(plot: Any = None, **layout: Any) -> Any:
    return pn.pane.Bokeh(plot, sizing_mode="stretch_both", margin=0, **layout)


def side_column(*parts: Any) -> Any:
    """What stands to the right of a page's main picture."""
    return column(*parts, styles={"flex": "0 0 max(41%, min(470px, 47%))"})


def pixels_for(text: str) -> int:
    """About how wide a text is in a field."""
    return round(7.5 * len(text))


def column(*parts: Any, **layout: Any) -> Any:
    """A column that fills its room, and can shrink."""
    usual = {"sizing_mode": "stretch_both", "min_height": 0, "min_width": 0}
    return pn.Column(*parts, **usual | layout)


def chart_pane(margin: Any = (0, 5)) -> Any:
    return pn.pane.HoloViews(sizing_mode="stretch_both", margin=margin, linked_axes=False)
