"""The list of presets, which Evolve and Inside share."""

from typing import Any

import param

from explorer.ui.controls.layout import on_value, select
from explorer.ui.jobs.jobs import Jobs
from explorer.ui.trees.presets import BEST, PRESETS, preset, preset_name
from explorer.ui.trees.watching import UNLIMITED, Evolution

_PRICE, _USUAL_CAP = "Price of a menu", 12
_NO_CONSTRAINTS = (
    "Paper stays as published, and takes no constraints. Clear them first, under Evolve's Menu."
)


def preset_select(evolution: Evolution, jobs: Jobs) -> Any:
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
        name, settings, was_price = widget.value, evolution.settings, current() == _PRICE
        if name not in names or name == current():
            return
        new = preset(BEST if name == _PRICE else name, settings)
        if new.constraints != settings.constraints:
            jobs.error = _NO_CONSTRAINTS
            follow()
            return
        jobs.error = ""
        with param.parameterized.batch_call_watchers(evolution):
            if name == _PRICE:
                evolution.rival = UNLIMITED
                new = new.changed("max_children", new.max_children or _USUAL_CAP)
            elif was_price:
                evolution.rival = ""
            evolution.restart(settings=new)

    def follow(*_: Any) -> None:
        widget.param.update(options=list(dict.fromkeys([*names, current()])), value=current())

    follow()
    on_value(widget, take)
    evolution.param.watch(follow, ["settings", "rival"])
    return widget
