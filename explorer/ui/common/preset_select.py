"""The list of presets, which Evolve and Inside share."""

from dataclasses import replace
from typing import Any

import param

from explorer.data.dataset import Dataset
from explorer.trees.settings import Settings
from explorer.ui.common.controls import on_value, select
from explorer.ui.common.evolution import UNLIMITED, Evolution
from explorer.ui.common.jobs import Jobs
from explorer.ui.common.presets import BEST, PRESETS, preset, preset_name

_PRICE, _USUAL_CAP = "Price of a menu", 12


def preset_select(evolution: Evolution, jobs: Jobs) -> Any:
    """Settings that are no preset show as a further entry.

    The price of a menu is the best method under a cap, in a race against itself without limits.
    """
    names = [*PRESETS, _PRICE]
    widget = select("Method", names, 165)
    has_added_cap = False
    set_aside: dict[Dataset | None, dict[str, Any]] = {}  # constraints, while Paper is chosen

    def current() -> str:
        name = preset_name(evolution.settings) or "Your own"
        shows_price = evolution.rival == UNLIMITED and evolution.settings.max_children
        return _PRICE if name == BEST and shows_price else name

    def take() -> None:
        nonlocal has_added_cap
        name, settings = widget.value, evolution.settings
        if name not in names or name == current():
            return
        with param.parameterized.batch_call_watchers(evolution):
            if current() == _PRICE:
                evolution.rival = ""
                if has_added_cap and settings.max_children == _USUAL_CAP:
                    settings = settings.changed("max_children", None)
            new = carry_constraints(settings, preset(BEST if name == _PRICE else name, settings))
            has_added_cap = name == _PRICE and new.max_children is None
            if name == _PRICE:
                evolution.rival = UNLIMITED
                new = new.changed("max_children", new.max_children or _USUAL_CAP)
            evolution.restart(settings=new)

    def carry_constraints(old: Settings, new: Settings) -> Settings:
        waiting = set_aside.pop(evolution.dataset, {})
        set_aside.clear()
        jobs.notice = ""
        if new.method != "paper":
            return replace(new, **waiting)
        if constraints := old.constraints or waiting:
            set_aside[evolution.dataset] = constraints
            jobs.notice = "Paper takes no constraints. They come back with another method."
        return new

    def follow(*_: Any) -> None:
        widget.param.update(options=list(dict.fromkeys([*names, current()])), value=current())

    follow()
    on_value(widget, take)
    evolution.param.watch(follow, ["settings", "rival"])
    return widget
