"""A box for a number or a line of text."""

from collections.abc import Callable
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.ui.style.control_style import FIELD_STYLE
from explorer.ui.updates import batched


class EntryBox(JSComponent):
    """The browser says why it refuses an entry. Panel's boxes drop one without a word.

    An entry is sent as a message, as clicks are, so the click that ends it cannot overtake it.
    `on_entry` gets each new value, and `on_enter` is called after the Enter key.
    """

    caption = param.String("")
    kind = param.String("text", doc="One of text, whole and decimal.")
    value: param.Parameter[Any] = param.Parameter("")
    start = param.Number(None, allow_None=True)
    end = param.Number(None, allow_None=True)
    max_length = param.Integer(5_000)
    disabled = param.Boolean(False)

    _stylesheets: ClassVar = [FIELD_STYLE]
    _esm = """
    export function render({ model, view }) {
      const box = document.createElement("div"), isText = model.kind == "text"
      box.innerHTML = "<label for=entry></label><input id=entry>"
      const [label, input] = box.children
      label.textContent = model.caption
      Object.assign(input, {
        type: isText ? "text" : "number", required: !isText, maxLength: model.max_length,
        step: model.kind == "whole" ? 1 : "any",
      })
      let isTyping = false
      const follow = () => {
        const [min, max] = [model.start ?? "", model.end ?? ""]
        Object.assign(input, { min, max, disabled: model.disabled })
        if (!isTyping) input.value = model.value
      }
      const send = (byEnter) => {
        const value = isText ? input.value : input.valueAsNumber
        if (!input.reportValidity()) return
        isTyping = false
        if (value === model.value && !byEnter) return
        view.model.data.setv({ value }, { sync: false })
        model.send_msg([value, byEnter])
      }
      input.onchange = () => send(false)
      input.onkeydown = ({ key, isComposing }) => { if (key == "Enter" && !isComposing) send(true) }
      input.oninput = () => { isTyping = true }
      input.onblur = () => { isTyping = false; follow() }
      model.on(["value", "start", "end", "disabled"], follow)
      follow()
      return box
    }
    """

    def __init__(
        self,
        caption: str,
        on_entry: Callable[[Any], object] = bool,
        on_enter: Callable[[], object] = bool,
        **params: Any,
    ) -> None:
        super().__init__(caption=caption, **{"margin": (6, 5)} | params)
        self._on_entry, self._on_enter = on_entry, on_enter

    @batched()
    def _handle_msg(self, message: list[Any]) -> None:
        value, by_enter = message
        value = str(value)[: self.max_length] if self.kind == "text" else value
        if value != self.value:
            self.value = value
            self._on_entry(value)
        if by_enter:
            self._on_enter()


def count_box(
    caption: str, width: int, on_entry: Callable[[int], object] = bool, **params: Any
) -> EntryBox:
    params.setdefault("start", 0)
    return EntryBox(caption, on_entry, kind="whole", width=width, **params)
