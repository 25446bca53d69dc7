"""The list of presets, which Evolve and Inside share."""

from typing import Any

import param

from explorer.ui.common.controls import on_value, select
from explorer.ui.common.evolution import UNLIMITED, Evolution
from explorer.ui.common.presets import BEST, PRESETS, preset, preset_name

_PRICE, _USUAL_CAP = "Price of a menu", 12


def preset_select(evolution: Evolution) -> Any:
    """Settings that are no preset show as a further entry.

    The price of a menu is the best method under a cap, in a race against itself without limits.
    """
    names = [*PRESETS, _PRICE]
    widget = select("Method", names, 165)

    def current() -> str:
        name = preset_name(evolution.settings) or "Your own"
        shows_price = evolution.rival == UNLIMITED and evolution.settings.max_children
        return _PRICE if name == BEST and shows_price else name

    def take() -> None:
        name, settings = widget.value, evolution.settings
        if name not in names or name == current():
            return
        with param.parameterized.batch_call_watchers(evolution):
            if name == _PRICE:
                name, evolution.rival = BEST, UNLIMITED
                settings = preset(BEST, settings)
                settings = settings.changed("max_children", settings.max_children or _USUAL_CAP)
            elif current() == _PRICE:
                settings, evolution.rival = settings.changed("max_children", None), ""
            evolution.restart(settings=preset(name, settings))

    def follow(*_: Any) -> None:
        widget.param.update(options=list(dict.fromkeys([*names, current()])), value=current())

    follow()
    on_value(widget, take)
    evolution.param.watch(follow, ["settings", "rival"])
    return widget
