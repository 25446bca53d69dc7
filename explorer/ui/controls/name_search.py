"""Finding a node by typing part of its name."""

import re
import unicodedata
from collections.abc import Callable
from heapq import nsmallest
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.plots import palette
from explorer.plots.trees.tree_figure import TreeFigure
from explorer.ui.style.control_style import FIELD_STYLE
from explorer.ui.style.theme import themed
from explorer.ui.updates import batched

_MOST_MATCHES = 8
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKED = str.maketrans("øłđ\u0131\u2019", "oldi'")


class NameSearch(JSComponent):
    """`on_pick` gets a node's number, or None when the box is cleared.

    Names stay on the server: Panel's own box would send the browser all 100,000 of them.
    """

    caption = param.String("")
    shown = param.String("")
    upwards = param.Boolean(False, doc="Whether the list opens above the box.")

    _stylesheets: ClassVar = [
        FIELD_STYLE,
        f"""
        ul {{ position: absolute; z-index: 30; min-width: 100%; margin: 0; padding: 0;
          list-style: none; white-space: nowrap;
          background: {themed("white")}; border-radius: 6px; box-shadow: 0 2px 12px #0005; }}
        li {{ padding: 6px 13px; cursor: pointer; }}
        li:hover, li[aria-selected=true] {{ background: {themed(palette.GRID)}; }}
        """,
    ]
    _esm = """
    export function render({ model, view }) {
      const box = document.createElement("div")
      box.innerHTML = `<label for=name></label><input id=name type=search autocomplete=off
        placeholder="type a name"><ul role=listbox></ul>`
      const [label, input, list] = box.children
      label.textContent = model.caption
      if (model.upwards) list.style.bottom = "100%"
      let active = 0
      const mark = () => [...list.children].forEach((item, at) => item.ariaSelected = at == active)
      input.oninput = () => model.send_msg(input.value)
      input.onfocus = () => input.select()
      input.onblur = () => {
        list.replaceChildren()
        // A whole name counts as picked. Anything else that was typed must not stay.
        if (input.value != model.shown) model.send_msg([input.value])
        input.value = model.shown
      }
      input.onkeydown = ({ key }) => {
        if (key == "Enter") list.children[active]?.onmousedown?.()
        if (key == "ArrowDown" && active + 1 < list.children.length) active += 1
        if (key == "ArrowUp" && active > 0) active -= 1
        mark()
      }
      model.on("msg:custom", ({ typed, matches }) => {
        if (typed != input.value) return
        list.replaceChildren(...matches.map(([node, name]) => Object.assign(
          document.createElement("li"),
          { role: "option", textContent: name, onmousedown: () => {
            view.model.data.setv({ shown: name }, { sync: false })
            input.value = name
            list.replaceChildren()
            model.send_msg(node)
          } },
        )))
        if (typed.trim() && !matches.length) list.innerHTML = "<li>No such name</li>"
        active = 0
        mark()
      })
      model.on("shown", () => { input.value = model.shown })
      input.value = model.shown
      return box
    }
    """

    def __init__(
        self, caption: str, on_pick: Callable[[int | None], object], **params: Any
    ) -> None:
        super().__init__(caption=caption, **{"width": 195, "margin": (6, 5)} | params)
        self._on_pick = on_pick
        self._names: tuple[str, ...] = ()
        self._ids: tuple[str, ...] = ()
        self._plain_names: list[str] = []

    def offer(
        self, names: tuple[str, ...], ids: tuple[str, ...], current: int | None = None
    ) -> None:
        """Search these names from now on, and show one of them. Ids tell namesakes apart."""
        self._ids = ids
        if names is not self._names:
            self._plain_names = []
        if names is not self._names or current is not None:
            self._names, self.shown = names, "" if current is None else names[current]

    @batched()
    def _handle_msg(self, message: str | int | list[str]) -> None:
        """What is being typed, a node that was picked, or in a list what was left in the box."""
        if isinstance(message, str):
            self._send_msg({"typed": message, "matches": self.matches(message)})
            if not message.strip():
                self._on_pick(None)
        elif isinstance(message, int):
            self._pick(message)
        else:
            left = plain(message[0]).strip()
            same = [at for at, _ in self.matches(left) if self._plain_names[at] == left]
            if len(same) == 1:
                self._pick(same[0])

    def _pick(self, node: int) -> None:
        if 0 <= node < len(self._names):
            self.shown = self._names[node]
            self._on_pick(node)

    def matches(self, typed: str) -> list[tuple[int, str]]:
        """The shortest names that hold the text, whatever their case and accents."""
        self._plain_names = self._plain_names or list(map(plain, self._names))
        wanted = plain(typed).strip()
        found = (at for at, name in enumerate(self._plain_names) if wanted and wanted in name)
        best = nsmallest(_MOST_MATCHES, found, key=lambda at: len(self._names[at]))
        names = [self._names[at] for at in best]
        return [
            (at, name if names.count(name) == 1 else f"{name} ({self._ids[at]})")
            for at, name in zip(best, names, strict=True)
        ]


def plain(name: str) -> str:
    letters = unicodedata.normalize("NFKD", name.casefold().replace("_", " "))
    return _ACCENTS.sub("", letters).translate(_STROKED)


def node_search(figure: TreeFigure, **params: Any) -> NameSearch:
    """A box that selects what it finds in a figure."""

    def follow(nodes: list[int]) -> None:
        assert figure.drawing
        box.shown = figure.drawing.tree.network.names[nodes[0]] if len(nodes) == 1 else ""

    box = NameSearch(
        "Find by name", lambda node: figure.select([] if node is None else [node]), **params
    )
    figure.on_select(follow)
    return box
