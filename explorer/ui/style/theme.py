"""The dark theme and the projector's large type.

Figures keep their light colours on the server, where exports read them; the browser swaps them.
"""

from typing import Any

import param
from bokeh.palettes import interp_palette
from panel.custom import JSComponent

from explorer.plots import palette

DARK = {
    "white": "#121212",
    "black": "#ffffff",
    palette.INK: "#e9edf2",
    palette.MUTED: "#b3bdc9",
    palette.GRID: "#39424e",
    palette.NO_DATA: "#2c333d",
    palette.EDGE: "#74818f",
    palette.LINK: "#606c7b",
    palette.BEST: "#4fb3f2",
    palette.SPREAD: "#3583b5",
    palette.BASELINE: "#ff8a3d",
    palette.RIVAL: "#e07ad0",
    palette.SELECTED: "#ff6a4d",
}
# What stands out on a dark ground is bright.
_DARK_CENTRALITY = interp_palette(("#35688f", "#4f8fd6", "#a598f5", "#f2b3ef", "#ffffff"), 64)
_LARGER = 1.3


def themed(colour: str) -> str:
    """CSS for a colour of the palette, which follows the theme."""
    return f"var(--explorer-{colour.lstrip('#')}, {colour})"


def sized(pixels: float) -> str:
    """CSS for a size of type, which grows on a projector."""
    return f"calc({pixels}px * var(--explorer-type, 1))"


def gradient(colours: Any) -> str:
    return f"linear-gradient(to right, {', '.join(colours[::7])})"


class Theme(JSComponent):
    dark = param.Boolean(False)
    projector = param.Boolean(False)
    swaps = param.Dict(DARK)
    scales = param.List(
        [list(palette.CENTRALITY), list(_DARK_CENTRALITY), gradient(_DARK_CENTRALITY)]
    )
    larger = param.Number(_LARGER)

    _esm = """
    export function render({ model, view }) {
      const changed = new WeakMap()  // for each model: the first value of a property, and ours
      const restyled = (name, value) => {
        if (value?.value !== undefined) {
          const inner = restyled(name, value.value)
          return inner === value.value ? value : { ...value, value: inner }
        }
        const [light, dark] = model.scales
        if (name == "palette") return model.dark && value[0] == light[0] ? dark : value
        if (typeof value != "string") return value
        if (name.endsWith("color")) return model.dark && model.swaps[value] || value
        const grown = (size) => size > 10 ? size * model.larger : size  // the least has no room
        return model.projector ? value.replace(/[\\d.]+/, grown) : value
      }
      const restyle = () => {
        for (const part of view.model.document?.all_models ?? []) {
          if (!changed.has(part)) {
            const names = Object.keys(part.properties)
              .filter(name => /(color|font_size|^palette)$/.test(name))
            changed.set(part, new Map(names.map(name => [name, []])))
          }
          for (const [name, memory] of changed.get(part)) {
            const now = part[name], mode = `${model.dark}${model.projector}`
            if (now !== memory[1]) memory[0] = now
            else if (mode == memory[2]) continue
            part.setv({ [name]: restyled(name, memory[0]) }, { sync: false })
            memory.splice(1, 2, part[name], mode)
          }
        }
      }
      let timer = null
      const follow = () => {
        const variables = {
          type: model.projector && model.larger, scale: model.dark && model.scales[2],
        }
        for (const light in model.swaps) {
          variables[light.replace("#", "")] = model.dark && model.swaps[light]
        }
        const { style } = document.documentElement
        for (const name in variables) style.setProperty(`--explorer-${name}`, variables[name] || "")
        style.colorScheme = model.dark ? "dark" : ""
        document.body.style.background = "var(--explorer-white, white)"
        if (timer) restyle()
        clearInterval(timer)
        timer = model.dark || model.projector ? setInterval(restyle, 150) : null  // for new figures
      }
      model.on(["dark", "projector"], follow)
      follow()
      return document.createElement("span")
    }
    """
