"""Lists, rows of buttons and tick boxes.

Each sends the visitor's pick as a message. Panel's own controls report a change of their value,
and a notebook's echo of an old value would pass for a pick.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.ui.style.control_style import FIELD_STYLE, SEGMENTS_STYLE, TICK_STYLE
from explorer.ui.updates import batched, update

Options = Mapping[str, Any] | Iterable[str]  # values by their labels, or labels alone


class _Choice(JSComponent):
    labels = param.List([])
    chosen = param.String("")
    disabled = param.Boolean(False)

    def __init__(self, options: Options, on_pick: Callable[[Any], object], **params: Any) -> None:
        self._options, self._on_pick = _by_label(options), on_pick
        labels = list(self._options)
        usual = {"labels": labels, "chosen": labels[0] if labels else "", "margin": (6, 5)}
        super().__init__(**usual | params)

    @property
    def value(self) -> Any:
        return self._options.get(self.chosen)

    def display(self, value: Any, options: Options | None = None, **params: Any) -> None:
        """Show a value, or else the first option."""
        if options is not None:
            self._options = _by_label(options)
        labels = list(self._options)
        matches = (label for label, own in self._options.items() if own == value)
        update(self, labels=labels, chosen=next(matches, labels[0] if labels else ""), **params)

    @batched()
    def _handle_msg(self, label: str) -> None:
        if label in self._options:
            self.chosen = label
            self._on_pick(self._options[label])


class Select(_Choice):
    caption = param.String("")

    _stylesheets: ClassVar = [FIELD_STYLE]
    _esm = """
    export function render({ model, view }) {
      const box = document.createElement("div")
      box.innerHTML = "<label for=list></label><select id=list></select>"
      const [label, list] = box.children
      label.textContent = model.caption
      const follow = () => Object.assign(list, { value: model.chosen, disabled: model.disabled })
      const fill = () => {
        list.replaceChildren(...model.labels.map(text => new Option(text, text)))
        follow()
      }
      list.onchange = () => {
        view.model.data.setv({ chosen: list.value }, { sync: false })
        model.send_msg(list.value)
      }
      model.on("labels", fill)
      model.on(["chosen", "disabled"], follow)
      fill()
      return box
    }
    """

    def __init__(
        self,
        caption: str,
        options: Options,
        width: int | None,
        on_pick: Callable[[Any], object] = bool,
        **params: Any,
    ) -> None:
        super().__init__(options, on_pick, caption=caption, width=width, **params)


class Segments(_Choice):
    _stylesheets: ClassVar = [SEGMENTS_STYLE]
    _esm = """
    export function render({ model, view }) {
      const box = document.createElement("div")
      const follow = () => {
        for (const button of box.children) button.ariaPressed = button.textContent == model.chosen
      }
      const pick = (chosen) => {
        view.model.data.setv({ chosen }, { sync: false })
        model.send_msg(chosen)
      }
      const fill = () => {
        box.replaceChildren(...model.labels.map(textContent => Object.assign(
          document.createElement("button"), { textContent, onclick: () => pick(textContent) },
        )))
        follow()
      }
      model.on("labels", fill)
      model.on("chosen", follow)
      fill()
      return box
    }
    """


class TickBox(_Choice):
    caption = param.String("")

    _stylesheets: ClassVar = [TICK_STYLE]
    _esm = """
    export function render({ model, view }) {
      const box = document.createElement("label")
      box.innerHTML = "<input type=checkbox>"
      box.append(model.caption)
      const [input] = box.children
      const follow = () => {
        Object.assign(input, { checked: model.chosen == "on", disabled: model.disabled })
      }
      input.onchange = () => {
        const chosen = input.checked ? "on" : "off"
        view.model.data.setv({ chosen }, { sync: false })
        model.send_msg(chosen)
      }
      model.on(["chosen", "disabled"], follow)
      follow()
      return box
    }
    """

    def __init__(self, caption: str, on_pick: Callable[[bool], object]) -> None:
        options = {"off": False, "on": True}
        super().__init__(options, on_pick, caption=caption, margin=(6, 10), align="center")


def _by_label(options: Options) -> Mapping[str, Any]:
    return options if isinstance(options, Mapping) else {label: label for label in options}
