"""Text on the page. Anything that may come from a user passes through `escape` on its way in."""

from collections.abc import Callable, Iterable
from html import escape
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.data.dataset import Dataset
from explorer.io.catalogue import label_of
from explorer.plots import palette
from explorer.plots.style import FONT

_STYLE = f"""
:host {{ font-family: {FONT}; font-size: 13.5px; line-height: 1.35; color: {palette.MUTED}; }}
h2 {{ margin: 0; font-size: 18px; font-weight: 700; color: {palette.INK}; }}
h2 span {{ font-weight: 400; }}
b {{ color: {palette.INK}; }}
.line {{ white-space: nowrap; overflow: hidden; text-overflow: ellipsis; }}
.keys {{ display: flex; flex-wrap: wrap; gap: 2px 16px; }}
.keys > span {{ display: inline-flex; align-items: center; gap: 5px; white-space: nowrap; }}
.facts {{ display: grid; grid-template-columns: repeat(6, auto); gap: 0 8px; font-size: 12px; }}
.facts b {{ display: block; font-size: 17px; }}
.crumbs {{ position: sticky; top: 0; background: white; padding: 6px 0; margin-bottom: 6px;
  border-bottom: 1px solid {palette.GRID}; }}
.route {{ margin: 2px 0 16px; font-size: 15px; color: {palette.INK}; }}
button {{ font: inherit; font-size: 14.5px; color: {palette.BEST}; background: none; border: 0;
  padding: 1px 0; cursor: pointer; }}
button:hover, .current {{ text-decoration: underline; }}
.current {{ font-weight: 700; }}
.fold {{ display: inline-block; width: 18px; }}
.chip {{ border: 1px solid {palette.GRID}; border-radius: 12px; padding: 2px 9px; margin: 2px; }}
.card {{ display: flex; align-items: center; gap: 14px; padding: 6px 14px; border-radius: 8px;
  background: white; accent-color: {palette.BEST}; }}
.card > :first-child {{ flex: 1; }}
.error {{ position: relative; z-index: 20; top: 110px; max-width: 760px; margin: auto;
  padding: 14px; font-size: 15px; color: {palette.INK}; background: #fdeded;
  box-shadow: 0 2px 12px #0005; overflow-wrap: anywhere; }}
table {{ width: 100%; border-spacing: 0 2px; }}
th {{ font-size: 12px; font-weight: 400; white-space: nowrap; padding-left: 8px;
  text-align: right; }}
td + td {{ text-align: right; vertical-align: top; }}
.region {{ display: flex; gap: 8px; margin-bottom: 5px; overflow-wrap: anywhere;
  font-size: 15px; }}
.region i {{ flex: 0 0 24px; height: 20px; border-radius: 4px; font-style: normal;
  font-weight: 700; text-align: center; line-height: 20px; }}
"""


class Markup(JSComponent):
    """Markup that the package wrote itself.

    Panel's HTML pane lays the whole page out again at each change, which costs more than a frame.
    """

    object = param.String("")

    _stylesheets: ClassVar = [_STYLE]
    _esm = """
    export function render({ model }) {
      const box = document.createElement("div")
      const show = () => { box.innerHTML = model.object }
      model.on("object", show)
      // Markup may be replaced between press and release, so a mouse acts on the press.
      const act = ({ target: { dataset } }) =>
        dataset.action && model.send_msg([dataset.action, +dataset.node])
      box.onmousedown = (event) => event.button == 0 && act(event)
      box.onclick = (event) => event.detail == 0 && act(event)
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

    def _handle_msg(self, message: list[Any]) -> None:
        if self._on_click:
            self._on_click(str(message[0]), abs(int(message[1])))


def link(action: str, node: int, text: str, style: str = "") -> str:
    """A button that passes an action and a node to its `Markup`'s `on_click`."""
    return (
        f'<button data-action="{action}" data-node="{node}" class="{style}">{escape(text)}</button>'
    )


def heading(title: str, detail: str = "", sentence: str = "") -> str:
    """A picture's title, with one plain sentence on how to read it."""
    markup = f'<h2 class="line">{escape(title)} <span>{escape(detail)}</span></h2>'
    return markup + (f"<div>{escape(sentence)}</div>" if sentence else "")


def provenance(dataset: Dataset, counts: str, notes: Iterable[str]) -> str:
    """One line on the data, with all of its notes when pointed at."""
    line = escape(
        " ".join(
            [
                f"{label_of(dataset)}: {counts}.",
                *([f"Data: {dataset.credit}."] if dataset.credit else []),
                *notes,
            ]
        )
    )
    return f'<div class="line" style="font-size: 12px" title="{line}">{line}</div>'
