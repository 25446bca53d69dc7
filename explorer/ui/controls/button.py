"""A button with an icon."""

from collections.abc import Callable
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.ui.style.icons import icon
from explorer.ui.style.theme import themed
from explorer.ui.updates import batched

BUTTON_STYLE = f"""
button {{ display: flex; align-items: center; justify-content: center; gap: 8px;
  width: 100%; height: 36px; padding: 0 14px 0 11px; font: 14px {FONT}; cursor: pointer;
  white-space: nowrap; color: {themed(palette.BEST)}; background: none; border-radius: 6px;
  border: 1px solid color-mix(in srgb, currentColor 50%, transparent); }}
button:hover {{ background: color-mix(in srgb, currentColor 8%, transparent); }}
button.toggle {{ border-color: transparent; }}
button[aria-pressed=true] {{ background: #56b4e933; }}
button.contained {{ color: {themed("white")}; background: {themed(palette.BEST)};
  border: none; }}
button.contained:hover {{ filter: brightness(0.9); }}
button:disabled {{ filter: grayscale(1); opacity: 0.4; pointer-events: none; }}
svg {{ flex: none; width: 20px; stroke: currentColor; pointer-events: none; }}
"""


class Button(JSComponent):
    """`action` runs at each click. A toggle shows by itself, at once, whether it is pressed.

    Panel's button is rebuilt at each change of its label, and loses the keyboard's focus.
    """

    label = param.String("")
    icon = param.String("")
    variant = param.String("outlined", doc="One of outlined, contained and toggle.")
    disabled = param.Boolean(False)
    pressed = param.Boolean(False)

    _stylesheets: ClassVar = [BUTTON_STYLE]
    _esm = """
    export function render({ model }) {
      const button = document.createElement("button")
      const follow = () => {
        Object.assign(button, {
          innerHTML: model.icon, className: model.variant, disabled: model.disabled,
          ariaPressed: model.pressed || null,
        })
        button.append(model.label)
      }
      button.onclick = () => {
        if (model.variant == "toggle") button.ariaPressed = button.ariaPressed != "true"
        model.send_msg("click")
      }
      model.on(["label", "icon", "disabled", "pressed"], follow)
      follow()
      return button
    }
    """

    def __init__(
        self, label: str, picture: str, action: Callable[[], object], **params: Any
    ) -> None:
        super().__init__(label=label, icon=icon(picture), **{"margin": (6, 5)} | params)
        self._action = action

    @batched()
    def _handle_msg(self, _: str) -> None:
        if not self.disabled:
            self.pressed = self.variant == "toggle" and not self.pressed
            self._action()
