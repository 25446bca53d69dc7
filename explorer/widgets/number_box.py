"""A box for a number."""

from typing import ClassVar

import param
from panel.custom import JSComponent

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.widgets.theme import themed

# The look of Material's outlined fields, which stand beside ours.
FIELD_STYLE = f"""
div {{ position: relative; font: 16px {FONT}; color: {themed(palette.INK)}; }}
label {{ position: absolute; top: -8px; left: 9px; padding: 0 5px; font-size: 12px;
  background: {themed("white")}; color: {themed(palette.MUTED)}; white-space: nowrap; }}
input {{ box-sizing: border-box; width: 100%; height: 36px; padding: 0 4px 0 13px; font: inherit;
  background: none; color: inherit; border: 1px solid {themed(palette.LINK)};
  border-radius: 6px; outline-color: {themed(palette.BEST)}; }}
"""


class NumberBox(JSComponent):
    """The browser refuses what is out of bounds, in its own words.

    Material's box takes no second entry after Enter, and does not hold typing to its bounds.
    """

    caption = param.String("")
    value = param.Number(0)
    start = param.Number(None, allow_None=True)
    end = param.Number(None, allow_None=True)
    is_whole = param.Boolean(True)
    disabled = param.Boolean(False)

    _stylesheets: ClassVar = [FIELD_STYLE]
    _esm = """
    export function render({ model }) {
      const box = document.createElement("div")
      box.innerHTML = "<label for=number></label><input id=number type=number required>"
      const [label, input] = box.children
      label.textContent = model.caption
      input.step = model.is_whole ? 1 : "any"
      const follow = () => Object.assign(input, {
        min: model.start ?? "", max: model.end ?? "", value: model.value, disabled: model.disabled,
      })
      input.onchange = () => { if (input.reportValidity()) model.value = input.valueAsNumber }
      input.onblur = follow
      model.on(["value", "start", "end", "disabled"], follow)
      follow()
      return box
    }
    """
