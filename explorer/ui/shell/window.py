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

    `on_key` hears "play", "forward" and "back"; a presenter's clicker sends the page keys.
    `on_address` hears the query that the browser's Back or Forward has led to.
    `on_reload` hears the `queries` that this tab had before.
    """

    query = param.String("")
    queries = param.Dict({}, doc="Each page's query, as it was when the page was last turned.")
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
      let writing = null, tabbed = false, isArriving = true
      const before = history.state?.queries ?? {}
      if (history.state?.queries) model.send_msg(["reload", before])
      // Another page, data set or stop of a lesson is a step that Back can undo.
      const place = (query) => ["page", "data", "shrink", "version", "board", "stop"]
        .map(name => new URLSearchParams(query).get(name)).join()
      const write = () => {
        writing = null
        if (!model.query) return
        const isStep = !isArriving && place(model.query) != place(location.search)
        const state = { queries: { ...before, ...model.queries } }
        history[isStep ? "pushState" : "replaceState"](state, "", `?${model.query}`)
        isArriving = false
      }
      addEventListener("popstate", () => {
        clearTimeout(writing)
        writing = null
        isArriving = true
        model.send_msg(["address", location.search.slice(1)])
      })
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
        on_reload: Callable[[dict[str, str]], object],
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
        self._listeners[kind](content)
