"""The browser's address bar, keyboard and connection."""

from collections.abc import Callable
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.ui.common.updates import batched


class Window(JSComponent):
    """`on_key` hears "play", "forward" and "back". A presenter's clicker sends the page keys."""

    query = param.String("")

    _stylesheets: ClassVar = [
        f"""
        div {{ position: fixed; z-index: 50; inset: 0 0 auto; font: 18px/48px {FONT};
          text-align: center; color: white; background: {palette.SELECTED}; }}
        """
    ]
    _esm = """
    export function render({ model, view }) {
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
        const isTaken = tabbed || target.matches?.(fields) || isSliding
        if (!action || isShortcut || isTaken && !event.key.startsWith("Page")) return
        event.preventDefault()
        event.stopPropagation()
        if (event.type == "keydown") model.send_msg(action)
      }
      for (const type of ["keydown", "keyup"]) addEventListener(type, hear, true)
      const notice = Object.assign(document.createElement("div"), { hidden: true, role: "alert" })
      notice.textContent = "The server no longer answers. Once it runs again, reload this page."
      view.model.document.on_event("connection_lost", () => { notice.hidden = false })
      return notice
    }
    """

    def __init__(self, on_key: Callable[[str], object], **params: Any) -> None:
        super().__init__(margin=0, width=0, **params)
        self._on_key = on_key

    @batched()
    def _handle_msg(self, action: str) -> None:
        self._on_key(action)
