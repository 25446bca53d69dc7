"""A slider that can follow a running process."""

from collections.abc import Callable
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.ui.style.theme import sized, themed
from explorer.ui.updates import batched


class Slider(JSComponent):
    """Setting `value` moves the handle; only the user's own moves reach `on_move`.

    Panel's sliders cannot tell the two apart: set quickly, they get stale values back from the
    browser, which would pause a run.
    """

    caption = param.String("")
    start = param.Number(0)
    end = param.Number(1)
    value = param.Number(0)
    shows_value = param.Boolean(True)

    _stylesheets: ClassVar = [
        f"""
        label {{ display: flex; align-items: center; gap: 10px; font: {sized(16)} {FONT}; }}
        span {{ flex: 0 0 7.8em; white-space: nowrap; color: {themed(palette.INK)}; }}
        input {{ flex: 1; height: 22px; accent-color: {themed(palette.BEST)}; cursor: pointer; }}
        """
    ]
    _esm = """
    export function render({ model }) {
      const box = document.createElement("label")
      box.innerHTML = "<span></span><input type=range>"
      const [caption, input] = box.children
      let movedAt = -Infinity, sending = null, waiting = null
      const write = () => {
        caption.textContent = model.shows_value ? `${model.caption} ${input.value}` : model.caption
      }
      const follow = () => {
        Object.assign(input, { min: model.start, max: model.end })
        input.ariaLabel = model.caption
        clearTimeout(waiting)
        // Answers to earlier moves must not pull the handle from under the hand.
        if (performance.now() < movedAt + 500) waiting = setTimeout(follow, 100)
        else input.value = model.value
        write()
      }
      input.oninput = () => {
        movedAt = performance.now()
        sending ??= setTimeout(() => { sending = null; model.send_msg(+input.value) }, 40)
        follow()
      }
      model.on(["caption", "shows_value", "start", "end", "value"], follow)
      follow()
      return box
    }
    """

    def __init__(self, caption: str, on_move: Callable[[Any], object], **params: Any) -> None:
        usual = {"sizing_mode": "stretch_width", "margin": (0, 10), "align": "center"}
        super().__init__(caption=caption, **usual | params)
        self._on_move = on_move

    @batched()
    def _handle_msg(self, value: float) -> None:
        value = min(max(value, self.start), self.end)
        self._on_move(int(value))
