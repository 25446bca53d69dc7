"""Text on the page. Anything that may come from a user passes through `escape` on its way in."""

from collections.abc import Iterable
from html import escape
from typing import Any, ClassVar

import param
from panel.custom import JSComponent

from explorer.data.dataset import Dataset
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
.region {{ display: flex; gap: 8px; margin-bottom: 5px; overflow-wrap: anywhere; }}
.region i {{ flex: 0 0 24px; height: 20px; border-radius: 4px; font-style: normal;
  font-weight: 700; text-align: center; line-height: 20px; }}
"""


class Markup(JSComponent):
    """Markup that the package wrote itself.

    Panel's HTML pane lays the whole page out again at each change, which costs more than a frame.
    """

    object = param.String("", allow_refs=True)

    _stylesheets: ClassVar = [_STYLE]
    _esm = """
    export function render({ model }) {
      const box = document.createElement("div")
      const show = () => { box.innerHTML = model.object }
      model.on("object", show)
      show()
      return box
    }
    """

    def __init__(self, markup: Any = "", **layout: Any) -> None:
        usual = {"sizing_mode": "stretch_width", "margin": (0, 10), "min_width": 0}
        super().__init__(object=markup, **usual | layout)


def heading(title: str, detail: str = "", sentence: str = "") -> str:
    """A picture's title, with one plain sentence on how to read it."""
    markup = f'<h2 class="line">{escape(title)} <span>{escape(detail)}</span></h2>'
    return markup + (f"<div>{escape(sentence)}</div>" if sentence else "")


def provenance(dataset: Dataset, counts: str, notes: Iterable[str]) -> str:
    """One line on the data, with all of its notes when pointed at."""
    line = escape(
        " ".join([f"{counts}.", *([f"Data: {dataset.credit}."] if dataset.credit else []), *notes])
    )
    return f'<div class="line" style="font-size: 12px" title="{line}">{line}</div>'
