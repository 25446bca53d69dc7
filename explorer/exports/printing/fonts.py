"""Choosing among the system's fonts, so that names in any script have their letters."""

import logging
from contextlib import suppress
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

_OF_THE_SCREEN = ("Arial", "Liberation Sans")  # the two have the same widths
_BUNDLED = "DejaVu Sans"


def set_fonts(figure: Figure) -> None:
    """Give every text of a figure fonts that have its letters."""
    for text in figure.findobj(Text):
        text.set_fontfamily(families_for(text.get_text()))


def families_for(text: str) -> list[str]:
    """The fonts for matplotlib to try in turn. The last is for an SVG on another computer."""
    families = list(_usual_families())
    for letter in text:
        if letter.isprintable() and not any(ord(letter) in _letters_of(own) for own in families):
            families += _family_with(letter)
    return [*families, "sans-serif"]


@lru_cache(maxsize=4_096)
def text_width(text: str, size: float, weight: str = "normal") -> float:
    """The width of the longest line, in points."""
    font = FontProperties(family=families_for(text), size=size, weight=weight)
    measure = text_to_path.get_text_width_height_descent
    return max(measure(line, font, False)[0] for line in text.split("\n"))


@cache
def _usual_families() -> tuple[str, ...]:
    known = set(fontManager.get_font_names())
    return (*[name for name in _OF_THE_SCREEN if name in known][:1], _BUNDLED)


@cache
def _family_with(letter: str) -> tuple[str, ...]:
    """One family, or none."""
    return next(((own,) for own in _other_families() if ord(letter) in _letters_of(own)), ())


@cache
def _other_families() -> tuple[str, ...]:
    """Those without serifs come first. matplotlib's list lacks what was installed after it."""
    # Many have one weight only, which matplotlib would report for each text.
    logging.getLogger(font_manager.__name__).addFilter(
        lambda own: "font weight" not in str(own.msg)
    )
    known = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError):  # not every file is a font that can be scaled
            fontManager.addfont(path)
    # A last resort has a box for every letter.
    names = {font.name for font in fontManager.ttflist if "Resort" not in font.name}
    return tuple(sorted(names, key=lambda name: ("Mono" in name, "Sans" not in name, name)))


@cache
def _letters_of(family: str) -> frozenset[int]:
    with suppress(OSError, RuntimeError, ValueError):
        path = fontManager.findfont(FontProperties(family=[family]), fallback_to_default=False)
        return frozenset(font_manager.get_font(path).get_charmap())
    return frozenset()
