"""A box for a number."""

from typing import ClassVar

import param
from panel.custom import JSComponent

from explorer.ui.common.control_style import FIELD_STYLE


class NumberBox(JSComponent):
    """The browser says why it refuses an entry. Panel's boxes drop one without a word."""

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
      input.onkeydown = ({ key }) => { if (key == "Enter") input.onchange() }  // in JupyterLab too
      input.onblur = follow
      model.on(["value", "start", "end", "disabled"], follow)
      follow()
      return box
    }
    """
