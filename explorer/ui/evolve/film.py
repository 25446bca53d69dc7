"""Frames that the browser plays by itself.

With a room of visitors, the server comes to each only now and then. It then sets the figures to a
generation some way ahead, and sends those in between as plain values, at a tenth of the cost.
"""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import param
from bokeh.models import ColumnDataSource
from panel.custom import JSComponent

from explorer.ui.updates import update

Columns = Mapping[ColumnDataSource, Mapping[str, Any]]
Values = Mapping[tuple[param.Parameterized, str], Any]  # by component and parameter


class Film(JSComponent):
    """Its frames lie over what the server has set, which shows again once they have played."""

    script = param.String("")

    _esm = """
    export function render({ model, view }) {
      const page = view.model.document, beneath = new Map()
      let film = null, shown = -1
      const set = (part, name, value) => part.setv({ [name]: value }, { sync: false })
      const cover = (part, name, value) => {
        if (!part) return
        if (!beneath.has(part)) beneath.set(part, [name, part[name]])
        set(part, name, value)
      }
      const lift = () => {
        for (const [part, [name, value]] of beneath) set(part, name, value)
        beneath.clear()
        shown = -1
      }
      // The server's changes must meet the values that it knows of.
      const patch = page.apply_json_patch.bind(page)
      page.apply_json_patch = (...given) => { lift(); return patch(...given) }

      const play = (own) => {
        if (own != film) return
        const at = Math.floor((performance.now() - own.began) / own.interval)
        if (at >= own.frames.length) return lift()
        if (at != shown) {
          lift()
          const [columns, values] = own.frames[shown = at]
          for (const [id, data] of Object.entries(own.columns[columns])) {
            const source = page.get_model_by_id(id)
            cover(source, "data", { ...source?.data, ...data })
          }
          for (const [name, key, value] of values) cover(own.parts.get(name), key, value)
        }
        requestAnimationFrame(() => play(own))
      }
      model.on("script", () => {
        const own = film = model.script && JSON.parse(model.script)
        if (!own) return
        own.began = performance.now()
        own.parts = new Map([...page.all_models].map(part => [part.name, part]))
        queueMicrotask(() => play(own))
      })
      return document.createElement("span")
    }
    """

    def __init__(self) -> None:
        super().__init__(margin=0, width=0)

    def play(self, frames: Sequence[tuple[Columns, Values]], seconds: float) -> None:
        """Show each frame for so many seconds. Columns that frames share are sent once."""
        distinct = list({id(columns): columns for columns, _ in frames}.values())
        numbers = {id(columns): at for at, columns in enumerate(distinct)}
        script = {
            "interval": 1000 * seconds,
            "columns": [{source.id: data for source, data in one.items()} for one in distinct],
            "frames": [
                (numbers[id(columns)], [(one.name, key, v) for (one, key), v in values.items()])
                for columns, values in frames
            ],
        }
        self.script = json.dumps(script, default=_rounded, separators=(",", ":"))

    def stop(self) -> None:
        update(self, script="")


def _rounded(values: Any) -> Any:
    return np.round(np.asarray(values, float), 4).tolist()
