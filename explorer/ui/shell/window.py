"""The browser's address bar, keyboard and connection."""

from collections.abc import Callable
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.plots import palette
from explorer.plots.style import FONT
from explorer.ui.updates import batched


class Window(JSComponent):
    """Keeps the address and the cookie, and reloads the page once a lost server answers again.

    `on_key` hears "play", "forward", "back", "undo" and "redo". A clicker sends the page keys.
    `on_address` hears the query that the browser's Back or Forward has led to.
    `on_reload` hears the `key` that this tab had before.
    """

    query = param.String("")
    step = param.Integer(0, doc="It changes when the query is one more stop for Back.")
    returns = param.Integer(0, doc="It changes when Back has been heard.")
    key = param.String("")
    cookie = param.String("")

    _stylesheets: ClassVar = [
        f"""
        div {{ position: fixed; z-index: 50; inset: 0 0 auto; font: 18px/48px {FONT};
          text-align: center; color: white; background: {palette.SELECTED}; }}
        """
    ]
    _esm = """
    export function render({ model, view }) {
      const secure = location.protocol == "https:" ? "; Secure" : ""
      if (model.cookie) document.cookie = `${model.cookie}; SameSite=Lax${secure}`
      let writing = null, writtenAt = 0, tabbed = false, isTyping = false, step = model.step
      if (history.state?.key) model.send_msg(["reload", history.state.key])
      const write = () => {
        writing = null
        writtenAt = performance.now()
        const method = model.step == step ? "replaceState" : "pushState"
        history[method]({ key: model.key }, "", `?${model.query}`)
        step = model.step
      }
      addEventListener("popstate", () => {
        clearTimeout(writing)
        writing = null
        step = model.step
        model.send_msg(["address", location.search.slice(1)])
      })
      // Browsers refuse to change the address at every frame.
      model.on(["query", "step", "returns"], () => {
        writing ??= setTimeout(write, writtenAt + 350 - performance.now())
      })
      write()
      addEventListener("pointerdown", () => { tabbed = false }, true)
      const actions = {
        " ": "play", ArrowRight: "forward", PageDown: "forward", ArrowLeft: "back", PageUp: "back",
      }
      const fields = "input:not([type=range], [type=checkbox])"
      // While text is being typed, Undo is the box's own. A number's arrows enter it at once.
      const edits = /^(insert(?!Replacement)|delete|history)/
      addEventListener("input", ({ inputType }) => { isTyping = edits.test(inputType) })
      for (const type of ["pointerdown", "keydown"]) addEventListener(type, ({ key }) => {
        if (key === undefined || key == "Enter" || key == "Tab") isTyping = false
      }, true)
      addEventListener("keydown", (event) => {
        const letter = event.key?.toLowerCase()
        const isCommand = (event.ctrlKey || event.metaKey) && !event.altKey
        if (!isCommand || isTyping || letter != "z" && letter != "y") return
        event.preventDefault()
        model.send_msg(["key", letter == "y" || event.shiftKey ? "redo" : "undo"])
      })
      const hear = (event) => {
        const [target] = event.composedPath(), action = actions[event.key]
        tabbed ||= event.key == "Tab"
        const isShortcut = event.altKey || event.ctrlKey || event.metaKey
        const isSliding = target.type == "range" && event.key != " "
        const isTaken = tabbed || target.matches?.(fields) || isSliding
        if (!action || isShortcut || isTaken && !event.key.startsWith("Page")) return
        event.preventDefault()
        event.stopPropagation()
        if (event.type == "keydown") model.send_msg(["key", action])
      }
      for (const type of ["keydown", "keyup"]) addEventListener(type, hear, true)
      const notice = Object.assign(document.createElement("div"), { hidden: true, role: "alert" })
      notice.textContent = "The connection is lost. This page comes back by itself once it can."
      const comeBack = async () => {
        // Asking for the page itself would begin a visit on the server each time.
        const asking = { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(4000) }
        const answer = await fetch("static/js/bokeh.min.js", asking).catch(() => null)
        if (answer && answer.status < 500) location.reload()
        else setTimeout(comeBack, 1500)
      }
      view.model.document.on_event("connection_lost", () => {
        if (!notice.hidden) return
        notice.hidden = false
        write()
        setTimeout(comeBack, 1000)  // a page that is being left loses its connection too
      })
      return notice
    }
    """

    def __init__(
        self,
        on_key: Callable[[str], object],
        on_address: Callable[[str], object],
        on_reload: Callable[[str], object],
        **params: Any,
    ) -> None:
        super().__init__(margin=0, width=0, **params)
        self._listeners: dict[str, Callable[[Any], object]] = {
            "key": on_key,
            "address": on_address,
            "reload": on_reload,
        }

    @batched()
    def _handle_msg(self, message: list[Any]) -> None:
        kind, content = message
        self._listeners[kind](str(content))
