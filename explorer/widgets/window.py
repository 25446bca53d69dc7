"""The browser's address bar and keyboard."""

from collections.abc import Callable
from typing import Any

import param
from panel.custom import JSComponent


class Window(JSComponent):
    """`on_key` hears "play", "forward" and "back". A presenter's clicker sends the page keys."""

    query = param.String("")

    _esm = """
    export function render({ model }) {
      let writing = null, tabbed = false
      const write = () => {
        writing = null
        if (model.query) history.replaceState(null, "", `?${model.query}`)
      }
      // Browsers refuse to change the address at every frame.
      model.on("query", () => { writing ??= setTimeout(write, 350) })
      write()
      addEventListener("pointerdown", () => { tabbed = false }, true)
      const actions = {
        " ": "play", ArrowRight: "forward", PageDown: "forward", ArrowLeft: "back", PageUp: "back",
      }
      const fields = "input:not([type=range], [type=checkbox])"
      const hear = (event) => {
        const [target] = event.composedPath(), action = actions[event.key]
        tabbed ||= event.key == "Tab"
        const isShortcut = event.altKey || event.ctrlKey || event.metaKey
        const isSliding = target.type == "range" && event.key != " "
        if (!action || tabbed || target.matches?.(fields) || isSliding || isShortcut) return
        event.preventDefault()
        event.stopPropagation()
        if (event.type == "keydown") model.send_msg(action)
      }
      for (const type of ["keydown", "keyup"]) addEventListener(type, hear, true)
      return document.createElement("span")
    }
    """

    def __init__(self, on_key: Callable[[str], object], **params: Any) -> None:
        super().__init__(margin=0, width=0, **params)
        self._on_key = on_key

    def _handle_msg(self, action: str) -> None:
        self._on_key(action)
