"""The list of presets, which Evolve and Inside share."""

from typing import Any

from explorer.ui.common.controls import on_value, select
from explorer.ui.common.evolution import Evolution
from explorer.ui.common.presets import PRESETS, preset, preset_name


def preset_select(evolution: Evolution) -> Any:
    """Settings that are no preset show as a further entry."""
    widget = select("Method", list(PRESETS), 165)

    def take() -> None:
        if widget.value in PRESETS and widget.value != preset_name(evolution.settings):
            evolution.restart(settings=preset(widget.value, evolution.settings))

    def follow(*_: Any) -> None:
        name = preset_name(evolution.settings) or "Your own"
        widget.param.update(options=list(dict.fromkeys([*PRESETS, name])), value=name)

    follow()
    on_value(widget, take)
    evolution.param.watch(follow, "settings")
    return widget
