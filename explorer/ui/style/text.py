"""Text on the page. Anything that may come from a user passes through `escape` on its way in."""

from collections.abc import Callable, Iterable, Mapping
from html import escape
from typing import Any, ClassVar
from zlib import crc32

import param
from panel.custom import JSComponent

from explorer.data.dataset import Dataset
from explorer.ui.style.markup_style import STYLE
from explorer.ui.updates import batched

_MOST_LETTERS = 330  # two lines on a small screen


class Markup(JSComponent):
    """Markup that the package wrote itself.

    Panel's HTML pane lays the whole page out again at each change, which costs more than a frame.
    """

    object = param.String("")

    _stylesheets: ClassVar = [STYLE]
    _esm = """
    export function render({ model, view }) {
      const box = document.createElement("div")
      const reveal = (row) => {
        const below = row?.getBoundingClientRect().top - view.el.getBoundingClientRect().top
        const covered = box.querySelector(".crumbs")?.offsetHeight ?? 0
        const isHidden = below < covered || below > view.el.clientHeight - (covered ? 22 : 90)
        if (isHidden) view.el.scrollTop += below - covered
      }
      const show = () => {
        const { action, node } = box.getRootNode().activeElement?.dataset ?? {}
        const place = () => box.querySelector("[data-place]")?.dataset.place, before = place()
        box.innerHTML = model.object
        // A table or outline goes to its chosen row, and another place's list starts at its top.
        const row = () => box.querySelector(":is(tr, .entry)[data-place]")
        if (place() != before && row()) setTimeout(() => reveal(row()), 50)
        else if (place() != before && place()) view.el.scrollTo(0, 0)
        const wanted = `[data-action="${action}"][data-node="${node}"]`
        const focused = box.querySelector(`:not(tr)${wanted}`) ?? box.querySelector(wanted)
        focused?.focus({ preventScroll: true })
      }
      model.on("object", show)
      // From Panel 1.12, figures can miss that text or a toolbar has taken some of their room.
      const watched = [box, view.parent?.el ?? box]
      let before = ""
      const observer = new ResizeObserver(() => {
        const heights = watched.map(element => element.offsetHeight).join()
        if (heights == before || view.model.height == 0) return
        before = heights
        clearTimeout(view.root.layingOut)
        view.root.layingOut = setTimeout(() => box.isConnected && view.root.compute_layout(), 80)
      })
      watched.forEach(element => observer.observe(element))
      model.on("remove", () => observer.disconnect())
      // Markup may be replaced between press and release, so a mouse acts on the press.
      const act = ({ target }) => {
        const { action, node } = (target.closest("[data-action]") ?? target).dataset
        // A tab shows at once that it was heard; its page may take a moment.
        if (target.role == "tab")
          for (const tab of box.querySelectorAll("[role=tab]")) tab.ariaSelected = tab == target
        if (!action) return
        // What was typed belongs to the page as it was before this press.
        let focused = document.activeElement
        while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement
        if (focused?.matches("input")) focused.blur()
        model.send_msg([action, +node])
      }
      box.onmousedown = (event) => event.button == 0 && act(event)
      box.onclick = (event) => event.detail == 0 && act(event)
      box.onchange = ({ target: list }) => {
        model.send_msg([list.value, +list.dataset.node])
        // A pick that is refused or cancelled brings no new markup.
        setTimeout(() => { list.value = list.querySelector("[selected]").value }, 1500)
      }
      box.onkeydown = (event) => {
        const { key, target } = event
        if (key == "Escape") box.querySelector(".veil")?.click()
        // In a closed list, an arrow key would pick each option that it passes.
        if (key.startsWith("Arrow") && target.matches("select") && target.showPicker) {
          event.preventDefault()
          target.showPicker()
        }
      }
      show()
      return box
    }
    """

    def __init__(
        self,
        markup: str = "",
        on_click: Callable[[str, int], Any] | None = None,
        scrolls: bool = False,
        **layout: Any,
    ) -> None:
        usual: dict[str, Any] = {"sizing_mode": "stretch_width", "margin": (0, 10), "min_width": 0}
        if scrolls:
            usual |= {
                "sizing_mode": "stretch_both",
                "min_height": 0,
                "styles": {"overflow-y": "auto"},
            }
        super().__init__(object=markup, **usual | layout)
        self._on_click = on_click

    @batched()
    def _handle_msg(self, message: list[Any]) -> None:
        if self._on_click:
            self._on_click(str(message[0]), abs(int(message[1])))


def link(action: str, node: int, text: str, style: str = "", label: str = "") -> str:
    """A button that passes an action and a node to its `Markup`'s `on_click`."""
    named = f' aria-label="{escape(label)}"' if label else ""
    return (
        f'<button data-action="{action}" data-node="{node}" '
        f'class="{style}"{named}>{escape(text)}</button>'
    )


def chooser(node: int, label: str, actions: Mapping[str, str], chosen: str, style: str = "") -> str:
    """A list that passes the picked action and a node to `on_click`. `actions` has their words."""
    options = "".join(
        f'<option value="{action}"{" selected" if action == chosen else ""}>{escape(text)}</option>'
        for action, text in actions.items()
    )
    return (
        f'<select data-action="" data-node="{node}" class="{style}" '
        f'aria-label="{escape(label)}">{options}</select>'
    )


def number_of(thing: object) -> int:
    """A node for a link to a text or a tuple of texts. Unlike a position, it is never stale."""
    return crc32(ascii(thing).encode())


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def heading(title: str, detail: str = "", sentence: str = "") -> str:
    """A picture's title, with one plain sentence on how to read it."""
    markup = f"<h2>{escape(title)} <span>{escape(detail)}</span></h2>"
    return markup + (f"<div>{escape(sentence)}</div>" if sentence else "")


def provenance(label: str, dataset: Dataset, counts: str, notes: Iterable[str]) -> str:
    """A line on the data. Where its notes would make it long, they unfold on a click."""
    line, more = f"{label}: {counts}.", " ".join(notes)
    if dataset.credit:
        line += f" Data: {dataset.credit}."
    if len(line) + len(more) < _MOST_LETTERS:
        return f'<div class="provenance">{escape(line)} {escape(more)}</div>'
    return (
        f'<details class="provenance"><summary>{escape(line)} <u>Notes</u></summary>'
        f'<div class="popup">{escape(more)}</div></details>'
    )
