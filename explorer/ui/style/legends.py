"""Legends, as markup that stands beside the figures that share them."""

from collections.abc import Iterable
from html import escape

from explorer.plots import palette
from explorer.plots.legend import Key
from explorer.ui.style.theme import themed

_PATHS = {
    "line": "M0 9h22",
    "band": "M0 3h22v12H0z",
    "box": "M6 4h10v10H6z",
    "circle": "M6 9a5 5 0 1 0 10 0A5 5 0 1 0 6 9",
    "diamond": "M11 2 16 9 11 16 6 9z",
    "square": "M5 3h12v12H5z",
}


def legend(keys: Iterable[Key]) -> str:
    spans = (f"<span>{mark(key)}{escape(key.text)}</span>" for key in keys)
    return f'<div class="keys">{"".join(spans)}</div>'


def mark(key: Key) -> str:
    if key.mark == "scale":
        return f'{key.ends[0]:g}<span class="scale"></span>{key.ends[1]:,g} '
    if not key.mark:
        return ""
    colour = themed(key.colour)
    if key.mark in ("band", "box", "circle"):
        style = f"fill: {colour}; opacity: {0.3 if key.mark == 'band' else 1}"
    else:
        dashes = " ".join(map(str, key.dashes)) or "none"
        style = (
            f"fill: none; stroke: {colour}; stroke-width: {key.width}; stroke-dasharray: {dashes}"
        )
    return f'<svg width="22" height="18" style="{style}"><path d="{_PATHS[key.mark]}"/></svg>'


def region_badge(region: int, colour: str) -> str:
    text_colour = palette.text_colour_on(colour)
    return f'<i style="background: {colour}; color: {text_colour}">{region or ""}</i>'
